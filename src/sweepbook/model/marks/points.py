"""The mark Points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sweepbook.errors import BookError
from sweepbook.model.arrays import ArraySpec
from sweepbook.model.marks.base import LARGEST_SIZE, Mark, on_axes, sample
from sweepbook.model.shapes import Shape, Symbols
from sweepbook.model.styles import COLORMAPS, SYMBOLS, Style, choice, color_of


class Points(Mark):
    """A symbol at each (x, y).

    `size` may have a number for each point, and `color` a colour, or a number for the colour map `colors`.
    `drag` names one or two sliders, which the reader moves by dragging a lone point.
    """

    __slots__ = ()
    DEFAULT = Style("points", on_axes("each", x="x", y="y"), size=7, colormap="sequential")
    PATTERNS, HOVER, PADDING = SYMBOLS, "point", (0.05, 0.05)
    SAMPLE = sample(x=(0.5,), y=(0.5,))

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        label: str = "",
        color: str | ArrayLike | None = None,
        colors: str | None = None,
        symbol: str | None = None,
        size: float | ArrayLike = 0,
        opacity: float | None = None,
        drag: str | Sequence[str] = (),
    ) -> None:
        each: dict[ArraySpec, Any] = {}
        if not (color is None or isinstance(color, str)):
            named = any(isinstance(item, str) for item in np.asarray(color, object).flat)
            each[ArraySpec("color", "", "each") if named else ArraySpec("z", "z", "each")], color = (
                color,
                "grey",
            )
        if not isinstance(size, float | int) and np.ndim(size):
            each[ArraySpec("size", "", "each")], size = size, 0
        style = self.styled(color, symbol, size, opacity)
        if each or drag or colors:
            style = style._replace(
                arrays=(*style.arrays, *each),
                colormap=choice("colour map", colors, COLORMAPS),
                drag=(drag,) if isinstance(drag, str) else tuple(drag),
            )
        super().__init__(style, label, (x, y, *each.values()))
        if each or drag:
            self._check()

    def _check(self) -> None:
        names = [spec.name for spec in self.style.arrays]
        if "color" in names:
            palette = self.style.categories[names.index("color")] if self.style.categories else ()
            if not palette:
                raise BookError("Points' color must be all colours or all numbers.")
            self.style = self.style._replace(options=tuple(map(color_of, palette)))
        if "size" in names and ((self.size < 0) | (self.size > LARGEST_SIZE)).any():
            raise BookError(f"Points' sizes are widths in pixels, and must be from 0 to {LARGEST_SIZE}.")
        if self.style.drag and (len(self.x) != 1 or len(set(self.style.drag)) > 2):
            raise BookError("Only Points with a single point can be dragged, along one slider or two.")

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        names = [spec.name for spec in style.arrays]
        symbols = Symbols(
            ("x", "y"),
            style.color,
            style.pattern,
            style.size,
            opacity=style.alpha,
            sizes="size" if "size" in names else "",
            colors=next((name for name in names if name in ("z", "color")), ""),
            palette=style.options,
            # Either end of a colour map is lost on one of the page's backgrounds.
            edge="grey" if "z" in names else "",
        )
        return (symbols,)
