"""The approved tables of a book: checking fresh sweeps against them, and approving new ones."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sweepbook.errors import BookError, Where
from sweepbook.sweep.compare import Change, compare
from sweepbook.sweep.tables import FORMAT

FOLDER = "tests/tables"


def _is_table(file: Path) -> bool:
    """Other JSON may be kept in the folder, and is neither compared nor deleted."""
    try:
        return {"format", "id", "controls"} <= set(json.loads(file.read_bytes()).keys())
    except (ValueError, AttributeError):
        return False


def _compared(file: Path, fresh: dict[str, Any], tolerance: float) -> list[Change]:
    try:
        approved = json.loads(file.read_bytes())
        if approved["format"] > FORMAT:
            message = (
                f"This table has format {approved['format']}, from a later Sweepbook. Upgrade to read it."
            )
            raise BookError(message, Where(f"{FOLDER}/{file.name}"))
        return compare(approved, fresh, tolerance)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        line = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        return [
            Change(
                fresh["id"], f"{FOLDER}/{file.name}", f"is damaged{line}; restore it, or approve a new one"
            )
        ]


def changes(root: Path, tables: Mapping[str, str], tolerance: float) -> list[Change]:
    """How the fresh `tables`, by id, differ from the approved ones."""
    found = []
    for id, text in tables.items():
        if (file := root / FOLDER / f"{id}.json").is_file():
            found += _compared(file, json.loads(text), tolerance)
        else:
            found.append(Change(id, f"{FOLDER}/{file.name}", "is missing: no table has been approved"))
    for file in sorted((root / FOLDER).glob("*.json")):
        if file.stem not in tables and _is_table(file):
            found.append(
                Change(file.stem, f"{FOLDER}/{file.name}", "is left over: no page has this illustration")
            )
    return found
