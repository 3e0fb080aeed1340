"""Capturing a matplotlib figure: how it is drawn, what it says, and which artists become pixels."""

import math
from contextlib import ExitStack
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.collections import Collection, QuadMesh, TriMesh
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.image import AxesImage, NonUniformImage, PcolorImage
from matplotlib.lines import Line2D

from sweepbook.model.captured import CapturedFigure, StoredFigure
from sweepbook.model.matplotlib_contents import alt_text, contents_of
from sweepbook.model.matplotlib_renderer import SvgRenderer
from sweepbook.model.matplotlib_svg import UNITS_PER_POINT, Frame

RASTER_DPI = 200
MOST_CELLS, MOST_SHAPES, MOST_VERTICES = 900, 5_000, 100_000
"""Past these, an artist takes fewer bytes, or less of a phone's time, as pixels than as shapes."""
PADDING = 5 * UNITS_PER_POINT


def _is_better_as_pixels(artist: Artist) -> bool:
    if artist.get_agg_filter() or isinstance(artist, TriMesh):
        return True
    if isinstance(artist, QuadMesh):
        corners, colors = np.shape(artist.get_coordinates())[:2], np.shape(artist.get_array())  # type: ignore[arg-type]
        is_shaded = corners == colors[:2] or (math.prod(corners),) == colors
        return is_shaded or math.prod(corners) > MOST_CELLS
    if isinstance(artist, Collection):
        paths = artist.get_paths()
        shapes = max(len(paths), np.shape(artist.get_offsets())[0])
        return shapes > MOST_SHAPES or sum(map(len, paths)) > MOST_VERTICES
    if isinstance(artist, Line2D):
        return np.size(artist.get_xdata()) > MOST_SHAPES and artist.get_marker() not in ("None", "none", "")
    return False


def _shows_its_cells(artist: Artist) -> bool:
    """Whether an image is so enlarged that its own cells are sharper and smaller than a resampled copy."""
    if not isinstance(artist, AxesImage) or isinstance(artist, NonUniformImage | PcolorImage):
        return False
    rows, columns = artist.get_size()
    room = artist.axes.bbox
    return (
        artist.get_interpolation() in ("auto", "antialiased", "nearest")
        and artist.get_transform().is_affine
        and columns <= room.width
        and rows <= room.height
    )


def _artists(parent: Any) -> list[Artist]:
    """The artists that hold data. Axes are not asked for their children, which would lay out every tick."""
    found: list[Artist] = []
    for axes in parent.child_axes if hasattr(parent, "child_axes") else parent.axes:
        found += [*axes.lines, *axes.collections, *axes.images, *axes.patches, *axes.texts, *_artists(axes)]
    return found


def _frame(figure: Figure, renderer: SvgRenderer) -> Frame:
    """The box is as tight as Jupyter's, but a stray artist can at most triple the figure's size."""
    width, height = renderer.width * renderer.scale, renderer.height * renderer.scale
    ink = renderer.ink if math.isfinite(renderer.ink[0]) else (0, 0, width, height)
    left, bottom, right, top = np.clip(ink, [-width, -height, 0, 0], [width, height, 2 * width, 2 * height])
    box = round(left) - PADDING, round(bottom) - PADDING, round(right) + PADDING, round(top) + PADDING
    *color, alpha = to_rgba(figure.get_facecolor() if figure.get_frameon() else "white")
    on_white = alpha * np.array(color) + (1 - alpha)
    return Frame((round(width), round(height)), box, to_hex(tuple(on_white.clip(0, 1))))


def capture_matplotlib(figure: Figure) -> CapturedFigure:
    """Draw the figure once, and leave it as it was."""
    width, height = figure.get_size_inches()
    dpi = figure.dpi
    renderer = SvgRenderer(width * dpi, height * dpi, dpi, RASTER_DPI / dpi)
    with ExitStack() as changes:

        def change(artist: Artist, name: str, value: object) -> None:
            setter = getattr(artist, f"set_{name}")
            changes.callback(setter, getattr(artist, f"get_{name}")())
            setter(value)

        # The frame's background stands in for the figure's own, which would hide where the ink ends.
        if not figure.patch.get_linewidth():
            change(figure.patch, "visible", False)
        for artist in _artists(figure):
            if _is_better_as_pixels(artist):
                change(artist, "rasterized", True)
            elif _shows_its_cells(artist):
                change(artist, "interpolation", "none")
        changes.callback(figure.set_dpi, dpi)
        figure.draw(MixedModeRenderer(figure, width, height, RASTER_DPI, renderer))  # type: ignore[arg-type, no-untyped-call]
    parts = (("frame", _frame(figure, renderer).text), *renderer.parts())
    stored = StoredFigure("matplotlib", parts, tuple(sorted(renderer.glyphs)))
    return CapturedFigure(stored, contents_of(figure), alt_text(figure))
