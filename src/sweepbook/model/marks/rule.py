"""The mark Rule."""

from numpy.typing import ArrayLike

from sweepbook.errors import BookError
from sweepbook.model.marks.base import KINDS, Mark, on_axes, sample
from sweepbook.model.shapes import Path, Point, Shape
from sweepbook.model.styles import DASHES, Style

_UPRIGHT = on_axes("each", x="x")


class Rule(Mark):
    """A line right across the panel: upright at each `x`, or level at each `y`."""

    __slots__ = ()
    DEFAULT = Style("hrule", on_axes("each", y="y"), "grey", "dash", 1.2)
    PATTERNS = DASHES
    SAMPLE = sample(y=(0.5,))

    def __init__(
        self,
        *,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        label: str = "",
        color: str | None = None,
        dash: str | None = None,
        width: float = 0,
        opacity: float | None = None,
    ) -> None:
        if (x is None) == (y is None):
            raise BookError("A Rule takes either x (upright) or y (level).")
        style = self.styled(color, dash, width, opacity)
        if x is None:
            super().__init__(style, label, (y,))
        else:
            super().__init__(style._replace(kind="vrule", arrays=_UPRIGHT), label, (x,))

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        ends: list[Point] = [("x", end) if style.kind == "vrule" else (end, "y") for end in (0.0, 1.0)]
        return (Path(tuple(ends), style.color, "apart", style.size, style.pattern, opacity=style.alpha),)

    @classmethod
    def swatch(cls, style: Style) -> tuple[Shape, ...]:
        """Level, since an upright line would be too short to show its dashes."""
        return cls.shapes(style._replace(kind="hrule"))


KINDS["vrule"] = Rule
