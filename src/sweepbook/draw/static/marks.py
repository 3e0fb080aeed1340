"""Every kind of mark as matplotlib artists. The site's first paint and every print figure come from here."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch

from sweepbook.draw import theme
from sweepbook.draw.scene import Scene
from sweepbook.draw.static.box import joined, share
from sweepbook.draw.static.pen import Label, Pen, Picture
from sweepbook.model.marks import Style
from sweepbook.model.scales import Floats
from sweepbook.model.values import in_full

Piece = Line2D | PathPatch | Label | Picture
Pieces = Iterator[Piece]

ARROW_HEAD = 9
WHISKER_CAP = 4
WHISKER_WIDTH = 1.5


class Mark(NamedTuple):
    scene: Scene
    number: int

    @property
    def style(self) -> Style:
        return self.scene.layout.marks[self.number]

    @property
    def arrays(self) -> tuple[Floats, ...]:
        return self.scene.arrays[self.number]


def _line(pen: Pen, mark: Mark) -> Pieces:
    yield pen.stroke(pen.box.points(*mark.arrays), mark.style.color, mark.style.size, mark.style.form)


def _points(pen: Pen, mark: Mark) -> Pieces:
    yield pen.symbols(pen.box.points(*mark.arrays), mark.style)


def _gaps(places: Floats) -> Floats:
    return np.diff(np.unique(places[np.isfinite(places)]))


def _bars(pen: Pen, mark: Mark) -> Pieces:
    box, scene = pen.box, mark.scene
    group = [number for number, style in enumerate(scene.layout.marks) if style.kind == "bars"]
    places = [box.across(scene.arrays[number][0]) for number in group]
    gaps, own = _gaps(np.concatenate(places)), np.concatenate(list(map(_gaps, places)))
    one_unit = min(abs(float(np.nan_to_num(np.diff(box.across([1, 2]))[0]))), box.width)
    # The same place in two marks can differ by the rounding of the sweep.
    spacing = min(gaps[gaps > own.min(initial=box.width / 500) / 10], default=one_unit)
    width = spacing * mark.style.size / len(group)
    tops = box.points(*mark.arrays)
    tops = tops[np.isfinite(tops).all(axis=1)]
    left = np.add(tops, ((group.index(mark.number) - len(group) / 2) * width, 0))
    right, floor = np.add(left, (width, 0)), (0, float(np.nan_to_num(box.up(0))))
    start = left * (1, 0) + floor
    outlines = joined(start, left, right, right * (1, 0) + floor, start)
    yield pen.fill(outlines, mark.style.color, hatch=mark.style.form)


def _floored(pen: Pen, x: Floats, low: Floats) -> Floats:
    """Lower ends. One at or below zero on a log axis runs off the bottom."""
    points = pen.box.points(x, low)
    points[np.isnan(points[:, 1]) & (low <= 0), 1] = -pen.box.height
    return points


def _band(pen: Pen, mark: Mark) -> Pieces:
    x, low, high = mark.arrays
    below, above = _floored(pen, x, low), pen.box.points(x, high)
    whole = np.isfinite(below + above).all(axis=1)
    runs = np.flatnonzero(np.diff(whole, prepend=False, append=False)).reshape(-1, 2)
    gap = np.full((1, 2), np.nan)
    sides = [(_thinned(below[a:b]), _thinned(above[a:b])[::-1], below[a : a + 1], gap) for a, b in runs]
    outlines = np.vstack([gap, *(side for outline in sides for side in outline)])
    hatch = mark.style.form if mark.style.form in theme.HATCHES else ""
    yield pen.fill(outlines, mark.style.color, theme.BAND_OPACITY, hatch)


def _thinned(points: Floats) -> Floats:
    """matplotlib simplifies lines but not fills, so keep each quarter pixel's ends and extremes only."""
    if len(points) < 2000:
        return points
    column = np.cumsum(np.diff(np.floor(points[:, 0] * 4), prepend=np.nan) != 0)
    edges = np.flatnonzero(np.diff(column))
    ends = np.concatenate([[0, len(points) - 1], edges, edges + 1])
    return points.take(np.union1d(ends, np.lexsort((points[:, 1], column))[ends]), axis=0)


def _errorbars(pen: Pen, mark: Mark) -> Pieces:
    x, y, low, high = mark.arrays
    below, above, cap = _floored(pen, x, low), pen.box.points(x, high), np.array([WHISKER_CAP, 0])
    strokes = [joined(below, above), joined(below - cap, below + cap), joined(above - cap, above + cap)]
    yield pen.stroke(np.vstack(strokes), mark.style.color, WHISKER_WIDTH)
    yield pen.symbols(pen.box.points(x, y), mark.style)


def _arrow(pen: Pen, mark: Mark) -> Pieces:
    tails, tips = pen.box.points(*mark.arrays[:2]), pen.box.points(*mark.arrays[2:])
    lengths = np.hypot(*(tips - tails).T)
    seen = lengths > 0.25
    tails, tips, lengths = tails[seen], tips[seen], lengths[seen, None]
    heads = (tips - tails) / lengths * np.minimum(ARROW_HEAD * (mark.style.size / 1.5) ** 0.5, lengths)
    wings = heads[:, ::-1] * (0.38, -0.38)
    yield pen.stroke(joined(tails, tips - 0.9 * heads), mark.style.color, mark.style.size)
    yield pen.fill(joined(tips, tips - heads + wings, tips - heads - wings, tips), mark.style.color)


