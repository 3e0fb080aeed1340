"""The box that a panel's axes enclose, and the geometry that keeps wild values from spoiling a drawing."""

from dataclasses import dataclass

import numpy as np

from sweepbook.draw.scene import Layout
from sweepbook.model.scales import Floats

# Paths are cut this many pixels outside the box, where no stroke along the cut can show.
OVERHANG = 24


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
        across, up = (abs(high - low) for low, high in (layout.x.ends, layout.y.ends))
        pixels = min(width / across, height / up)
        return Box(layout, max(across * pixels, 1), max(up * pixels, 1))

    def points(self, shares: Floats) -> Floats:
        """Rows of shares of the two axes as points."""
        return shares * (self.width, self.height)

    def data(self, points: Floats) -> Floats:
        """Points back in data units."""
        x, y = (points / (self.width, self.height)).T
        return np.column_stack([self.layout.x.at(x), self.layout.y.at(y)])

    def holds(self, points: Floats, slack: float = 0.5) -> np.typing.NDArray[np.bool_]:
        inside = (points >= -slack) & (points <= (self.width + slack, self.height + slack))
        return np.asarray(inside.all(axis=1))

    def cut(self, points: Floats) -> Floats:
        """A line or an outline that looks the same inside the box, and never strays far from it."""
        for column, length in enumerate((self.width, self.height)):
            points = _cut(_cut(points, column, -OVERHANG, -1), column, length + OVERHANG, 1)
        return points


def thinned(points: Floats, columns_per_pixel: float) -> Floats:
    """A long path less the points that cannot show: of each run in one column, its ends and extremes stay."""
    if len(points) < 2000:
        return points
    # Only where both coordinates are numbers can a point be in a column.
    run = np.cumsum(
        np.diff(np.floor(points[:, 0] * columns_per_pixel) + 0 * points[:, 1], prepend=np.nan) != 0
    )
    edges = np.flatnonzero(np.diff(run))
    ends = np.concatenate([[0, len(points) - 1], edges, edges + 1])
    return points.take(np.union1d(ends, np.lexsort((points[:, 1], run))[ends]), axis=0)
