"""Recognise a problem that has an analytic solution, and evaluate that solution."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ch13.maths import Array, darcy, heat
from ch13.skill import expression as ex
from ch13.skill.check import linear_ode
from ch13.skill.check.linear_ode import Condition, NoSolution
from ch13.skill.check.statement import Equation, Grid, Statement, Unknown
from ch13.skill.expression import Node
from ch13.skill.projection import sine_coefficients


@dataclass(frozen=True)
class Solution:
    """`on(grid, fine)` gives its values. The change from coarse to fine quadrature measures their error.

    It has no value at its `corners`, where the start and an end disagree.
    """

    name: str
    on: Callable[[Grid, bool], Array]
    corners: tuple[tuple[float, float], ...] = ()
    kind: str = "analytic"


def linear_form(equation: Equation) -> tuple[dict[Unknown, float], Node] | None:
    """Constant weights w and a right side f, if the equation can be read as Σ w·unknown = f."""
    slopes = {u: ex.partial(equation.node, name) for name, u in equation.unknowns.items()}
    switched = any(
        n.op == "where" and ex.names(n.args[0]) & set(equation.unknowns) for n in ex.walk(equation.node)
    )
    if switched or any(map(ex.names, slopes.values())):
        return None
    weights = {u: w for u, slope in slopes.items() if (w := float(ex.evaluate(slope)))}
    right = ex.minus(ex.substitute(equation.node, dict.fromkeys(equation.unknowns, ex.ZERO)))
    return (weights, right) if weights and np.isfinite(list(weights.values())).all() else None


def find_solution(statement: Statement) -> Solution:
    """Raises NoSolution, now or when it is evaluated, if none applies."""
    forms = [
        form for equation in (statement.relation, *statement.conditions) if (form := linear_form(equation))
    ]
    if len(forms) <= len(statement.conditions):
        raise NoSolution("the problem is not linear with constant coefficients")
    (weights, forcing), *conditions = forms
    by_order = {u.orders: w for u, w in weights.items()}
    return (_ordinary if len(statement.axes) == 1 else _heat)(statement, by_order, forcing, conditions)


def _fixed_ends(
    statement: Statement, conditions: list[tuple[dict[Unknown, float], Node]]
) -> Callable[[Array], Array] | None:
    """The straight line between the ends, if they are held at constant values and that is all."""
    axis = statement.axes[0]
    held = {
        u.at[0]: float(ex.evaluate(right)) / w
        for weights, right in conditions
        for u, w in weights.items()
        if len(weights) == 1 and not any(u.orders) and not ex.names(right) and u.at[1:] in ((), (None,))
    }
    if len(conditions) != 2 or set(held) != {axis.low, axis.high}:
        return None
    return lambda s: held[axis.low] + (held[axis.high] - held[axis.low]) * s / axis.length


def _ordinary(
    statement: Statement,
    weights: dict[tuple[int, ...], float],
    forcing: Node,
    conditions: list[tuple[dict[Unknown, float], Node]],
) -> Solution:
    (axis,), (order,) = statement.axes, max(weights)

    def f(x: Array) -> Array:
        return ex.evaluate(forcing, {axis.name: x})

    if set(weights) == {(2,)} and axis.name != "t" and (line := _fixed_ends(statement, conditions)):

        def pressure(grid: Grid, fine: bool) -> Array:
            s = grid[0] - axis.low
            return line(s) + darcy.green(
                lambda s: f(s + axis.low), s, -weights[2,], axis.length, 4096 if fine else 1001
            )

        return Solution("constant Darcy flow, by the Green formula", pressure)
    if len(conditions) != order or not order or any(u.orders[0] >= order for w, _ in conditions for u in w):
        raise NoSolution(f"it takes exactly {order} condition(s), on derivatives of lower order, to fix one")
    c = np.array([weights.get((n,), 0.0) for n in range(order + 1)])
    rows = [
        Condition([(w, u.orders[0], u.at[0] or 0.0) for u, w in ws.items()], float(ex.evaluate(right)))
        for ws, right in conditions
    ]
    # Jogging the data in their last digits shows how far a growing mode magnifies round-off.
    jogged = [replace(row, value=row.value * (1 + 1e-14 * i)) for i, row in enumerate(rows, 1)]

    def values(grid: Grid, fine: bool) -> Array:
        return linear_ode.solve(c, f, axis.low, axis.high, rows if fine else jogged, 1.37 if fine else 1)(
            grid[0]
        )

    return Solution("a linear equation with constant coefficients, by the matrix exponential", values)


def _heat(
    statement: Statement,
    weights: dict[tuple[int, ...], float],
    source: Node,
    conditions: list[tuple[dict[Unknown, float], Node]],
) -> Solution:
    space, time = statement.axes
    start = Unknown((0, 0), (None, time.low))
    starts = [(w[start], right) for w, right in conditions if set(w) == {start}]
    line = _fixed_ends(statement, [c for c in conditions if set(c[0]) != {start}])
    diffusive = set(weights) == {(0, 1), (2, 0)} and weights[0, 1] * weights[2, 0] < 0
    if not (diffusive and line and len(starts) == 1) or time.name in ex.names(source):
        raise NoSolution("of partial differential equations, only heat with fixed ends has one here")
    diffusivity = -weights[2, 0] / weights[0, 1]

    def initial(s: Array) -> Array:
        return ex.evaluate(starts[0][1], {space.name: s + space.low}) / starts[0][0]

    def supplied(s: Array) -> Array:
        return ex.evaluate(source, {space.name: s + space.low}) / -weights[2, 0]

    def temperature(grid: Grid, fine: bool) -> Array:
        s, elapsed = grid[0] - space.low, grid[1] - time.low
        modes, count = (2048, 2**17) if fine else (1024, 3 * 2**13)
        k = np.arange(1, modes + 1)
        a = sine_coefficients(lambda s: initial(s) - line(s), space.length, count)[:modes]
        a = a - sine_coefficients(supplied, space.length, count)[:modes] / (k * np.pi / space.length) ** 2
        steady = line(s) + darcy.green(supplied, s, 1.0, space.length, modes)
        b = a[:, None] * heat.decay(k[:, None], elapsed, diffusivity, space.length)
        later = steady[:, None] + np.sin(np.outer(s, k) * np.pi / space.length) @ b
        return np.where(elapsed > 0, later, initial(s)[:, None])

    s = np.linspace(0, space.length, 101)
    clashes = np.abs(initial(s) - line(s)) > 1e-9 * np.abs(initial(s)).max()
    corners = tuple((x, time.low) for x, i in ((space.low, 0), (space.high, -1)) if clashes[i])
    return Solution("heat with fixed ends, by its sine series", temperature, corners)
