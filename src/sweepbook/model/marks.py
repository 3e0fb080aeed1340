"""Marks: what a panel draws, as neutral data that the screen and the printed page both read.

A mark copies its numbers into bytes when it is made. A model may therefore reuse its arrays, and a sweep
can recognise a repeated array by its hash.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from struct import Struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sweepbook.errors import BookError, suggest
from sweepbook.model.scales import Floats

COLORS = ("blue", "orange", "green", "purple", "gold", "sky", "grey", "ink")
DASHES = ("solid", "dash", "dashdot", "dot", "longdash", "longdashdot")
SYMBOLS = ("circle", "square", "diamond", "triangle", "cross", "ring")
ANCHORS = ("above", "below", "left", "right", "centre")
COLORMAPS = ("sequential", "diverging")
_SPELLINGS = {"gray": "grey", "black": "ink", "center": "centre", "dashed": "dash", "dotted": "dot"}
_SPELLINGS |= {"-": "solid", "--": "dash", "-.": "dashdot", ":": "dot"}

_FLOAT, _ONE_NUMBER = np.dtype(float), Struct("d")

CHANNELS: dict[str, dict[str, str]] = {
    "line": {"x": "x", "y": "y"},
    "points": {"x": "x", "y": "y"},
    "bars": {"x": "x", "y": "y"},
    "band": {"x": "x", "low": "y", "high": "y"},
    "errorbars": {"x": "x", "y": "y", "low": "y", "high": "y"},
    "arrow": {"x": "x", "y": "y", "to_x": "x", "to_y": "y"},
    "vrule": {"x": "x"},
    "hrule": {"y": "y"},
    "text": {"x": "x", "y": "y"},
    "heatmap": {"x": "x", "y": "y", "z": "z"},
    "contour": {"x": "x", "y": "y", "z": "z"},
}
"""Each kind's arrays in order, with the axis that each lies on."""

Names = tuple[str, ...]


class Style(NamedTuple):
    """How a mark looks. An empty or zero field is left to the theme.

    `form` is a dash, symbol, anchor or colour map, by kind; for a plain Plotly figure it is the figure's
    JSON. `size` is a line's width, a point's size or a bar's share of its slot. An array of categories
    holds indices into its entry of `categories`.
    """

    kind: str
    color: str = ""
    form: str = ""
    size: float = 0.0
    categories: tuple[Names, ...] = ()
    levels: tuple[float, ...] = ()


def _pick(what: str, given: object, valid: Sequence[str]) -> str:
    name = "" if given is None else _SPELLINGS.get(str(given), str(given))
    if name and name not in valid:
        raise BookError(f"There is no {what} '{given}'. {suggest(name, valid)}")
    return name


@cache
def _style(kind: str, color: str | None, form: str | None = None, size: float = 0.0) -> Style:
    forms = {"points": SYMBOLS, "errorbars": SYMBOLS, "text": ANCHORS, "heatmap": COLORMAPS}.get(kind, DASHES)
    return Style(kind, _pick("colour", color, COLORS), _pick("style", form, forms), float(size))


@lru_cache(maxsize=64)
def _categories(words: Names) -> tuple[Floats, Names]:
    places: dict[str, int] = {}
    return np.array([places.setdefault(word, len(places)) for word in words], dtype=float), tuple(places)


def numbers(data: Any, what: str) -> tuple[Floats, Names]:
    """Any array-like as floats; words become indices into the names that are returned beside them."""
    if type(data) is np.ndarray and data.dtype == np.float64:
        return data, ()
    if type(data) in (list, tuple) and data and all(type(item) is str for item in data):
        return _categories(tuple(data))
    try:
        if hasattr(data, "to_numpy") and data.dtype.kind in "fiub":
            data = data.astype(float)
        elif hasattr(data, "mask") and isinstance(data, np.ndarray):
            data = np.ma.filled(data * 1.0, np.nan)
        array = np.asarray(
            data if hasattr(data, "__getitem__") or not hasattr(data, "__iter__") else list(data)
        )
        if array.dtype.kind == "c":
            raise BookError(f"{what} holds complex numbers. Draw their .real, .imag or np.abs().")
        if array.dtype.kind in "mM":
            raise BookError(
                f"{what} holds dates or durations. Turn them into numbers (years, say) or strings."
            )
        if array.dtype.kind in "UO" and any(isinstance(item, str) for item in array.flat):
            indices, names = _categories(tuple(map(str, array.flat)))
            return indices.reshape(array.shape), names
        return array.astype(float), ()
    except AttributeError:
        return numbers(np.asarray(data), what)
    except (TypeError, ValueError):
        raise BookError(f"{what} must be numbers or words, in a list, an array or a pandas column.") from None


