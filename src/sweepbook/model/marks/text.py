"""The mark Text."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sweepbook.errors import BookError
from sweepbook.model.marks.base import Mark, on_axes
from sweepbook.model.shapes import Labels, Shape
from sweepbook.model.styles import Style, choice

ANCHORS = ("above", "below", "left", "right", "centre")


class Text(Mark):
    """Words at (x, y): one string, or one for each point. `anchor` says on which side they stand."""

    __slots__ = ()
    DEFAULT = Style("text", on_axes(x="x", y="y"), "ink")
    PADDING = (0.05, 0.1)

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        text: str | Sequence[str],
        *,
        color: str | None = None,
        anchor: str | None = None,
        opacity: float | None = None,
    ) -> None:
        side = choice("anchor", anchor, ANCHORS) or "above"
        super().__init__(self.styled(color, opacity=opacity)._replace(options=(side,)), "", (x, y))
        count = len(self.x)
        words = np.asarray(text, object)
        self.texts = tuple(map(str, words.flat)) if words.ndim else (str(text),) * count
        if len(self.texts) != count:
            raise BookError(f"Text has {count} places but {len(self.texts)} strings. Give one for each.")

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        return (Labels(("x", "y"), style.color, style.options[0], opacity=style.alpha),)