def _rule(pen: Pen, mark: Mark) -> Pieces:
    box, style = pen.box, mark.style
    upright = style.kind == "vrule"
    places = (box.across if upright else box.up)(mark.arrays[0])
    ends = (np.full_like(places, end) for end in (0, box.height if upright else box.width))
    path = joined(*(np.column_stack([places, end]) for end in ends))
    yield pen.stroke(path if upright else path[:, ::-1], style.color, style.size, style.form)


def _text(pen: Pen, mark: Mark) -> Pieces:
    points, texts = pen.box.points(*mark.arrays), mark.scene.words.texts[mark.number]
    for (x, y), text, seen in zip(points.tolist(), texts, pen.box.holds(points), strict=True):
        if seen and text:
            yield Label(x, y, text, mark.style.color, mark.style.form or "centre")


def _cells(centres: Floats, length: float, samples: float) -> np.typing.NDArray[np.intp]:
    """For each dot along one side of the box, the index of the cell that it lies in, or -1."""
    count = max(round(length * samples), 1)
    order = np.argsort(centres)[: np.isfinite(centres).sum()]
    rising = centres[order]
    if len(rising) < 2:
        return np.full(count, order[0] if len(rising) else -1)
    padded = np.concatenate([[2 * rising[0] - rising[1]], rising, [2 * rising[-1] - rising[-2]]])
    dots = (np.arange(count) + 0.5) * length / count
    return np.concatenate([[-1], order, [-1]])[np.searchsorted((padded[:-1] + padded[1:]) / 2, dots)]


def _heatmap(pen: Pen, mark: Mark) -> Pieces:
    box, (x, y, z) = pen.box, mark.arrays
    assert box.layout.z is not None
    shares = np.pad(share(box.layout.z, z).reshape(len(y), len(x)), (0, 1), constant_values=np.nan)
    rows, columns = _cells(box.up(y), box.height, pen.samples), _cells(box.across(x), box.width, pen.samples)
    yield Picture(pen.picture(shares, mark.style.form or "sequential").pixels[np.ix_(rows, columns)])


def _contour(pen: Pen, mark: Mark) -> Pieces:
    from contourpy import contour_generator

    box, style, (x, y, z) = pen.box, mark.style, mark.arrays
    across, up = box.across(x), box.up(y)
    columns, rows = np.isfinite(across), np.isfinite(up)
    if columns.sum() < 2 or rows.sum() < 2:
        return
    field = np.ma.masked_invalid(z.reshape(len(y), len(x))[np.ix_(rows, columns)])
    tracer = contour_generator(across[columns], up[rows], field, line_type="ChunkCombinedNan")
    taken: list[Floats] = []
    for level in style.levels:
        path = np.asarray(tracer.lines(level)[0][0])
        if not path.ndim:
            continue
        if box.layout.z:
            # No one colour stands out from both ends of a colour map.
            yield pen.stroke(path, "paper", style.size + 1.2, style.form)
        yield pen.stroke(path, style.color, style.size, style.form)
        spots = path[box.holds(path, slack=-14)]
        for spot in np.roll(spots, len(spots) * 5 // 8, axis=0)[:: max(len(spots) // 40, 1)]:
            if all((abs(spot - other) > (40, 16)).any() for other in taken):
                taken.append(spot)
                yield Label(spot[0], spot[1], in_full(float(f"{level:.4g}")), style.color, small=True)
                break


_KINDS: dict[str, Callable[[Pen, Mark], Pieces]] = {
    "line": _line,
    "points": _points,
    "bars": _bars,
    "band": _band,
    "errorbars": _errorbars,
    "arrow": _arrow,
    "vrule": _rule,
    "hrule": _rule,
    "text": _text,
    "heatmap": _heatmap,
    "contour": _contour,
}


def pieces(pen: Pen, scene: Scene) -> Iterator[tuple[int, Piece]]:
    """What to draw, from the back to the front, each with the number of its mark.

    As in Plotly, heatmaps lie under contours, those under bars, and bars under the rest.
    """
    depth = {"heatmap": 0, "contour": 1, "bars": 2}
    styles = scene.layout.marks
    for number in sorted(range(len(styles)), key=lambda number: depth.get(styles[number].kind, 3)):
        if all(map(len, scene.arrays[number])):
            for piece in _KINDS[styles[number].kind](pen, Mark(scene, number)):
                yield number, piece


def _first_heatmap(scene: Scene) -> int:
    return [style.kind for style in scene.layout.marks].index("heatmap")


def color_bar(pen: Pen, scene: Scene) -> Picture:
    """The colours of a panel's colour axis, from low to high."""
    return pen.picture(np.linspace(0, 1, 128)[:, None], scene.layout.marks[_first_heatmap(scene)].form)


def color_label(scene: Scene) -> str:
    return scene.words.labels[_first_heatmap(scene)] if scene.layout.z else ""
