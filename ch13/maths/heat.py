"""The heat operator for u_t = α u_xx on [0, L], mode by mode."""

import numpy as np
from numpy.typing import ArrayLike

from ch13.maths import Array


def decay(k: ArrayLike, t: ArrayLike, diffusivity: float = 1.0, length: float = 1.0) -> Array:
    """The share e^(−α(kπ/L)²t) of mode k that is left at time t. k and t broadcast."""
    rate = diffusivity * (np.asarray(k, dtype=float) * np.pi / length) ** 2
    return np.asarray(np.exp(-rate * np.asarray(t, dtype=float)))


def evolve(coefficients: ArrayLike, t: float, diffusivity: float = 1.0, length: float = 1.0) -> Array:
    """The sine coefficients b_k at time t, from a_1, a_2, … at time 0, with both ends held at zero."""
    a = np.asarray(coefficients, dtype=float)
    return np.asarray(a * decay(np.arange(1, a.size + 1), t, diffusivity, length))


def sine_series(coefficients: ArrayLike, x: ArrayLike, length: float = 1.0) -> Array:
    """Σ b_k sin(kπx/L) for k = 1, 2, …, in the shape of x."""
    b = np.asarray(coefficients, dtype=float)
    angles = np.multiply.outer(np.asarray(x, dtype=float) * np.pi / length, np.arange(1, b.size + 1))
    return np.asarray(np.sin(angles) @ b)
