"""A matplotlib renderer that writes the parts of matplotlib_svg.py.

matplotlib's own SVG backend would have to draw twice to find a figure's edges, and its output would have to
be parsed again to be cut and rounded.
"""

import base64
import hashlib
import math
import sys
from collections import Counter
from functools import lru_cache
from io import BytesIO
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple, cast

import numpy as np
from matplotlib import rcParams
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, Transform
from numpy.typing import NDArray
from PIL import Image

from sweepbook.model.matplotlib_svg import ID_PREFIX, UNITS_PER_POINT
from sweepbook.model.svg_paths import FAR, path_data

_CONTAINERS = {"figure", "subfigure", "axes"}
"""The groups whose children each become a part."""
_PARTS_OF_A_KIND = 8
_GLYPH_UNITS = 10
"""Glyphs are set at 100 points, and kept to a tenth of one."""
_FEWEST_IN_A_PHOTOGRAPH = 10_000
_HATCH_SIDE = 72 * UNITS_PER_POINT
_CAPS = {"butt": "", "round": " stroke-linecap='round'", "projecting": " stroke-linecap='square'"}
_EVERYWHERE = (-math.inf, -math.inf, math.inf, math.inf)
Extent = tuple[float, float, float, float]


class _Element(NamedTuple):
    """Markup, with the attributes that it may share with its neighbours."""

    clip: str
    style: str
    markup: str


class _Lettering(NamedTuple):
    """A string as `use` elements, the glyphs that they refer to, and the corners of its ink."""

    uses: str
    glyphs: tuple[str, ...]
    corners: NDArray[np.float64]


def _id(content: str) -> str:
    return ID_PREFIX + base64.b32encode(hashlib.sha256(content.encode()).digest()[:5]).decode().lower()


def _whole(numbers: Any) -> NDArray[np.int64]:
    return np.rint(np.clip(numbers, -1e15, 1e15)).astype(np.int64)  # type: ignore[no-any-return]


def _paint(name: str, color: Any, alpha: float) -> str:
    red, green, blue = (round(255 * channel) for channel in color[:3])
    opacity = f" {name}-opacity='{alpha:.3g}'" if alpha < 1 else ""
    return f" {name}='#{red:02x}{green:02x}{blue:02x}'{opacity}"


def _matrix(transform: Affine2D) -> str:
    a, b, c, d, e, f = np.round(transform.to_values(), 9) + 0.0
    return f" transform='matrix({a:.6g} {b:.6g} {c:.6g} {d:.6g} {e:.0f} {f:.0f})'"


@lru_cache(maxsize=1024)
def _measured(text: str, font: FontProperties, math: Any, _settings: str) -> tuple[float, float, float]:
    return text_to_path.get_text_width_height_descent(text, font, math)


@lru_cache(maxsize=1024)
def _lettering(
    text: str, font: FontProperties, math: Any, _settings: str, **shaping: Any
) -> _Lettering | None:
    vertices, given = text_to_path.get_text_path(font, text, math, **shaping)
    if not len(vertices):
        return None
    points, codes = np.array(vertices) * _GLYPH_UNITS, np.array(given)
    starts = np.flatnonzero(codes == Path.MOVETO)
    contour = np.cumsum(codes == Path.MOVETO) - 1
    closing = codes == Path.CLOSEPOLY
    points[closing] = points[starts[contour[closing]]]
    # A glyph is a run of contours that overlap from left to right, since a hole must stay with its outline.
    lefts, rights = (end.reduceat(points[:, 0], starts) for end in (np.minimum, np.maximum))
    order = np.argsort(lefts, kind="stable")
    glyph = np.zeros(len(starts), int)
    glyph[order[1:]] = np.cumsum(lefts[order[1:]] > np.maximum.accumulate(rights[order])[:-1])
    uses, glyphs = [], []
    for number in range(glyph.max() + 1):
        own = glyph[contour] == number
        origin = points[own][0]
        data = path_data(_whole(np.round(points[own] - origin, 3)), codes[own])
        glyphs.append(sys.intern(f"<path id='{_id(data)}' d='{data}'/>"))
        uses.append(f"<use href='#{_id(data)}' x='{origin[0]:.0f}' y='{origin[1]:.0f}'/>")
    (left, bottom), (right, top) = points.min(axis=0), points.max(axis=0)
    corners = np.array([[left, bottom], [left, top], [right, bottom], [right, top]])
    return _Lettering("".join(uses), tuple(glyphs), corners)


