"""Shapes made ready for the SVG of templates/parts/panel.html, which is a panel's first picture.

That SVG fits a box of any size: symbols and pictures are placed in percentages, and paths stretch with the
box while their strokes do not. assets/script/figure/svg.js paints the same once the controls move.
"""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import NamedTuple

import numpy as np

from sweepbook.draw import theme
from sweepbook.draw.box import Box, thinned
from sweepbook.draw.colors import LEVELS, Pixels, css
from sweepbook.draw.geometry import (
    Arrays,
    band_color,
    label_points,
    path_points,
    raster_pixels,
    symbol_points,
)
from sweepbook.draw.scene import Layout
from sweepbook.model.scales import Floats
from sweepbook.model.shapes import Labels, Path, Raster, Shape, Symbols

UNITS_PER_PIXEL = 10
MOST_DOTS = 640
MOST_CELLS, MOST_SHARP_DOTS = 4096, 300
"""As in assets/script/figure/geometry.js."""
LARGEST_PNG_PHOTO = 128 * 128


class SvgPath(NamedTuple):
    """`data` lies in a view box of this `size`."""

    shape: Path
    color: str
    data: str
    size: tuple[int, int]


class SvgSymbol(NamedTuple):
    """`outline` counts among the distinct outlines of its shape. Places are percentages, as text."""

    x: str
    y: str
    radius: float
    outline: int
    color: str
    tail: Sequence[str]


class SvgSymbols(NamedTuple):
    shape: Symbols
    color: str
    outlines: list[str]
    symbols: list[SvgSymbol]


class SvgImage(NamedTuple):
    """`place` holds x, y, width and height."""

    shape: Raster
    url: str
    place: tuple[str, ...]
    is_blended: bool


class SvgLabel(NamedTuple):
    shape: Labels
    color: str
    x: str
    y: str
    text: str


Element = SvgPath | SvgSymbols | SvgImage | SvgLabel


def percent(share: float) -> str:
    return f"{round(100 * share, 2) + 0.0:g}%"


def colormap_stops(layout: Layout) -> tuple[str, ...]:
    return theme.COLORMAPS[layout.colors.colormap] if layout.colors else ()


def _percentages(points: Floats, box: Box) -> list[tuple[str, str]]:
    return [(percent(x / box.width), percent(1 - y / box.height)) for x, y in points.tolist()]


def _path_data(points: Floats, size: tuple[int, int], box: Box) -> str:
    """Each piece as steps from point to point, which repeat, and so gzip to half the size."""
    units = np.rint(points / (box.width, -box.height) * size + (0, size[1]))
    bounds = np.flatnonzero(np.diff(~np.isnan(units[:, 0]), prepend=False, append=False)).reshape(-1, 2)
    pieces = (
        np.diff(units[a:b], axis=0, prepend=0).astype(int).ravel().tolist() for a, b in bounds if b - a > 1
    )
    return "".join(f"M{x} {y}l{' '.join(map(str, steps))}" for x, y, *steps in pieces).replace(" -", "-")


def _outline_data(symbol: str, radius: float) -> str:
    corners = theme.SYMBOL_OUTLINES[symbol]
    return "M" + " ".join(f"{round(radius * each, 2) + 0.0:g}" for corner in corners for each in corner) + "z"


def _symbols(shape: Symbols, arrays: Arrays, box: Box) -> SvgSymbols:
    points, sizes, colors, tails = symbol_points(shape, arrays, box, colormap_stops(box.layout))
    radii = (sizes / 2).round(2).tolist()
    # A symbol that points is a marker on an unseen line, whose stroke sets its size.
    distinct = {radius: place for place, radius in enumerate(dict.fromkeys([1] if shape.tail else radii))}
    outlines = (
        [_outline_data(shape.symbol, r) for r in distinct] if shape.symbol in theme.SYMBOL_OUTLINES else []
    )
    paints = [css(color) if shape.palette else color for color in colors or [""] * len(points)]
    starts = [()] * len(points) if tails is None else _percentages(tails, box)
    rows = zip(_percentages(points, box), radii, paints, starts, strict=True)
    symbols = [SvgSymbol(x, y, r, distinct.get(r, 0), paint, tail) for (x, y), r, paint, tail in rows]
    return SvgSymbols(shape, css(shape.color), outlines, symbols)


def image_url(pixels: Pixels, table: Pixels | None = None) -> str:
    """Pixels as a data URL. With a `table` of RGBA they are indices into it."""
    from PIL import Image  # Only books with a picture or a colour bar pay for loading it.

    image, file = Image.fromarray(np.ascontiguousarray(pixels)), BytesIO()
    if table is not None:
        image.putpalette(table[:, :3].tobytes())
        image.save(file, kind := "png", transparency=LEVELS)
    else:
        is_photo = image.mode == "RGB" and image.width * image.height > LARGEST_PNG_PHOTO
        image.save(file, kind := "jpeg" if is_photo else "png", quality=88, subsampling=0)
    return f"data:image/{kind};base64,{b64encode(file.getvalue()).decode()}"


def _image(shape: Raster, arrays: Arrays, layout: Layout, dots: int) -> Iterator[SvgImage]:
    """A colour image of more than `dots` is averaged down, since picking its pixels loses thin lines."""
    across, up = (min(max(dots, len(arrays[name])), MOST_CELLS) if shape.rgb else dots for name in "xy")
    if raster := raster_pixels(shape, arrays, layout, colormap_stops(layout), (across, up), by_cell=True):
        pixels, (left, right, bottom, top) = raster.pixels, raster.extent
        if shape.rgb and max(pixels.shape[:2]) > dots:
            from PIL import Image

            size = min(pixels.shape[1], dots), min(pixels.shape[0], dots)
            pixels = np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BOX))
        place = tuple(map(percent, (left, 1 - top, right - left, top - bottom)))
        yield SvgImage(shape, image_url(pixels, raster.table), place, min(pixels.shape[:2]) > MOST_SHARP_DOTS)


def elements(
    shapes: Sequence[Shape], arrays: Arrays, box: Box, texts: Sequence[str] = (), dots: int = MOST_DOTS
) -> Iterator[Element]:
    """One mark's shapes, laid out in a box of the size that it most likely has. `dots` limits a picture."""
    layout, size = (
        box.layout,
        (round(box.width * UNITS_PER_PIXEL) or 1, round(box.height * UNITS_PER_PIXEL) or 1),
    )
    stops = colormap_stops(layout)
    for shape in shapes:
        match shape:
            case Path():
                color = band_color(shape.band, layout, stops) if shape.band else css(shape.color)
                if data := _path_data(thinned(path_points(shape, arrays, box), 2), size, box):
                    yield SvgPath(shape, color, data, size)
            case Symbols():
                if (symbols := _symbols(shape, arrays, box)).symbols:
                    yield symbols
            case Labels():
                for x, y, text in label_points(shape, arrays, box, texts):
                    yield SvgLabel(
                        shape, css(shape.color), percent(x / box.width), percent(1 - y / box.height), text
                    )
            case Raster():
                yield from _image(shape, arrays, layout, dots)
