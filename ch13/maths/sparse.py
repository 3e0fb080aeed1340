"""Sparse regression for a law of motion: Ẋ ≈ Θ(X)Ξ, and the motion that the law then predicts.

Θ has a row for each sample and a column for each term. Ξ has a row for each term and a column for each state.
"""

from bisect import bisect
from collections.abc import Callable, Sequence
from math import hypot, isfinite
from operator import lt, mul

import numpy as np
from numpy.typing import ArrayLike

from ch13.maths import Array

Rate = Callable[[float, list[float]], Sequence[float]]
"""The rates of change at a time and a state."""


def column_scales(theta: Array) -> Array:
    """Each column's RMS, or 1 if it is all zero. Fit on `theta / scales`; then Ξ = β / scales[:, None]."""
    scales = np.sqrt(np.einsum("ij,ij->j", theta, theta) / len(theta))
    return np.where(scales > 0, scales, 1.0)


def lasso(b: Array, y: Array, penalty: float) -> Array:
    """The β that minimises ‖Y − Bβ‖²/2M + λ‖β‖₁ over M samples, by coordinate descent on the Gram matrix."""
    gram, targets = b.T @ b / len(b), b.T @ y / len(b)
    return np.column_stack([_descend(gram, target, penalty) for target in targets.T])


def _descend(gram: Array, target: Array, penalty: float) -> Array:
    beta = np.zeros(len(target))
    diagonal = np.diag(gram)
    for _ in range(10_000):
        for j in np.flatnonzero(diagonal):
            pull = target[j] - gram[j] @ beta + diagonal[j] * beta[j]
            beta[j] = np.sign(pull) * max(abs(pull) - penalty, 0) / diagonal[j]
        _settle(gram, target, penalty, beta)
        slope = target - gram @ beta
        excess = np.where(beta == 0, np.abs(slope) - penalty, np.abs(slope - penalty * np.sign(beta)))
        if np.all(excess <= 1e-12 * (np.abs(target) + np.abs(gram) @ np.abs(beta))):
            return beta + 0.0
    raise ArithmeticError("coordinate descent did not converge")


def _settle(gram: Array, target: Array, penalty: float, beta: Array) -> None:
    """Move β to the best point with its present signs: descent alone crawls along correlated columns."""
    while (on := np.flatnonzero(beta)).size:
        size = np.sqrt(gram[on, on])
        slope = target[on] - gram[on] @ beta - penalty * np.sign(beta[on])
        correlation = gram[np.ix_(on, on)] / np.outer(size, size)
        step = np.linalg.solve(correlation + 1e-14 * np.eye(on.size), slope / size) / size
        crossing = (beta[on] + step) * beta[on] < 0
        if not crossing.any():
            beta[on] += step
            return
        shares = -beta[on][crossing] / step[crossing]
        beta[on] += shares.min() * step
        beta[on[crossing][shares.argmin()]] = 0


def stlsq(b: Array, y: Array, threshold: float) -> Array:
    """Sequential thresholding: solve by least squares, drop each |β| < threshold, and repeat."""
    terms = b.shape[1]
    # One QR factor stands in for all the samples without squaring the condition number, as a Gram matrix
    # would.
    blocks = [
        np.linalg.qr(np.hstack([b[i : i + 4096], y[i : i + 4096]]), "r") for i in range(0, len(b), 4096)
    ]
    r = np.asarray(np.linalg.qr(np.vstack(blocks), "r"))
    size = column_scales(r[:, :terms])
    beta = np.zeros((terms, y.shape[1]))
    for state, target in enumerate(r[:, terms:].T):
        kept = np.arange(terms)
        while kept.size:
            solved = np.linalg.lstsq(r[:, kept] / size[kept], target, rcond=1e-12)[0] / size[kept]
            large = np.abs(solved) >= threshold
            if large.all():
                beta[kept, state] = solved
                break
            kept = kept[large]
    return beta


def law(terms: Callable[..., Sequence[float]], xi: Array) -> Rate:
    """The rates Θ(state)Ξ, where `terms(*state)` gives one row of Θ: `lambda q, p: (1, q, p, q * p)`."""
    columns = xi.T.tolist()

    def rate(_: float, state: list[float]) -> list[float]:
        row = terms(*state)
        return [sum(map(mul, row, column)) for column in columns]

    return rate


