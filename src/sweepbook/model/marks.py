"""Marks: what a panel draws, as neutral data that the screen and the printed page both read.

A mark copies its numbers into bytes when it is made. A model may therefore reuse its arrays, and a sweep
can recognise a repeated array by its hash.
"""

from collections.abc import Sequence
from functools import cache
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from sweepbook.errors import BookError, suggest
from sweepbook.model.arrays import Names, numbers
from sweepbook.model.scales import Floats

COLORS = ("blue", "orange", "green", "purple", "gold", "sky", "grey", "ink")
DASHES = ("solid", "dash", "dashdot", "dot", "longdash", "longdashdot")
SYMBOLS = ("circle", "square", "diamond", "triangle", "cross", "ring")
ANCHORS = ("above", "below", "left", "right", "centre")
COLORMAPS = ("sequential", "diverging")
_SPELLINGS = {"gray": "grey", "black": "ink", "center": "centre", "dashed": "dash", "dotted": "dot"}
_SPELLINGS |= {"-": "solid", "--": "dash", "-.": "dashdot", ":": "dot"}
_NEAREST = {"red": "orange", "brown": "orange", "yellow": "gold", "cyan": "sky", "pink": "purple"}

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
        hint = f"The nearest is '{_NEAREST[name]}'. " if what == "colour" and name in _NEAREST else ""
        raise BookError(f"There is no {what} '{given}'. {hint}{suggest('' if hint else name, valid)}")
    return name


@cache
def style_of(kind: str, color: str | None, form: str | None = None, size: float = 0.0) -> Style:
    forms = {"points": SYMBOLS, "errorbars": SYMBOLS, "text": ANCHORS, "heatmap": COLORMAPS}.get(kind, DASHES)
    return Style(kind, _pick("colour", color, COLORS), _pick("style", form, forms), float(size))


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
