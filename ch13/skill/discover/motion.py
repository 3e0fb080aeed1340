"""The motion that a law predicts, and coefficients refined to fit the trajectory itself."""

import warnings
from contextlib import suppress

import numpy as np

from ch13.maths import Array, sparse
from ch13.maths.residuals import rms
from ch13.skill.discover.library import Library
from ch13.skill.discover.trajectory import Run

_REFINE_CALLS, _STIFF_CALLS = 4_000_000, 3_000_000


class Unfinished(Exception):
    """The integration used up its allowance of work."""


class Motion:
    """Rolls out laws that use the terms of `support`, within an allowance of evaluations."""

    def __init__(self, library: Library, support: Array, run: Run, allowance: float = np.inf) -> None:
        self.used = np.flatnonzero(support.any(axis=1))
        self.terms = [library.scalar(int(j)) for j in self.used]
        self.spread, self.left = run.spread, allowance
        self.scale = np.maximum(self.spread, 1e-3 * np.abs(run.x).max(axis=0))

    def __call__(self, xi: Array, start: Array, t: Array, tolerance: float = 1e-9) -> Array:
        law = sparse.law(self._row, xi[self.used])

        def rate(time: float, state: list[float]) -> list[float]:
            self.left -= 1
            if self.left < 0:
                raise Unfinished
            return list(law(time, [*state, time]))

        scale = np.maximum(self.scale, np.abs(start))
        with suppress(sparse.TooManySteps):
            return sparse.rollout(rate, start, t, tolerance, scale, max_steps=5000 + 2 * len(t))
        self.left = min(self.left, _STIFF_CALLS)
        return _stiff(rate, start, t, tolerance, scale)

    def _row(self, *values: float) -> list[float]:
        return [term(values) for term in self.terms]


def _stiff(rate: sparse.Rate, start: Array, t: Array, tolerance: float, scale: Array) -> Array:
    from scipy.integrate import solve_ivp

    try:
        with warnings.catch_warnings(action="ignore"):
            found = solve_ivp(
                lambda time, y: rate(time, y.tolist()),
                (t[0], t[-1]),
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


def refine(library: Library, xi: Array, run: Run, logarithmic: bool) -> tuple[Array, Array] | None:
    """The kept coefficients and the starting state that best fit the trajectory. None if the search fails."""
    from scipy.optimize import least_squares

    motion, kept = Motion(library, xi, run, _REFINE_CALLS), xi != 0
    first = np.concatenate([xi[kept], run.x[0]])
    size = np.concatenate([np.abs(xi[kept]), run.x[0] if logarithmic else run.spread])

    def unpack(change: Array) -> tuple[Array, Array]:
        trial, values = np.zeros_like(xi), first + size * (change - 1)
        trial[kept] = values[: kept.sum()]
        return trial, values[kept.sum() :]

    def misfit(change: Array, count: int) -> Array:
        path, data = motion(*unpack(change), run.t[:count], 1e-8), run.x[:count]
        gaps = np.log(path / data) if logarithmic else (path - data) / run.spread
        return np.asarray(np.clip(np.nan_to_num(gaps, nan=1e3), -1e3, 1e3)[:: count // 20_000 + 1].ravel())

    best, n = np.ones(len(first)), len(run.t)
    try:
        # A law that drifts out of phase has many false minima, so the span grows from one that it can follow.
        counts = [n]
        while counts[0] >= 4 * len(first) and rms(misfit(best, counts[0])) > 0.5:
            counts.insert(0, counts[0] // 2)
        for count in counts:
            found = least_squares(
                misfit, best, args=(count,), diff_step=1e-6, ftol=1e-7, xtol=1e-9, max_nfev=60
            )
            best = found.x
        improved = found.success and rms(found.fun) <= rms(misfit(np.ones(len(first)), n))
    except Unfinished:
        return None
    follows = (
        rms(np.asarray((motion.spread**-1) * (Motion(library, xi, run)(*unpack(best), run.t) - run.x))) < 0.7
    )
    return unpack(best) if improved and follows else None
