"""Signs that a figure will not look as its author expects."""

from collections.abc import Iterator

import numpy as np

from sweepbook.draw.extents import flattened, own_extents
from sweepbook.sweep.result import Sweep


def advice(sweep: Sweep) -> Iterator[str]:
    """Sentences that go on from the illustration's name."""
    grid = sweep.grid
    for number, panel in enumerate(sweep.panels, 1):
        for axis in "xy":
            if (count := flattened(panel, axis, grid)) > grid.size / 2:
                yield (
                    f"panel {number}, the {axis} axis is so wide that "
                    f"{count:,} of {grid.size:,} states fill under 2% of it. "
                    f'Set {axis}_range=(low, high) or {axis}_range=Follow(), or {axis}_scale="log".'
                )
            is_log = all(spec.axis(axis).scale.kind == "log" for spec in panel.spec.pool)
            if is_log and panel.series and np.isnan(own_extents(panel, axis, grid)[0]).all():
                yield (
                    f"panel {number}, the log {axis} axis has no number above zero to show in any state. "
                    f'Draw np.abs() of the data, or set {axis}_scale="symlog".'
                )
