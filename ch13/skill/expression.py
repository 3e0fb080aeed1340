"""Formulas as trees: their exact derivatives, and their values with a bound on round-off."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np

from ch13.maths import Array
from ch13.skill import BadInput

T = TypeVar("T")
EPS = float(np.finfo(float).eps)
MAX_NODES = 50_000
Scalar = Callable[[Sequence[float]], float]


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """`op` is number, name, add, mul, pow, call, where, diff, or at (the quantity at a given place).

    Nodes compare by identity, so a part that is shared is visited once however often it is used.
    """

    op: str
    args: tuple["Node", ...] = ()
    name: str = ""
    value: float = 0.0
    text: str = ""


def number(value: float) -> Node:
    return Node("number", value=float(value))


def symbol(name: str) -> Node:
    return Node("name", name=name)


ZERO, ONE, MINUS = number(0), number(1), number(-1)


def is_zero(node: Node) -> bool:
    return node.op == "number" and node.value == 0


def add(*terms: Node) -> Node:
    kept = tuple(term for term in terms if not is_zero(term))
    return Node("add", kept) if len(kept) > 1 else (kept or (ZERO,))[0]


def mul(*factors: Node) -> Node:
    if any(map(is_zero, factors)):
        return ZERO
    kept = tuple(f for f in factors if not (f.op == "number" and f.value == 1))
    return Node("mul", kept) if len(kept) > 1 else (kept or (ONE,))[0]


def minus(node: Node) -> Node:
    return ZERO if is_zero(node) else Node("mul", (MINUS, node), text=node.text)


def power(base: Node, exponent: float) -> Node:
    return ONE if exponent == 0 else base if exponent == 1 else Node("pow", (base, number(exponent)))


def call(name: str, argument: Node) -> Node:
    return Node("call", (argument,), name)


def where(switch: Node, above: Node, otherwise: Node) -> Node:
    """`above` where the switch is positive. Every kink and step in a formula is one of these."""
    return ZERO if is_zero(above) and is_zero(otherwise) else Node("where", (switch, above, otherwise))


def _bell(a: Node) -> Node:
    return mul(number(2 / math.sqrt(math.pi)), call("exp", minus(power(a, 2))))


FUNCTIONS: dict[str, tuple[Callable[[Any], Any], Callable[[Node], Node]]] = {
    "sin": (np.sin, lambda a: call("cos", a)),
    "cos": (np.cos, lambda a: minus(call("sin", a))),
    "exp": (np.exp, lambda a: call("exp", a)),
    "log": (np.log, lambda a: power(a, -1)),
    "sinh": (np.sinh, lambda a: call("cosh", a)),
    "cosh": (np.cosh, lambda a: call("sinh", a)),
    "tanh": (np.tanh, lambda a: power(call("sech", a), 2)),
    "sech": (lambda a: 1 / np.cosh(a), lambda a: minus(mul(call("sech", a), call("tanh", a)))),
    "asin": (np.arcsin, lambda a: power(add(ONE, minus(power(a, 2))), -0.5)),
    "acos": (np.arccos, lambda a: minus(power(add(ONE, minus(power(a, 2))), -0.5))),
    "atan": (np.arctan, lambda a: power(add(ONE, power(a, 2)), -1)),
    "erf": (np.vectorize(math.erf, otypes=[float]), _bell),
    "erfc": (np.vectorize(math.erfc, otypes=[float]), lambda a: minus(_bell(a))),
}


def walk(root: Node) -> list[Node]:
    """Every distinct node, each after its arguments."""
    done: dict[Node, None] = {}
    stack = [(root, False)]
    while stack:
        node, ready = stack.pop()
        if ready:
            done[node] = None
        elif node not in done:
            stack += [(node, True), *((a, False) for a in reversed(node.args))]
        if len(done) > MAX_NODES:
            raise BadInput("A formula is too large once it is differentiated. Shorten it, or give samples.")
    return list(done)


def fold(root: Node, visit: Callable[[Node, list[T]], T]) -> T:
    """Work up from the leaves, letting go of each result after its last use."""
    nodes = walk(root)
    uses = Counter(a for node in nodes for a in node.args)
    results: dict[Node, T] = {}
    for node in nodes:
        results[node] = visit(node, [results[a] for a in node.args])
        for a in node.args:
            uses[a] -= 1
            if not uses[a]:
                del results[a]
    return results[root]


def names(root: Node) -> set[str]:
    return {node.name for node in walk(root) if node.op in ("name", "at")}


def substitute(root: Node, values: Mapping[str, Node]) -> Node:
    def visit(node: Node, args: list[Node]) -> Node:
        return values.get(node.name, node) if node.op == "name" else replace(node, args=tuple(args))

    return fold(root, visit)


def derivative(root: Node, leaf: Callable[[str], Node]) -> Node:
    """The chain rule, where `leaf` gives the derivative of each name."""

    def visit(node: Node, d: list[Node]) -> Node:
        a = node.args
        if node.op == "name":
            return leaf(node.name)
        if all(map(is_zero, d)):
            return ZERO
        match node.op:
            case "add":
                return add(*d)
            case "mul":
                return add(*(mul(*a[:i], d[i], *a[i + 1 :]) for i in range(len(a))))
            case "where":
                return where(a[0], d[1], d[2])
            case "call":
                return mul(FUNCTIONS[node.name][1](a[0]), d[0])
        if not names(a[1]):
            return mul(a[1], power(a[0], float(evaluate(a[1])) - 1), d[0])
        return mul(node, add(mul(d[1], call("log", a[0])), mul(a[1], d[0], power(a[0], -1))))

    return fold(root, visit)


def partial(root: Node, name: str) -> Node:
    return derivative(root, lambda other: ONE if other == name else ZERO)


def _apply(node: Node, a: list[Any], values: Mapping[str, Any]) -> Any:
    match node.op:
        case "number":
            return np.float64(node.value)
        case "name":
            return values[node.name]
        case "add":
            return sum(a[1:], a[0])
        case "mul":
            return math.prod(a[1:], start=a[0])
        case "pow":
            return np.power(*a)
        case "where":
            return np.where(np.isnan(a[0]), np.nan, np.where(a[0] > 0, a[1], a[2]))
    return FUNCTIONS[node.name][0](a[0])


def _spread(result: Any, values: Mapping[str, Any]) -> Array:
    shape = np.broadcast_shapes(*map(np.shape, values.values()))
    return np.broadcast_to(np.asarray(result, dtype=float), shape)


def evaluate(root: Node, values: Mapping[str, Any] | None = None) -> Array:
    """The formula's value, in the shape to which all of `values` broadcast."""
    given = values or {}
    with np.errstate(all="ignore"):
        return _spread(fold(root, lambda node, a: _apply(node, a, given)), given)


