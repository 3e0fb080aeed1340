"""The SVG that a page shows until Plotly takes the panel over.

The artists are drawn straight on matplotlib's SVG renderer. A Figure and its Axes would add a third to
the time of the import, and most of the time of each panel, for a layout that the theme has fixed already.
"""

import math
import re
from html import escape
from io import StringIO
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.transforms import Affine2D, Bbox

from sweepbook.draw import theme
from sweepbook.draw.scene import Scene
from sweepbook.draw.static.box import Box, joined, ticks_along
from sweepbook.draw.static.marks import Piece, color_bar, color_label, pieces
from sweepbook.draw.static.pen import RC, SIDES, Label, Pen, Picture

_VARIABLES = {color: f"var(--{name})" for name, color in theme.LIGHT.items()}
_ROOT = (
    f'<svg viewBox="0 0 {theme.WIDTH} {theme.HEIGHT}" aria-hidden="true" font-size="{theme.FONT_SIZE}" '
    'stroke-linejoin="round" style="overflow:visible">'
)
_LETTER = 0.5 * theme.FONT_SIZE
_BAR_GAP, _BAR_WIDTH = 8, 10


class _Drawing:
    """Places are in the box's pixels. Words are left to the browser, which has the page's font."""

    def __init__(self, pen: Pen, left: float, bottom: float) -> None:
        self.pen, self.left, self.bottom = pen, left, bottom
        self.file = StringIO()
        self.renderer: Any = RendererSVG(theme.WIDTH, theme.HEIGHT, self.file)  # type: ignore[no-untyped-call]
        self.texts: list[str] = []

    def add(self, piece: Piece, clipped: bool = True) -> None:
        box = self.pen.box
        if isinstance(piece, Label):
            self.write(piece)
        elif isinstance(piece, Picture):
            self.paste(piece, 0, box.width)
        else:
            piece.set_transform(Affine2D().translate(self.left, self.bottom))
            if clipped:
                piece.set_clip_box(Bbox.from_bounds(self.left, self.bottom, box.width, box.height))
            piece.draw(self.renderer)

    def paste(self, picture: Picture, x: float, width: float) -> None:
        stretch = Affine2D().scale(width, self.pen.box.height)
        self.renderer.draw_image(self.renderer.new_gc(), self.left + x, self.bottom, picture.pixels, stretch)

    def write(self, label: Label, upright: bool = False) -> None:
        (across, up), lines = SIDES[label.anchor], label.text.split("\n")
        size = theme.FONT_SIZE - 2 * label.small
        x = self.left + label.x + 5 * across
        middle = theme.HEIGHT - self.bottom - label.y - up * (3 + 0.6 * size * len(lines))
        extra = f' text-anchor="{("end", "middle")[across + 1]}"' if across < 1 else ""
        extra += f' transform="rotate(-90 {x:.1f} {middle:.1f})"' if upright else ""
        halo = f";font-size:{size}px;stroke:var(--paper);stroke-width:3;paint-order:stroke" * label.small
        for row, line in enumerate(lines):
            y = middle + size * (0.35 + 1.2 * (row - (len(lines) - 1) / 2))
            self.texts.append(
                f'<text x="{x:.1f}" y="{y:.1f}"{extra} style="fill:var(--{label.color}){halo}">'
                f"{escape(line, quote=False)}</text>"
            )

    def svg(self, prefix: str) -> str:
        self.renderer.finalize()
        whole = self.file.getvalue()
        body = whole[whole.index("</defs>") + len("</defs>") : whole.rindex("</svg>")]
        return f"{_ROOT}{_tidied(body, prefix)}{''.join(self.texts)}</svg>"


def _tidied(svg: str, prefix: str) -> str:
    """matplotlib's shapes, with the page's colours, ids that are the page's alone, and no idle bytes."""
    svg = re.sub(r'<g id="[^"]*"', "<g", svg).replace("xlink:href", "href")
    svg = re.sub(r'(<image [^>]*?) id="[^"]*"', r"\1", svg).replace("base64,\n", "base64,")
    for number, name in enumerate(re.findall(r' id="([^"]*)"', svg)):
        svg = svg.replace(name, f"{escape(prefix)}-{number}")
    svg = re.sub(r'fill="(#\w{6})"', r'style="fill:\1"', svg)
    svg = re.sub(r"(?<=[: ])#[0-9a-f]{6}\b", lambda found: _VARIABLES.get(found[0], found[0]), svg)
    svg = re.sub(r'(?<= [dxy]=")[^"]*', _geometry, svg)
    svg = re.sub(r'<path (?:d="" |(?![^>]*\bd=))[^>]*/>', "", svg)
    return re.sub(r"(?<=[>:;])\s+", "", svg).strip()


