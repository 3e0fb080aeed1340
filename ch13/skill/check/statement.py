"""A problem to check, once it has been read: every parameter is a number in the declared units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ch13.maths import Array
from ch13.skill.expression import Node
from ch13.skill.units import Unit

Part = Literal["pde", "boundary", "initial"]
Grid = Sequence[Array]
"""The points along each axis. The grid is every combination of them."""


@dataclass(frozen=True)
class Axis:
    name: str
    low: float
    high: float
    unit: Unit

    @property
    def length(self) -> float:
        return self.high - self.low


@dataclass(frozen=True)
class Unknown:
    """The quantity, differentiated `orders` times along each axis, and held `at` a place on some of them."""

    orders: tuple[int, ...]
    at: tuple[float | None, ...]


@dataclass(frozen=True)
class Equation:
    """`node` is left side minus right side. Its names are the axes and the keys of `unknowns`."""

    text: str
    part: Part
    node: Node
    unknowns: dict[str, Unknown]
    units: str

    @property
    def at(self) -> tuple[float | None, ...]:
        return next(iter(self.unknowns.values())).at

    def order(self, axis: int) -> int:
        return max(unknown.orders[axis] for unknown in self.unknowns.values())


@dataclass(frozen=True)
class Flux:
    """What the relation differentiates along an axis, and which must therefore not jump."""

    of: Equation
    axis: int


@dataclass(frozen=True)
class Statement:
    """Space comes before time in `axes`."""

    quantity: str
    unit: Unit
    axes: tuple[Axis, ...]
    relation: Equation
    conditions: tuple[Equation, ...]
    fluxes: tuple[Flux, ...]
    candidate: Node | None
    reference: Node | None

    def coordinates(self, grid: Grid) -> dict[str, Array]:
        """Each axis's points, shaped to broadcast against the others."""
        return dict(zip(self.names, np.ix_(*grid), strict=True))

    @property
    def names(self) -> list[str]:
        return [axis.name for axis in self.axes]

    def label(self, axis: int | None = None) -> str:
        """An axis, or else the quantity, with its units."""
        name, unit = (self.quantity, self.unit) if axis is None else (self.names[axis], self.axes[axis].unit)
        return name if unit.text == "1" else f"{name} ({unit.text})"
