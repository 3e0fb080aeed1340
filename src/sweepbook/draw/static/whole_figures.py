"""A panel's whole figures in print: matplotlib's as vectors, and Plotly's as pictures made by Kaleido."""

import textwrap
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D
from PIL import Image

from sweepbook.draw import theme
from sweepbook.draw.plotly_files import map_folder, map_names
from sweepbook.draw.plotly_theme import book_template
from sweepbook.draw.static.svg_artist import SvgArtist
from sweepbook.errors import BookError
from sweepbook.model.captured import StoredFigure
from sweepbook.model.matplotlib_svg import UNITS_PER_POINT, frame_of
from sweepbook.model.plotly_figure import plotly_json

GAP = 8.0
TYPE_SIZE = 8.0
"""In points. A Plotly figure is scaled so that its type has this size."""
Painter = Callable[[float], object]
"""Draws a figure, given how far down the axes its top is."""


def _matplotlib(axes: Axes, figure: StoredFigure, width: float, grey: bool) -> tuple[float, Painter]:
    """At its own size and centred, or smaller if it must be."""
    frame = frame_of(figure)
    scale = min(1, width / frame.points[0])

    def paint(top: float) -> None:
        place = Affine2D().translate(-frame.box[0], -frame.box[3]).scale(scale / UNITS_PER_POINT)
        place.translate((width - scale * frame.points[0]) / 2, -top)
        axes.add_artist(SvgArtist(axes, figure, place + axes.transData, grey=grey)).set_clip_on(False)

    return scale * frame.points[1], paint


def _plotly_png(figure: dict[str, Any], options: dict[str, Any]) -> bytes:
    if not find_spec("kaleido"):
        raise BookError("To draw it, install Kaleido: pip install kaleido")
    import kaleido

    template = figure.pop("template")
    if template.pop("themed"):
        template["layout"] |= book_template(theme.LIGHT.__getitem__, "'Source Sans 3', sans-serif")
    figure["layout"]["template"] = template
    # Left alone, Kaleido would fetch MathJax and the outlines of maps from the internet.
    maps = f"{map_folder().as_uri()}/" if map_names(figure) else None
    try:
        return bytes(kaleido.calc_fig_sync(figure, options, topojson=maps, kopts={"mathjax": False}))
    except Exception as error:
        raise BookError(f"Kaleido could not draw it: {' '.join(str(error).split())}") from None


def _plotly(axes: Axes, figure: StoredFigure, width: float, dpi: float, grey: bool) -> tuple[float, Painter]:
    whole, pixel = plotly_json(figure), TYPE_SIZE / theme.FONT_SIZE
    height = pixel * whole["layout"].get("height", min(450, 0.8 * width / pixel))
    size = {"width": round(width / pixel), "height": round(height / pixel), "scale": pixel * dpi / 72}
    image = Image.open(BytesIO(_plotly_png(whole, {"format": "png", **size})))
    pixels = np.asarray(image.convert("LA" if grey else "RGBA").convert("RGBA"))
    return height, lambda top: axes.imshow(
        pixels, extent=(0, width, -top - height, -top), aspect="auto", interpolation="none"
    )


def _words(axes: Axes, text: str, width: float) -> tuple[float, Painter]:
    lines = textwrap.wrap(text, max(round(width / (0.55 * TYPE_SIZE)), 1))
    style: dict[str, Any] = {"ha": "center", "va": "top", "size": TYPE_SIZE, "parse_math": False}
    return 1.3 * TYPE_SIZE * len(lines) + 2 * GAP, lambda top: axes.text(
        width / 2, -top - GAP, "\n".join(lines), **style
    )


def draw_figures(
    axes: Axes, figures: Sequence[StoredFigure], width: float, *, dpi: float, grey: bool, alt: str
) -> tuple[float, list[str]]:
    """Fill bare axes of this width in points. Returns their height, and what could not be done."""
    top, faults = 0.0, []
    for figure in figures:
        try:
            if figure.kind == "matplotlib":
                height, paint = _matplotlib(axes, figure, width, grey)
            else:
                height, paint = _plotly(axes, figure, width, dpi, grey)
        except BookError as error:
            faults.append(f"a Plotly figure is printed as its alt text. {error}")
            height, paint = _words(axes, alt, width)
        paint(top)
        top += height + GAP
    height = max(top - GAP, 1)
    axes.set(xlim=(0, width), ylim=(-height, 0), xticks=[], yticks=[], frame_on=False)
    return height, faults
