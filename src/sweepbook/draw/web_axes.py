"""The room that a panel's axes take on the page, and the places of their ticks. Lengths are in pixels.

The page's style sheet lays a panel out from these alone, so it is right at any width without a script.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from sweepbook.draw import theme
from sweepbook.draw.box import Box
from sweepbook.draw.labels import without_tex
from sweepbook.draw.scene import Axis, Layout

LETTER, LINE = 7, 15
TOP, RIGHT, TITLE_GAP = 8, 14, 5
MOST_NAMES_AT_SIDE = 16
LONGEST_NAME = 112
LONGEST_X_TITLE, LONGEST_Y_TITLE = 44, 36
"""The most letters that fit one line on a phone."""
SLANT = math.radians(50)
PHONE_WIDTH = 320
SLANT_WIDTHS = (400, 560, 760)
"""The widths of a panel below which the style sheet can slant the names under it."""

Ticks = tuple[tuple[float, str], ...]


class Margins(NamedTuple):
    """Names slant in a panel narrower than `slant`, or "always"; left and bottom then gain `slanted`."""

    right: int
    bottom: int
    left: int
    y_title: int
    slant: str = ""
    slanted: tuple[int, int] = (0, 0)


@lru_cache(maxsize=256)
def web_ticks(axis: Axis, name: str) -> Ticks:
    """The ticks that the page shows, each at its share of the axis."""
    ticks = tuple((round(share, 4) + 0.0, text) for share, text in axis.ticks_along(1))
    return ticks[:: math.ceil(len(ticks) / MOST_NAMES_AT_SIDE)] if axis.categories and name == "y" else ticks


@lru_cache(maxsize=1024)
def _letters(text: str, separator: str | None = "\n") -> int:
    """The most letters in a line, or with None in a word."""
    return max(map(len, without_tex(text).split(separator)), default=0)


def _longest(ticks: Ticks, separator: str | None = "\n") -> int:
    return max((_letters(text, separator) for _, text in ticks), default=0)


def _title(label: str, longest: int) -> int:
    """The height of an axis's title."""
    return LINE * (2 if _letters(label) > longest or "\n" in label else 1)


def _with_names(margins: Margins, x: Axis) -> Margins:
    """With room for the names of categories: on one line, on two, or slanted where two will not do."""
    count, sides = len(x.ticks), margins.left + margins.right
    letters, word, upright = _longest(x.ticks), _longest(x.ticks, None), margins.bottom
    if count * (LETTER * letters + 2) + sides > PHONE_WIDTH and word < letters:
        margins = margins._replace(bottom=upright + LINE)
    needed = count * (LETTER * max(word, 0.6 * letters) + 2) + sides
    if needed <= PHONE_WIDTH:
        return margins
    length = min(LETTER * letters, LONGEST_NAME)
    overhang = length * math.cos(SLANT) - (PHONE_WIDTH - sides) / len(x.categories) / 2
    left = max(round(overhang) + 4 - margins.left, 0)
    bottom = max(upright + round(length * math.sin(SLANT)) - 8 - margins.bottom, 0)
    slant = next((str(width) for width in SLANT_WIDTHS if needed <= width), "always")
    return margins._replace(slant=slant, slanted=(left, bottom))


def margins_of(layout: Layout) -> Margins:
    x, y = web_ticks(layout.x, "x"), web_ticks(layout.y, "y")
    y_title = _title(layout.y.label, LONGEST_Y_TITLE) + TITLE_GAP if layout.y.label else 0
    left = min(16 + LETTER * max(_longest(y), 3), LONGEST_NAME + 4) + y_title
    if layout.z:
        right = 42 + LETTER * max(_longest(layout.z.ticks), 4)
    else:
        # The last tick's label is centred on it, and may stick out past the box.
        overhangs = (LETTER * _letters(text) / 2 - (1 - share) * 200 for share, text in x)
        right = RIGHT if layout.x.categories else math.ceil(max([RIGHT, *overhangs]))
    lines = max((text.count("\n") + 1 for _, text in x), default=1)
    margins = Margins(right, 16 + LINE * lines + _title(layout.x.label, LONGEST_X_TITLE), left, y_title)
    return _with_names(margins, layout.x) if layout.x.categories else margins


def natural_box(layout: Layout) -> Box:
    """The box in a panel of the theme's natural size."""
    margins, height = margins_of(layout), theme.WIDTH / layout.aspect if layout.aspect else theme.HEIGHT
    width = theme.WIDTH - margins.left - margins.right
    return Box.within(layout, width, max(height - TOP - margins.bottom, LINE))


class PlotAttributes(NamedTuple):
    """The class and style of a panel's `.plot`, and the style of its `.plot-area`."""

    plot_class: str
    plot_style: str
    area_style: str


def plot_attributes(layout: Layout) -> PlotAttributes:
    across, up = (abs(end - start) for start, end in (layout.x.ends, layout.y.ends))
    names = len(layout.x.ticks) if layout.x.categories else 0
    return _attributes(margins_of(layout), layout.aspect, across / up if layout.equal else 0, names)


@lru_cache(maxsize=256)
def _attributes(margins: Margins, aspect: float, ratio: float, names: int) -> PlotAttributes:
    right, bottom, left, y_title, slant, (slant_left, slant_bottom) = margins
    classes = {"plot": True, "equal": ratio, "shaped": aspect, f"slant-{slant}": slant}
    lengths = {"left": left, "right": right, "bottom": bottom, "y-title": y_title}
    lengths |= {"slant-left": slant_left, "slant-bottom": slant_bottom}
    style = [f"--{name}:{length}px" for name, length in lengths.items() if length]
    style += [f"--{name}:{number:.6g}" for name, number in (("ratio", ratio), ("names", names)) if number]
    plot_class = " ".join(name for name, wanted in classes.items() if wanted)
    return PlotAttributes(plot_class, f"--aspect:{aspect:g}" if aspect else "", ";".join(style))
