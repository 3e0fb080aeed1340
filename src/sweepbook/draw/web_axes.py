"""The room that a panel's axes take on the page, and the places of their ticks. Lengths are in pixels.

The page's style sheet lays a panel out from these alone, so it is right at any width without a script.
"""

import math
from typing import NamedTuple

from sweepbook.draw import theme
from sweepbook.draw.box import Box
from sweepbook.draw.labels import without_tex
from sweepbook.draw.scene import Axis, Layout

LETTER, LINE = 7, 15
TOP, RIGHT, TITLE, X_TITLE = 8, 14, 20, 28
MOST_NAMES_AT_SIDE = 16
LONGEST_NAME = 112
SLANT = math.radians(50)
PHONE_WIDTH = 320
SLANT_WIDTHS = (400, 560, 760)
"""The widths of a panel below which the style sheet can slant the names under it."""


class WebAxes(NamedTuple):
    """Ticks are shares of their axes. Names slant in a panel narrower than `slant`, or "always".

    `slanted` is added to the left and bottom margins then. `ratio` is the box's width over its height, or 0.
    """

    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    z_ticks: list[tuple[float, str]]
    right: int
    bottom: int
    left: int
    ratio: float
    slant: str = ""
    slanted: tuple[int, int] = (0, 0)

    def natural_box(self, layout: Layout) -> Box:
        """The box in a panel of the theme's natural size."""
        height = theme.WIDTH / layout.aspect if layout.aspect else theme.HEIGHT
        return Box.within(layout, theme.WIDTH - self.left - self.right, max(height - TOP - self.bottom, LINE))


def _longest(ticks: list[tuple[float, str]], separator: str | None = "\n") -> int:
    """The most letters in a line, or with None in a word."""
    return max((len(part) for _, text in ticks for part in without_tex(text).split(separator)), default=0)


def _with_names(axes: WebAxes, x: Axis) -> WebAxes:
    """With room for the names of categories: on one line, on two, or slanted where two will not do."""
    count, letters, margins = len(axes.x_ticks), _longest(axes.x_ticks), axes.left + axes.right
    if count * (LETTER * letters + 2) + margins > PHONE_WIDTH:
        axes = axes._replace(bottom=axes.bottom + LINE * (_longest(axes.x_ticks, None) < letters))
    needed = count * (LETTER * max(_longest(axes.x_ticks, None), 0.6 * letters) + 2) + margins
    if needed <= PHONE_WIDTH:
        return axes
    length = min(LETTER * letters, LONGEST_NAME)
    overhang = length * math.cos(SLANT) - (PHONE_WIDTH - margins) / len(x.categories) / 2
    slanted = (
        max(round(overhang) + 4 - axes.left, 0),
        round(length * math.sin(SLANT)) + 10 + X_TITLE - axes.bottom,
    )
    return axes._replace(slant=next((str(w) for w in SLANT_WIDTHS if needed <= w), "always"), slanted=slanted)


def web_axes(layout: Layout) -> WebAxes:
    x, y = layout.x.ticks_along(1), layout.y.ticks_along(1)
    z = layout.z.ticks_along(1) if layout.z else []
    if layout.y.categories:
        y = y[:: math.ceil(len(y) / MOST_NAMES_AT_SIDE)]
    left = min(16 + LETTER * max(_longest(y), 3), LONGEST_NAME + 4) + (TITLE if layout.y.label else 0)
    # The last tick's label is centred on it, and may stick out past the box.
    overhang = [LETTER * _longest([tick]) / 2 - (1 - tick[0]) * 200 for tick in x if not layout.x.categories]
    right = 42 + LETTER * max(_longest(z), 4) if layout.z else math.ceil(max([RIGHT, *overhang]))
    lines = max((text.count("\n") + 1 for _, text in x), default=1)
    across, up = (abs(end - start) for start, end in (layout.x.ends, layout.y.ends))
    axes = WebAxes(x, y, z, right, 3 + LINE * lines + X_TITLE, left, across / up if layout.equal else 0)
    return _with_names(axes, layout.x) if layout.x.categories else axes
