"""An equation's residual on a grid, its error, and the size against which it is judged."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ch13.maths import Array
from ch13.skill import expression as ex
from ch13.skill.check.candidate import Candidate, Formula
from ch13.skill.check.statement import Equation, Grid, Statement


@dataclass(frozen=True)
class Residual:
    """`slopes` is how the residual moves with each unknown; `terms` bounds each derivative term below."""

    grid: Grid
    value: Array
    error: Array
    trusted: NDArray[np.bool_]
    as_given: bool
    slopes: dict[str, Array]
    terms: dict[str, Array]


def residual(statement: Statement, equation: Equation, candidate: Candidate, grid: Grid) -> Residual:
    def held(at: tuple[float | None, ...]) -> Grid:
        return [free if place is None else np.array([place]) for free, place in zip(grid, at, strict=True)]

    samples = {name: candidate.sample(u.orders, held(u.at)) for name, u in equation.unknowns.items()}
    values = statement.coordinates(held(equation.at)) | {name: s.value for name, s in samples.items()}
    value, error = ex.evaluate_with_round_off(equation.node, values)
    slopes, terms = {}, {}
    for name, s in samples.items():
        moved = [ex.evaluate(equation.node, values | {name: s.value + step}) for step in (s.error, -s.error)]
        error = error + np.nan_to_num(np.fmax(*np.abs(moved - value)), nan=np.inf, posinf=np.inf)
        slopes[name] = ex.evaluate(ex.partial(equation.node, name), values)
        if any(equation.unknowns[name].orders):
            terms[name] = np.nan_to_num(
                np.abs(slopes[name]) * np.maximum(np.abs(s.value) - s.error, 0), posinf=0
            )
    trusted = np.all([s.trusted for s in samples.values()], axis=0) & np.isfinite(value) & np.isfinite(error)
    return Residual(
        held(equation.at), value, error, trusted, all(s.as_given for s in samples.values()), slopes, terms
    )


def variation(candidate: Candidate, orders: tuple[int, ...], early: bool = False) -> float:
    """The range of the quantity, which ignores any offset, or the largest size of a derivative."""
    s = candidate.sample(orders, candidate.survey(early))
    usable = s.trusted & np.isfinite(s.value)
    if not usable.any():
        return 0.0
    values = s.value[usable]
    if any(orders):
        return max(float(np.max(np.abs(values) - s.error[usable])), 0.0)
    return float(np.ptp(values)) if np.ptp(values) > 1e-14 * largest(values) else 0.0


def natural_size(statement: Statement, candidate: Candidate, orders: tuple[int, ...]) -> float:
    """The size that a derivative would have if the quantity changed by its range across the domain."""
    plain = (0,) * len(orders)
    size = variation(candidate, plain) or largest(candidate.sample(plain, candidate.survey()).value)
    return float(size / np.prod([axis.length**n for axis, n in zip(statement.axes, orders, strict=True)]))


def condition_size(statement: Statement, equation: Equation, candidate: Candidate, r: Residual) -> float:
    """How far the condition's terms vary over the domain, but at a start no further than they do near it.

    Without that cap, a solution that grows a millionfold would excuse any starting value.
    """

    def reach(early: bool) -> float:
        return max(
            largest(r.slopes[n]) * variation(candidate, u.orders, early) for n, u in equation.unknowns.items()
        )

    data = ex.substitute(equation.node, dict.fromkeys(equation.unknowns, ex.ZERO))
    stated, round_off = map(largest, ex.evaluate_with_round_off(data, statement.coordinates(r.grid)))
    stated *= stated > 100 * round_off
    last = statement.axes[-1]
    others = [c for c in statement.conditions if len(statement.axes) == 1] or [equation]
    starts = all(u.at[-1] == last.low for c in others for u in c.unknowns.values())
    cap = (
        max(stated, reach(True))
        if starts
        else stated
        if stated and isinstance(candidate, Formula)
        else np.inf
    )
    natural = max(
        largest(r.slopes[n]) * natural_size(statement, candidate, u.orders)
        for n, u in equation.unknowns.items()
    )
    return min(reach(False), cap) or stated or natural


def largest(values: Array) -> float:
    return float(np.max(np.abs(values[np.isfinite(values)]), initial=0))
