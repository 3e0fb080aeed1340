"""The gaps of masked arrays, which plotly.py drops as it builds a figure, leaving the hidden numbers in it.

The arrays are looked for among the variables of the author's functions that are running.
"""

import sys
from collections.abc import Iterator
from functools import cached_property
from types import FrameType
from typing import Any

import numpy as np

from sweepbook.model.scales import Floats

_UNMASKING = {"filled", "getdata", "nomask"}
_DOUBT = (
    "a Plotly figure shows numbers that a masked array hides, since Plotly drops masks. For gaps, give it "
    "array.filled(np.nan); to show those numbers, give it a list of them."
)


def _author_frames() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if not str(frame.f_globals.get("__name__")).startswith("sweepbook."):
            yield frame
        frame = frame.f_back


class LostMasks:
    def __init__(self) -> None:
        self.warnings: set[str] = set()

    @cached_property
    def _in_reach(self) -> tuple[list[Any], bool]:
        """The arrays that the author's code names, and whether that code takes masks off on purpose."""
        arrays, unmasks = [], False
        for frame in _author_frames():
            names = frame.f_code.co_names
            variables = [*frame.f_locals.values(), *map(frame.f_globals.get, names)]
            own = [item for item in variables if isinstance(item, np.ndarray) and item.dtype.kind in "fiu"]
            unmasks |= bool(own and _UNMASKING.intersection(names))
            arrays += own
        return arrays, unmasks

    def restored(self, array: Floats) -> Floats:
        """`array` with a gap wherever it holds just what a masked array hides. In doubt, it warns instead.

        Arithmetic on a masked array leaves its hidden numbers as they were, so they tell where it went.
        """
        arrays, unmasks = self._in_reach
        alike = [other for other in arrays if other.shape == array.shape]
        for masked in filter(np.ma.is_masked, alike):
            hidden = masked.data[masked.mask]
            if not np.array_equal(array[masked.mask], hidden):
                continue
            plain = [other[masked.mask] for other in alike if not np.ma.is_masked(other)]
            # A number that also stands outside the mask, such as 0, tells nothing.
            is_telling = not np.isin(hidden, array[~masked.mask]).all() and hidden.any()
            if is_telling and not unmasks and not any(np.array_equal(other, hidden) for other in plain):
                return np.where(masked.mask, np.nan, array)
            if np.array_equal(array, masked.data) or is_telling:
                self.warnings.add(_DOUBT)
        return array
