"""Axis scales: the map from data to the evenly spaced coordinates in which an axis is drawn."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sweepbook.errors import BookError

Floats = NDArray[np.float64]


class Scale(NamedTuple):
    kind: str = "linear"
    threshold: float = 1.0

    def forward(self, data: ArrayLike) -> Floats:
        """Drawn coordinates. What has no place on the axis comes out as NaN or ±inf."""
        numbers: Any = np.asarray(data, dtype=float)
        with np.errstate(all="ignore"):
            if self.kind == "log":
                numbers = np.log10(numbers)
            elif self.kind == "symlog":
                numbers = np.sign(numbers) * np.log10(1 + 9 * np.abs(numbers) / self.threshold)
        return np.asarray(numbers)

    def inverse(self, drawn: ArrayLike) -> Floats:
        numbers: Any = np.asarray(drawn, dtype=float)
        if self.kind == "log":
            numbers = 10**numbers
        elif self.kind == "symlog":
            numbers = np.sign(numbers) * (10 ** np.abs(numbers) - 1) * self.threshold / 9
        return np.asarray(numbers)


def Symlog(threshold: float) -> Scale:
    """A scale that is logarithmic on both sides of zero, and nearly linear within `threshold` of it."""
    if not threshold > 0:
        raise BookError(f"Symlog needs a threshold above 0, not {threshold}.")
    return Scale("symlog", float(threshold))


SCALES = {kind: Scale(kind) for kind in ("linear", "log", "symlog")}
