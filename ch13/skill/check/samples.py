"""A candidate given as a table: finite differences, with an estimate of their own error."""

import numpy as np

from ch13.maths import Array
from ch13.maths.residuals import rms
from ch13.skill import stencil as st
from ch13.skill.check.candidate import Sample
from ch13.skill.check.statement import Axis, Grid

SIGMAS = 4
_WIDTHS = (13, 21, 35, 61, 121, 241, 481)


class Samples:
    """`values` lies on the grid of `nodes`. A stated `spread` takes the place of the rounding bound."""

    def __init__(self, axes: tuple[Axis, ...], nodes: Grid, values: Array, spread: float | None) -> None:
        self.axes, self.nodes, self.values, self.spread = axes, nodes, values, spread or 0.0
        self.size = float(np.abs(values).max()) or 1.0
        self._rounding = (st.rounding(values) if spread is None else 0) + 4e-16 * np.abs(values)
        scatter = [st.noise(n, values / self.size, i) * self.size for i, n in enumerate(nodes)]
        # Noise shows along every axis, whereas detail that one axis cannot resolve shows along that axis
        # only.
        self.noise = np.maximum(np.min(scatter, axis=0), self.spread)
        self.grid = [self._targets(i, scatter[i]) for i in range(len(axes))]
        self._cache: dict[object, Sample] = {}

    def _targets(self, i: int, scatter: Array) -> Array:
        """The samples inside the domain. Of very many: an even selection, and the roughest."""
        nodes, axis, most = self.nodes[i], self.axes[i], 2000 if len(self.axes) == 1 else 300
        margin = 1e-9 * axis.length
        inside = 1 + np.flatnonzero((nodes[1:-1] > axis.low + margin) & (nodes[1:-1] < axis.high - margin))
        if len(inside) > most:
            roughness = np.moveaxis(scatter, i, 0).reshape(len(nodes), -1).max(axis=1)[inside]
            inside = np.union1d(inside[:: len(inside) // most + 1], inside[np.argsort(roughness)[-40:]])
        return nodes[inside] if len(inside) else np.array([axis.low + axis.length / 2])

    def survey(self, early: bool = False) -> Grid:
        *rest, last = self.grid
        count = np.searchsorted(last, self.axes[-1].low + 0.1 * self.axes[-1].length)
        return [*rest, last[: max(4, int(count))] if early else last]

    def covers(self, i: int, targets: Array) -> Array:
        """1 up to a step beyond the samples, as cell centres and periodic grids need; NaN further out."""
        n = self.nodes[i]
        return np.where(
            (targets >= n[0] - 1.05 * (n[1] - n[0])) & (targets <= n[-1] + 1.05 * (n[-1] - n[-2])),
            1.0,
            np.nan,
        )

    def at(self, points: Array) -> Array:
        index, weights = [], np.ones(len(points))
        for i, (nodes, targets) in enumerate(zip(self.nodes, points.T, strict=True)):
            width = min(4, len(nodes))
            s = st.stencil(nodes, targets, 0, width, width - 1)
            shape = (len(points), *(width if j == i else 1 for j in range(len(self.nodes))))
            index.append(s.index.reshape(shape))
            weights = (weights.T * (s.weights * self.covers(i, targets)[:, None]).reshape(shape).T).T
        return np.asarray((self.values[tuple(index)] * weights).reshape(len(points), -1).sum(axis=1))

    def sample(self, orders: tuple[int, ...], grid: Grid) -> Sample:
        key = (orders, *(targets.tobytes() for targets in grid))
        if key not in self._cache:
            self._cache[key] = self._sample(orders, grid)
        return self._cache[key]

    def _sample(self, orders: tuple[int, ...], grid: Grid) -> Sample:
        picks, estimated = [], []
        for i, (nodes, targets) in enumerate(zip(self.nodes, grid, strict=True)):
            index = st.nearest(nodes, targets)
            given = not orders[i] and bool(
                np.all(np.abs(nodes[index] - targets) <= 1e-6 * np.diff(nodes).min())
            )
            picks.append(index if given else np.arange(len(nodes)))
            estimated += [] if given else [i]
        chosen = np.ix_(*picks)
        value, error = self.values[chosen], self._rounding[chosen]
        if not estimated:
            return Sample(
                value, error + SIGMAS * self.noise[chosen], np.ones(value.shape, bool), as_given=True
            )
        found, floor = Sample(value, error, np.ones(value.shape, bool)), self.spread
        for i in sorted(estimated, key=lambda i: -orders[i]):
            found, floor = self._along(found, i, orders[i], grid[i], floor), 0.0
        return found

    def _along(self, data: Sample, axis: int, order: int, targets: Array, floor: float) -> Sample:
        """Widen the window to average noise away, for as long as that lowers the error."""
        nodes = self.nodes[axis]
        degree = min(len(nodes) - 1, 6 if order < 3 else 8)
        covered = np.expand_dims(self.covers(axis, targets), [i for i in range(data.value.ndim) if i != axis])
        if len(nodes) < max(5, order + 3):
            rough = st.stencil(nodes, targets, min(order, degree), degree + 1, degree)(data.value, axis)
            unknown = np.full(rough.shape, np.inf)
            return Sample(rough * covered * (np.nan if order > degree else 1), unknown, unknown < 0)
        size = float(np.nanmax(np.abs(data.value), initial=0)) or 1.0
        variance = np.maximum(st.noise(nodes, data.value / size, axis), floor / size) ** 2
        tried: list[Sample] = []
        for width in (degree + 1, *(w for w in _WIDTHS if w <= 0.7 * len(nodes))):
            main = st.stencil(nodes, targets, order, width, degree)
            value = main(data.value, axis)
            lower = (
                st.stencil(nodes, targets, order, width - drop * (not tried), degree - drop)
                for drop in (1, 2)
            )
            change = np.max([np.abs(s(data.value, axis) - value) for s in lower], axis=0)
            scatter = size * np.sqrt(main.powered(2)(variance, axis))
            error = 2 * change + SIGMAS * scatter + main.powered(1)(data.error, axis)
            if tried and not rms(np.nan_to_num(error)) < rms(np.nan_to_num(tried[-1].error)):
                break
            for narrow in tried:
                gap = np.abs(value - narrow.value)
                error = np.where(gap > error + narrow.error, gap + narrow.error, error)
            # The change between degrees bounds the error only once the samples resolve the curve.
            step = np.ptp(nodes[main.index], axis=1).reshape(covered.shape) / degree
            swing = np.ptp(np.take(data.value, main.index[:, :: max(1, width // 7)], axis), axis=axis + 1)
            resolved = change * step**order <= 0.08 * swing + 1e-12 * size
            trusted = resolved & (main.powered(1)(np.where(data.trusted, 0.0, 1.0), axis) == 0)
            tried.append(Sample(value * covered, np.where(resolved, error, 3 * error), trusted))
        return min(tried, key=lambda s: rms(np.nan_to_num(s.error)))
