"""The mark Contour."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sweepbook.errors import BookError
from sweepbook.model.arrays import ArraySpec
from sweepbook.model.marks.base import Inputs, ZRange, on_axes, sample
from sweepbook.model.marks.field import GRID, Field, rising
from sweepbook.model.scales import Floats
from sweepbook.model.shapes import Labels, Path, Shape
from sweepbook.model.styles import COLORMAPS, DASHES, Style, choice
from sweepbook.model.values import format_in_full

# As shares of the axes: how far a label keeps from the panel's edge, and from another label.
LABEL_MARGIN, LABEL_ROOM = (0.05, 0.05), (0.13, 0.07)
STRAY = 1e-4
"""How far, as a share of the axes, a line may stray from a point that it leaves out."""
_NO_POINTS = np.empty((0, 2))
_PADDED_TO = 128


class _Options(NamedTuple):
    """Once a filled contour is settled, its first and last levels are the ends of the colour axis."""

    filled: bool
    levels: tuple[float, ...]


class Contour(Field):
    """Level lines of `z[row of y, column of x]`, at `levels` or at round values.

    `filled` colours the bands between them instead, from the colour map `colors`.
    """

    __slots__ = ()
    DEFAULT = Style("contour", GRID, size=1.2, colormap="sequential")
    PATTERNS, LAYER, READS = DASHES, 1, ("x", "y", "z")
    SAMPLE = sample(line_x=(0, 1), line_y=(0.5, 0.5))

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        z: ArrayLike,
        *,
        levels: Iterable[float] = (),
        filled: bool = False,
        label: str = "",
        color: str | None = None,
        colors: str | None = None,
        dash: str | None = None,
        width: float = 0,
        opacity: float | None = None,
    ) -> None:
        try:
            heights = tuple(sorted(set(map(float, levels))))
        except (TypeError, ValueError):
            heights = (math.nan,)
        if not all(map(math.isfinite, heights)):
            raise BookError("Contour's levels must be a list of the heights to draw, such as [0.1, 0.5].")
        style = self.styled("ink" if filled else color, dash, width, opacity)._replace(
            arrays=(*GRID[:2], GRID[2]._replace(levels=heights)),
            colormap=choice("colour map", colors, COLORMAPS),
            options=(bool(filled), heights),
            meaning="filled" if filled else "",
        )
        super().__init__(style, label, (x, y, z))

    @classmethod
    def settled(cls, style: Style, z: ZRange) -> Style:
        filled, levels = _Options(*style.options)
        levels = levels or z.levels
        if filled:
            levels = (z.low, *(each for each in levels if z.low < each < z.high), z.high)
        return style._replace(options=(filled, levels))

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        filled, levels = _Options(*style.options)
        if filled:
            return tuple(
                Path(((f"x{n}", f"y{n}"),), style.color, fill="plain", opacity=style.alpha, band=band)
                for n, band in enumerate(pairwise(levels))
            )
        texts = tuple(format_in_full(float(f"{level:.4g}")) for level in levels)
        return (
            Path(
                (("line_x", "line_y"),), style.color, "along", style.size, style.pattern, opacity=style.alpha
            ),
            Labels(("label_x", "label_y"), style.color, small=True, opacity=style.alpha, texts=texts),
        )

    @classmethod
    def computed(cls, style: Style) -> tuple[ArraySpec, ...]:
        filled, levels = _Options(*style.options)
        if filled:
            return tuple(ArraySpec(f"{axis}{n}", axis) for n in range(len(levels) - 1) for axis in "xy")
        return on_axes(line_x="x", line_y="y", label_x="x", label_y="y")

    @classmethod
    def compute(cls, inputs: Inputs) -> Sequence[Floats]:
        filled, levels = _Options(*inputs.style.options)
        tracer = _tracer(*(inputs.arrays[name] for name in cls.READS))
        ends = np.array([inputs.ends["x"], inputs.ends["y"]])
        if filled:
            floors = [-np.inf, *levels[1:-1]]
            if inputs.style.alpha < 1:
                # Clear bands must meet exactly, so each keeps all its points.
                bands = [_outlines(tracer, *band) for band in pairwise([*floors, np.inf])]
            else:
                # Opaque bands lie one on another, which halves their outlines and leaves no seams.
                bands = [simplified(_outlines(tracer, floor, np.inf), ends) for floor in floors]
            return [axis for band in bands for axis in _padded(band)]
        lines = [_lines(tracer, level) for level in levels]
        gap = np.full((1, 2), np.nan)
        joined = np.vstack([_NO_POINTS, *(part for line in lines if len(line) for part in (line, gap))])
        return [*_padded(simplified(joined, ends)), *_label_places(lines, ends).T]


@np.errstate(all="ignore")
def simplified(points: Floats, ends: Floats) -> Floats:
    """A line less the runs of 7, 3 or 1 points that lie within `STRAY` of the chord which skips them.

    A fine grid gives a point in every cell, which is several for each pixel. `ends` has those of x and of y.
    """
    count = len(points)
    places = np.full((2, count + -count % 8 + 1), np.nan)
    places[:, :count] = (points.T - ends[:, :1]) / np.diff(ends)
    needless = np.zeros(places.shape[1] - 1, bool)
    for stride in (2, 4, 8):
        x, y = (np.stack([axis[n:-1:stride] for n in range(1, stride)]) - axis[:-1:stride] for axis in places)
        across, up = np.diff(places[:, ::stride])
        along = ((x * across + y * up) / (across**2 + up**2)).clip(0, 1)
        is_near = ((x - along * across) ** 2 + (y - along * up) ** 2 < STRAY**2).all(axis=0)
        needless.reshape(-1, stride)[is_near, 1:] = True
    return points.compress(~needless[:count], axis=0)


def _padded(points: Floats) -> Floats:
    """Rows of x and y that end in a gap. Arrays of one length are packed together, which is far quicker."""
    return np.vstack([points, np.full((-len(points) % _PADDED_TO, 2), np.nan)]).T


def _tracer(x: Floats, y: Floats, z: Floats) -> Any:
    """contourpy's generator, or None for a grid that has no cell."""
    from contourpy import contour_generator  # Only books with contours pay for loading it.

    columns, rows = rising(x), rising(y)
    if len(columns) < 2 or len(rows) < 2:
        return None
    heights = z.reshape(len(y), len(x)).take(rows, axis=0).take(columns, axis=1)
    forms = {"line_type": "ChunkCombinedNan", "fill_type": "ChunkCombinedOffset"}
    return contour_generator(x[columns], y[rows], heights, **forms)  # type: ignore[arg-type]


