"""The pen turns points in a box into matplotlib's artists, in the theme's colours and line styles."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import NDArray

from sweepbook.draw import theme
from sweepbook.draw.static.box import Box, sparse
from sweepbook.model.marks import Style
from sweepbook.model.scales import Floats

# matplotlib's marker for each symbol, and the size that gives it a circle's weight.
SYMBOLS = {
    "circle": ("o", 1.0),
    "square": ("s", 1.0),
    "diamond": ("D", 0.92),
    "triangle": ("^", 1.15),
    "cross": ("X", 1.2),
    "ring": ("o", 1.0),
}
# Among more symbols than this, one stands for all those that it nearly hides.
CROWD = 3000
# The way, across and up, from a point to the words that are anchored to it.
SIDES = {"above": (0, 1), "below": (0, -1), "left": (-1, 0), "right": (1, 0), "centre": (0, 0)}
# What a matplotlibrc, or a model that sets a style, could otherwise change in our drawings.
RC: dict[Any, Any] = {
    "lines.dash_joinstyle": "round",
    "lines.scale_dashes": True,
    "lines.solid_joinstyle": "round",
    "markers.fillstyle": "full",
    "path.effects": [],
    "path.simplify": True,
    "path.simplify_threshold": 0.1,
    "path.sketch": None,
    "svg.hashsalt": "sweepbook",
    "svg.image_inline": True,
}


class Label(NamedTuple):
    """Words beside a point of the box. `anchor` is the side of the point on which they stand."""

    x: float
    y: float
    text: str
    color: str
    anchor: str = "centre"
    small: bool = False


class Picture(NamedTuple):
    """RGBA pixels that fill a box, bottom row first."""

    pixels: NDArray[np.uint8]


@dataclass(frozen=True)
class Pen:
    """`unit` is matplotlib's points to a pixel, and `samples` a picture's dots to a pixel.

    Artists are in the box's pixels, or with `in_data` in data units, as a matplotlib user expects of an Axes.
    """

    box: Box
    unit: float = 1.0
    samples: float = 1.0
    in_data: bool = False
    colors: Mapping[str, str] = field(default_factory=lambda: theme.LIGHT)
    colormaps: Mapping[str, tuple[str, ...]] = field(default_factory=lambda: theme.COLORMAPS)

    def placed(self, points: Floats) -> Floats:
        return self.box.data(points) if self.in_data else points

    def stroke(self, points: Floats, color: str, width: float, dash: str = "solid") -> Line2D:
        x, y = self.placed(sparse(self.box.cut(points))).T
        # matplotlib measures dashes in line widths.
        pattern = tuple(length / width for length in theme.DASH_PATTERNS[dash or "solid"])
        return Line2D(
            x,
            y,
            color=self.colors[color],
            linewidth=width * self.unit,
            linestyle=(0, pattern) if pattern else "-",
            marker="",
            solid_capstyle="butt",
            dash_capstyle="butt",
        )

    def symbols(self, points: Floats, style: Style) -> Line2D:
        marker, weight = SYMBOLS[style.form or "circle"]
        points = points[self.box.holds(points)]
        if len(points) > CROWD:
            cells = np.floor(points * max(3 * self.samples, 3) / style.size) @ (1, 1e6)
            points = points[np.sort(np.unique(cells, return_index=True)[1])]
        x, y = self.placed(points).T
        ring, color = style.form == "ring", self.colors[style.color]
        return Line2D(
            x,
            y,
            linestyle="",
            marker=marker,
            markersize=style.size * weight * self.unit,
            markerfacecolor="none" if ring else color,
            markeredgecolor=color,
            markeredgewidth=1.5 * self.unit if ring else 0,
            clip_on=False,
        )

    def fill(self, outlines: Floats, color: str, opacity: float = 1, hatch: str = "") -> PathPatch:
        """Each outline ends where it began, and a row of NaN follows it."""
        outlines = self.box.cut(outlines)
        gaps = np.isnan(outlines).any(axis=1)
        vertices, codes = outlines[~gaps], np.where(np.roll(gaps, 1), Path.MOVETO, Path.LINETO)[~gaps]
        hatched: dict[str, Any] = {"hatch": hatch * 3, "hatch_linewidth": self.unit} if hatch else {}
        return PathPatch(
            Path(self.placed(vertices), codes),
            facecolor=(self.colors[color], opacity),
            edgecolor=self.colors["paper" if opacity == 1 else color] if hatch else "none",
            linewidth=0,
            **hatched,
        )

    def picture(self, shares: Floats, colormap: str) -> Picture:
        """Values from 0 to 1 in a colour map's colours; NaN is clear."""
        stops = np.array([list(bytes.fromhex(color[1:] + "ff")) for color in self.colormaps[colormap]])
        levels = np.linspace(0, len(stops) - 1, 255)
        table = np.column_stack([np.interp(levels, np.arange(len(stops)), channel) for channel in stops.T])
        palette = np.vstack([table.round(), np.zeros(4)]).astype(np.uint8)
        return Picture(palette[np.nan_to_num(np.clip(shares, 0, 1) * 254, nan=255).round().astype(np.uint8)])
