"""Derivatives of samples by local polynomials, on any spacing, and the noise that the samples carry."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ch13.maths import Array


@dataclass(frozen=True)
class Stencil:
    """For each target, the samples that it draws on and their weights."""

    index: NDArray[np.intp]
    weights: Array

    def __call__(self, values: Array, axis: int = 0) -> Array:
        moved = np.moveaxis(values, axis, -1)
        total = sum(moved[..., i] * w for i, w in zip(self.index.T, self.weights.T, strict=True))
        return np.moveaxis(np.asarray(total), -1, axis)

    def powered(self, exponent: int) -> "Stencil":
        """Power 1 carries a worst-case error through the stencil; power 2 carries a variance."""
        return Stencil(self.index, np.abs(self.weights) ** exponent)


def nearest(nodes: Array, targets: Array) -> NDArray[np.intp]:
    return np.searchsorted((nodes[1:] + nodes[:-1]) / 2, targets)


def stencil(nodes: Array, targets: Array, order: int, width: int, degree: int) -> Stencil:
    """The derivative at each target of the polynomial fitted to the `width` samples round it."""
    first = np.clip(nearest(nodes, targets) - width // 2, 0, len(nodes) - width)
    index = first[:, None] + np.arange(width)
    offsets = nodes[index] - targets[:, None]
    reach = np.abs(offsets).max(axis=1, keepdims=True)
    q, r = np.linalg.qr(np.polynomial.polynomial.polyvander(offsets / reach, degree))
    weights = np.einsum("td,twd->tw", np.linalg.inv(r)[:, order], q)
    return Stencil(index, weights * math.factorial(order) / reach**order)


def running(values: Array, half: int, axis: int, how: str) -> Array:
    """The "mean" or "max" over the neighbours within `half` places along an axis."""
    padding = [(half, half) if i == axis else (0, 0) for i in range(values.ndim)]
    windows = sliding_window_view(np.pad(values, padding, "symmetric"), 2 * half + 1, axis)
    return np.asarray(getattr(windows, how)(axis=-1))


def noise(nodes: Array, values: Array, axis: int = 0) -> Array:
    """The scatter of each sample's neighbourhood about a smooth curve, from high divided differences.

    It errs high: detail that is too fine for the spacing counts as scatter, and so does having few samples.
    """
    n = len(nodes)
    order = min(6, max(n - 4, 2))
    if n <= order:
        return np.zeros_like(values)
    windows = sliding_window_view(nodes, order + 1)
    local = (windows - windows[:, :1]) / (windows[:, -1:] - windows[:, :1])
    weights = np.ones_like(local)
    for j in range(order + 1):
        weights /= np.where(np.arange(order + 1) == j, 1, local - local[:, j : j + 1])
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    rough = Stencil(sliding_window_view(np.arange(n), order + 1), weights)(values, axis) ** 2
    for other in range(values.ndim):
        rough = running(rough, 12 if values.ndim == 1 else 6 if other == axis else 2, other, "mean")
    centres = np.clip(np.arange(n) - order // 2, 0, n - order - 1)
    return np.asarray(np.sqrt(np.take(rough, centres, axis)) * (1 + 6 / rough.size))


def rounding(values: Array) -> Array:
    """Half a unit in the last place written, whether counted in decimals or significant digits."""
    size = np.abs(values)
    bound = size * np.finfo(float).eps
    if np.ptp(values) == 0:
        return np.asarray(bound)
    leading = np.floor(np.log10(np.where(size > 0, size, size[size > 0].min())))
    for start in (leading.max(), leading):
        for digits in range(13):
            place = 10.0 ** (start - digits)
            if np.all(np.abs(size / place - np.round(size / place)) <= 1e-15 * size / place):
                bound = np.maximum(bound, place / 2)
                break
    return np.asarray(bound)
