"""The SVG of a stored matplotlib figure, joined from its parts. assets/script/whole/matplotlib.js is the
browser's half of this.

Lengths are in tenths of a point, and y runs upwards. The part "frame" is JSON, and the rest are markup in
drawing order. Every id starts with `~`, which stands for a prefix that is unique in the page.
"""

import json
from typing import NamedTuple

from sweepbook.model.captured import CapturedFigure, StoredFigure

UNITS_PER_POINT = 10
ID_PREFIX = "~"
Box = tuple[int, int, int, int]


class Frame(NamedTuple):
    """The figure's own size, the left, bottom, right and top of what is drawn, and the colour behind it."""

    size: tuple[int, int]
    box: Box
    background: str

    @staticmethod
    def parse(text: str) -> "Frame":
        size, box, background = json.loads(text)
        return Frame(tuple(size), tuple(box), background)

    @property
    def text(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    @property
    def points(self) -> tuple[float, float]:
        """The width and height of the box."""
        left, bottom, right, top = self.box
        return (right - left) / UNITS_PER_POINT, (top - bottom) / UNITS_PER_POINT


def frame_of(figure: StoredFigure) -> Frame:
    return Frame.parse(dict(figure.parts)["frame"])


def figure_svg(figure: StoredFigure | CapturedFigure, prefix: str = "i") -> str:
    """An SVG that can stand in a page or in a file."""
    figure = figure.stored if isinstance(figure, CapturedFigure) else figure
    frame = frame_of(figure)
    left, bottom, right, top = frame.box
    width, height = frame.points
    markup = "".join(text for name, text in figure.parts if name != "frame")
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' width='{width:g}pt' height='{height:g}pt' "
        f"viewBox='{left} {-top} {right - left} {top - bottom}'>"
        f"<rect x='{left}' y='{-top}' width='100%' height='100%' fill='{frame.background}'/>"
        f"<defs>{''.join(figure.glyphs)}</defs>"
        f"<g transform='scale(1 -1)' stroke-linejoin='round'>{markup}</g></svg>"
    ).replace(ID_PREFIX, prefix)
