"""The motion that a law predicts."""

import warnings
from bisect import bisect
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ch13.maths import Array, sparse
from ch13.skill.discover.library import Library
from ch13.skill.discover.trajectory import Run

_STIFF_CALLS = 500_000


class Unfinished(Exception):
    """The integration used up its allowance of work."""


class Motion:
    """Rolls out laws that use the terms of `support` under a run's inputs, within an allowance of work."""

    def __init__(self, library: Library, support: Array, run: Run, allowance: float = np.inf) -> None:
        self.used = np.flatnonzero(support.any(axis=1))
        self.terms = [library.scalar(int(j)) for j in self.used]
        self.spread, self.left = run.spread, allowance
        self.size = np.maximum(self.spread, np.abs(run.x).max(axis=0))
        # A step that passed over a sample could miss a pulse in an input.
        self.breaks: list[float] = run.t.tolist() if run.inputs.size else []
        self.inputs = _interpolated(run) if run.inputs.size else lambda _: []

    def __call__(self, xi: Array, start: Array, t: Array, tolerance: float = 1e-9) -> Array:
        law = sparse.law(self._row, xi[self.used])

        def rate(time: float, state: list[float]) -> list[float]:
            self.left -= 1
            if self.left < 0:
                raise Unfinished
            return list(law(time, [*state, *self.inputs(time), time]))

        # A small start must be followed in proportion, or growth would magnify the integrator's own error.
        scale = np.where(start, np.clip(np.abs(start), 1e-9 * self.spread, self.spread), 1e-3 * self.spread)
        breaks = self.breaks[bisect(self.breaks, t[0]) : bisect(self.breaks, t[-1])]
        steps = 5000 + 2 * len(t) + 30 * len(breaks)
        with suppress(sparse.TooManySteps):
            return sparse.rollout(rate, start, t, tolerance, scale, steps, 1e6 * self.size, breaks)
        self.left = min(self.left, _STIFF_CALLS)
        return _stiff(rate, start, t, tolerance, scale, np.median(np.diff(breaks)) if breaks[1:] else np.inf)

    def _row(self, *values: float) -> list[float]:
        return [term(values) for term in self.terms]


def _interpolated(run: Run) -> Callable[[float], list[float]]:
    """The inputs at any time, held since the last sample, or else by cubics that never overshoot."""
    from scipy.interpolate import PchipInterpolator

    coefficients = np.array(PchipInterpolator(run.t, run.measured).c)
    coefficients[:3, :, list(run.stepped)] = 0
    times, cubics = run.t[:-1].tolist(), np.moveaxis(coefficients, 0, -1).tolist()

    def inputs(time: float) -> list[float]:
        piece = max(bisect(times, time) - 1, 0)
        s = time - times[piece]
        return [((a * s + b) * s + c) * s + d for a, b, c, d in cubics[piece]]

    return inputs


def _stiff(
    rate: sparse.Rate, start: Array, t: Array, tolerance: float, scale: Array, max_step: float
) -> Array:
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
                max_step=max_step,
            )
    except (ArithmeticError, ValueError):
        raise Unfinished from None
    path = np.full((len(t), len(start)), np.nan)
    path[: len(found.t)] = np.reshape(found.y, (len(start), -1)).T
    return path
