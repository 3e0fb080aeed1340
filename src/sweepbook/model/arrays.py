"""Reading an author's data, be it a list, an array or a pandas column, as floats."""

from functools import lru_cache
from typing import Any

import numpy as np

from sweepbook.errors import BookError
from sweepbook.model.scales import Floats

Names = tuple[str, ...]


@lru_cache(maxsize=64)
def _categories(words: Names) -> tuple[Floats, Names]:
    places: dict[str, int] = {}
    return np.array([places.setdefault(word, len(places)) for word in words], dtype=float), tuple(places)


def numbers(data: Any, what: str) -> tuple[Floats, Names]:
    """Any array-like as floats; words become indices into the names that are returned beside them."""
    if type(data) is np.ndarray and data.dtype == np.float64:
        return data, ()
    if type(data) in (list, tuple) and data and all(type(item) is str for item in data):
        return _categories(tuple(data))
    try:
        if hasattr(data, "to_numpy") and data.dtype.kind in "fiub":
            data = data.astype(float)
        elif hasattr(data, "mask") and isinstance(data, np.ndarray):
            data = np.ma.filled(data * 1.0, np.nan)
        array = np.asarray(
            data if hasattr(data, "__getitem__") or not hasattr(data, "__iter__") else list(data)
        )
        if array.dtype.kind == "c":
            raise BookError(f"{what} holds complex numbers. Draw their .real, .imag or np.abs().")
        if array.dtype.kind in "mM":
            raise BookError(
                f"{what} holds dates or durations. Turn them into numbers (years, say) or strings."
            )
        if array.dtype.kind in "UO" and any(isinstance(item, str) for item in array.flat):
            indices, names = _categories(tuple(map(str, array.flat)))
            return indices.reshape(array.shape), names
        return array.astype(float), ()
    except AttributeError:
        return numbers(np.asarray(data), what)
    except (TypeError, ValueError):
        raise BookError(f"{what} must be numbers or words, in a list, an array or a pandas column.") from None
