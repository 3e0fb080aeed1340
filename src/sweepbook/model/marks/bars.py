"""The mark Bars."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sweepbook.errors import BookError
from sweepbook.model.arrays import ArraySpec
from sweepbook.model.marks.base import Arrays, Inputs, Mark, on_axes, sample, with_cells
from sweepbook.model.scales import Floats
from sweepbook.model.shapes import ZERO, Path, Shape
from sweepbook.model.styles import HATCHES, Style
from sweepbook.model.values import format_in_full

MOST_READ_ALOUD = 12
_SIDES = on_axes("each", left="x", right="x")


def _gaps(places: Floats) -> Floats:
    rising = np.sort(places)
    return rising[1:] - rising[:-1]


class Bars(Mark):
    """A bar from zero to each y. Marks that have an x in common stand side by side."""

    __slots__ = ()
    DEFAULT = Style("bars", on_axes("each", x="x", y="y"), size=0.8)
    PATTERNS, HOVER, LAYER, FROM_ZERO = HATCHES, "bar", 2, True
    READS, SHARES_SLOTS = ("x",), True
    SAMPLE = sample(left=(0.18,), right=(0.82,), y=(1,))

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        label: str = "",
        color: str | None = None,
        width: float = 0,
        opacity: float | None = None,
    ) -> None:
        super().__init__(self.styled(color, None, width, opacity), label, (x, y))
        if self.style.categories and self.style.categories[1]:
            raise BookError("Bars stand upright, so their y must be numbers. Write Bars(names, heights).")

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        corners = ("left", ZERO), ("left", "y"), ("right", "y"), ("right", ZERO)
        return (Path(corners, style.color, "apart", fill=style.pattern, opacity=style.alpha, grounded=True),)

    @classmethod
    def extent(cls, array: str, low: Floats, high: Floats, count: Floats) -> tuple[Floats, Floats]:
        return with_cells(low, high, count) if array == "x" else (low, high)

    @classmethod
    def computed(cls, style: Style) -> tuple[ArraySpec, ...]:
        return _SIDES

    @classmethod
    def compute(cls, inputs: Inputs) -> Sequence[Floats]:
        x, (low, high) = inputs.arrays["x"], inputs.ends["x"]
        group = [(style, arrays) for style, arrays in inputs.group if np.isfinite(arrays["x"]).any()]
        if not np.isfinite(x).any():
            return x, x
        places = [np.unique(arrays["x"][np.isfinite(arrays["x"])]) for _, arrays in group]
        gaps = _gaps(np.concatenate(places))
        # The same place in two marks can differ by the rounding of the sweep.
        apart = gaps > np.concatenate(list(map(_gaps, places))).min(initial=(high - low) / 500) / 10
        slot = gaps[apart].min() if apart.any() else min(1, high - low)
        if apart.all():
            group = [(inputs.style, inputs.arrays)]
        position = [arrays is inputs.arrays for _, arrays in group].index(True) - (len(group) - 1) / 2
        slot /= len(group)
        middle = x + position * slot * min(max(style.size for style, _ in group), 1)
        half = slot * min(inputs.style.size, 1) / 2
        return middle - half, middle + half

    @classmethod
    def in_words(cls, label: str, arrays: Arrays, names: Sequence[str]) -> str:
        if not 0 < len(names) <= MOST_READ_ALOUD:
            return ""
        bars = [(x, y) for x, y in zip(arrays["x"], arrays["y"], strict=True) if math.isfinite(x + y)]
        heights = "; ".join(f"{names[round(x)]}, {format_in_full(float(f'{y:.3g}'))}" for x, y in bars)
        return ": ".join(filter(None, [label, heights]))
