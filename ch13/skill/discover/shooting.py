"""Coefficients refined so that the law's motion, and not only its rates, fits the trajectory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ch13.maths import Array
from ch13.maths.residuals import rms
from ch13.skill.discover.library import Library
from ch13.skill.discover.motion import Motion, Unfinished
from ch13.skill.discover.trajectory import Run, pooled

_CALLS, _MOST_PIECES = 3_000_000, 8


@dataclass(frozen=True)
class Refined:
    """The fit used `pieces` stretches of up to `length` samples. `starts` has each run's fitted start."""

    xi: Array
    starts: list[Array]
    pieces: int
    length: int


class _Piece(NamedTuple):
    """A stretch of a run, by the run's place in the list and its own first sample."""

    run: int
    first: int


class _Fit:
    """The unknowns are relative changes to the coefficients and to each piece's start; 1 is no change."""

    def __init__(self, library: Library, xi: Array, runs: list[Run], logarithmic: bool) -> None:
        self.xi, self.runs, self.logarithmic = xi, runs, logarithmic
        self.spread, self.kept = pooled(runs).spread, int(np.count_nonzero(xi))
        self.motions = [Motion(library, xi, run, 4 * _CALLS / max(len(runs), 4)) for run in runs]
        # Moving one piece's start leaves the other pieces as they were.
        self.gaps = lru_cache(4 * max(_MOST_PIECES, len(runs)))(self._gaps)

    def coefficients(self, change: Sequence[float]) -> Array:
        xi = self.xi.copy()
        xi[xi != 0] *= change[: self.kept]
        return xi

    def start(self, change: Sequence[float], piece: _Piece) -> Array:
        start = self.runs[piece.run].x[piece.first]
        return np.asarray(start + (start if self.logarithmic else self.spread) * (np.array(change) - 1))

    def _gaps(self, change: tuple[float, ...], piece: _Piece, length: int) -> Array:
        run, rows = self.runs[piece.run], slice(piece.first, piece.first + length, length // 5000 + 1)
        start, data = self.start(change[self.kept :], piece), run.x[rows]
        path = self.motions[piece.run](self.coefficients(change), start, run.t[rows], 1e-8)
        gaps = np.log(path / data) if self.logarithmic else (path - data) / self.spread
        return np.asarray(np.clip(np.nan_to_num(gaps, nan=1e3), -1e3, 1e3).ravel())

    def pieces(self, length: int) -> list[_Piece]:
        most = max(_MOST_PIECES // len(self.runs), 1)
        return [
            _Piece(number, int(first))
            for number, run in enumerate(self.runs)
            for first in np.linspace(0, len(run.t) - length, np.clip(len(run.t) // length, 1, most))
        ]

    def unchanged(self, length: int) -> Array:
        return np.ones(self.kept + len(self.spread) * len(self.pieces(length)))

    def changed_starts(self, change: Array, length: int) -> Iterator[tuple[list[float], _Piece]]:
        return zip(
            change[self.kept :].reshape(-1, len(self.spread)).tolist(), self.pieces(length), strict=True
        )

    def misfit(self, change: Array, length: int) -> Array:
        starts = self.changed_starts(change, length)
        return np.concatenate([self.gaps((*change[: self.kept], *s), piece, length) for s, piece in starts])

    def magnification(self, length: int) -> float:
        """How far the motion moves for a small change in its start."""
        still = self.unchanged(length)
        nudged = still + 1e-6 * (np.arange(still.size) >= self.kept) * np.cos(np.arange(still.size))
        return float(np.abs(self.misfit(nudged, length) - self.misfit(still, length)).max() / 1e-6)


def shoot(library: Library, xi: Array, runs: list[Run], logarithmic: bool) -> Refined | None:
    """The kept coefficients that best fit the trajectory, by least squares. None if the search fails."""
    from scipy import optimize

    fit, length = _Fit(library, xi, runs, logarithmic), max(len(run.t) for run in runs)
    shortest = 2 * (fit.kept + len(fit.spread))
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
    spread = np.log(pooled(runs).x).std(axis=0).max() if logarithmic else 1.0
    if not (found.success and rms(found.fun) <= min(before, 0.7 * spread)):
        return None
    starts = [
        fit.start(change, piece) for change, piece in fit.changed_starts(best, length) if not piece.first
    ]
    return Refined(fit.coefficients(best.tolist()), starts, len(fit.pieces(length)), length)
