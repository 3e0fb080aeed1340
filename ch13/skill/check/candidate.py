"""A candidate's values and derivatives, each with a bound on its error. Here, for a formula."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ch13.maths import Array
from ch13.skill import expression as ex
from ch13.skill.check.statement import Grid, Statement
from ch13.skill.expression import Node


@dataclass(frozen=True)
class Sample:
    """Where `trusted` is false, even the error may be understated. `as_given` values were not estimated."""

    value: Array
    error: Array
    trusted: NDArray[np.bool_]
    as_given: bool = False


class Candidate(Protocol):
    @property
    def grid(self) -> Grid:
        """The points at which the verdict is reached."""

    def survey(self, early: bool = False) -> Grid:
        """Points from which to take the candidate's size: all over, or near the start of the last axis."""

    def sample(self, orders: tuple[int, ...], grid: Grid) -> Sample: ...

    def at(self, points: Array) -> Array:
        """The value at each row of coordinates."""


class Formula:
    """Exact derivatives; the only error is round-off."""

    def __init__(self, statement: Statement, node: Node, observed: Grid) -> None:
        self.statement, self.axes = statement, statement.axes
        self._nodes = {(0,) * len(self.axes): node}
        # A wrong term can vanish on a regular grid, or hide in a thin layer at an end, so these are neither.
        count = 2000 if len(self.axes) == 1 else 100
        jitter = np.random.default_rng(13).uniform(0.1, 0.9, count)
        near = np.geomspace(1e-7, 0.5 / count, 12)
        shares = np.concatenate([(np.arange(count) + jitter) / count, near, 1 - near])
        self.grid = []
        for axis, seen in zip(self.axes, observed, strict=True):
            beside = (seen[:: len(seen) // count + 1] - axis.low) / axis.length + 1e-9
            self.grid.append(
                axis.low + axis.length * np.union1d(shares, beside[(beside > 1e-7) & (beside < 1)])
            )

    def survey(self, early: bool = False) -> Grid:
        shares = (np.arange(97) + 0.382) / 97
        return [a.low + a.length * shares * (0.02 if early and a is self.axes[-1] else 1) for a in self.axes]

    def derivative(self, orders: tuple[int, ...]) -> Node:
        if orders not in self._nodes:
            axis = int(np.flatnonzero(orders)[0])
            lower = self.derivative(tuple(n - (i == axis) for i, n in enumerate(orders)))
            self._nodes[orders] = ex.partial(lower, self.axes[axis].name)
        return self._nodes[orders]

    def sample(self, orders: tuple[int, ...], grid: Grid) -> Sample:
        value, error = self._evaluate(self.derivative(orders), self.statement.coordinates(grid))
        return Sample(value, 4 * error, np.ones(value.shape, bool))

    def at(self, points: Array) -> Array:
        columns = dict(zip(self.statement.names, points.T, strict=True))
        return self._evaluate(self.derivative((0,) * len(self.axes)), columns)[0]

    def _evaluate(self, node: Node, at: dict[str, Array]) -> tuple[Array, Array]:
        """On an edge, a formula that is undefined there, or jumps there, takes its limit from inside."""
        value, error = ex.evaluate_with_round_off(node, at)
        if np.isfinite(value).all() and not any(part.op == "where" for part in ex.walk(node)):
            return value, error
        inside = {}
        for a in self.axes:
            low, high = (max(1e-14 * a.length, abs(np.spacing(end))) for end in (a.low, a.high))
            inside[a.name] = np.clip(at[a.name], a.low + low, a.high - high)
        limit, limit_error = ex.evaluate_with_round_off(node, inside)
        keep = np.isfinite(value) & ~(np.abs(value - limit) > 1e-6 * np.abs(value))
        return np.where(keep, value, limit), np.where(keep, error, limit_error)
