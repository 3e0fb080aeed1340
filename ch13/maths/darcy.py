"""Darcy flow in one dimension: −(a u')' = f on [0, L] with u(0) = u(L) = 0."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ch13.maths import Array

Field = Callable[[Array], ArrayLike]
"""A function of position. It may return one number for a constant."""

_NODES = 0.5 + np.sqrt(0.15) * np.array([-1.0, 0.0, 1.0])
_WEIGHTS = np.array([5.0, 8.0, 5.0]) / 18


def _at(field: Field | float, x: Array) -> Array:
    return np.broadcast_to(np.asarray(field(x) if callable(field) else field, dtype=float), x.shape)


def _gauss(field: Field, start: Array, end: Array) -> Array:
    """∫ field over each short interval, by three-point Gauss quadrature."""
    width = end - start
    return np.asarray(width * (_at(field, start[..., None] + width[..., None] * _NODES) @ _WEIGHTS))


def green(f: Field, x: ArrayLike, a: Field | float = 1.0, length: float = 1.0, panels: int = 128) -> Array:
    """The pressure at x, by integrating twice: u(x) = ∫₀ˣ (c − F(s))/a(s) ds, where F' = f and u(L) = 0.

    For constant a and L = 1 this is u(x) = x∫₀¹ (1 − s) f(s)/a ds − ∫₀ˣ (x − s) f(s)/a ds.
    """
    points = np.asarray(x, dtype=float)
    edges = np.union1d(np.linspace(0, length, panels + 1), points)
    left, right = edges[:-1], edges[1:]

    def running(field: Field) -> Array:
        return np.concatenate([[0.0], np.cumsum(_gauss(field, left, right))])

    supplied = running(f)[:-1, None]
    drop = running(lambda s: (supplied + _gauss(f, left[:, None], s)) / _at(a, s))
    resistance = running(lambda s: 1 / _at(a, s))
    u = drop[-1] * (resistance / resistance[-1]) - drop
    return np.asarray(u[np.searchsorted(edges, points)])


def finite_difference(
    f: Field, a: Field | float = 1.0, n: int = 64, length: float = 1.0
) -> tuple[Array, Array]:
    """The n interior grid points, and the pressure on them from the second-order three-point stencil."""
    h = length / (n + 1)
    x = h * np.arange(1, n + 1, dtype=float)
    face = _at(a, h * (np.arange(n + 1) + 0.5))
    stencil = np.diag(face[:-1] + face[1:]) - np.diag(face[1:-1], 1) - np.diag(face[1:-1], -1)
    return x, np.asarray(np.linalg.solve(stencil, h**2 * _at(f, x)), dtype=float)
