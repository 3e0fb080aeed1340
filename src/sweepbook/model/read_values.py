"""Reading what a model gives as a value: a number, a word, a quantity, or a table of those."""

import cmath
from collections.abc import Iterable, Mapping
from datetime import date
from numbers import Complex, Integral
from typing import Any

import numpy as np

from sweepbook.errors import BookError, suggest
from sweepbook.model.arrays import is_missing, magnitude, unit_of, without_labels
from sweepbook.model.values import Reported, Scalar, Tex, Value, ValueTable

MOST_CELLS = 2_000


def _is_collection(given: Any) -> bool:
    shape = getattr(given, "shape", None if unit_of(given) is None else ())
    return bool(shape) if shape is not None else isinstance(given, Iterable) and not isinstance(given, str)


def _scalar(what: str, given: Any, declared: Value) -> Scalar | complex:
    given = without_labels(given)
    if (unit := unit_of(given)) is not None:
        try:
            given = magnitude(given, declared.unit, what)
        except BookError:
            if declared.unit:
                raise
            raise BookError(f'{what} is in {unit}. Declare the unit to show, as Value(unit="...").') from None
    if hasattr(given, "__array__") and (array := np.asanyarray(given)).size == 1:
        array = array.astype("M8[us]") if array.dtype.kind == "M" else array
        given = None if np.ma.is_masked(array) else array if array.dtype.kind == "m" else array.item()
    if isinstance(given, bool | Tex):
        return given
    if isinstance(given, str):
        return str(given)
    if is_missing(given):
        return np.nan
    if isinstance(given, date):
        return str(given).removesuffix(" 00:00:00")
    if isinstance(given, Integral) and abs(int(given)) < 2**63:
        return int(given) if abs(int(given)) >= declared.zero else 0
    if isinstance(given, Complex) and not hasattr(given, "as_integer_ratio"):
        if not cmath.isfinite(number := complex(given)):
            return abs(number)
        # A part that is too small to alter the modulus is round-off.
        least = max(declared.zero, 1e-15 * abs(number))
        return complex(*(part if abs(part) >= least else 0 for part in (number.real, number.imag)))
    if hasattr(given, "__float__") and not _is_collection(given) and not isinstance(given, np.ndarray):
        return 0.0 if abs(float(given)) < declared.zero else float(given)
    hint = " Report one item or a sum; a table is a list of rows." if _is_collection(given) else ""
    raise BookError(f"{what} is {type(given).__name__}, but must be a number, a boolean or a string.{hint}")


def _heading(name: Any) -> str:
    """A pandas label, which has several parts in a MultiIndex."""
    parts = name if isinstance(name, tuple) else () if name is None else (name,)
    return name if isinstance(name, Tex) else " ".join(map(str, parts)).strip()


def _headings_and_rows(given: Any) -> tuple[list[Any], list[Any]] | None:
    """The parts of anything that is laid out as a table; None for all else."""
    if hasattr(given, "to_frame") and given.size != 1:
        given = given.to_frame(given.name or "")
    if hasattr(given, "itertuples"):
        rows = list(given.itertuples(index=False, name=None))
        if given.index.names == [None] and given.index.dtype.kind == "i":
            return list(given.columns), rows
        levels = [given.index.get_level_values(level) for level in range(given.index.nlevels)]
        labels = zip(
            *(each if each.dtype.kind in "fiu" else each.astype(str) for each in levels), strict=True
        )
        return [*given.index.names, *given.columns], [(*a, *b) for a, b in zip(labels, rows, strict=True)]
    if hasattr(given, "iter_rows"):
        return list(given.columns), list(given.iter_rows())
    if isinstance(given, Mapping):
        if not all(map(_is_collection, given.values())):
            return [], list(given.items())
        if len({len(column) for column in given.values()}) > 1:
            raise BookError("its columns differ in length.")
        return list(given), list(zip(*given.values(), strict=True))
    if not _is_collection(given) or getattr(given, "size", None) == 1:
        return None
    if names := getattr(getattr(given, "dtype", None), "names", None):
        return list(names), given.tolist()
    rows = [row._asdict() if hasattr(row, "_asdict") else row for row in given]
    if all(isinstance(row, Mapping) for row in rows):
        headings = list(dict.fromkeys(key for row in rows for key in row))
        return headings, [[row.get(key) for key in headings] for row in rows]
    if not all(map(_is_collection, rows)):
        return None
    rows = list(map(list, rows))
    return (rows[0], rows[1:]) if all(isinstance(cell, str) for cell in rows[0]) else ([], rows)


def _table(headings: list[Any], rows: list[Any], declared: Value) -> ValueTable:
    names = tuple(map(_heading, headings))
    widths = [len(row) for row in [names, *rows][not names :]]
    if len(set(widths)) > 1:
        raise BookError(
            f"its rows have from {min(widths)} to {max(widths)} cells. Give each the same number."
        )
    if sum(widths) > MOST_CELLS:
        raise BookError(f"it has {sum(widths):,} cells, and the limit is {MOST_CELLS:,}. Show fewer rows.")
    if declared.unit:
        raise BookError("it cannot have one unit. Put units in its headings.")
    for name in declared.format if isinstance(declared.format, Mapping) and names else ():
        if name not in names:
            raise BookError(f"its format names no column '{name}'. {suggest(name, names)}")
    cells = [[_scalar("a cell", cell, declared) for cell in row] for row in rows]
    return ValueTable(names, tuple(tuple(None if is_missing(c) else c for c in row) for row in cells))


def read_value(name: str, given: Any, declared: Value) -> Reported:
    """`given` as plain data, with NaN for what is missing."""
    if type(given) in (bool, str):
        return given  # type: ignore[no-any-return]
    try:
        if parts := _headings_and_rows(without_labels(given)):
            return _table(*parts, declared)
    except BookError as error:
        raise BookError(f"the value '{name}' is a table, but {error.message}") from None
    return _scalar(f"the value '{name}'", given, declared)
