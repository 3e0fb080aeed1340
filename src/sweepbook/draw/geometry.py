"""Shapes with their numbers put in, as points of a box. assets/script/figure/geometry.js does the same."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sweepbook.draw.box import Box
from sweepbook.draw.colors import Pixels, color_table, levels_of, mapped
from sweepbook.draw.scene import UNIT_AXIS, Axis, Layout
from sweepbook.model.marks import KINDS
from sweepbook.model.scales import Floats
from sweepbook.model.shapes import ZERO, Coordinate, Labels, Path, Point, Raster, Symbols
from sweepbook.model.styles import Style

Arrays = Mapping[str, Floats]
BELOW_FOOT = 0.02
"""How far past the foot of a log axis a grounded path runs, as a share of the axis."""
DOT_ANGLES = np.arange(8) * np.pi / 3
CROWD = 3000
"""Among more symbols than this, one stands for all those that it nearly hides."""

SWATCH_LAYOUT = Layout(UNIT_AXIS, UNIT_AXIS, None, False, ())


def sample_of(mark: Style) -> Arrays:
    """The arrays on which a mark's swatch is drawn, in `SWATCH_LAYOUT`."""
    return {name: np.array(numbers, float) for name, numbers in KINDS[mark.kind].SAMPLE.items()}


def _shares(coordinate: Coordinate, arrays: Arrays, axis: Axis, grounded: bool = False) -> Floats:
    if not isinstance(coordinate, str):
        return np.array(1 - coordinate if axis.reversed else coordinate)
    data = np.array(0.0) if coordinate == ZERO else arrays[coordinate]
    shares = axis.share(data)
    if grounded and axis.scale.kind == "log":
        return np.where(data <= 0, 1 + BELOW_FOOT if axis.reversed else -BELOW_FOOT, shares)
    return shares


def _points(corners: Sequence[Point], arrays: Arrays, box: Box, grounded: bool = False) -> Floats:
    """An array of shape (rows, corners, 2). A point that lacks one coordinate is NaN in both."""
    x, y = box.layout.x, box.layout.y
    shares = [s for a, b in corners for s in (_shares(a, arrays, x), _shares(b, arrays, y, grounded))]
    points = box.points(np.column_stack(np.broadcast_arrays(*shares)).reshape(-1, len(corners), 2))
    points[np.isnan(points).any(axis=2)] = np.nan
    return points


def _with_dots(points: Floats, radius: float) -> Floats:
    """A line in which each point that has no neighbour is a small loop, which its stroke fills."""
    present = np.pad(~np.isnan(points[:, 0]), 1)
    lone = np.flatnonzero(present[1:-1] & ~present[:-2] & ~present[2:])
    loops = points[lone, None] + radius * np.column_stack([np.cos(DOT_ANGLES), np.sin(DOT_ANGLES)])
    return np.insert(points, np.repeat(lone + 1, len(DOT_ANGLES)), loops.reshape(-1, 2), axis=0)


def path_points(path: Path, arrays: Arrays, box: Box) -> Floats:
    """A path's points, cut to the box's surroundings, with NaN between its pieces. Filled ones are closed."""
    rows = _points(path.corners, arrays, box, path.grounded)
    whole = ~np.isnan(rows).any(axis=(1, 2))
    if path.join == "around":
        runs, gap = np.flatnonzero(np.diff(whole, prepend=False, append=False)).reshape(-1, 2), [[np.nan] * 2]
        sides = [
            side for a, b in runs for side in (rows[a:b, 0], rows[a:b, 1][::-1], rows[a : a + 1, 0], gap)
        ]
        return box.cut(np.vstack([np.empty((0, 2)), *sides]))
    if path.join == "apart":
        rows = np.hstack([rows, rows[:, :1]])[whole] if path.fill else rows
        rows = np.hstack([rows, np.full_like(rows[:, :1], np.nan)])
    if path.join == "along" and path.width and len(path.corners) == 1:
        return box.cut(_with_dots(rows[:, 0], path.width / 2))
    return box.cut(rows.reshape(-1, 2))


def band_color(band: tuple[float, float], layout: Layout, stops: Sequence[str]) -> str:
    """The colour of a path that stands for a band of the colour axis."""
    assert layout.colors
    return mapped([layout.colors.axis.share(band).mean()], stops)[0]


class PlacedSymbols(NamedTuple):
    """The symbols that are in a box. `colors` is None unless each has its own; `tails` unless they point."""

    points: Floats
    sizes: Floats
    colors: list[str] | None
    tails: Floats | None


