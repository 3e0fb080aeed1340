"""The gaps of masked arrays, which plotly.py drops as it builds a figure, leaving the hidden numbers in it.

The masked arrays are looked for among the variables of the author's functions that are running.
"""

import sys
from collections.abc import Sequence
from types import FrameType
from typing import Any

import numpy as np

from sweepbook.model.scales import Floats

_UNMASKING = {"filled", "getdata"}
_DOUBT = (
    "a Plotly figure may show numbers that a masked array hides, since Plotly drops masks. For gaps, give it "
    "array.filled(np.nan); to show all the numbers, give it lists."
)


def _arrays_in_reach() -> tuple[list[Any], bool]:
    """The arrays that the author's code names, and whether that code takes masks off on purpose."""
    arrays, unmasks = [], False
    frame: FrameType | None = sys._getframe()
    while frame := frame and frame.f_back:
        if not str(frame.f_globals.get("__name__")).startswith("sweepbook."):
            names = frame.f_code.co_names
            variables = [*frame.f_locals.values(), *map(frame.f_globals.get, names)]
            own = [item for item in variables if isinstance(item, np.ndarray) and item.dtype.kind in "fiu"]
            unmasks |= bool(own and _UNMASKING.intersection(names))
            arrays += own
    return arrays, unmasks


def _came_from(array: Floats, masked: Any) -> bool:
    """In a masked place, arithmetic leaves its first operand: the hidden number, or the 2 of 2 * a."""
    hidden, shown, source = array[masked.mask], array[~masked.mask], masked.compressed().astype(float)
    if np.array_equal(hidden, masked.data[masked.mask]):
        # A number that also stands outside the mask tells nothing, and nor does 0.
        return bool(hidden.any() and not np.isin(hidden, shown).all())
    operand = hidden[0]
    with np.errstate(all="ignore"):
        results = (operand * source, operand + source, operand - source, operand / source)
    return bool((hidden == operand).all() and source.any() and any(np.array_equal(shown, r) for r in results))


def restore_masks(arrays: list[Floats], suspects: Sequence[int]) -> tuple[str, ...]:
    """Put the gaps back into those of the `suspects` that surely had them. Returns a warning if in doubt."""
    in_reach, unmasks = _arrays_in_reach()
    warnings: tuple[str, ...] = ()
    for masked in () if unmasks else filter(np.ma.is_masked, in_reach):
        alike = [place for place in suspects if arrays[place].shape == masked.shape]
        plain = [a[masked.mask] for a in in_reach if a.shape == masked.shape and not np.ma.is_masked(a)]
        for place in alike:
            may_be_meant = any(np.array_equal(other, arrays[place][masked.mask]) for other in plain)
            if _came_from(arrays[place], masked) and not may_be_meant:
                arrays[place] = np.where(masked.mask, np.nan, arrays[place])
        if alike and not any(np.isnan(a[masked.mask]).all() for a in arrays if a.shape == masked.shape):
            warnings = (_DOUBT,)
    return warnings
