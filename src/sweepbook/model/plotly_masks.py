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


def _arrays_in_reach() -> tuple[list[Any], bool, bool]:
    """The arrays that the author's code names, and whether that code makes masks, and takes them off."""
    arrays, masks, unmasks = [], False, False
    frame: FrameType | None = sys._getframe()
    while frame := frame and frame.f_back:
        if not str(frame.f_globals.get("__name__")).startswith("sweepbook."):
            names = frame.f_code.co_names
            variables = [*frame.f_locals.values(), *map(frame.f_globals.get, names)]
            own = [item for item in variables if isinstance(item, np.ndarray) and item.dtype.kind in "fiu"]
            masks_here = any(name == "ma" or name.startswith("masked_") for name in names)
            masks |= masks_here
            unmasks |= bool((own or masks_here) and _UNMASKING.intersection(names))
            arrays += own
    return arrays, masks, unmasks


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


def _arrangements(array: Any) -> list[Any]:
    """An array as Plotly is usually given it: as it is, transposed, reversed or flattened."""
    return [array, array[::-1], *([array.T, array.T[::-1], array.ravel()] if array.ndim == 2 else [])]


def restore_masks(arrays: list[Floats], suspects: Sequence[int]) -> tuple[str, ...]:
    """Put the gaps back into those of the `suspects` that surely had them. Returns a warning if in doubt."""
    in_reach, masks, unmasks = _arrays_in_reach()
    # A masked array that no variable holds is gone by now, and its mask with it.
    is_gone = masks and not unmasks and not any(map(np.ma.isMaskedArray, in_reach))
    warnings: tuple[str, ...] = (_DOUBT,) if is_gone and suspects else ()
    for source in () if unmasks else (array for array in in_reach if array.ndim and np.ma.is_masked(array)):
        fits = is_gapped = False
        plain = [a for a in in_reach if a.shape == source.shape and not np.ma.is_masked(a)]
        others = [arranged for array in plain for arranged in _arrangements(array)]
        for masked in _arrangements(source):
            for place in (place for place in suspects if arrays[place].shape == masked.shape):
                fits, array = True, arrays[place]
                # Unless it is a plain array's very numbers, which the author may mean to show.
                if _came_from(array, masked) and not any(np.array_equal(other, array) for other in others):
                    arrays[place] = np.where(masked.mask, np.nan, array)
            is_gapped |= any(np.isnan(a[masked.mask]).all() for a in arrays if a.shape == masked.shape)
        if fits and not is_gapped:
            warnings = (_DOUBT,)
    return warnings