# Dormand and Prince's 5(4) pair. scipy has it too, but importing scipy.integrate takes longer than a rollout.
_TIMES = (1 / 5, 3 / 10, 4 / 5, 8 / 9, 1.0, 1.0)
_STAGES = (
    (1 / 5,),
    (3 / 40, 9 / 40),
    (44 / 45, -56 / 15, 32 / 9),
    (19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729),
    (9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656),
    (35 / 384, 0.0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84),
)
_ERROR = (71 / 57600, 0.0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40)
_BULGE = (
    *(-12715105075 / 11282082432, 0.0, 87487479700 / 32700410799, -10690763975 / 1880347072),
    *(701980252875 / 199316789632, -1453857185 / 822651844, 69997945 / 29380423),
)


class TooManySteps(ArithmeticError):
    """The law is too stiff, or the span too long, for the steps allowed."""


def rollout(
    rate: Rate,
    start: ArrayLike,
    times: ArrayLike,
    tolerance: float = 1e-8,
    scale: ArrayLike = 1.0,
    max_steps: int = 200_000,
    limit: ArrayLike = 1e6,
    breaks: Sequence[float] = (),
) -> Array:
    """Integrate from `start` at times[0]: a row for each of the rising times.

    Each step's error is held to `tolerance` × (`scale` + |state|). Once the motion blows up, or a state
    passes `limit`, the rows are NaN. No step crosses one of the rising times `breaks`.
    """
    at = np.asarray(times, dtype=float)
    y: list[float] = np.asarray(start, dtype=float).tolist()
    sizes: list[float] = np.broadcast_to(scale, len(y)).tolist()
    limits: list[float] = np.broadcast_to(limit, len(y)).tolist()
    origin, span = float(at[0]), float(at[-1] - at[0])
    path = np.full((len(at), len(y)), np.nan)
    path[0] = y
    steps: list[tuple[float, float, list[float], list[list[float]]]] = []
    t, h, first = 0.0, span / 1000, None
    ends = [end - origin for end in breaks if 1e-12 * span < end - origin < span * (1 - 1e-12)] + [span]
    while t < span and h > 1e-14 * span and all(map(lt, map(abs, y), limits)):
        if len(steps) == max_steps:
            raise TooManySteps
        end = ends[bisect(ends, t)]
        h = end - t if h > 0.999 * (end - t) and end < span else min(h, end - t)
        try:
            first = first or rate(origin, y)
            slopes = [[k] for k in first]
            for share, weights in zip(_TIMES, _STAGES, strict=True):
                trial = [v + h * sum(map(mul, weights, k)) for v, k in zip(y, slopes, strict=True)]
                last = rate(origin + t + share * h, trial)
                for k, value in zip(slopes, last, strict=True):
                    k.append(value)
            each = zip(slopes, trial, sizes, strict=True)
            error = h * hypot(*[sum(map(mul, _ERROR, k)) / (s + abs(v)) for k, v, s in each]) / tolerance
        except (ArithmeticError, ValueError):
            error = np.inf
        if error <= 1:
            steps.append((t, h, y, slopes))
            t, y, first = (end if h == end - t else t + h), trial, last
        h *= min(5.0, max(0.2, 0.9 * (error + 1e-30) ** -0.2)) if isfinite(error) else 0.2
    if steps:
        reached = at - origin <= t
        path[reached] = _between(at[reached] - origin, *map(np.array, zip(*steps, strict=True)))
    return path


def _between(at: Array, t: Array, h: Array, y: Array, slopes: Array) -> Array:
    """The pair's own fourth-order interpolant inside each step."""
    k = slopes * h[:, None, None]
    change, bulge = k[..., :6] @ _STAGES[-1], k @ _BULGE
    lead = k[..., 0] - change
    trail = change - k[..., 6] - lead
    i = np.searchsorted(t, at, side="right") - 1
    s = ((at - t[i]) / h[i])[:, None]
    return np.asarray(y[i] + s * (change[i] + (1 - s) * (lead[i] + s * (trail[i] + (1 - s) * bulge[i]))))
