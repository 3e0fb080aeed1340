"""How a mark looks, and the names that an author may use to say so."""

import re
from collections.abc import Sequence
from functools import cache
from numbers import Real
from typing import Any, NamedTuple

from sweepbook.errors import BookError, suggest
from sweepbook.model.arrays import ArraySpec

COLORS = (
    *("blue", "orange", "green", "purple", "gold", "sky"),
    *("red", "indigo", "olive", "brown", "teal", "pink"),
    *("grey", "ink"),
)
DASHES = ("solid", "dash", "dashdot", "dot", "longdash", "longdashdot")
SYMBOLS = ("circle", "square", "diamond", "triangle", "cross", "ring")
HATCHES = ("plain", "/", "\\", "x", ".", "-")
COLORMAPS = ("sequential", "diverging", "grey")

_SPELLINGS = {"gray": "grey", "black": "ink", "center": "centre", "dashed": "dash", "dotted": "dot"}
_SPELLINGS |= {"-": "solid", "--": "dash", "-.": "dashdot", ":": "dot"}
_MATPLOTLIB_LETTERS = {"b": "blue", "g": "green", "r": "red", "c": "teal", "m": "purple", "y": "gold"}
_MATPLOTLIB_LETTERS |= {"k": "ink", "w": "white"}


class Style(NamedTuple):
    """All of a mark but its numbers and words. What is empty, 0 or None is left to the theme.

    `pattern` is the dash, symbol or hatch that tells it from other marks without colour, and `size` is a
    line's width or a symbol's. An array of categories holds indices into its entry of `categories`.
    `options` holds what only its own kind reads, and `drag` the sliders that a reader moves by dragging it.
    """

    kind: str
    arrays: tuple[ArraySpec, ...]
    color: str = ""
    pattern: str = ""
    size: float = 0.0
    opacity: float | None = None
    colormap: str = ""
    categories: tuple[tuple[str, ...], ...] = ()
    options: tuple[Any, ...] = ()
    drag: tuple[str, ...] = ()
    meaning: str = ""
    """What else `diff` must compare, because it changes what the mark says."""

    @property
    def alpha(self) -> float:
        """The opacity, which is full unless one was set."""
        return 1.0 if self.opacity is None else self.opacity


def choice(what: str, given: object, valid: Sequence[str]) -> str:
    """One of the valid names, or "" for None."""
    name = "" if given is None else _SPELLINGS.get(str(given), str(given))
    if name and name not in valid:
        raise BookError(f"There is no {what} '{given}'. {suggest(name, valid)}")
    return name


def color_of(given: object) -> str:
    """One of the theme's names, which follow light and dark; any other colour as #rrggbb; "" for None."""
    if given is not None and not isinstance(given, str):
        raise BookError(f'A colour is a name or a code, such as "red" or "#c0392b", not {given!r:.60}.')
    return _color(given.strip().lower().removeprefix("tab:")) if given else ""


@cache
def _color(name: str) -> str:
    name = _MATPLOTLIB_LETTERS.get(name) or _SPELLINGS.get(name, name)
    if name in COLORS or re.fullmatch("#[0-9a-f]{6}", name):
        return name
    if re.fullmatch(r"c\d", name):
        return COLORS[int(name[1])]
    from PIL import ImageColor  # Pillow is slow to load, and few books need it.

    try:
        red, green, blue, *alpha = ImageColor.getrgb(name)
    except ValueError:
        close = suggest(name, [*COLORS, *ImageColor.colormap])
        hint = close if close.startswith("Did") else f"Choose from {', '.join(COLORS)}, or give a CSS colour."
        raise BookError(f"There is no colour '{name}'. {hint}") from None
    if alpha not in ([], [255]):
        raise BookError(f"The colour '{name}' is partly clear. Give a plain colour, and opacity=….")
    return f"#{red:02x}{green:02x}{blue:02x}"


def amount(what: str, given: object, most: float) -> float:
    """A width, a size or an opacity."""
    if not (isinstance(given, Real) and 0 <= float(given) <= most):
        raise BookError(f"{what} must be one number from 0 to {most:g}, not {given!r:.60}.")
    return float(given)
