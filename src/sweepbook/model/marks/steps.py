"""The mark Steps."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sweepbook.model.arrays import ArraySpec
from sweepbook.model.marks.base import Inputs, Mark, on_axes, sample
from sweepbook.model.scales import Floats
from sweepbook.model.shapes import Path, Shape
from sweepbook.model.styles import DASHES, Style, choice

# How far from one x to the next the line changes its height.
_JUMPS = {"after": 1.0, "before": 0.0, "middle": 0.5}


class Steps(Mark):
    """A staircase, which holds each y "after" its x, "before" it, or with x in the "middle".

    With one more x than y, as `np.histogram` gives, each y holds from one x to the next.
    """

    __slots__ = ()
    DEFAULT = Style("steps", on_axes(x="x", y="y"), size=2.2)
    PATTERNS, HOVER, ORDERED, READS = DASHES, "point", True, ("x",)
    SAMPLE = sample(start=(0,), end=(1,), y=(0.5,))

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        where: str = "after",
        label: str = "",
        color: str | None = None,
        dash: str | None = None,
        width: float = 0,
        opacity: float | None = None,
    ) -> None:
        where = choice("kind of step", where, tuple(_JUMPS)) or "after"
        style, arrays = self._read(self.styled(color, dash, width, opacity), (x, y))
        if where == "after" and arrays["y"].ndim == 1 and arrays["x"].size == arrays["y"].size + 1 > 1:
            arrays["y"] = np.append(arrays["y"], arrays["y"][-1])
        data = [array.tobytes() for array in self._aligned(arrays)]
        self._keep(style._replace(options=(where,), meaning=where), label, data)

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        corners = ("start", "y"), ("end", "y")
        return (Path(corners, style.color, width=style.size, dash=style.pattern, opacity=style.alpha),)

    @classmethod
    def computed(cls, style: Style) -> tuple[ArraySpec, ...]:
        return on_axes(start="x", end="x")

    @classmethod
    def compute(cls, inputs: Inputs) -> Sequence[Floats]:
        x, (where,) = inputs.arrays["x"], inputs.style.options
        jumps = x[:-1] + _JUMPS[where] * np.diff(x)
        # Beside a missing x, a step ends at its own.
        start, end = np.concatenate([x[:1], jumps]), np.concatenate([jumps, x[-1:]])
        return [np.where(np.isfinite(edges), edges, x) for edges in (start, end)]
