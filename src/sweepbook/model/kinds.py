"""The kinds of mark that an author draws with, and the arguments that each takes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sweepbook.errors import BookError
from sweepbook.model.arrays import numbers
from sweepbook.model.marks import Mark, style_of
from sweepbook.model.scales import Floats


class Line(Mark):
    """A curve through (x, y). NaN and ±inf leave a gap."""

    __slots__ = ()

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        label: str = "",
        color: str | None = None,
        dash: str | None = None,
        width: float = 0,
    ) -> None:
        super().__init__(style_of("line", color, dash, width), label, (x, y))


class Points(Mark):
    """A symbol at each (x, y)."""

    __slots__ = ()

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        label: str = "",
        color: str | None = None,
        symbol: str | None = None,
        size: float = 0,
    ) -> None:
        super().__init__(style_of("points", color, symbol, size), label, (x, y))


class Bars(Mark):
    """A bar from zero to each y. Several in one panel stand side by side."""

    __slots__ = ()

    def __init__(
        self, x: ArrayLike, y: ArrayLike, *, label: str = "", color: str | None = None, width: float = 0
    ) -> None:
        super().__init__(style_of("bars", color, None, width), label, (x, y))
        if self.style.categories and self.style.categories[1]:
            raise BookError("Bars stand upright, so their y must be numbers. Write Bars(names, heights).")


class Band(Mark):
    """The area between `low` and `high`."""

    __slots__ = ()

    def __init__(
        self, x: ArrayLike, low: ArrayLike, high: ArrayLike, *, label: str = "", color: str | None = None
    ) -> None:
        super().__init__(style_of("band", color), label, (x, low, high))


class ErrorBars(Mark):
    """Points with whiskers: `y ± error`, or from `low` to `high`."""

    __slots__ = ()

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        error: ArrayLike | None = None,
        *,
        low: ArrayLike | None = None,
        high: ArrayLike | None = None,
        label: str = "",
        color: str | None = None,
        symbol: str | None = None,
    ) -> None:
        if (error is None) == (low is None) or (low is None) != (high is None):
            raise BookError("ErrorBars takes either `error`, or both `low` and `high`.")
        if error is not None:
            given = {"y": numbers(y, "ErrorBars' y")[0], "error": numbers(error, "ErrorBars' error")[0]}
            middle, reach = (array.ravel() for array in self._shaped(given))
            low, high = middle - reach, middle + reach
        super().__init__(style_of("errorbars", color, symbol), label, (x, y, low, high))


class Arrow(Mark):
    """An arrow from (x, y) to (to_x, to_y); arrays give a field of them. One of no length is not drawn."""

    __slots__ = ()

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
    ) -> None:
        super().__init__(style_of("arrow", color, None, width), label, (x, y, to_x, to_y))


class Rule(Mark):
    """A line right across the panel: upright at each `x`, or level at each `y`."""

    __slots__ = ()

    def __init__(
        self,
        *,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        label: str = "",
        color: str | None = None,
        dash: str | None = None,
        width: float = 0,
    ) -> None:
        if (x is None) == (y is None):
            raise BookError("A Rule takes either x (upright) or y (level).")
        kind, place = ("hrule", y) if x is None else ("vrule", x)
        super().__init__(style_of(kind, color, dash, width), label, (place,))


class Text(Mark):
    """Words at (x, y): one string, or one for each point. `anchor` says on which side they stand."""

    __slots__ = ()

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        text: str | Sequence[str],
        *,
        color: str | None = None,
        anchor: str | None = None,
    ) -> None:
        super().__init__(style_of("text", color, anchor), "", (x, y))
        count = len(self.x)
        self.texts = (str(text),) * count if np.ndim(text) == 0 else tuple(map(str, text))
        if len(self.texts) != count:
            raise BookError(f"Text has {count} places but {len(self.texts)} strings. Give one for each.")


class _Field(Mark):
    __slots__ = ()

    def _shaped(self, arrays: dict[str, Floats]) -> tuple[Floats, ...]:
        x, y, z = arrays.values()
        if x.ndim == y.ndim == 2 and (x == x[:1]).all() and (y == y[:, :1]).all():
            x, y = x[0], y[:, 0]
        if x.ndim != 1 or y.ndim != 1 or z.shape != (len(y), len(x)):
            raise BookError(
                f"{type(self).__name__} needs z with a row for each y and a column for each x, but x has "
                f"shape {x.shape}, y {y.shape} and z {z.shape}. Transpose z if its rows run along x."
            )
        return x, y, z


class Heatmap(_Field):
    """Cells centred on the grid of x and y, coloured by `z[row of y, column of x]`."""

    __slots__ = ()

    def __init__(
        self, x: ArrayLike, y: ArrayLike, z: ArrayLike, *, label: str = "", colors: str | None = None
    ) -> None:
        super().__init__(style_of("heatmap", None, colors), label, (x, y, [z] if np.ndim(z) == 1 else z))


class Contour(_Field):
    """Level lines of `z[row of y, column of x]`, at `levels` or at round values."""

    __slots__ = ()

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        z: ArrayLike,
        *,
        levels: Sequence[float] = (),
        label: str = "",
        color: str | None = None,
    ) -> None:
        style = style_of("contour", color)._replace(levels=tuple(sorted(set(map(float, levels)))))
        super().__init__(style, label, (x, y, [z] if np.ndim(z) == 1 else z))
