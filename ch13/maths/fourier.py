"""A Fourier multiplier on a periodic interval, and what is lost by keeping only |k| ≤ k_max.

Functions are real, so v̂(−k) is the conjugate of v̂(k) and only k ≥ 0 is ever asked for.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ch13.maths import Array

Spectrum = Callable[[Array], ArrayLike]
"""A coefficient for each whole number k ≥ 0, real or complex. The k arrive as floats."""


def square_wave(k: Array) -> ArrayLike:
    """The coefficients of sign(sin 2πx): −2i/(πk) for odd k, and 0 for even k."""
    return -2j / np.pi * ((k % 2) / np.maximum(k, 1))


def series(coefficients: ArrayLike, x: ArrayLike, length: float = 1.0) -> Array:
    """Σ c_k e^(2πikx/L) over both signs of k, from c_0, c_1, …, in the shape of x."""
    c = np.asarray(coefficients, dtype=complex)
    z = np.exp(2j * np.pi * np.asarray(x, dtype=float) / length)
    return np.asarray(2 * np.polyval(c[::-1], z).real - c[0].real)


def truncated(kernel: Spectrum, spectrum: Spectrum, k_max: int, x: ArrayLike, length: float = 1.0) -> Array:
    """The output Σ κ̂(k) v̂(k) e^(2πikx/L) over |k| ≤ k_max."""
    k = np.arange(k_max + 1, dtype=float)
    return series(np.multiply(kernel(k), spectrum(k)), x, length)


def l2_error(kernel: Spectrum, spectrum: Spectrum, k_max: int) -> float:
    """The RMS of what truncation drops: the root of Σ |κ̂ v̂|² over |k| > k_max."""
    return float(np.sqrt(2 * tail_sum(lambda k: np.abs(np.multiply(kernel(k), spectrum(k))) ** 2, k_max)))


def tail_bound(kernel: Spectrum, spectrum: Spectrum, k_max: int) -> float:
    """Σ |κ̂||v̂| over |k| > k_max, which bounds the error everywhere. Infinite where the sum diverges."""
    return 2 * tail_sum(lambda k: np.abs(np.multiply(kernel(k), spectrum(k))), k_max)


def tail_sum(term: Spectrum, k_max: int) -> float:
    """Σ term(k) over k > k_max, for terms ≥ 0 that in the end fall like a power of k, or faster.

    For k^(−p), the sums over successive octaves form a geometric series of ratio 2^(1 − p). That gives both
    the test of divergence and the remainder. NaN if the sum has not settled after 2²³ terms.
    """

    def total(start: float, count: float) -> float:
        return float(np.sum(term(start + np.arange(count, dtype=float))))

    with np.errstate(over="ignore", invalid="ignore"):
        far, farther = total(2.0**40, 840), total(2.0**41, 840)
        if np.isinf(farther) or (farther > 0 and 2 * farther >= far * (1 - 1e-6)):
            return np.inf
        n = max(512, 2 * k_max)
        summed, last, estimate = total(k_max + 1, n - k_max), np.nan, np.nan
        while n <= 2**22:
            octave = total(n + 1, n)
            summed += octave
            if octave <= 1e-17 * summed and not farther > 0:
                return summed
            previous = estimate
            estimate = summed + octave**2 / (last - octave) if last > octave else np.nan
            if abs(estimate - previous) <= 1e-7 * estimate:
                return estimate
            last, n = octave, 2 * n
    return np.nan
