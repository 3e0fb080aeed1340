"""The solution of any ordinary differential equation whose start is given, by numerical integration."""

import warnings
from itertools import count

import numpy as np

from ch13.maths import Array
from ch13.skill import expression as ex
from ch13.skill.check.analytic import Solution, linear_form
from ch13.skill.check.linear_ode import NoSolution
from ch13.skill.check.statement import Grid, Statement

MAX_EVALUATIONS = 600_000


def _start(statement: Statement, order: int) -> Array:
    """The quantity and its lower derivatives at the start of the axis."""
    weights, values = np.zeros((order, order)), np.zeros(order)
    if not order or len(statement.conditions) != order:
        raise NoSolution("its start is not given")
    for row, condition in enumerate(statement.conditions):
        form = linear_form(condition)
        if not form or any(u.at != (statement.axes[0].low,) or u.orders[0] >= order for u in form[0]):
            raise NoSolution("its start is not given")
        for unknown, weight in form[0].items():
            weights[row, unknown.orders[0]] += weight
        values[row] = ex.evaluate(form[1])
    if np.linalg.matrix_rank(weights) < order:
        raise NoSolution("its start is not given")
    return np.asarray(np.linalg.solve(weights, values))


def _highest_derivative(statement: Statement, order: int) -> ex.Scalar:
    """The relation solved for its highest derivative, as a function of the axis and the lower ones."""
    relation, variables = statement.relation, [statement.names[0], *(f"#{n}" for n in range(order + 1))]
    node = ex.substitute(
        relation.node, {name: ex.symbol(variables[1 + u.orders[0]]) for name, u in relation.unknowns.items()}
    )
    slope = ex.partial(node, variables[-1])
    if variables[-1] in ex.names(slope):
        raise NoSolution("the relation is not linear in its highest derivative")
    rest = ex.substitute(node, {variables[-1]: ex.ZERO})
    return ex.scalar(ex.mul(ex.MINUS, rest, ex.power(slope, -1)), variables[:-1])


def integrate(statement: Statement, size: float) -> Solution:
    """`size` is about how large the quantity is. Raises NoSolution, now or when it is evaluated."""
    if len(statement.axes) != 1:
        raise NoSolution("it is a partial differential equation")
    (axis,), order = statement.axes, statement.relation.order(0)
    start, highest = _start(statement, order), _highest_derivative(statement, order)
    # A small start is followed in proportion, or growth would magnify the integrator's own error.
    scales = np.where(start, np.abs(start), (size or 1.0) / axis.length ** np.arange(order))

    def values(grid: Grid, fine: bool) -> Array:
        from scipy.integrate import odeint

        evaluations, tolerance = count(), 1e-12 if fine else 3e-11

        def rate(state: Array, at: float) -> list[float]:
            if next(evaluations) > MAX_EVALUATIONS:
                raise NoSolution("it changes too often to integrate across the domain")
            lower = state.tolist()
            return [*lower[1:], highest([at, *lower])]

        places, positions = np.unique([axis.low, *grid[0]], return_inverse=True)
        limits = {
            "hmax": axis.length / 2000,
            "mxstep": MAX_EVALUATIONS,
            "tcrit": [max(axis.high, places[-1])],
        }
        try:
            with warnings.catch_warnings(action="error"):
                path = odeint(rate, start, places, rtol=tolerance, atol=tolerance * scales, **limits)  # type: ignore[call-overload]
        except (ArithmeticError, ValueError, Warning):
            raise NoSolution("it blows up, or is singular, inside the domain") from None
        return np.asarray(path[positions[1:], 0])

    return Solution("the solution from the given start, by numerical integration", values, kind="numerical")
