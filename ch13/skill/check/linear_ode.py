"""The solution of c_n y⁽ⁿ⁾ + … + c_0 y = f by the matrix exponential and variation of parameters.

It is taken panel by panel, so that repeated roots, resonance and fast-growing modes need no special case.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ch13.maths import Array

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(6)
_MAX_UNKNOWNS, _MAX_PANELS = 1500, 50_000


class NoSolution(Exception):
    """The message says why none is offered."""


@dataclass(frozen=True)
class Condition:
    """Σ weight · y^(order)(place) = value."""

    terms: Sequence[tuple[float, int, float]]
    value: float


def solve(
    c: Array,
    f: Callable[[Array], Array],
    low: float,
    high: float,
    conditions: Sequence[Condition],
    refine: float,
) -> Callable[[Array], Array]:
    n = len(c) - 1
    rate = max(float(np.abs(np.roots(c[::-1])).max()), 1 / (high - low))
    marching = all(place == low for condition in conditions for _, _, place in condition.terms)
    count = refine * max(64, rate * (high - low) / 2)
    if count > (_MAX_PANELS if marching else _MAX_UNKNOWNS / n):
        raise NoSolution("the solution changes too fast across the domain")
    panels = math.ceil(count)
    h = (high - low) / panels
    # The state is y⁽ʲ⁾/rateʲ, which keeps the companion matrix near 1 whatever the units.
    companion = np.eye(n, k=1)
    companion[-1] = -c[:-1] / c[-1] / rate ** np.arange(n, 0, -1.0)
    series = np.array(
        [np.linalg.matrix_power(companion, k) / math.factorial(k) for k in range(40)], dtype=float
    )

    def flow(span: Array) -> Array:
        return np.asarray(np.tensordot(np.polynomial.polynomial.polyvander(rate * span, 39), series, 1))

    def advance(start: Array, span: Array) -> tuple[Array, Array]:
        inner = span[:, None] * (_NODES + 1) / 2
        pushes = f(start[:, None] + inner) * _WEIGHTS * span[:, None] / (2 * c[-1] * rate ** (n - 1))
        return flow(span), np.einsum("pgi,pg->pi", flow(span[:, None] - inner)[..., -1], pushes)

    def locate(x: Array) -> tuple[Array, Array, Array]:
        i = np.clip((x - low) // h, 0, panels - 1)
        return i, *advance(low + i * h, x - (low + i * h))

    steps, pushes = advance(low + h * np.arange(panels), np.full(panels, h))
    size = n if marching else n * panels
    matrix, right = np.eye(size), np.concatenate([np.zeros(n), pushes.ravel()])[:size]
    for i in range(1, size // n):
        matrix[n * i : n * i + n, n * i - n : n * i] = -steps[0]
    for row, condition in enumerate(conditions):
        matrix[row], right[row] = 0, condition.value
        for weight, order, place in condition.terms:
            (panel,), (carry,), (push,) = locate(np.array([place]))
            matrix[row, n * int(panel) : n * int(panel) + n] += weight * rate**order * carry[order]
            right[row] -= weight * rate**order * push[order]
    norms = np.abs(matrix).max(axis=1, keepdims=True)
    probe = np.random.default_rng(0).standard_normal((size, 1))
    try:
        solved = np.linalg.solve(matrix / norms, np.hstack([right[:, None] / norms, probe]))
    except np.linalg.LinAlgError:
        solved = np.full((size, 2), np.inf)
    if not np.abs(solved[:, 1]).max() < 1e10:
        raise NoSolution("the conditions do not fix one solution, so others may fit them as well")
    states = list(solved[:, 0].reshape(-1, n))
    for i in range(len(states), panels):
        states.append(steps[0] @ states[-1] + pushes[i - 1])
    starts = np.array(states)

    def solution(x: Array) -> Array:
        i, carry, push = locate(x)
        return np.asarray(np.sum(carry[:, 0] * starts[i.astype(int)], axis=1) + push[:, 0])

    return solution
