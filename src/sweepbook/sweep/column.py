"""One quantity over a whole grid, stored once for the controls that it depends on."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sweepbook.model.grid import State

T = TypeVar("T")
U = TypeVar("U", bound=Hashable)
Codes = NDArray[np.integer[Any]]


def collapsed(array: NDArray[Any]) -> NDArray[Any]:
    """`array` with length 1 along every axis on which it does not change."""
    for axis in range(array.ndim):
        first = array.take([0], axis)
        if (array == first).all():
            array = first
    return array


def distinct_items(items: Iterable[U]) -> tuple[list[U], Codes]:
    """The distinct items in order of appearance, and each item's index among them."""
    places: dict[U, int] = {}
    codes = [places.setdefault(item, len(places)) for item in items]
    return list(places), np.array(codes, dtype=np.int32)


class ColumnPart(NamedTuple):
    """A column's items for a run of states: the distinct ones, and each state's index among them."""

    pool: list[Any]
    codes: Codes

    @staticmethod
    def of(items: Sequence[Hashable]) -> "ColumnPart":
        # Comparing is far quicker than hashing where every state holds the very same object.
        if items.count(items[0]) == len(items):
            return ColumnPart([items[0]], np.zeros(len(items), np.int32))
        return ColumnPart(*distinct_items(items))


@dataclass(frozen=True, eq=False)
class Column(Generic[T]):
    """`pool` holds each distinct item. `codes` indexes it, with one axis for each control.

    An axis has length 1 where the quantity does not depend on that control, so `codes` broadcasts.
    """

    pool: Sequence[T]
    codes: Codes

    @staticmethod
    def of(items: Iterable[U], shape: tuple[int, ...]) -> "Column[U]":
        """From one item for each state, in row-major order."""
        pool, codes = distinct_items(items)
        return Column(pool, collapsed(codes.reshape(shape)))

    @staticmethod
    def of_parts(parts: Sequence[ColumnPart], shape: tuple[int, ...]) -> "Column[Any]":
        """From parts that cover the grid in order."""
        pool, places = distinct_items(chain.from_iterable(part.pool for part in parts))
        starts = np.cumsum([0] + [len(part.pool) for part in parts])
        codes = np.concatenate([part.codes + start for part, start in zip(parts, starts, strict=False)])
        return Column(pool, collapsed(places[codes].reshape(shape)))

    @staticmethod
    def of_numbers(numbers: NDArray[np.float64]) -> "Column[float]":
        pool, codes = np.unique(numbers + 0.0, return_inverse=True)
        return Column(pool.tolist(), collapsed(codes.reshape(numbers.shape)))

    @staticmethod
    def zip(*columns: "Column[Any]") -> "Column[tuple[Any, ...]]":
        """The combinations of these columns' items that occur."""
        codes = np.broadcast_arrays(*(column.codes for column in columns))
        joint = Column.of(zip(*(each.ravel().tolist() for each in codes), strict=True), codes[0].shape)
        pool = [tuple([c.pool[i] for c, i in zip(columns, row, strict=True)]) for row in joint.pool]
        return Column(pool, joint.codes)

    @property
    def over(self) -> tuple[int, ...]:
        """The positions of the controls that the quantity depends on."""
        return tuple(axis for axis, length in enumerate(self.codes.shape) if length > 1)

    def at(self, state: State) -> T:
        place = tuple(index if n > 1 else 0 for index, n in zip(state, self.codes.shape, strict=True))
        return self.pool[int(self.codes[place])]

    def map(self, function: Callable[[T], U]) -> "Column[U]":
        """Call `function` once for each distinct item."""
        pool, codes = distinct_items(map(function, self.pool))
        return Column(pool, collapsed(np.asarray(codes[self.codes])))

    def items(self) -> list[T]:
        """The items in row-major order over `over`."""
        return [self.pool[code] for code in self.codes.ravel().tolist()]

    def where(self, test: Callable[[T], bool], shape: tuple[int, ...]) -> NDArray[np.intp]:
        """The row-major positions, in a grid of this shape, of the states whose item passes `test`."""
        passes = np.array([bool(test(item)) for item in self.pool])
        return np.flatnonzero(np.broadcast_to(passes[self.codes], shape))
