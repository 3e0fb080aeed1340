"""Checking a claim, and finding the line on which it is made."""

import ast
import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from sweepbook.errors import BookError, Where
from sweepbook.sweep.blame import defined_at


def holds(text: str, outcome: Any) -> bool:
    """A claim's outcome as one boolean. A number is refused, since NaN would pass for true."""
    if isinstance(outcome, bool | np.bool_):
        return bool(outcome)
    if np.asarray(outcome).dtype != bool:
        raise BookError(f'the claim "{text}" must be True, False or None, but is {type(outcome).__name__}.')
    return bool(np.all(outcome))


def _lines_saying(text: str, source: bytes) -> Iterator[int]:
    """The lines of the string literals that are `text`, and of the f-strings that could give it."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant | ast.JoinedStr):
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            fixed = [re.escape(str(part.value)) if isinstance(part, ast.Constant) else "" for part in parts]
            if any(fixed) and re.fullmatch("".join(piece or ".*" for piece in fixed), text, re.DOTALL):
                yield node.lineno


def claimed_at(text: str, function: Callable[..., object]) -> Where | None:
    """Where a claim's words stand: in this function, or else in the book's code that its module names."""
    if not (own := defined_at(function)):
        return None
    named = getattr(inspect.unwrap(function), "__globals__", {}).values()
    helpers = [each for item in named for each in (vars(item).values() if inspect.ismodule(item) else [item])]
    files = {place.file for each in helpers if inspect.isfunction(each) and (place := defined_at(each))}
    others = sorted(file for file in files if not Path(file).is_absolute() and "site-packages" not in file)
    start = own.line or 0
    for file in (own.file, *others):
        with suppress(OSError, SyntaxError):
            if lines := list(_lines_saying(text, Path(file).read_bytes())):
                return Where(file, min(lines, key=lambda line: (line < start, abs(line - start))))
    return own