def _data_url(pixels: NDArray[np.uint8], *, is_resampled: bool) -> str:
    """RGBA pixels as a PNG, or as a fine JPEG if they are a photograph that has been resampled anyway."""
    image, format = Image.fromarray(pixels), "png"
    # What a colour map made fits a palette.
    if image.getcolors(256):
        colors, indices = np.unique(np.ascontiguousarray(pixels).view("<u4"), return_inverse=True)
        palette = colors.view(np.uint8).reshape(-1, 4)
        # In order of brightness, neighbouring pixels have neighbouring indices, which PNG's filters need.
        order = np.argsort(palette[:, :3] @ [2, 7, 1], kind="stable")
        image = Image.fromarray(np.argsort(order).astype(np.uint8)[indices].reshape(pixels.shape[:2]))
        image.putpalette(palette[order].tobytes(), "RGBA")
    elif pixels[..., 3].min() == 255:
        image = image.convert("RGB")
        format = "jpeg" if is_resampled and image.getcolors(_FEWEST_IN_A_PHOTOGRAPH) is None else "png"
    image.save(file := BytesIO(), format, quality=92, subsampling=0)
    return f"data:image/{format};base64," + base64.b64encode(file.getvalue()).decode()


def _joined(elements: list[_Element]) -> str:
    pieces = []
    for clip, clipped in groupby(elements, attrgetter("clip")):
        pieces.append(clip and f"<g clip-path='url(#{clip})'>")
        for style, run in groupby(clipped, attrgetter("style")):
            first, *rest = (element.markup for element in run)
            if rest or not first.startswith("<path"):
                pieces.append(f"<g{style}>{first}{''.join(rest)}</g>" if style else first + "".join(rest))
            else:
                pieces.append(f"<path{style}{first.removeprefix('<path')}")
        pieces.append(clip and "</g>")
    return "".join(pieces)


