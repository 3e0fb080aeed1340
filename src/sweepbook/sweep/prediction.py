"""Foretelling each cell of a grid of integers from the cells before it, by weights that are fitted to it.

Differences leave little of a smooth field, but much of a pattern whose stripes are a few cells wide. Only
what the weights miss is stored, so nothing is lost. assets/script/figure/prediction.js is the browser's half.
"""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.int32]
Places = NDArray[np.intp]

WINDOWS = (4, 4, 4), (3, 3, 0), (1, 3, 0), (3, 1, 0), (0, 4, 0), (4, 0, 0), (0, 1, 0), (1, 0, 0)
"""How far a cell looks up, left and right. It takes the first window that stays inside the grid."""
FARTHEST_SQUARED = 18
SHIFT = 10
"""Weights are whole multiples of 2 to minus this. Sums wrap at 32 bits, here as in the browser."""
LARGEST = 2**20
"""Past this size, a cell's weighted sum would wrap and foretell nothing."""
SHORTEST_SIDE = 32
SAMPLE_PER_WEIGHT = 64


class _Window(NamedTuple):
    """In a flat grid: how far back the neighbours lie, the cells that use them, and those to fit them on."""

    backs: Places
    cells: Places
    sample: Places


@lru_cache(maxsize=8)
def _windows(height: int, width: int) -> list[_Window]:
    row, column = np.indices((height, width)).reshape(2, -1)
    windows, taken = [], np.zeros(len(row), bool)
    for up, left, right in WINDOWS:
        steps = [(a, b) for a in range(up + 1) for b in range(-right if a else 1, left + 1)]
        backs = np.array([a * width + b for a, b in steps if a * a + b * b <= FARTHEST_SQUARED])
        fits = (row >= up) & (column >= left) & (column < width - right)
        # Steps of the golden ratio spread the sample evenly, whatever the width.
        picks = (np.arange(SAMPLE_PER_WEIGHT * len(backs)) * 0.618034 % 1 * fits.sum()).astype(int)
        windows.append(_Window(backs, np.flatnonzero(fits & ~taken), np.flatnonzero(fits)[picks]))
        taken |= fits
    return windows


def _by_window(shape: tuple[int, ...], weights: Cells) -> list[tuple[_Window, Cells]]:
    windows = _windows(*shape)
    ends = accumulate(len(window.backs) for window in windows)
    return [(each, weights[end - len(each.backs) : end]) for each, end in zip(windows, ends, strict=True)]


def _rounded(sums: Cells) -> Cells:
    return (sums + (1 << SHIFT - 1)) >> SHIFT


def _fitted(cells: Cells, window: _Window) -> list[int]:
    """By least squares. The weights add up to one, so that the grid's level does not matter."""
    backs, _, sample = window
    # Products of these whole numbers add up exactly, so the weights do not depend on the order of the sums.
    around = (cells[sample - np.append(backs[1:], 0)[:, None]] - cells[sample - backs[0]]).astype(float)
    products = around @ around.T
    # A little noise keeps the equations of a flat grid from being singular.
    noise = np.eye(len(backs) - 1) * (1 + 1e-12 * products.max())
    shares = np.linalg.solve(products[:-1, :-1] + noise, products[:-1, -1])
    weights = np.rint(shares.clip(-99, 99) * 2**SHIFT).astype(int).tolist()
    return [2**SHIFT - sum(weights), *weights]


def fitted_weights(grid: Cells) -> Cells:
    """The weights of each window in turn."""
    return np.array([each for own in _windows(*grid.shape) for each in _fitted(grid.ravel(), own)], np.int32)


def misses(grid: Cells, weights: Cells) -> Cells:
    """By how much each cell exceeds what its neighbours foretell."""
    cells, sums = grid.ravel(), np.zeros(grid.size, np.int32)
    (inner, inner_weights), *edges = _by_window(grid.shape, weights)
    # Nearly all cells have the first window, and for those, slices are quicker than picking.
    first = inner.cells[0]
    for weight, back in zip(inner_weights, inner.backs, strict=True):
        sums[first:] += weight * cells[first - back : -back]
    for window, own in edges:
        sums[window.cells] = own @ cells[window.cells - window.backs[:, None]]
    return grid - _rounded(sums).reshape(grid.shape)


def restored(missed: Cells, weights: Cells) -> Cells:
    """The grid again. The cells of one slanting line need only earlier lines, so they are made together."""
    (height, width), cells = missed.shape, missed.flatten()
    windows = _by_window(missed.shape, weights)
    backs = windows[0][0].backs
    each_cell = np.zeros((len(cells), len(backs)), np.int32)
    for window, own in windows:
        each_cell[np.ix_(window.cells, np.isin(backs, window.backs))] = own
    lines = ((WINDOWS[0][2] + 1) * np.arange(height)[:, None] + np.arange(width)).ravel()
    for at in np.split(np.argsort(lines, kind="stable"), np.bincount(lines).cumsum()[:-1]):
        cells[at] += _rounded(np.vecdot(cells[at[:, None] - backs], each_cell[at]))
    return cells.reshape(height, width)
