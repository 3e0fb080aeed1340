"""Proper orthogonal decomposition: the few shapes that best describe a set of snapshots."""

import numpy as np

from ch13.maths import Array


def decompose(snapshots: Array) -> tuple[Array, Array]:
    """The shapes Φ and their singular values. Snapshots and shapes are columns, and nothing is centred."""
    shapes, sigma, weights = np.linalg.svd(snapshots, full_matrices=False)
    # An SVD leaves each sign open, and machines choose differently: give the first snapshot positive weights.
    return shapes * np.where(weights[:, 0] < 0, -1.0, 1.0), sigma


def reconstructions(shapes: Array, u: Array) -> Array:
    """Row p − 1 is Σ α_k φ_k over k ≤ p, where α = Φᵀu."""
    return np.cumsum((shapes * (u @ shapes)).T, axis=0)


def energy_left_out(sigma: Array, p: int) -> float:
    """The share of Σσ² beyond the first p shapes: the square of the relative error over the snapshots."""
    return float(np.sum(sigma[p:] ** 2) / np.sum(sigma**2))