def _geometry(found: re.Match[str]) -> str:
    short = re.sub(r"-?\d+\.\d+", lambda number: f"{round(float(number[0]), 1) + 0.0:g}", found[0])
    return re.sub(
        r"([\d. -]+)((?:L[\d. -]+){8,})", _relative, re.sub(r"\s*([MLCQz])\s*", r"\1", short).strip()
    )


def _relative(run: re.Match[str]) -> str:
    """A run of straight pieces as steps from point to point, which repeat, and so gzip to half the size."""
    points = np.array([*run[1].split()[-2:], *run[2].replace("L", " ").split()], dtype=float).reshape(-1, 2)
    steps = np.diff(points, axis=0).round(1) + 0.0
    return f"{run[1]}l" + " ".join(f"{step:g}" for step in steps.ravel().tolist())


def _spaced(ticks: list[tuple[float, str]], room: float) -> list[tuple[float, str]]:
    """Every n-th tick, if there are so many categories that their names would run together."""
    gap = min(np.diff(sorted(place for place, _ in ticks)), default=room)
    return ticks[:: math.ceil(room / max(gap, 0.01)) or 1]


def _axes(drawing: _Drawing, scene: Scene) -> None:
    pen, layout = drawing.pen, scene.layout
    width, height = pen.box.width, pen.box.height
    across, up = ticks_along(layout.x, width), ticks_along(layout.y, height)
    lines = [((x, 0.0), (x, height)) for x, _ in across if not layout.x.categories]
    lines += [((0.0, y), (width, y)) for y, _ in up if not layout.y.categories]
    if lines:
        drawing.add(pen.stroke(joined(*np.array(lines).swapaxes(0, 1)), "grid", 1), clipped=False)
    drawing.add(pen.stroke(np.array([(-0.5, height), (-0.5, -0.5), (width, -0.5)]), "grey", 1), clipped=False)

    widest = _LETTER * max((len(text) for _, text in across), default=0)
    for x, text in _spaced(across, widest * 0.8) if layout.x.categories else across:
        drawing.write(Label(x, -1, text, "muted", "below"))
    for y, text in _spaced(up, theme.FONT_SIZE) if layout.y.categories else up:
        drawing.write(Label(0, y, text, "muted", "left"))
    if layout.x.label:
        drawing.write(Label(width / 2, 12 - theme.MARGIN_BOTTOM, layout.x.label, "muted"))
    if layout.y.label:
        drawing.write(Label(9 - layout.margins[3], height / 2, layout.y.label, "muted"), upright=True)
    if layout.z:
        drawing.paste(color_bar(pen, scene), width + _BAR_GAP, _BAR_WIDTH)
        for y, text in ticks_along(layout.z, height):
            drawing.write(Label(width + _BAR_GAP + _BAR_WIDTH - 1, y, text, "muted", "right"))
        if label := color_label(scene):
            drawing.write(Label(width + theme.COLORBAR_MARGIN - 8, height / 2, label, "muted"), upright=True)


def panel_svg(scene: Scene, prefix: str) -> str:
    """One panel as inline SVG, without title or legend. Every id in it starts with `prefix`."""
    if scene.layout.opaque:
        return f"{_ROOT}</svg>"
    top, right, bottom, left = scene.layout.margins
    width, height = theme.WIDTH - left - right, theme.HEIGHT - top - bottom
    box = Box.within(scene.layout, width, height)
    with rc_context(RC):
        drawing = _Drawing(Pen(box), left + (width - box.width) / 2, bottom + (height - box.height) / 2)
        _axes(drawing, scene)
        for _, piece in pieces(drawing.pen, scene):
            drawing.add(piece)
        return drawing.svg(prefix)
