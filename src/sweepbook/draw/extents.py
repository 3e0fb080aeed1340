"""How far each axis must reach, in drawn coordinates, in every state."""

import numpy as np

from sweepbook.model.grid import Grid
from sweepbook.model.marks import CHANNELS
from sweepbook.model.scales import Floats
from sweepbook.model.views import PanelSpec
from sweepbook.sweep.column import Column, interned
from sweepbook.sweep.result import SweptPanel
from sweepbook.sweep.summary import HIGH, LOW, POINTS

FLAT_SHARE = 0.02


def _role(look: PanelSpec, mark: int, array: int, axis: str) -> str:
    """What an array asks of an axis: nothing, its own range, room for its cells, or the baseline as well."""
    if mark >= len(look.marks):
        return ""
    style = look.marks[mark]
    if list(CHANNELS.get(style.kind, {}).values())[array : array + 1] != [axis]:
        return ""
    if style.kind == "bars":
        return "cells" if axis == "x" else "range" if look.y.scale.kind == "log" else "baseline"
    return "cells" if style.kind == "heatmap" and axis != "z" else "range"


def own_extents(panel: SweptPanel, axis: str, grid: Grid) -> tuple[Floats, Floats]:
    """The least and greatest coordinate of each state's marks; NaN where it has none."""
    low, high = np.full(grid.shape, np.nan), np.full(grid.shape, np.nan)
    for (mark, array), series in panel.series.items():
        roles = np.array([_role(look, mark, array, axis) for look in panel.spec.pool])[panel.spec.codes]
        if np.all(roles == ""):
            continue
        least, most, points = (series.summary[..., field] for field in (LOW, HIGH, POINTS))
        with np.errstate(all="ignore"):
            room = np.where(roles == "cells", np.where(points > 1, (most - least) / (points - 1), 1) / 2, 0)
        baseline = np.where(roles == "baseline", 0, np.nan)
        low = np.fmin(low, np.where(roles == "", np.nan, np.fmin(least - room, baseline)))
        high = np.fmax(high, np.where(roles == "", np.nan, np.fmax(most + room, baseline)))
    return low, high


def shared_extents(panel: SweptPanel, axis: str, grid: Grid) -> tuple[Floats, Floats]:
    """The same, widened over all the states that share the axis."""
    low, high = own_extents(panel, axis, grid)
    kinds, codes = interned((look.axis(axis).scale, look.axis(axis).follow) for look in panel.spec.pool)
    for code, (_, follow) in enumerate(kinds):
        if follow != "":
            across = tuple(a for a in range(len(grid.shape)) if follow is None or a != grid.axis(follow))
            member = np.broadcast_to(codes[panel.spec.codes] == code, grid.shape)
            low = np.where(member, np.fmin.reduce(np.where(member, low, np.nan), across, keepdims=True), low)
            high = np.where(
                member, np.fmax.reduce(np.where(member, high, np.nan), across, keepdims=True), high
            )
    return low, high


def extent_columns(panel: SweptPanel, axis: str, grid: Grid) -> list[Column[float]]:
    return [Column.of_numbers(np.asarray(ends)) for ends in shared_extents(panel, axis, grid)]


def flattened(panel: SweptPanel, axis: str, grid: Grid) -> int:
    """In how many states an axis that holds still squeezes all the marks into a sliver of itself."""
    free = [
        spec.follow is None and None in (spec.low, spec.high)
        for spec in (look.axis(axis) for look in panel.spec.pool)
    ]
    (low, high), (least, most) = own_extents(panel, axis, grid), shared_extents(panel, axis, grid)
    with np.errstate(all="ignore"):
        # A lone point or a level line has no spread to lose; it counts when all such states crowd together.
        squeezed = (high - low < FLAT_SHARE * (most - least)) & np.array(free)[panel.spec.codes]
        if not squeezed.any():
            return 0
        crowded = np.abs(low - np.median(low[squeezed])) < FLAT_SHARE * (most - least)
    return int((squeezed & crowded).sum())