class Mark:
    """The common form of every mark. Its arrays can be read back by name: `line.y`."""

    __slots__ = ("data", "label", "style", "texts")

    def __init__(self, style: Style, label: object, given: tuple[Any, ...], texts: Names = ()) -> None:
        data = []
        for item in given:
            if type(item) is np.ndarray and item.dtype is _FLOAT and item.ndim == 1:
                data.append(item.tobytes())
            elif isinstance(item, (float, int)):
                data.append(_ONE_NUMBER.pack(item))
        if len(data) < len(given) or len(set(map(len, data))) > 1:
            style, arrays = self._convert(style, given)
            data = [array.tobytes() for array in arrays]
        self.style: Style = style
        self.label = "" if label is None else str(label)
        self.texts = texts
        self.data: tuple[bytes, ...] = tuple(data)

    def _convert(self, style: Style, given: tuple[Any, ...]) -> tuple[Style, tuple[Floats, ...]]:
        mark, channels = type(self).__name__, CHANNELS[style.kind]
        arrays, categories = zip(
            *[numbers(data, f"{mark}'s {name}") for name, data in zip(channels, given, strict=True)],
            strict=True,
        )
        if any(categories):
            style = style._replace(categories=categories)
        return style, self._shaped(dict(zip(channels, arrays, strict=True)))

    def _shaped(self, arrays: dict[str, Floats]) -> tuple[Floats, ...]:
        """The arrays at one length; a single number stands for that number throughout."""
        mark = type(self).__name__
        for name, array in arrays.items():
            if array.ndim > 1 and array.size not in array.shape:
                raise BookError(
                    f"{mark}'s {name} has shape {array.shape}. Give each row a {mark} of its own."
                )
        lengths = {name: array.size for name, array in arrays.items() if array.ndim}
        if len(set(lengths.values())) > 1:
            sizes = " and ".join(f"{name} has {length}" for name, length in lengths.items())
            raise BookError(f"{mark}'s arrays must have the same length, but {sizes} values.")
        length = next(iter(lengths.values()), 1)
        return tuple([array if array.ndim else array.repeat(length) for array in arrays.values()])

    def __getattr__(self, name: str) -> Floats:
        if name in Mark.__slots__ or name not in CHANNELS.get(self.style.kind, ()):
            raise AttributeError(f"{type(self).__name__} has no '{name}'")
        return np.frombuffer(self.data[list(CHANNELS[self.style.kind]).index(name)])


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
        super().__init__(_style("line", color, dash, width), label, (x, y))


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
        super().__init__(_style("points", color, symbol, size), label, (x, y))


class Bars(Mark):
    """A bar from zero to each y. Several in one panel stand side by side."""

    __slots__ = ()

    def __init__(
        self, x: ArrayLike, y: ArrayLike, *, label: str = "", color: str | None = None, width: float = 0
    ) -> None:
        super().__init__(_style("bars", color, None, width), label, (x, y))
        if self.style.categories and self.style.categories[1]:
            raise BookError("Bars stand upright, so their y must be numbers. Write Bars(names, heights).")


class Band(Mark):
    """The area between `low` and `high`."""

    __slots__ = ()

    def __init__(
        self, x: ArrayLike, low: ArrayLike, high: ArrayLike, *, label: str = "", color: str | None = None
    ) -> None:
        super().__init__(_style("band", color), label, (x, low, high))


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
        super().__init__(_style("errorbars", color, symbol), label, (x, y, low, high))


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
        super().__init__(_style("arrow", color, None, width), label, (x, y, to_x, to_y))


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
        super().__init__(_style(kind, color, dash, width), label, (place,))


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
        super().__init__(_style("text", color, anchor), "", (x, y))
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
        super().__init__(_style("heatmap", None, colors), label, (x, y, [z] if np.ndim(z) == 1 else z))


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
        style = _style("contour", color)._replace(levels=tuple(sorted(set(map(float, levels)))))
        super().__init__(style, label, (x, y, [z] if np.ndim(z) == 1 else z))
