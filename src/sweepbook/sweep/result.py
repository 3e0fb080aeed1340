"""A finished sweep: everything that the site, the exports and the diff know of an illustration."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sweepbook.errors import BookError, suggest
from sweepbook.model.grid import Grid
from sweepbook.model.illustrations import Illustration
from sweepbook.model.scales import Floats
from sweepbook.model.values import Reported, Tex, Value, ValueTable, format_rows, format_value, with_unit
from sweepbook.model.views import PanelSpec, Words
from sweepbook.sweep.column import Column
from sweepbook.sweep.whole_figures import SweptFigures

_UNDECLARED = Value()


@dataclass(frozen=True, eq=False)
class Series:
    """One array of one mark, through the whole sweep.

    `packed` is its encoded form, and "" where the mark is absent. `summary` has the grid's shape and a last
    axis of `summary.FIELDS`, measured in drawn coordinates before any rounding.
    """

    packed: Column[str]
    summary: Floats


@dataclass(frozen=True, eq=False)
class SweptPanel:
    """`series` is keyed by the mark's position in the panel and the array's position in the mark."""

    spec: Column[PanelSpec]
    words: Column[Words]
    series: Mapping[tuple[int, int], Series]
    figures: SweptFigures | None = None


class CheckedClaim(NamedTuple):
    """A claim that held, and the number of states in which it applied: 0 if it is not about each state."""

    text: str
    states: int


@dataclass(frozen=True, eq=False)
class Sweep:
    """An illustration's values and panels in every state, and the claims that held."""

    illustration: Illustration
    values: Mapping[str, Column[Reported]]
    panels: tuple[SweptPanel, ...]
    claims: tuple[CheckedClaim, ...]

    @property
    def id(self) -> str:
        return self.illustration.id

    @property
    def grid(self) -> Grid:
        return self.illustration.grid

    def column(self, name: str) -> Column[Any]:
        """A value, or a control's stops."""
        if name in self.values:
            return self.values[name]
        if name not in self.grid.names:
            hint = suggest(name, [*self.values, *self.grid.names])
            raise BookError(f"Illustration '{self.id}' has no value or control '{name}'. {hint}")
        stops = self.grid.controls[self.grid.axis(name)].stops
        shape = [len(stops) if other == name else 1 for other in self.grid.names]
        return Column(stops, np.arange(len(stops)).reshape(shape))

    def declared(self, name: str) -> Value:
        return self.illustration.values.get(name, _UNDECLARED)

    def label(self, name: str) -> str:
        if name in self.grid.names:
            return self.grid.controls[self.grid.axis(name)].label
        return self.declared(name).label or name.replace("_", " ")

    @cached_property
    def _types(self) -> dict[str, set[type]]:
        return {name: set(map(type, column.pool)) for name, column in self.values.items()}

    def is_tex(self, name: str) -> bool:
        return any(isinstance(item, Tex) for item in self.column(name).pool)

    def is_complex(self, name: str) -> bool:
        return complex in self._types.get(name, ())

    def is_table(self, name: str) -> bool:
        return ValueTable in self._types.get(name, ())

    def text(self, name: str, spec: str = "", *, bare: bool = False) -> Column[str]:
        """A value or control as the reader sees it. `bare` leaves out units and labels, for maths."""
        column = self.column(name)
        format_value(1, spec)
        if name in self.grid.names:
            control = self.grid.controls[self.grid.axis(name)]
            write = control.bare if bare else control.text
            return Column(range(len(column.pool)), column.codes).map(lambda index: write(index, spec))
        return column.map(lambda value: self.write(name, value, spec, bare=bare))

    def write(self, name: str, value: Reported, spec: str = "", *, bare: bool = False) -> str:
        """One item of a value, in the format that was declared for it unless `spec` gives another."""
        declared = self.declared(name)
        formats, unit = spec or declared.format, "" if bare else declared.unit
        if isinstance(value, ValueTable):
            return "; ".join(", ".join(row) for row in (value.headings, *format_rows(value, formats)) if row)
        formats = formats if isinstance(formats, str) else ""
        if declared.floor and isinstance(value, float | int) and abs(value) <= declared.floor:
            return ("<\u00a0" if bare else "less than ") + with_unit(
                format_value(declared.floor, formats), unit
            )
        text = format_value(value, formats)
        return with_unit(f"({text})" if unit and isinstance(value, complex) else text, unit)
