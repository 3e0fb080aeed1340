"""Reading an author's data, be it a list, an array or a column, as floats; and what a mark says of each."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import lru_cache
from numbers import Number
from typing import Any, Literal, NamedTuple

import numpy as np

from sweepbook.errors import BookError
from sweepbook.model.scales import Floats

Names = tuple[str, ...]
DATE = "date"
"""The unit of dates and times, which are read as milliseconds since 1970."""

_NUMERAL = re.compile(r"\s*[-+]?(\d[\d,]*\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
_NO_DATA = {"", "-", "--", "—", "?", "n/a", "#n/a", "na", "nan", "null", "missing"}


class ArraySpec(NamedTuple):
    """One array of a mark: its name in the tables, its axis ("" for none), and how it is stored.

    `keep` chooses its digits, as sweep/packing.py explains. `shape` holds a grid's dimensions after the
    first. `levels` is given for a contour's heights, which rounding must not move onto a level.
    """

    name: str
    axis: str = ""
    keep: Literal["curve", "each", "field", "exact"] = "curve"
    shape: tuple[int, ...] = ()
    levels: tuple[float, ...] | None = None
    unit: str = ""
    dtype: str = "f8"


class Numbers(NamedTuple):
    """Data as floats, with NaN for what is missing. Words are indices into `categories`."""

    array: Floats
    categories: Names = ()
    unit: str = ""


def without_labels(data: Any) -> Any:
    """The array inside an xarray DataArray, which may be a quantity; any other data as it is."""
    return data.data if hasattr(data, "dims") and hasattr(data, "data") else data


def unit_of(data: Any) -> Any:
    """The unit of a pint or astropy quantity, or None."""
    return data.units if hasattr(data, "m_as") else data.unit if hasattr(data, "to_value") else None


def magnitude(quantity: Any, unit: Any, what: str) -> Any:
    """A quantity's bare numbers in this unit."""
    try:
        return quantity.m_as(unit) if hasattr(quantity, "m_as") else quantity.to_value(unit)
    except (TypeError, ValueError, AttributeError):
        raise BookError(f"{what} is in {unit_of(quantity)}, which cannot be converted to {unit}.") from None


def in_unit_of(data: Any, other: Any, what: str) -> Any:
    """`data` in the unit of `other`, if both are quantities."""
    data, unit = without_labels(data), unit_of(without_labels(other))
    return data if unit is None or unit_of(data) is None else magnitude(data, unit, what) * unit


def is_missing(item: Any) -> bool:
    """Whether this is None, NaN, a masked entry, or pandas' NA or NaT."""
    if isinstance(item, float | np.floating):
        return bool(item != item)
    return item is None or item is np.ma.masked or type(item).__name__ in ("NAType", "NaTType")


@lru_cache(maxsize=64)
def _words(words: tuple[str | None, ...]) -> Numbers:
    places: dict[str, int] = {}
    indices = [np.nan if word is None else places.setdefault(word, len(places)) for word in words]
    return Numbers(np.array(indices, dtype=float), tuple(places))


def _dates(array: Any) -> Numbers:
    return Numbers((array.astype("M8[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "ms"), unit=DATE)


def _objects(items: list[Any], what: str) -> Numbers:
    """A flat list whose items may be of any type."""
    items = [None if is_missing(item) else item for item in items]
    present = [item for item in items if item is not None]
    if words := [item for item in present if isinstance(item, str)]:
        if any(isinstance(item, Number) for item in present):
            raise BookError(
                f"{what} mixes numbers with the word {str(words[0])!r}, at index {items.index(words[0])}. "
                "Put np.nan there for a gap; or, for categories, make every entry a string."
            )
        return _words(tuple(None if item is None else str(item) for item in items))
    if present and all(isinstance(item, date | np.datetime64) for item in present):
        # A time keeps what its own clock shows, whatever its zone.
        local = [item.replace(tzinfo=None) if isinstance(item, datetime) else item for item in items]
        return _dates(np.array(local, dtype="M8[us]"))
    unit = next((unit for unit in map(unit_of, present) if unit is not None), None)
    bare = [item if unit_of(item) is None else magnitude(item, unit, what) for item in items]
    return Numbers(np.array(bare, dtype=float), unit="" if unit is None else str(unit))


def _read(data: Any, what: str) -> Numbers:
    if (unit := unit_of(data)) is not None:
        return _read(magnitude(data, unit, what), what)._replace(unit=str(unit))
    if isinstance(data, np.ma.MaskedArray):
        if data.dtype.kind in "fiub":
            return Numbers(np.ma.filled(data.astype(float), np.nan))
        data = np.where(np.ma.getmaskarray(data), np.array(None), data.data.astype(object))
    elif isinstance(data, Iterable) and not isinstance(data, str) and not hasattr(data, "__array__"):
        data = list(data)
        kinds = set(map(type, data))
        if kinds == {str}:
            return _words(tuple(data))
        if not all(issubclass(kind, int | float | complex | np.number) for kind in kinds):
            # numpy would turn numbers into words beside a word, and drop the masks and units of the items.
            if not np.ndim(data[0]):
                return _objects([without_labels(item) for item in data], what)
            rows = [read_numbers(in_unit_of(row, data[0], what), what) for row in data]
            if not any(row.categories for row in rows):
                return Numbers(np.array([row.array for row in rows]), unit=rows[0].unit)
            data = np.array(data, dtype=object)
    array = np.asarray(data)
    if array.dtype.kind == "c":
        raise BookError(f"{what} holds complex numbers. Draw their .real, .imag or np.abs().")
    if array.dtype.kind == "m":
        raise BookError(f"{what} holds durations. Divide them by one unit, such as np.timedelta64(1, 'D').")
    if array.dtype.kind == "M":
        return _dates(array)
    if array.dtype.kind in "UOT":
        read = _objects(array.ravel().tolist(), what)
        return read._replace(array=read.array.reshape(array.shape))
    return Numbers(array.astype(float))


def read_numbers(data: Any, what: str) -> Numbers:
    """Any array-like as floats. `what` names it in a message."""
    if type(data) is np.ndarray and data.dtype == np.float64:
        return Numbers(data)
    try:
        return _read(without_labels(data), what)
    except (TypeError, ValueError):
        raise BookError(f"{what} must be numbers or words, in a list, an array or a pandas column.") from None


def check_categories(array: ArraySpec, categories: Sequence[str]) -> None:
    """Refuse heights that are numbers read as text, which would be drawn in order of appearance."""
    numerals = [word for word in categories if _NUMERAL.fullmatch(word)]
    placeholders = [word for word in categories if word.strip().lower() in _NO_DATA]
    if (
        array.axis in ("y", "z")
        and 2 * len(numerals) > len(categories)
        and (placeholders or array.keep != "each")
    ):
        odd = next((f", beside {word!r}" for word in categories if not _NUMERAL.fullmatch(word)), "")
        raise BookError(
            f"a mark's {array.name} holds numbers written as text, such as {numerals[0]!r}{odd}. "
            "Convert them to numbers, with np.nan for a gap."
        )