def evaluate_with_round_off(root: Node, values: Mapping[str, Any]) -> tuple[Array, Array]:
    """The value, and a running first-order bound on its floating-point error."""

    def visit(node: Node, pairs: list[tuple[Any, Any]]) -> tuple[Any, Any]:
        a, errors = [p[0] for p in pairs], [p[1] for p in pairs]
        value = _apply(node, a, values)
        carried: Any = 0.0
        if node.op == "add":
            carried = sum(errors)
        elif node.op == "mul":
            size, carried = np.abs(a[0]), errors[0]
            for factor, error in pairs[1:]:
                size, carried = size * np.abs(factor), carried * np.abs(factor) + size * error
        elif node.op == "where":
            carried = np.where(a[0] > 0, errors[1], errors[2])
        elif a:
            carried = np.abs(_apply(node, [a[0] + errors[0], *a[1:]], values) - value)
        error = carried + 2 * EPS * np.abs(value)
        return value, np.where(np.isfinite(error), error, 0.0)

    with np.errstate(all="ignore"):
        value, error = fold(root, visit)
    return _spread(value, values), _spread(error, values)


def scalar(root: Node, variables: Sequence[str]) -> Scalar:
    """The formula as a function of the variables' plain floats, which an integrator needs to be fast."""

    def visit(node: Node, parts: list[Scalar]) -> Scalar:
        first, *rest = parts or [lambda _: node.value]
        match node.op:
            case "number":
                return first
            case "name":
                return itemgetter(variables.index(node.name))
            case "add":
                return lambda v: sum([part(v) for part in parts])
            case "mul":
                return lambda v: math.prod([part(v) for part in parts])
            case "pow":
                return lambda v: math.pow(first(v), rest[0](v))
            case "where":
                return lambda v: rest[0](v) if first(v) > 0 else rest[1](v)
        function = getattr(math, node.name, FUNCTIONS[node.name][0])
        return lambda v: float(function(first(v)))

    return fold(root, visit)
