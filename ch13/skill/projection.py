"""A function's coefficients in the chapter's bases, by the midpoint rule and the FFT."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ch13.maths import Array

Function = Callable[[Array], Array]


def midpoints(length: float, count: int) -> Array:
    return np.asarray((np.arange(count) + 0.5) * length / count, dtype=float)


def _spectrum(values: Array) -> NDArray[np.complex128]:
    k = np.arange(len(values) // 2 + 1)
    return np.asarray(np.fft.rfft(values) * np.exp(-1j * np.pi * k / len(values)) / len(values))


def fourier_coefficients(f: Function, length: float, count: int) -> NDArray[np.complex128]:
    """c_0, c_1, … in Σ c_k e^(2πikx/L)."""
    return _spectrum(f(midpoints(length, count)))


def sine_coefficients(f: Function, length: float, count: int) -> Array:
    """a_1, a_2, … in Σ a_k sin(kπx/L)."""
    values = f(midpoints(length, count))
    return -2 * _spectrum(np.concatenate([values, -values[::-1]])).imag[1:]


def cosine_coefficients(f: Function, length: float, count: int) -> Array:
    """a_0, a_1, … in Σ a_k cos(kπx/L)."""
    values = f(midpoints(length, count))
    a = 2 * _spectrum(np.concatenate([values, values[::-1]])).real
    a[0] /= 2
    return a
