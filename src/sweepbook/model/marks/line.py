"""The mark Line."""

from numpy.typing import ArrayLike

from sweepbook.model.marks.base import Mark, on_axes, sample
from sweepbook.model.shapes import Path, Shape
from sweepbook.model.styles import DASHES, Style


class Line(Mark):
    """A curve through (x, y). NaN and ±inf leave a gap."""

    __slots__ = ()
    DEFAULT = Style("line", on_axes(x="x", y="y"), size=2.2)
    PATTERNS, HOVER, ORDERED = DASHES, "point", True
    SAMPLE = sample(x=(0, 1), y=(0.5, 0.5))

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        label: str = "",
        color: str | None = None,
        dash: str | None = None,
        width: float = 0,
        opacity: float | None = None,
    ) -> None:
        super().__init__(self.styled(color, dash, width, opacity), label, (x, y))

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        return (Path((("x", "y"),), style.color, width=style.size, dash=style.pattern, opacity=style.alpha),)
