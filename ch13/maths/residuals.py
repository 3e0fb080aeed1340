"""How far a candidate is from meeting an equation."""

import numpy as np
from numpy.typing import ArrayLike


def mean_square(residual: ArrayLike) -> float:
    """The mean of r² over every point given, so several ends are pooled in one mean."""
    return float(np.mean(np.square(np.asarray(residual, dtype=float))))


def rms(residual: ArrayLike) -> float:
    """The root of the mean square, in the residual's own units."""
    r = np.asarray(residual, dtype=float)
    # Dividing first keeps the squares of 1e-200 and 1e200 inside the range of a float.
    largest = float(np.max(np.abs(r)))
    return largest * mean_square(r / largest) ** 0.5 if 0 < largest < np.inf else largest


def loss(pde: float, boundary: float, initial: float, initial_weight: float = 1.0) -> float:
    """MSE_PDE + MSE_BC + w0·MSE_IC."""
    return pde + boundary + initial_weight * initial
