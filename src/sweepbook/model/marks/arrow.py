"""The mark Arrow."""

from numpy.typing import ArrayLike

from sweepbook.model.marks.base import Mark, on_axes, sample
from sweepbook.model.shapes import Path, Shape, Symbols
from sweepbook.model.styles import Style


class Arrow(Mark):
    """An arrow from (x, y) to (to_x, to_y); arrays give a field of them. One of no length is not drawn."""

    __slots__ = ()
    DEFAULT = Style("arrow", on_axes(x="x", y="y", to_x="x", to_y="y"), "ink", size=1.5)
    PADDING = (0.05, 0.05)
    SAMPLE = sample(x=(0,), y=(0.5,), to_x=(0.96,), to_y=(0.5,))

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        to_x: ArrayLike,
        to_y: ArrayLike,
        *,
        label: str = "",
        color: str | None = None,
        width: float = 0,
        opacity: float | None = None,
    ) -> None:
        super().__init__(self.styled(color, None, width, opacity), label, (x, y, to_x, to_y))

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        tail, tip = ("x", "y"), ("to_x", "to_y")
        return (
            Path((tail, tip), style.color, "apart", style.size, opacity=style.alpha),
            Symbols(tip, style.color, "arrowhead", 6 * style.size, opacity=style.alpha, tail=tail),
        )
