"""The ticks and labels around a printed panel, fitted to their room. Lengths are in points."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise, product

from sweepbook.draw.scene import Axis, Layout
from sweepbook.draw.static.lettering import Type

PAD = 3.0
BAR_GAP, BAR_WIDTH = 5.0, 6.0
# The angles, and the lengths of line in ems, that crowded names try in turn.
SLANTS, MEASURES = (35, 45, 60, 75, 90), (10, 14, 30)

Ticks = tuple[tuple[float, str], ...]


def _thinned(axis: Axis, texts: list[str], sizes: list[float], length: float) -> Ticks:
    """Every n-th tick, for the least n at which no two labels touch. Zero is kept where there is one."""
    places = [place for place, _ in axis.ticks_along(length)]
    # A category's name that stuck out past the end of its axis would run into the other axis's labels.
    inside = [
        n for n, place in enumerate(places) if abs(place - length / 2) + sizes[n] / 2 <= length / 2 + PAD
    ]
    offered = inside if axis.categories and inside else list(range(len(places)))
    zero = next((position for position, number in enumerate(offered) if axis.ticks[number][0] == 0), 0)
    for step in range(1, len(offered) + 1):
        kept = offered[zero % step :: step]
        if all(abs(places[b] - places[a]) >= (sizes[a] + sizes[b]) / 2 for a, b in pairwise(kept)):
            return tuple((axis.ticks[number][0], texts[number]) for number in kept)
    return ()


def _names(axis: Axis, type: Type, room: float) -> list[str]:
    """Wrapped between words. Only a word that is twice as long as the room is broken."""
    return [type.wrap(type.wrap(text, room, split_words=False), 2 * room) for _, text in axis.ticks]


def names_height(axis: Axis, type: Type, cell: float) -> float:
    """How high a box must be to name every category at its side, within reason."""
    names = _names(axis, type, 1.5 * cell / 4) if axis.categories else []
    return min(len(names) * max(map(type.height, names), default=0), 1.5 * cell)


def side_ticks(axis: Axis, type: Type, length: float, room: float) -> Ticks:
    """Ticks whose labels are stacked, each about `room` long at most."""
    texts = _names(axis, type, room) if axis.categories else [text for _, text in axis.ticks]
    if axis.categories and any(type.height(text) > length / len(texts) for text in texts):
        texts = _names(axis, type, 1.5 * room)
    return _thinned(axis, texts, [type.height(text) - 0.5 for text in texts], length)


def _foot_ticks(axis: Axis, type: Type, length: float, reach: float) -> tuple[Ticks, int]:
    """The ticks under a box, and the least slant, in degrees, at which every category keeps its name."""
    texts = [text for _, text in axis.ticks]
    if axis.categories:
        texts = [type.wrap(text, length / len(texts) - PAD, split_words=False) for text in texts]
    ticks = _thinned(axis, texts, [type.width(text) + 0.5 * type.size for text in texts], length)
    if not axis.categories or len(ticks) == len(texts):
        return ticks, 0
    places = [place for place, _ in axis.ticks_along(length)]
    for slant, ems in product(SLANTS, MEASURES):
        texts, sin, cos = _names(axis, type, ems * type.size), *_sin_cos(slant)
        # A name of several lines needs air around it, or its lines seem to be its neighbours'.
        sizes = [type.height(text) + (type.size if "\n" in text else -0.5) for text in texts]
        ticks = _thinned(axis, texts, [size / sin for size in sizes], length)
        if len(ticks) == len(texts) and all(
            type.width(text) * cos + type.height(text) * sin / 2 <= place + reach
            for text, place in zip(texts, places, strict=True)
        ):
            break
    return ticks, slant


def _sin_cos(degrees: float) -> tuple[float, float]:
    return math.sin(math.radians(degrees)), math.cos(math.radians(degrees))


def lift(ticks: Ticks, type: Type, slant: int) -> float:
    """How far the corner of a slanted label rises over the middle of its end, by which it is placed."""
    return max((type.height(text) for _, text in ticks), default=0) * _sin_cos(slant)[1] / 2 if slant else 0


def _widest(ticks: Ticks, type: Type) -> float:
    return max((type.width(text) for _, text in ticks), default=0)


@dataclass(frozen=True)
class Sides:
    """What stands to the left and the right of a box, and the room that it takes."""

    y_ticks: Ticks
    y_label: str
    z_ticks: Ticks
    z_label: str
    left: float
    right: float
    overhang: tuple[float, float]

    def shared(self, first: bool, last: bool) -> "Sides":
        """Among boxes with the same axes, only the first has y labels and only the last a colour bar."""
        sides = self
        if not first:
            blank = tuple((place, "") for place, _ in self.y_ticks)
            sides = replace(sides, y_ticks=blank, y_label="", left=self.overhang[0])
        return sides if last else replace(sides, z_ticks=(), z_label="", right=self.overhang[1])

    def refitted(self, layout: Layout, type: Type, cell: float, height: float) -> "Sides":
        """With the ticks that suit a box which equal aspect has made lower."""
        shown = dict(self.y_ticks)
        y_ticks = tuple((y, shown[y]) for y, _ in side_ticks(layout.y, type, height, cell / 4) if y in shown)
        z_ticks = side_ticks(layout.z, type, height, cell) if layout.z and self.z_ticks else ()
        return replace(self, y_ticks=y_ticks, z_ticks=z_ticks)


def sides(layout: Layout, z_label: str, type: Type, cell: float, height: float) -> Sides:
    y_ticks, y_label = side_ticks(layout.y, type, height, cell / 4), type.wrap(layout.y.label, height)
    # How far the labels of the outermost ticks under the box may stick out past its sides.
    ticks = [] if layout.x.categories else layout.x.ticks_along(cell / 2)
    first = max([0, *(type.width(text) / 2 - place for place, text in ticks)])
    last = max([PAD, *(type.width(text) / 2 + place - cell / 2 for place, text in ticks)])
    left = _widest(y_ticks, type) + PAD + (type.height(y_label) + PAD if y_label else 1)
    if not layout.z:
        return Sides(y_ticks, y_label, (), "", max(left, first), last, (first, last))
    z_ticks, z_label = side_ticks(layout.z, type, height, cell), type.wrap(z_label, height)
    right = BAR_GAP + BAR_WIDTH + 2 * PAD + _widest(z_ticks, type) + type.height(z_label)
    return Sides(y_ticks, y_label, z_ticks, z_label, max(left, first), right, (first, last))


@dataclass(frozen=True)
class Foot:
    """What stands under a box. `depth` reaches to the bottom of the tick labels."""

    ticks: Ticks
    slant: int
    depth: float
    label: str


def foot(axis: Axis, type: Type, width: float, room: float, reach: float) -> Foot:
    ticks, slant = _foot_ticks(axis, type, width, reach)
    tallest = max((type.height(text) for _, text in ticks), default=0)
    depth = _widest(ticks, type) * _sin_cos(slant)[0] + 2 * lift(ticks, type, slant) if slant else tallest
    return Foot(ticks, slant, PAD + depth, type.wrap(axis.label, room))
