"""Shapes as matplotlib's artists, in the theme's colours and line styles."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline
from matplotlib.transforms import IdentityTransform, Transform

from sweepbook.draw import theme
from sweepbook.draw.box import Box, thinned
from sweepbook.draw.colors import LUMINANCE, Pixels, hex_code, rgb
from sweepbook.draw.geometry import (
    Arrays,
    band_color,
    label_points,
    path_points,
    raster_pixels,
    symbol_points,
)
from sweepbook.model.scales import Floats
from sweepbook.model.shapes import Labels, Path, Raster, Shape, Symbols


class Label(NamedTuple):
    """Words beside a point of the box."""

    x: float
    y: float
    text: str
    shape: Labels


class Bitmap(NamedTuple):
    """Pixels, top row first, and their left, right, bottom and top as shares of the box."""

    pixels: Pixels
    extent: tuple[float, float, float, float] = (0, 1, 0, 1)
    opacity: float = 1


def _outline(symbol: str) -> Outline:
    if corners := theme.SYMBOL_OUTLINES.get(symbol):
        return Outline(np.array([*corners, corners[0]]) * (1, -1), closed=True)
    return Outline.unit_circle()


@dataclass(frozen=True)
class Pen:
    """`unit` is matplotlib's points to a pixel, and `samples` a picture's dots to a pixel.

    Artists are in the box's pixels, or with `in_data` in data units, as a matplotlib user expects of an Axes.
    """

    box: Box
    unit: float = 1.0
    samples: float = 1.0
    in_data: bool = False
    grey: bool = False
    colors: Mapping[str, str] = field(default_factory=lambda: theme.LIGHT)
    colormaps: Mapping[str, tuple[str, ...]] = field(default_factory=lambda: theme.COLORMAPS)

    @property
    def stops(self) -> tuple[str, ...]:
        """The panel's colour map."""
        return self.colormaps[self.box.layout.colors.colormap] if self.box.layout.colors else ()

    def color(self, name: str) -> str:
        code = self.colors.get(name) or theme.LIGHT.get(name, name)
        return hex_code([rgb(code) @ LUMINANCE] * 3) if self.grey else code

    def placed(self, points: Floats) -> Floats:
        return self.box.data(points) if self.in_data else points

    def draw(
        self, shape: Shape, arrays: Arrays, texts: Sequence[str], transform: Transform
    ) -> Iterator[Artist | Label | Bitmap]:
        """`transform` leads from the artists' units to the figure's dots."""
        match shape:
            case Path():
                points = thinned(path_points(shape, arrays, self.box), 2 * self.samples)
                artist = self._fill(shape, points) if shape.fill else self._stroke(shape, points)
                artist.set_transform(transform)
                yield artist
            case Symbols():
                yield self._symbols(shape, arrays, transform)
            case Labels():
                yield from (Label(*label, shape) for label in label_points(shape, arrays, self.box, texts))
            case Raster():
                yield from self._raster(shape, arrays)

    def _stroke(self, shape: Path, points: Floats) -> Artist:
        # matplotlib measures dashes in line widths.
        pattern = tuple(length / shape.width for length in theme.DASH_PATTERNS[shape.dash])
        x, y = self.placed(points).T
        return Line2D(
            x,
            y,
            color=self.color(shape.color),
            alpha=shape.opacity,
            linewidth=shape.width * self.unit,
            linestyle=(0, pattern) if pattern else "-",
            marker="",
            solid_capstyle="butt",
            dash_capstyle="butt",
        )

    def _fill(self, shape: Path, points: Floats) -> Artist:
        gaps = np.isnan(points).any(axis=1)
        codes = np.where(np.append(True, gaps)[:-1], Outline.MOVETO, Outline.LINETO)[~gaps]
        color = band_color(shape.band, self.box.layout, self.stops) if shape.band else self.color(shape.color)
        hatched: dict[str, Any] = {"edgecolor": "none"}
        if shape.fill != "plain":
            ink = self.color("paper") if shape.opacity > 0.5 else color
            hatched = {"hatch": shape.fill * 3, "hatch_linewidth": self.unit, "edgecolor": ink}
        outline = Outline(self.placed(points[~gaps]), codes)
        return PathPatch(outline, facecolor=(color, shape.opacity), linewidth=0, **hatched)

    def _symbols(self, shape: Symbols, arrays: Arrays, transform: Transform) -> Artist:
        points, sizes, own_colors, tails = symbol_points(shape, arrays, self.box, self.stops, self.samples)
        outlines = [_outline(shape.symbol)]
        if tails is not None:
            corners = outlines[0].vertices @ np.array([1, 1j])
            turned = np.exp(1j * np.angle((points - tails) @ (1, 1j)))[:, None] * corners
            outlines = [Outline(np.column_stack([each.real, each.imag]), closed=True) for each in turned]
        colors = [self.color(color) for color in own_colors or [shape.color]]
        stroked = shape.symbol in theme.STROKED_SYMBOLS
        symbols = PathCollection(
            outlines,
            (sizes / 2 * self.unit) ** 2,
            offsets=self.placed(points),
            offset_transform=transform,
            facecolors="none" if stroked else colors,
            edgecolors=colors if stroked else self.color(shape.edge) if shape.edge else "none",
            linewidths=(shape.width if stroked else theme.SYMBOL_EDGE) * self.unit,
            alpha=shape.opacity,
            clip_on=False,
        )
        symbols.set_transform(IdentityTransform())
        return symbols

    def _raster(self, shape: Raster, arrays: Arrays) -> Iterator[Bitmap]:
        # A viewer may blur a picture that it enlarges, so there is a pixel for every dot of the print.
        dots = round(self.box.width * self.samples), round(self.box.height * self.samples)
        if raster := raster_pixels(shape, arrays, self.box.layout, self.stops, dots, by_cell=False):
            pixels = raster.pixels if raster.table is None else raster.table[raster.pixels]
            if self.grey and shape.rgb:
                pixels = np.rint(pixels @ LUMINANCE).astype(np.uint8)[..., None].repeat(3, axis=2)
            yield Bitmap(pixels, raster.extent, shape.opacity)
