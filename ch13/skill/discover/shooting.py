"""Coefficients refined so that the law's motion, and not only its rates, fits the trajectory."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ch13.maths import Array
from ch13.maths.residuals import rms
from ch13.skill.discover.library import Library
from ch13.skill.discover.motion import Motion, Unfinished
from ch13.skill.discover.trajectory import Run

_CALLS, _MOST_PIECES = 3_000_000, 8


@dataclass(frozen=True)
class Refined:
    """The fit used `pieces` stretches of `length` samples, each from a fitted start. `start` is the first."""

    xi: Array
    start: Array
    pieces: int
    length: int


class _Fit:
    """The unknowns are relative changes to the coefficients and to each piece's start; 1 is no change."""

    def __init__(self, library: Library, xi: Array, run: Run, logarithmic: bool) -> None:
        self.xi, self.run, self.logarithmic = xi, run, logarithmic
        self.motion, self.kept = Motion(library, xi, run, _CALLS), int(np.count_nonzero(xi))
        # Moving one piece's start leaves the other pieces as they were.
        self.gaps = lru_cache(4 * _MOST_PIECES)(self._gaps)

    def unpack(self, change: tuple[float, ...], first: int) -> tuple[Array, Array]:
        xi, start = self.xi.copy(), self.run.x[first]
        xi[xi != 0] *= change[: self.kept]
        return xi, start + (start if self.logarithmic else self.run.spread) * (
            np.array(change[self.kept :]) - 1
        )

    def _gaps(self, change: tuple[float, ...], first: int, length: int) -> Array:
        rows = slice(first, first + length, length // 5000 + 1)
        path, data = self.motion(*self.unpack(change, first), self.run.t[rows], 1e-8), self.run.x[rows]
        gaps = np.log(path / data) if self.logarithmic else (path - data) / self.run.spread
        return np.asarray(np.clip(np.nan_to_num(gaps, nan=1e3), -1e3, 1e3).ravel())

    def firsts(self, length: int) -> list[int]:
        n = len(self.run.t)
        return [int(i) for i in np.linspace(0, n - length, min(n // length, _MOST_PIECES))]

    def unchanged(self, length: int) -> Array:
        return np.ones(self.kept + self.run.x.shape[1] * len(self.firsts(length)))

    def misfit(self, change: Array, length: int) -> Array:
        starts = change[self.kept :].reshape(-1, self.run.x.shape[1])
        pieces = zip(starts, self.firsts(length), strict=True)
        return np.concatenate([self.gaps((*change[: self.kept], *start), i, length) for start, i in pieces])

    def magnification(self, length: int) -> float:
        """How far the motion moves for a small change in its start."""
        still = self.unchanged(length)
        nudged = still + 1e-6 * (np.arange(still.size) >= self.kept) * np.cos(np.arange(still.size))
        return float(np.abs(self.misfit(nudged, length) - self.misfit(still, length)).max() / 1e-6)


def shoot(library: Library, xi: Array, run: Run, logarithmic: bool) -> Refined | None:
    """The kept coefficients that best fit the trajectory, by least squares. None if the search fails."""
    from scipy import optimize

    fit, length = _Fit(library, xi, run, logarithmic), len(run.t)
    shortest = 2 * (fit.kept + run.x.shape[1])
    try:
        # Chaos leaves no smooth minimum over a long span, so such a trajectory is fitted in pieces.
        while length >= 2 * shortest and fit.magnification(length) > 100:
            length //= 2
        # A law that drifts out of phase has false minima, so the span grows from one that it can follow.
        lengths = [length]
        while lengths[0] >= 2 * shortest and rms(fit.misfit(fit.unchanged(lengths[0]), lengths[0])) > 0.5:
            lengths.insert(0, lengths[0] // 2)
        best = np.ones(fit.kept)
        for span in lengths:
            guess = np.append(best[: fit.kept], fit.unchanged(span)[fit.kept :])
            found = optimize.least_squares(  # type: ignore[operator]  # the stubs mistake it for its module
                fit.misfit, guess, "3-point", args=(span,), diff_step=1e-6, ftol=1e-7, xtol=1e-7, max_nfev=60
            )
            best = found.x
        before = rms(fit.misfit(fit.unchanged(length), length))
    except Unfinished:
        return None
    spread = np.log(run.x).std(axis=0).max() if logarithmic else 1.0
    if not (found.success and rms(found.fun) <= min(before, 0.7 * spread)):
        return None
    return Refined(*fit.unpack(tuple(best[: fit.kept + run.x.shape[1]]), 0), len(fit.firsts(length)), length)