def symbol_points(
    shape: Symbols, arrays: Arrays, box: Box, stops: Sequence[str], samples: float = 1
) -> PlacedSymbols:
    """`stops` is the panel's colour map, and `samples` the painter's dots to a pixel."""
    points = _points([shape.at], arrays, box)[:, 0]
    sizes = arrays.get(shape.sizes, np.full(len(points), float(shape.size)))
    tails = _points([shape.tail], arrays, box)[:, 0] if shape.tail else None
    if tails is not None:
        sizes = np.minimum(sizes, np.hypot(*(points - tails).T))
    values = arrays.get(shape.colors)
    if values is not None and not shape.palette and box.layout.colors:
        values = box.layout.colors.axis.share(values)
    shown = np.flatnonzero(box.holds(points) & (sizes > 0.25) & (values is None or ~np.isnan(values)))
    if len(shown) > CROWD and shape.opacity == 1 and not (shape.sizes or shape.tail):
        cells = np.floor(points[shown] * max(3 * samples, 3) / shape.size) @ (1, 1e6)
        shown = shown[np.sort(len(cells) - 1 - np.unique(cells[::-1], return_index=True)[1])]
    colors = None
    if values is not None:
        own = values[shown]
        colors = [shape.palette[int(index)] for index in own] if shape.palette else mapped(own, stops)
    return PlacedSymbols(points[shown], sizes[shown], colors, None if tails is None else tails[shown])


def label_points(
    shape: Labels, arrays: Arrays, box: Box, texts: Sequence[str]
) -> list[tuple[float, float, str]]:
    """The labels that are in a box. `texts` are those of the shape's mark."""
    points = _points([shape.at], arrays, box)[:, 0]
    labels = zip(points.tolist(), shape.texts or texts, box.holds(points), strict=True)
    return [(x, y, text) for (x, y), text, inside in labels if inside and text]


def _cells(edges: Floats, order: Floats, dots: int, by_cell: bool) -> tuple[NDArray[np.intp], float, float]:
    """For each dot along one side, its row or column; and the shares at which the dots start and end."""
    indices = order.astype(np.intp)
    if len(edges) and edges[0] > edges[-1]:
        edges, indices = edges[::-1], indices[::-1]
    seen = np.flatnonzero((edges[1:] > 0) & (edges[:-1] < 1))
    if not len(seen):
        return seen, 0, 0
    edges, indices = edges[seen[0] : seen[-1] + 2], indices[seen]
    even = np.abs(edges - np.linspace(edges[0], edges[-1], len(edges))).max() < 1e-3
    if by_cell and even and len(seen) <= dots and edges[-1] - edges[0] < 3:
        return indices, edges[0], edges[-1]
    start, end = max(edges[0], 0), min(edges[-1], 1)
    count = max(round((end - start) * dots), 1)
    middles = start + (np.arange(count) + 0.5) * (end - start) / count
    return indices[np.searchsorted(edges[1:-1], middles)], start, end


class PlacedRaster(NamedTuple):
    """A picture whose top row comes first, and its left, right, bottom and top as shares of the axes.

    `pixels` holds red, green and blue, or else indices into `table`.
    """

    pixels: Pixels
    table: Pixels | None
    extent: tuple[float, float, float, float]


def raster_pixels(
    shape: Raster, arrays: Arrays, layout: Layout, stops: Sequence[str], dots: tuple[int, int], by_cell: bool
) -> PlacedRaster | None:
    """`dots` fill the box. `by_cell` allows one dot for each cell, if they are all of one size."""
    columns, left, right = _cells(
        layout.x.share(arrays[shape.x_edges]), arrays[shape.columns], dots[0], by_cell
    )
    rows, bottom, top = _cells(layout.y.share(arrays[shape.y_edges]), arrays[shape.rows], dots[1], by_cell)
    if not (len(columns) and len(rows)):
        return None
    values = arrays[shape.values].reshape(len(arrays["y"]), len(arrays["x"]), -1)
    picked, extent = np.ix_(rows[::-1], columns), (left, right, bottom, top)
    if shape.rgb:
        return PlacedRaster(values.astype(np.uint8)[picked], None, extent)
    assert layout.colors
    return PlacedRaster(
        levels_of(layout.colors.axis.share(values[..., 0]))[picked], color_table(tuple(stops)), extent
    )


def color_bar(layout: Layout, stops: Sequence[str], dots: int = 128) -> Pixels:
    """RGBA down a panel's colour bar, in steps if its mark is drawn in bands."""
    assert layout.colors
    shares = 1 - (np.arange(dots) + 0.5) / dots
    stepped = shares.copy()
    for shape in layout.shapes[layout.colors.mark]:
        if isinstance(shape, Path) and shape.band:
            low, high = layout.colors.axis.share(shape.band)
            stepped[(low <= shares) & (shares <= high)] = (low + high) / 2
    pixels = color_table(tuple(stops))[levels_of(stepped)]
    pixels[:, 3] = round(255 * layout.marks[layout.colors.mark].alpha)
    return pixels[:, None]