class SvgRenderer(RendererBase):
    """`width` and `height` are in the figure's pixels. Images are resampled to `magnification` times that."""

    def __init__(self, width: float, height: float, dpi: float, magnification: float) -> None:
        super().__init__()
        self.width, self.height, self.dpi, self.magnification = width, height, dpi, magnification
        self.scale = 72 * UNITS_PER_POINT / dpi
        self.glyphs: set[str] = set()
        self.ink: Extent = (math.inf, math.inf, -math.inf, -math.inf)
        self._to_units = Affine2D().scale(self.scale)
        self._definitions: dict[str, str] = {}
        self._elements: dict[str, list[_Element]] = {}
        self._groups: list[tuple[str, str]] = []
        self._counts = Counter[str]()
        self._part = ""
        self._clips: dict[object, tuple[str, Extent]] = {}
        # The same words look different under other settings, so these are part of each cache's key.
        self._settings = repr([rcParams[key] for key in _FONT_SETTINGS])

    def parts(self) -> list[tuple[str, str]]:
        definitions = f"<defs>{''.join(self._definitions.values())}</defs>"
        return [("defs", definitions), *((name, _joined(each)) for name, each in self._elements.items())]

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def get_image_magnification(self) -> float:
        return self.magnification

    def option_scale_image(self) -> bool:
        return True

    def option_image_nocomposite(self) -> bool:
        return True

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        width, height, descent = _measured(s, prop.copy(), ismath, self._settings)
        return self.points_to_pixels(width), self.points_to_pixels(height), self.points_to_pixels(descent)

    def _begin_part(self, kind: str) -> str:
        """Name a part by its place in the figure, so that it has the same name in the next state."""
        name = f"{self._groups[-1][1] if self._groups else ''}{kind}"
        if not (self._part.rstrip("0123456789") == name and self._counts[name] >= _PARTS_OF_A_KIND):
            self._counts[name] += 1
            self._part = f"{name}{self._counts[name]}"
        return self._part

    def _in_container(self) -> bool:
        return not self._groups or self._groups[-1][0] in _CONTAINERS

    def open_group(self, s: str, gid: Any = None) -> None:
        name = ""
        if s in _CONTAINERS and self._in_container():
            self._counts[s] += 1
            name = f"{s}{self._counts[s]}/"
        elif self._in_container():
            self._begin_part(s)
        self._groups.append((s if name else "", name))

    def close_group(self, s: str) -> None:
        del self._groups[-1:]

    def _define(self, tag: str, rest: str) -> str:
        id = _id(rest)
        self._definitions[id] = f"<{tag} id='{id}'{rest}"
        return id

    def _outline(self, path: Path, transform: Transform, **cleaning: Any) -> tuple[str, Extent]:
        cleaned = path.cleaned(transform, remove_nans=True, curves=True, **cleaning)
        codes = np.asarray(cleaned.codes)[:-1]
        points = np.asarray(cleaned.vertices)[:-1] * self.scale
        if not len(drawn := points[codes != Path.CLOSEPOLY]):
            return "", _EVERYWHERE
        extent = (*drawn.min(axis=0).tolist(), *drawn.max(axis=0).tolist())
        points[codes == Path.CLOSEPOLY] = drawn[0]
        # Rounded from its first point, a circle is the same text wherever it stands.
        origin = drawn[0] if codes[-2:].min() == Path.CURVE4 else 0
        whole = _whole(np.round(points - origin, 3)) + _whole(origin)
        return path_data(whole, codes, absolute=max(map(abs, extent)) > FAR), extent

    def _clip(self, gc: GraphicsContextBase) -> tuple[str, Extent]:
        path, transform = cast(tuple[Path | None, Transform], gc.get_clip_path())
        box = gc.get_clip_rectangle()
        if path is None and box is None:
            return "", _EVERYWHERE
        key = (
            box is not None and box.get_points().tobytes(),
            path is not None and np.asarray(path.vertices).tobytes() + transform.get_matrix().tobytes(),
        )
        if key not in self._clips:
            id, extent = "", _EVERYWHERE
            shapes = [] if box is None else [(Path.unit_rectangle(), _onto(*box.bounds))]
            for shape in shapes + ([] if path is None else [(path, transform)]):
                data, own = self._outline(*shape)
                within = id and f" clip-path='url(#{id})'"
                id = self._define("clipPath", f"{within}><path d='{data}'/></clipPath>")
                extent = _overlap(extent, own)
            self._clips[key] = id, extent
        return self._clips[key]

    def _add(
        self, gc: GraphicsContextBase, style: str, markup: str, extent: Extent, reach: float = 0
    ) -> None:
        """Keep an element, unless it is clipped away. Its ink lies within `reach` of `extent`."""
        clip, window = self._clip(gc)
        grown = (extent[0] - reach, extent[1] - reach, extent[2] + reach, extent[3] + reach)
        left, bottom, right, top = _overlap(grown, window)
        if left > right or bottom > top:
            return
        ink = self.ink
        self.ink = (min(ink[0], left), min(ink[1], bottom), max(ink[2], right), max(ink[3], top))
        part = self._begin_part("other") if self._in_container() else self._part
        self._elements.setdefault(part, []).append(_Element(clip, style, markup))

    def _style(self, gc: GraphicsContextBase, face: Any) -> str:
        style = " fill='none'"
        if face is not None and (alpha := _face_alpha(gc, face)):
            style = _paint("fill", face, alpha)
        if gc.get_linewidth() and (edge := gc.get_rgb())[3]:
            style += _paint("stroke", edge, edge[3])
            style += f" stroke-width='{gc.get_linewidth() * UNITS_PER_POINT:.4g}'{_CAPS[gc.get_capstyle()]}"
            if gc.get_joinstyle() != "round":
                style += f" stroke-linejoin='{gc.get_joinstyle()}'"
            offset, dashes = cast(tuple[float, list[float] | None], gc.get_dashes())
            if dashes is not None and len(dashes):
                style += f" stroke-dasharray='{' '.join(f'{UNITS_PER_POINT * d:.4g}' for d in dashes)}'"
                style += f" stroke-dashoffset='{UNITS_PER_POINT * offset:.4g}'" if offset else ""
        # Without this, the background would show through the seams between cells.
        return style if gc.get_antialiased() else style + " shape-rendering='crispEdges'"

    def _hatch(self, gc: GraphicsContextBase) -> str:
        data, _ = self._outline(gc.get_hatch_path(), Affine2D().scale(self.dpi))
        color: Any = gc.get_hatch_color()
        paint = _paint("fill", color, color[3]) + _paint("stroke", color, color[3])
        id = self._define(
            "pattern",
            f" patternUnits='userSpaceOnUse' width='{_HATCH_SIDE}' height='{_HATCH_SIDE}'"
            f" data-hatch='{''.join(sign for sign in gc.get_hatch() or '' if sign in _HATCH_SIGNS)}'>"
            f"<path{paint} stroke-width='{gc.get_hatch_linewidth() * UNITS_PER_POINT:.4g}' d='{data}'/>"
            "</pattern>",
        )
        return f" fill='url(#{id})'"

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        style, hatched = self._style(gc, rgbFace), gc.get_hatch()
        if style.startswith(" fill='none'") and " stroke=" not in style and not hatched:
            return
        is_line = rgbFace is None and not hatched
        around = (-self.width, -self.height, 2 * self.width, 2 * self.height)
        data, extent = self._outline(
            path,
            transform,
            clip=around if is_line else None,
            simplify=is_line and path.should_simplify,
            sketch=gc.get_sketch_params(),
        )
        if data and not is_line and max(map(abs, extent)) > FAR:
            # Browsers misdraw, or drop, an area that reaches so far.
            near = path.cleaned(transform, remove_nans=True, curves=True).clip_to_bbox(
                Bbox.from_extents(*around)
            )
            data, extent = self._outline(near, Affine2D())
        if data:
            self._add(gc, style, f"<path d='{data}'/>", extent, gc.get_linewidth() * UNITS_PER_POINT / 2)
        if data and hatched:
            self._add(gc, self._hatch(gc), f"<path d='{data}'/>", extent)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        if gc.get_hatch():
            super().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)
            return
        data, extent = self._outline(marker_path, marker_trans, sketch=gc.get_sketch_params())
        reach = max(map(abs, extent)) + gc.get_linewidth() * UNITS_PER_POINT / 2
        points = trans.transform(np.asarray(path.vertices)) * self.scale
        window = _overlap(self._clip(gc)[1], (-FAR, -FAR, FAR, FAR))
        seen = (points >= np.subtract(window[:2], reach)) & (points <= np.add(window[2:], reach))
        if not data or not len(points := points[seen.all(axis=1)]):
            return
        id = self._define("path", f" d='{data}'/>")
        uses = "".join(f"<use href='#{id}' x='{x}' y='{y}'/>" for x, y in _whole(points).tolist())
        self._add(gc, self._style(gc, rgbFace), uses, _extent(points), reach)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        shaping = {}
        if hasattr(mtext, "get_fontfeatures"):  # From matplotlib 3.11 on.
            shaping = {"features": mtext.get_fontfeatures(), "language": mtext.get_language()}
        if not (lettering := _lettering(s, prop.copy(), ismath, self._settings, **shaping)):
            return
        size = prop.get_size_in_points() * UNITS_PER_POINT / (text_to_path.FONT_SCALE * _GLYPH_UNITS)
        place = Affine2D().scale(size).rotate_deg(angle).translate(x * self.scale, y * self.scale)
        self.glyphs.update(lettering.glyphs)
        markup = f"<g{_matrix(place)}>{lettering.uses}</g>"
        color = gc.get_rgb()
        self._add(gc, _paint("fill", color, color[3]), markup, _extent(place.transform(lettering.corners)))

    def draw_tex(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        *,
        mtext: Any = None,
    ) -> None:
        self.draw_text(gc, x, y, s, prop, angle, "TeX")

    def draw_image(self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None) -> None:
        """The first row is the lowest. With a `transform` the pixels are the data's own cells."""
        height, width = im.shape[:2]
        if not im.size:
            return
        style = ""
        if transform is None:
            place = Affine2D().scale(1 / self.magnification)
        else:
            place = Affine2D().scale(1 / width, 1 / height) + transform
            style = " style='image-rendering:pixelated'"
            style += f" opacity='{gc.get_alpha():.3g}'" if gc.get_alpha() < 1 else ""
        place = Affine2D(place.get_matrix()).translate(x, y).scale(self.scale)
        corners = place.transform([[0, 0], [0, height], [width, 0], [width, height]])
        url = _data_url(im, is_resampled=transform is None)
        markup = f"<image width='{width}' height='{height}'{_matrix(place)}{style} href='{url}'/>"
        self._add(gc, "", markup, _extent(corners))


_HATCH_SIGNS = "/\\|-+xXoO.*"
_FONT_SETTINGS: list[Any] = [key for key in rcParams if key.startswith(("font.", "mathtext.", "text."))]


def _face_alpha(gc: GraphicsContextBase, face: Any) -> float:
    return float(gc.get_alpha() if gc.get_forced_alpha() or len(face) == 3 else face[3])


def _onto(left: float, bottom: float, width: float, height: float) -> Affine2D:
    return Affine2D().scale(width, height).translate(left, bottom)


def _extent(points: NDArray[np.float64]) -> Extent:
    return (*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


def _overlap(a: Extent, b: Extent) -> Extent:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
