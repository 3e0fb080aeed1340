"""Gradient flow in the linearised regime, where each frequency is learned at a rate of its own."""

import numpy as np
from numpy.typing import ArrayLike

from ch13.maths import Array


def rate(k: ArrayLike, flat_rate: float = 1.0) -> Array:
    """λ_k ≈ λ0/(1 + (2πk)²)."""
    return np.asarray(flat_rate / (1 + (2 * np.pi * np.asarray(k, dtype=float)) ** 2))


def learned(k: ArrayLike, t: ArrayLike) -> Array:
    """The fraction 1 − e^(−λ_k t) of frequency k that is learned by time t. k and t broadcast."""
    return np.asarray(-np.expm1(-rate(k) * np.asarray(t, dtype=float)))


def time_to_learn(k: ArrayLike, fraction: float) -> Array:
    """The time at which `learned` reaches a fraction."""
    return np.asarray(-np.log1p(-fraction) / rate(k))
