"""What the marks on a grid share: Heatmap, Image and Contour."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sweepbook.errors import BookError
from sweepbook.model.arrays import ArraySpec
from sweepbook.model.marks.base import Inputs, Mark, on_axes, with_cells
from sweepbook.model.scales import Floats
from sweepbook.model.styles import Style

GRID = (*on_axes("each", x="x", y="y"), ArraySpec("z", "z", "field"))


def rising(centres: Floats) -> np.typing.NDArray[np.intp]:
    """The indices of the centres that have a place, from the lowest to the highest."""
    placed = np.flatnonzero(np.isfinite(centres))
    return placed[np.argsort(centres[placed], kind="stable")]


class Field(Mark):
    """A mark with a `z[row of y, column of x]`."""

    __slots__ = ()
    PADDING, HOVER = None, "cell"

    def __init__(self, style: Style, label: object, given: tuple[Any, ...]) -> None:
        style, arrays = self._read(style, given)
        x, y, z = self._on_grid(arrays["x"], arrays["y"], arrays["z"])
        specs = (*style.arrays[:2], style.arrays[2]._replace(shape=(len(x),)))
        self._keep(style._replace(arrays=specs), label, [x.tobytes(), y.tobytes(), z.tobytes()])

    def _on_grid(self, x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
        mark, z = type(self).__name__, z[None] if z.ndim == 1 else z
        if x.ndim == y.ndim == 2 and x.size and y.size:
            if (x == x[:1]).all() and (y == y[:, :1]).all():
                x, y = x[0], y[:, 0]
            elif (x == x[:, :1]).all() and (y == y[:1]).all():
                x, y, z = x[:, 0], y[0], z.T
            elif x.shape == y.shape:
                raise BookError(
                    f"{mark} needs a rectangular grid, but its x and y each change along both rows and "
                    "columns, as on a polar grid. Compute z on a grid of x and y, or draw it with matplotlib."
                )
        if x.ndim != 1 or y.ndim != 1 or z.shape != (len(y), len(x)):
            hint = " Transpose z, since its rows run along x." if z.shape == (x.size, y.size) else ""
            raise BookError(
                f"{mark} needs z with a row for each y and a column for each x, but x has "
                f"shape {x.shape}, y {y.shape} and z {z.shape}.{hint}"
            )
        return x, y, z


class Cells(Field):
    """A field that is drawn as a cell around each point of its grid. Cells meet halfway between points."""

    __slots__ = ()
    LAYER, READS = 0, ("x", "y")

    @classmethod
    def extent(cls, array: str, low: Floats, high: Floats, count: Floats) -> tuple[Floats, Floats]:
        return with_cells(low, high, count) if array in ("x", "y") else (low, high)

    @classmethod
    def computed(cls, style: Style) -> tuple[ArraySpec, ...]:
        return on_axes("each", x_edges="x", y_edges="y", columns="", rows="")

    @classmethod
    def compute(cls, inputs: Inputs) -> Sequence[Floats]:
        x, y = inputs.arrays["x"], inputs.arrays["y"]
        columns, rows = rising(x), rising(y)
        return _edges(x[columns]), _edges(y[rows]), columns.astype(float), rows.astype(float)


def _edges(centres: Floats) -> Floats:
    if len(centres) < 2:
        return np.concatenate([centres - 0.5, centres + 0.5])
    padded = np.concatenate([[2 * centres[0] - centres[1]], centres, [2 * centres[-1] - centres[-2]]])
    return np.asarray((padded[:-1] + padded[1:]) / 2)