def _lines(tracer: Any, level: float) -> Floats:
    points = tracer and tracer.lines(level)[0][0]
    return _NO_POINTS if points is None else points


def _outlines(tracer: Any, low: float, high: float) -> Floats:
    if not tracer:
        return _NO_POINTS
    (points,), (offsets,) = tracer.filled(low, high)
    return _NO_POINTS if points is None else np.insert(points, offsets[1:].astype(int), np.nan, axis=0)


def _label_places(lines: Sequence[Floats], ends: Floats) -> Floats:
    """For each level a place on its line that is inside the panel and clear of the others, or NaN."""
    start, span = ends[:, 0], ends[:, 1] - ends[:, 0]
    places = np.full((len(lines), 2), np.nan)
    for number, line in enumerate(lines):
        across, up = (np.abs((line[:, n] - start[n]) / span[n] - 0.5) < 0.5 - LABEL_MARGIN[n] for n in (0, 1))
        inside = line.compress(across & up, axis=0)
        offers = np.roll(inside, len(inside) * 5 // 8, axis=0)[:: max(len(inside) // 40, 1)]
        crowded = (np.abs(offers[:, None] - places[:number]) < span * LABEL_ROOM).all(axis=2).any(axis=1)
        if not crowded.all():
            places[number] = offers[crowded.argmin()]
    return places
