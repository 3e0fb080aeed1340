"""What the five illustrations have in common."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ch13.maths import Array
from sweepbook import Line, Panel, Points, Rule, Slider, Symlog, Table, Tolerance

TOLERANCE = Tolerance(0.001)
"""Training magnifies round-off, so another machine's tables differ by more than the usual tolerance."""

LOOKS = (("blue", "solid"), ("orange", "dash"), ("green", "dashdot"), ("purple", "longdash"))


def steps_slider(steps: Sequence[int], default: int) -> Slider:
    return Slider(steps, default=default, label="Steps of training", format=",d")


def against_steps(steps: Sequence[int], step: int, *marks: Any, **options: Any) -> Panel:
    """A panel over the whole run, with the current checkpoint marked. Its axis has a place for step 0."""
    ticks = {0: "0", **{10**e: f"{10**e:,}" for e in range(6) if 10**e <= steps[-1]}}
    now = Rule(x=step, color="grey", dash="dot")
    return Panel(now, *marks, x_label="steps of training", x_scale=Symlog(1), x_ticks=ticks, **options)


def curves(steps: Sequence[int], step: int, rows: Mapping[str, Array]) -> list[Line | Points]:
    """A labelled curve for each row, with a dot at the current checkpoint."""
    looks = list(zip(rows.items(), LOOKS, strict=False))
    lines = [Line(steps, row, label=label, color=color, dash=dash) for (label, row), (color, dash) in looks]
    here = [row[steps.index(step)] for row in rows.values()]
    return [*lines, Points([step] * len(here), here, color="ink", symbol="circle")]


def trained(table: Table, name: str) -> Array:
    """A value at the last checkpoint, with an axis for each control after the slider."""
    return np.asarray(table[name][-1])
