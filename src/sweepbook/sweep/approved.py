"""The approved tables of a book, and how fresh sweeps differ from them."""

import ast
import json
from collections.abc import Collection
from pathlib import Path

from sweepbook.errors import BookError, Where
from sweepbook.model.values import Tolerance
from sweepbook.sweep.allowances import TOLERANCE
from sweepbook.sweep.compare import Change, compare
from sweepbook.sweep.result import Sweep
from sweepbook.sweep.tables import FORMAT, table_text

FOLDER = "tests/tables"


def format_of(file: Path) -> object:
    """A table's format; None for other JSON, which may be kept in the folder and is left alone."""
    try:
        table = json.loads(file.read_bytes())
        return table["format"] if {"id", "controls"} <= table.keys() else None
    except (OSError, ValueError, KeyError, AttributeError):
        return None


def _tolerance(declared: Tolerance | None, asked: float) -> Tolerance:
    """What was declared holds, unless a looser tolerance is asked for."""
    if declared and (asked == TOLERANCE or declared.relative >= asked):
        return declared
    return Tolerance(asked, declared.absolute if declared else 0)


def changes_in(root: Path, sweep: Sweep, tolerance: float) -> list[Change]:
    """How a fresh sweep differs from its approved table."""
    name, illustration = f"{FOLDER}/{sweep.id}.json", sweep.illustration
    if not (root / name).is_file():
        return [Change(sweep.id, name, "is missing: no table has been approved")]
    fresh = json.loads(table_text(sweep))
    own = {key: v.tolerance for key, v in illustration.values.items() if isinstance(v.tolerance, Tolerance)}
    of_values = {key: _tolerance(own.get(key, illustration.tolerance), tolerance) for key in sweep.values}
    try:
        approved = json.loads((root / name).read_bytes())
        if approved["format"] > FORMAT:
            message = (
                f"This table has format {approved['format']}, from a later Sweepbook. Upgrade to read it."
            )
            raise BookError(message, Where(name))
        return compare(approved, fresh, _tolerance(illustration.tolerance, tolerance).relative, of_values)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        line = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        return [Change(sweep.id, name, f"is damaged{line}; restore it, or approve a new one")]


def declared_id(root: Path, target: str) -> str | None:
    """The id in the decorator of `module:function`, if it is written there. The module is not run,
    since another edition may need packages that are not installed."""
    module, _, name = target.partition(":")
    path = root.joinpath(*module.split("."))
    try:
        source = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes()
        statements = ast.parse(source).body
    except (OSError, SyntaxError, ValueError):
        return None
    for node in statements:
        for decorator in (
            node.decorator_list if isinstance(node, ast.FunctionDef) and node.name == name else ()
        ):
            match decorator:
                case ast.Call(called, [ast.Constant(str(id)), *_]) if ast.unparse(called).endswith(
                    "illustration"
                ):
                    return id
    return None


def left_over(root: Path, ids: Collection[str | None]) -> list[Change]:
    """The tables that have none of these ids. None stands for an unknown id, which any table might have."""
    return [
        Change(file.stem, f"{FOLDER}/{file.name}", "is left over: no page has this illustration")
        for file in ([] if None in ids else sorted((root / FOLDER).glob("*.json")))
        if file.stem not in ids and format_of(file) is not None
    ]
