"""The mark Band."""

from numpy.typing import ArrayLike

from sweepbook.model.marks.base import Mark, on_axes, sample
from sweepbook.model.shapes import Path, Shape
from sweepbook.model.styles import HATCHES, Style


class Band(Mark):
    """The area between `low` and `high`."""

    __slots__ = ()
    DEFAULT = Style("band", on_axes(x="x", low="y", high="y"), pattern="plain", opacity=0.2)
    PATTERNS, ORDERED = HATCHES, True
    SAMPLE = sample(x=(0.18, 0.82), low=(0, 0), high=(1, 1))

    def __init__(
        self,
        x: ArrayLike,
        low: ArrayLike,
        high: ArrayLike,
        *,
        label: str = "",
        color: str | None = None,
        opacity: float | None = None,
    ) -> None:
        super().__init__(self.styled(color, opacity=opacity), label, (x, low, high))

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        edges = ("x", "high"), ("x", "low")
        return (Path(edges, style.color, "around", fill=style.pattern, opacity=style.alpha, grounded=True),)
