"""The motion that a law predicts."""

import warnings
from contextlib import suppress

import numpy as np

from ch13.maths import Array, sparse
from ch13.skill.discover.library import Library
from ch13.skill.discover.trajectory import Run

_STIFF_CALLS = 500_000


class Unfinished(Exception):
    """The integration used up its allowance of work."""


class Motion:
    """Rolls out laws that use the terms of `support`, within an allowance of evaluations."""

    def __init__(self, library: Library, support: Array, run: Run, allowance: float = np.inf) -> None:
        self.used = np.flatnonzero(support.any(axis=1))
        self.terms = [library.scalar(int(j)) for j in self.used]
        self.spread, self.left = run.spread, allowance
        self.size = np.maximum(self.spread, np.abs(run.x).max(axis=0))

    def __call__(self, xi: Array, start: Array, t: Array, tolerance: float = 1e-9) -> Array:
        law = sparse.law(self._row, xi[self.used])

        def rate(time: float, state: list[float]) -> list[float]:
            self.left -= 1
            if self.left < 0:
                raise Unfinished
            return list(law(time, [*state, time]))

        # A small start must be followed in proportion, or growth would magnify the integrator's own error.
        scale = np.where(start, np.clip(np.abs(start), 1e-9 * self.spread, self.spread), 1e-3 * self.spread)
        with suppress(sparse.TooManySteps):
            return sparse.rollout(rate, start, t, tolerance, scale, 5000 + 2 * len(t), 1e6 * self.size)
        self.left = min(self.left, _STIFF_CALLS)
        return _stiff(rate, start, t, tolerance, scale)

    def _row(self, *values: float) -> list[float]:
        return [term(values) for term in self.terms]


def _stiff(rate: sparse.Rate, start: Array, t: Array, tolerance: float, scale: Array) -> Array:
    from scipy.integrate import solve_ivp

    def slope(time: float, y: Array) -> Array:
        return np.array(rate(time, y.tolist()))

    try:
        with warnings.catch_warnings(action="ignore"):
            found = solve_ivp(
                slope,
                (float(t[0]), float(t[-1])),
                start,
                "LSODA",
                t,
                rtol=tolerance,
                atol=tolerance * scale,
            )
    except (ArithmeticError, ValueError):
        raise Unfinished from None
    path = np.full((len(t), len(start)), np.nan)
    path[: len(found.t)] = np.reshape(found.y, (len(start), -1)).T
    return path
