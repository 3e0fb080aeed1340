"""A stored matplotlib figure as an artist of another figure, so that it stays vector in every format."""

import base64
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, fromstring

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgb
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform, TransformedPath
from PIL import Image

from sweepbook.model.captured import StoredFigure
from sweepbook.model.matplotlib_svg import frame_of
from sweepbook.model.svg_paths import parsed_path

_LUMA = [0.2126, 0.7152, 0.0722]
_CAPS: dict[str, Any] = {"butt": "butt", "round": "round", "square": "projecting"}
Style = dict[str, Any]


def _referred(reference: str) -> str:
    return reference.removeprefix("url(").removesuffix(")").removeprefix("#")


class SvgArtist(Artist):
    """It reads only what model/matplotlib_renderer.py writes. `place` maps the SVG's units to pixels."""

    def __init__(self, axes: Axes, figure: StoredFigure, place: Transform, *, grey: bool) -> None:
        super().__init__()
        markup = "".join([*figure.glyphs, *(text for name, text in figure.parts if name != "frame")])
        self._host, self._place, self._grey, self._frame = axes, place, grey, frame_of(figure)
        self._root = fromstring(f"<g>{markup}</g>")
        self._defined = {element.attrib["id"]: element for element in self._root.iterfind(".//*[@id]")}
        self._paths = {element: parsed_path(element.attrib["d"]) for element in self._root.iter("path")}

    def draw(self, renderer: RendererBase) -> None:
        left, bottom, right, top = self._frame.box
        box = Affine2D().scale(right - left, top - bottom).translate(left, bottom)
        self._shape(renderer, Path.unit_rectangle(), box, {"fill": self._frame.background})
        self._element(renderer, self._root, Affine2D(), {})

    def _element(self, renderer: RendererBase, element: Element, outer: Affine2D, inherited: Style) -> None:
        if element.tag == "defs" or "id" in element.attrib:
            return
        style, transform = inherited | element.attrib, outer
        if matrix := element.get("transform"):
            own = Affine2D.from_values(*map(float, matrix.removeprefix("matrix(").removesuffix(")").split()))
            transform = Affine2D(outer.get_matrix() @ own.get_matrix())
        if element.tag == "path":
            self._shape(renderer, self._paths[element], transform, style)
        elif element.tag == "use":
            moved = Affine2D().translate(float(style["x"]), float(style["y"])) + transform
            self._shape(renderer, self._paths[self._defined[_referred(style["href"])]], moved, style)
        elif element.tag == "image":
            self._image(renderer, transform, style)
        for child in element:
            self._element(renderer, child, transform, style)

    def _color(self, style: Style, name: str) -> Any:
        if not style.get(name, "none").startswith("#"):
            return None
        rgb = to_rgb(style[name])
        return (
            *([float(np.dot(rgb, _LUMA))] * 3 if self._grey else rgb),
            float(style.get(f"{name}-opacity", 1)),
        )

    def _clip(self, target: GraphicsContextBase | Artist, style: Style) -> None:
        """To a rectangle, and perhaps to a path within it; failing those, to the figure's box."""
        clip = self._defined.get(_referred(style.get("clip-path", "")))
        box = self._host.bbox
        if clip is not None:
            outer = self._defined.get(_referred(clip.get("clip-path", "")), clip)
            box = self._paths[outer[0]].get_extents(self._place)
            if outer is not clip or len(self._paths[clip[0]]) != len(Path.unit_rectangle()):
                target.set_clip_path(TransformedPath(self._paths[clip[0]], self._place))
        (target.set_clip_box if isinstance(target, Artist) else target.set_clip_rectangle)(box)

    def _shape(self, renderer: RendererBase, path: Path, transform: Transform, style: Style) -> None:
        points = self._place.get_matrix()[0, 0] / renderer.points_to_pixels(1)
        gc = renderer.new_gc()
        self._clip(gc, style)
        gc.set_snap(False)
        gc.set_antialiased("shape-rendering" not in style)
        gc.set_linewidth(0)
        if stroke := self._color(style, "stroke"):
            gc.set_foreground(stroke, isRGBA=True)
            gc.set_linewidth(points * float(style["stroke-width"]))
            gc.set_capstyle(_CAPS[style.get("stroke-linecap", "butt")])
            gc.set_joinstyle(style.get("stroke-linejoin", "round"))
            if dashes := [points * float(length) for length in style.get("stroke-dasharray", "").split()]:
                gc.set_dashes(points * float(style.get("stroke-dashoffset", 0)), dashes)
        if (pattern := self._defined.get(_referred(style["fill"]))) is not None:
            gc.set_hatch(pattern.attrib["data-hatch"])
            gc.set_hatch_color(self._color(pattern[0].attrib, "stroke"))
            gc.set_hatch_linewidth(points * float(pattern[0].attrib["stroke-width"]))
        renderer.draw_path(gc, path, transform + self._place, self._color(style, "fill"))
        gc.restore()

    def _image(self, renderer: RendererBase, transform: Transform, style: Style) -> None:
        picture = Image.open(BytesIO(base64.b64decode(style["href"].partition(",")[2]))).convert("RGBA")
        image = AxesImage(
            self._host,
            origin="lower",
            extent=(0, picture.width, 0, picture.height),
            interpolation="none" if "style" in style else "auto",
            alpha=float(style.get("opacity", 1)),
            transform=transform + self._place,
        )
        image.set_data(np.asarray(picture.convert("LA").convert("RGBA") if self._grey else picture))
        image.set_figure(self._host.figure)
        self._clip(image, style)
        image.draw(renderer)
