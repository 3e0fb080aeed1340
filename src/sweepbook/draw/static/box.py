"""The box that a panel's axes enclose, and the geometry that keeps wild values from spoiling a drawing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sweepbook.draw.scene import Axis, Layout
from sweepbook.model.scales import Floats

# Paths are cut this many pixels outside the box, where no stroke along the cut can show.
OVERHANG = 24
FAR = 1e150


def drawn_ends(axis: Axis) -> tuple[float, float]:
    low, high = axis.scale.forward([axis.low, axis.high]).tolist()
    return low, high


def share(axis: Axis, data: ArrayLike) -> Floats:
    """How far along the axis each value lies, from 0 to 1. What has no place on it is NaN."""
    low, high = drawn_ends(axis)
    drawn = axis.scale.forward(data)
    with np.errstate(all="ignore"):
        return np.where(np.isfinite(drawn), np.clip((drawn - low) / (high - low), -FAR, FAR), np.nan)


def ticks_along(axis: Axis, length: float) -> list[tuple[float, str]]:
    """Each tick's distance along an axis of this length, and its text."""
    places = share(axis, [place for place, _ in axis.ticks]) * length
    return [(place, text) for place, (_, text) in zip(places.tolist(), axis.ticks, strict=True)]


def _value(axis: Axis, shares: Floats) -> Floats:
    low, high = drawn_ends(axis)
    return axis.scale.inverse(low + shares * (high - low))


def _cut(points: Floats, column: int, bound: float, side: int) -> Floats:
    """The path with a vertex wherever it crosses `bound`, and whatever lay beyond pressed flat against it."""
    beyond = side * (points[:, column] - bound)
    if not (beyond > 0).any():
        return points
    at = np.flatnonzero(np.sign(beyond[:-1]) * np.sign(beyond[1:]) < 0)
    before, after = beyond[at, None], beyond[at + 1, None]
    # Each end gets its own weight, since `1 - weight` is all round-off when one end lies at 1e17.
    crossings = points[at] * (after / (after - before)) + points[at + 1] * (before / (before - after))
    crossings[:, column] = bound
    points = points.copy()
    points[beyond > 0, column] = bound
    return np.insert(points, at + 1, crossings, axis=0)


@dataclass(frozen=True)
class Box:
    """Points in it are rows of (x, y) in pixels, from its lower left corner."""

    layout: Layout
    width: float
    height: float

    @staticmethod
    def within(layout: Layout, width: float, height: float) -> "Box":
        """The largest box in this room, which with equal aspect may leave some of it empty."""
        if not layout.equal:
            return Box(layout, width, height)
        across, up = (abs(high - low) for low, high in map(drawn_ends, (layout.x, layout.y)))
        pixels = min(width / across, height / up)
        return Box(layout, across * pixels, up * pixels)

    def across(self, x: ArrayLike) -> Floats:
        return share(self.layout.x, x) * self.width

    def up(self, y: ArrayLike) -> Floats:
        return share(self.layout.y, y) * self.height

    def points(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return np.column_stack([self.across(x), self.up(y)])

    def data(self, points: Floats) -> Floats:
        """Points back in data units."""
        x, y = (points / (self.width, self.height)).T
        return np.column_stack([_value(self.layout.x, x), _value(self.layout.y, y)])

    def holds(self, points: Floats, slack: float = 0.5) -> np.typing.NDArray[np.bool_]:
        inside = (points >= -slack) & (points <= (self.width + slack, self.height + slack))
        return np.asarray(inside.all(axis=1))

    def cut(self, points: Floats) -> Floats:
        """A line or an outline that looks the same inside the box, and never strays far from it."""
        for column, length in enumerate((self.width, self.height)):
            points = _cut(_cut(points, column, -OVERHANG, -1), column, length + OVERHANG, 1)
        return points


def joined(*vertices: Floats) -> Floats:
    """One path of separate strokes: stroke n runs through row n of each array in turn."""
    return np.stack([*vertices, np.full_like(vertices[0], np.nan)], axis=1).reshape(-1, 2)


def sparse(points: Floats) -> Floats:
    """A long path less the points that lie within a third of a pixel of the one before.

    Steps that small are mostly the rounding of the sweep, and they defeat matplotlib's own simplifying.
    """
    if len(points) < 2000:
        return points
    moved = (np.diff(np.floor(points * 3), axis=0, prepend=np.nan) != 0).any(axis=1)
    ends = np.isnan(np.diff(points, axis=0, append=np.nan)).any(axis=1)
    return points.compress(moved | ends, axis=0)
