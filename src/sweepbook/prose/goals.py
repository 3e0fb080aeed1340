"""An exercise's goal, such as `outcome = shrunk, error < 0.1`, as the states that meet it."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any

from sweepbook.errors import BookError, suggest
from sweepbook.model.controls import slug
from sweepbook.sweep.column import Column
from sweepbook.sweep.result import Sweep

_CONDITION = re.compile(
    r"(?P<no>not\s+)?(?P<name>[^\s<>=!≤≥≠]+)\s*(?:(?P<sign>[<>=!]=|=[<>]|[<>=≤≥≠])\s*(?P<bound>.+))?"
)
_SIGNS = {"==": "=", "=<": "<=", "=>": ">=", "≤": "<=", "≥": ">=", "≠": "!="}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SAME = 1e-9
"""Numbers this close are equal, so that round-off decides no exercise."""


def is_number(item: object) -> bool:
    return isinstance(item, int | float) and not isinstance(item, bool)


def read_number(text: str) -> float:
    """A number or a percentage that an author wrote."""
    try:
        number = float(text.replace("−", "-").removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise BookError(f"'{text}' is not a number. Write one such as 0.05, 1e-3 or 5%.")
    return number


def _comparison(sign: str, bound: float) -> Callable[[Any], bool]:
    def test(item: Any) -> bool:
        if not is_number(item) or math.isnan(item):
            return False
        if math.isclose(item, bound, rel_tol=_SAME):
            return sign in ("=", "<=", ">=")
        return sign == "!=" or (sign in _ORDERS and _ORDERS[sign](item, bound))

    return test


def _condition(sweep: Sweep, text: str) -> Column[bool]:
    found = _CONDITION.fullmatch(text)
    if not found or (found["no"] and found["sign"]):
        raise BookError(
            f"'{text}' is not a condition. Write one such as 'erased', 'not erased', 'outcome = shrunk' or "
            "'error < 0.1', and join several with commas."
        )
    name, sign, column = found["name"], _SIGNS.get(found["sign"], found["sign"]), sweep.column(found["name"])
    if not sign:
        if not any(isinstance(item, bool) for item in column.pool):
            raise BookError(f"'{name}' is not true or false. Compare it with something, as in '{name} = …'.")
        return column.map(lambda item: item is (not found["no"]))
    bound = found["bound"].strip("\"'")
    if name in sweep.grid.names and sign in ("=", "!="):
        stop = sweep.grid.controls[sweep.grid.axis(name)].find(bound)
        return Column(range(len(column.pool)), column.codes).map(lambda at: (at == stop) == (sign == "="))
    words = {slug(item) for item in column.pool if isinstance(item, str | bool)}
    if words and sign in ("=", "!=") and (bound in words or not any(map(is_number, column.pool))):
        if bound not in words:
            raise BookError(f"'{name}' is never '{bound}'. {suggest(bound, sorted(words))}")
        return column.map(lambda item: item == item and (slug(item) == bound) == (sign == "="))
    if not any(map(is_number, column.pool)):
        raise BookError(f"'{name}' is not a number, so it cannot be compared with '{sign}'.")
    return column.map(_comparison(sign, read_number(bound)))


def goal_column(sweep: Sweep, goal: str) -> Column[bool]:
    """Whether each state meets all the conditions of `goal`, which are joined by commas or "and"."""
    if re.search(r"\d,\d", goal):
        raise BookError(f"In the goal '{goal}', write numbers with a point and no comma, as in 1.5 or 1250.")
    conditions = [_condition(sweep, text.strip()) for text in re.split(r",|\sand\s", goal)]
    return Column.zip(*conditions).map(all)
