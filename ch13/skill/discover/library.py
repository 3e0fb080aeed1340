"""The candidate terms: their names, their columns, and whether the data can tell them apart."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ch13.maths import Array
from ch13.maths.sparse import column_scales
from ch13.skill import BadInput, formula
from ch13.skill import expression as ex
from ch13.skill.expression import Node
from ch13.skill.problem import Problem, nearest

MAX_TERMS = 300


@dataclass(frozen=True)
class Library:
    """`variables` are the states, any inputs, then time. `allowed` lists the terms each state may use."""

    variables: list[str]
    terms: dict[str, Node]
    allowed: list[list[int]]

    @property
    def states(self) -> list[str]:
        return self.variables[: len(self.allowed)]

    def columns(self, t: Array, x: Array, inputs: Array) -> Array:
        values = dict(zip(self.variables, [*np.ascontiguousarray(x.T), *inputs.T, t], strict=True))
        theta = np.empty((len(t), len(self.terms)), order="F")
        for j, (name, node) in enumerate(self.terms.items()):
            theta[:, j] = ex.evaluate(node, values)
            if not (fine := np.abs(theta[:, j]) < 1e150).all():
                raise BadInput(
                    f"The term {name} is undefined or overflows at {self.variables[-1]} = "
                    f"{t[fine.argmin()]:g}. Remove it, or rescale the data."
                )
        return theta

    def scalar(self, term: int) -> ex.Scalar:
        return ex.scalar(list(self.terms.values())[term], self.variables)


def read_library(problem: Problem, states: list[str], inputs: list[str], time: str) -> Library:
    variables = [formula.spelling(name) for name in (*states, *inputs, time)]
    if problem.has("library.degree"):
        degree = problem.whole("library.degree", 0, 12)
        _limit(math.comb(len(states) + len(inputs) + degree, degree))
        products = (
            p for d in range(degree + 1) for p in itertools.combinations_with_replacement(variables[:-1], d)
        )
        lists = [["*".join(p) or "1" for p in products]] * len(states)
    elif isinstance(problem.get("library.terms"), dict):
        lists = [problem.texts(f"library.terms.{state}") for state in states]
    else:
        lists = [problem.texts("library.terms")] * len(states)
    terms: dict[str, Node] = {}
    allowed = []
    for texts in lists:
        _limit(len(terms) if len(texts) <= MAX_TERMS else len(texts))
        named = dict(_term(text, variables) for text in texts)
        if len(named) < len(texts):
            raise BadInput("library.terms lists one term twice. Remove the repeat.")
        terms |= named
        allowed.append([list(terms).index(name) for name in named])
    return Library(variables, terms, allowed)


def _limit(count: int) -> None:
    if count > MAX_TERMS:
        raise BadInput(
            f"The library has {count:,} terms; the limit is {MAX_TERMS}. Lower the degree, or list the terms."
        )


def _term(text: str, variables: list[str]) -> tuple[str, Node]:
    """A product of states is named by its factors in order, however it was typed."""
    node = formula.parse(text, "library.terms", variables)
    if unknown := ex.names(node) - set(variables):
        raise BadInput(
            f"library.terms: {min(unknown)} is not a state, an input or the time. "
            f"{nearest(min(unknown), variables)}"
        )
    powers: Counter[str] = Counter()
    for factor in node.args if node.op == "mul" else (node,):
        base, exponent = factor.args if factor.op == "pow" else (factor, ex.ONE)
        if base.op != "name" or exponent.op != "number" or exponent.value < 1 or exponent.value % 1:
            return "".join(text.split()).replace("**", "^"), node
        powers[base.name] += int(exponent.value)
    return "*".join(v + f"^{powers[v]}" * (powers[v] > 1) for v in variables if powers[v]), node


def redundant(theta: Array, among: Sequence[int], rates: Array) -> list[int]:
    """The columns that all but repeat a combination of earlier ones, and explain nothing more of the rates.

    Least squares would give such columns huge coefficients that cancel, which no threshold removes.
    """
    every = len(theta) // 20_000 + 1
    theta, rates = theta[::every, among], rates[::every]
    count, terms = theta.shape
    r = np.asarray(np.linalg.qr(np.hstack([theta / column_scales(theta), rates]), "r")) / math.sqrt(count)
    unexplained = np.sum(r[terms:, terms:] ** 2, axis=0)
    # Any column explains about 1/count of the noise by chance.
    slight = unexplained * (0.05 + 10 / count) + 1e-14 * np.mean(rates**2, axis=0)

    def without(j: int) -> Array:
        return np.asarray(r - np.outer(r[:, j], r[:, j] @ r) / (r[:, j] @ r[:, j]))

    spare = []
    for j in range(terms):
        if np.linalg.norm(r[:, j]) < 1e-3:
            spare.append(j)
        else:
            r = without(j)
    # Only now that the other terms have had their say can it be seen whether the rates need one of these.
    while spare:
        squares = np.sum(r[:, spare] ** 2, axis=0)
        gains = np.max((r[:, spare].T @ r[:, terms:]) ** 2 / (slight + 1e-300), axis=1)
        gains /= np.where(squares > 1e-24, squares, np.inf)
        if not gains.max() > 1:
            break
        r = without(spare.pop(int(np.argmax(gains > gains.max() / 2))))
    return [among[j] for j in spare]


def dependence(theta: Array, jitter: Array, names: list[str]) -> tuple[float, list[str]]:
    """The condition number of the scaled columns, and the terms of any combination that is all but zero.

    `jitter` is what the states' noise adds to the columns. Noise hides an exact dependence, so a combination
    that is little larger than its own jitter counts as zero too.
    """
    scales = column_scales(theta)
    squares, directions = np.linalg.eigh(theta.T @ theta / len(theta) / np.outer(scales, scales))
    sizes = np.sqrt(np.maximum(squares, 0))
    noise = np.sqrt(np.mean((jitter / scales @ directions) ** 2, axis=0))
    condition = float(sizes[-1] / sizes[0]) if sizes[0] > 3e-8 * sizes[-1] else math.inf
    null = sizes <= np.maximum(1e-3 * sizes[-1], np.minimum(1.5 * noise, 0.15))
    return condition, [
        name for name, row in zip(names, directions, strict=True) if np.linalg.norm(row[null]) > 0.1
    ]
