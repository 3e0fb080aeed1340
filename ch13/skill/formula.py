"""Read a formula. Python's parser finds its structure; only arithmetic is accepted, and nothing is run."""

import ast
import math
import re
import unicodedata
import warnings
from collections.abc import Callable, Collection
from dataclasses import replace

from ch13.skill import BadInput
from ch13.skill import expression as ex
from ch13.skill.expression import Node, add, call, minus, mul, number, power, where

MAX_LENGTH, MAX_DEPTH, MAX_PARTS, MAX_FACTORS = 20_000, 40, 20_000, 40

_SPELLINGS = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "′": "'", "’": "'", "″": "''", "⁻": "-"})
_ALIASES = {"ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "heaviside": "step"}
_COMPOUND: dict[tuple[str, int], Callable[..., Node]] = {
    ("sqrt", 1): lambda a: power(a, 0.5),
    ("tan", 1): lambda a: mul(call("sin", a), power(call("cos", a), -1)),
    ("log10", 1): lambda a: mul(call("log", a), number(1 / math.log(10))),
    ("abs", 1): lambda a: where(a, a, minus(a)),
    ("sign", 1): lambda a: where(a, ex.ONE, where(minus(a), ex.MINUS, ex.ZERO)),
    ("step", 1): lambda a: where(minus(a), ex.ZERO, ex.ONE),
    ("max", 2): lambda a, b: where(add(a, minus(b)), a, b),
    ("min", 2): lambda a, b: where(add(a, minus(b)), b, a),
}
_KNOWN = ", ".join(sorted([*ex.FUNCTIONS, *(name for name, _ in _COMPOUND), "where", "sum", "diff"]))


def spelling(name: str) -> str:
    """A name as the parser sees it. `lambda` is a Python keyword, and a favourite parameter."""
    return re.sub(r"\blambda\b", "λ", unicodedata.normalize("NFKC", name))


def parse(text: str, key: str, declared: Collection[str] = (), quantity: str = "", prime: str = "") -> Node:
    """The tree of `text`, which stands under `key` in the problem file.

    A `declared` name hides the constant pi or e. The `quantity` and its derivatives may be given a place, as
    in `u_x(0, t)`. `y''` is the second derivative by the variable `prime`.
    """
    try:
        if len(text) > MAX_LENGTH:
            raise BadInput(f"it has more than {MAX_LENGTH:,} characters")
        plain = re.sub("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0>", " ".join(text.split()))
        plain = spelling(plain.translate(_SPELLINGS)).replace("^", "**")
        if "#" in plain:
            raise BadInput("a comment belongs outside the quotation marks")
        if prime:
            plain = re.sub(r"(?<=\w)'+", lambda marks: "_" + prime * len(marks[0]), plain)
        if quantity:
            plain = _subscripted(plain, quantity, declared)
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(plain, mode="eval").body
        root = _Reader(plain.encode(), declared, quantity).read(tree, {}, 0)
        ex.fold(root, _constant)
    except (SyntaxError, ValueError):
        reason = "check its brackets, and write products as 2*x, decimals as 0.5 and numbers without units"
    except (RecursionError, MemoryError):
        reason = "it is nested too deeply"
    except OverflowError:
        reason = "a number in it is too large"
    except BadInput as error:
        reason = str(error)
    else:
        return root
    raise BadInput(f"{key}: cannot read “{text[:60]}{'…' * (len(text) > 60)}”: {reason}.")


def _subscripted(text: str, quantity: str, declared: Collection[str]) -> str:
    """du/dt and ∂²u/∂x² as u_t and u_xx, unless du or dt is a name of the user's."""

    def subscript(found: re.Match[str]) -> str:
        mark, order, by, below = found.groups("")
        if order != below or by not in declared or mark + quantity in declared or mark + by in declared:
            return found[0]
        return f"{quantity}_{by * int(order or 1)}"

    order = r"(?:(?:\*\*)?([1-9]))?"
    return re.sub(
        rf"(?<!\w)([d∂]){order} ?{quantity} ?/ ?\1([^\W\d]){order}(?![\w.]| ?\*\*)", subscript, text
    )


def equation(text: str, key: str, declared: Collection[str], quantity: str, prime: str) -> Node:
    """Left side minus right side."""
    sides = re.split(r"(?<![<>=])==?(?!=)", text)
    if len(sides) != 2:
        raise BadInput(f"{key}: “{text[:60]}” needs exactly one = sign.")
    left, right = (parse(side, key, declared, quantity, prime) for side in sides)
    return difference(left, right, " ".join(text.split()))


def difference(left: Node, right: Node, text: str) -> Node:
    """One flat sum of the terms on both sides, so that each can be compared with the others."""
    ours, theirs = (side.args if side.op == "add" else (side,) for side in (left, right))
    return Node("add", (*ours, *map(minus, theirs)), text=text)


def _constant(node: Node, args: list[float | None]) -> float | None:
    """The value of a part with no names in it, which must be finite."""
    known = tuple(number(a) for a in args if a is not None)
    if node.op in ("name", "at", "diff") or len(known) < len(args):
        return None
    value = float(ex.evaluate(replace(node, args=known))) if args else node.value
    if not math.isfinite(value):
        raise BadInput(f"{node.text[:40] or 'a part of it'} is too large, or is not a real number")
    return value


class _Reader:
    def __init__(self, source: bytes, declared: Collection[str], quantity: str) -> None:
        self.source, self.declared, self.quantity = source, declared, quantity
        self.parts = 0

    def read(self, tree: ast.expr, bound: dict[str, float], depth: int) -> Node:
        self.parts += 1
        if depth > MAX_DEPTH:
            raise RecursionError
        if self.parts > MAX_PARTS:
            raise BadInput(f"it has more than {MAX_PARTS:,} parts")
        text = self.source[tree.col_offset : tree.end_col_offset][:80].decode(errors="ignore")
        return replace(self._node(tree, bound, depth + 1), text=text.replace("**", "^"))

    def _node(self, tree: ast.expr, bound: dict[str, float], depth: int) -> Node:
        def read(part: ast.expr) -> Node:
            return self.read(part, bound, depth)

        def chain(forward: type, inverse: type, invert: Callable[[Node], Node]) -> list[Node]:
            rest, parts = tree, []
            while isinstance(rest, ast.BinOp) and isinstance(rest.op, (forward, inverse)):
                parts.append(invert(read(rest.right)) if isinstance(rest.op, inverse) else read(rest.right))
                rest = rest.left
            return [read(rest), *reversed(parts)]

        match tree:
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                return number(value)
            case ast.Name(id=name):
                constants = {} if name in self.declared else {"pi": math.pi, "π": math.pi, "e": math.e}
                known = (constants | bound).get(name)
                return ex.symbol(name) if known is None else number(known)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                return minus(read(operand)) if isinstance(sign, ast.USub) else read(operand)
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                return add(*chain(ast.Add, ast.Sub, minus))
            case ast.BinOp(op=ast.Mult() | ast.Div()):
                factors = chain(ast.Mult, ast.Div, lambda a: power(a, -1))
                if len(factors) > MAX_FACTORS:
                    raise BadInput(f"a product has more than {MAX_FACTORS} factors")
                return Node("mul", tuple(factors))
            case ast.BinOp(op=ast.Pow(), left=base, right=exponent):
                return Node("pow", (read(base), read(exponent)))
            case ast.Call(func=ast.Name(id="sum"), args=[term, ast.Name(id=n), low, high], keywords=[]):
                counts = range(_whole(read(low)), _whole(read(high)) + 1)
                return add(*(self.read(term, bound | {n: i}, depth) for i in counts))
            case ast.Call(func=ast.Name(id="diff"), args=[term, ast.Name(id=by)], keywords=[]):
                if self.quantity:
                    return Node("diff", (read(term),), by)
                raise BadInput("diff may stand only in the relation")
            case ast.Call(
                func=ast.Name(id="where"),
                args=[ast.Compare(left=left, ops=[test], comparators=[right]), yes, no],
                keywords=[],
            ) if isinstance(test, (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
                gap = add(read(left), minus(read(right)))
                branches = (yes, no) if isinstance(test, (ast.Lt, ast.Gt)) else (no, yes)
                return where(gap if isinstance(test, (ast.Gt, ast.LtE)) else minus(gap), *map(read, branches))
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
                return self._call(name, [read(a) for a in args])
        raise BadInput("a formula may hold only numbers, names, + - * / ^, brackets and the listed functions")

    def _call(self, name: str, args: list[Node]) -> Node:
        if self.quantity and self.quantity in (name, name.rpartition("_")[0]):
            return Node("at", tuple(args), name)
        function = _ALIASES.get(name.lower(), name.lower())
        if function in ex.FUNCTIONS and len(args) == 1:
            return call(function, args[0])
        if (function, len(args)) in _COMPOUND:
            return _COMPOUND[function, len(args)](*args)
        raise BadInput(f"{name} with {len(args)} argument(s) is not one of the functions ({_KNOWN})")


def _whole(node: Node) -> int:
    value = ex.fold(node, _constant)
    if value is None or value != int(value):
        raise BadInput("the limits of a sum must be whole numbers")
    return int(value)
