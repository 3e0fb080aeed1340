"""A problem file: typed access to its keys, and the questions that it leaves open."""

import difflib
import math
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ch13.maths import Array
from ch13.skill import BadInput, MissingFacts, formula
from ch13.skill import expression as ex

MAX_POINTS = 100_000
_UNANSWERED = ("", "?", "todo", "tbd", "...", "…")


def read_text(path: Path, megabytes: int) -> str:
    """A UTF-8 file of a bounded size."""
    try:
        if not path.is_file():
            raise BadInput(f"There is no file {path}. Paths in a problem are relative to the problem file.")
        if path.stat().st_size > megabytes * 1e6:
            raise BadInput(f"{path.name} is larger than the limit of {megabytes} MB.")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if "\0" in text:
        raise BadInput(f"{path.name} is not UTF-8 text. Save it as UTF-8 (from a spreadsheet: CSV UTF-8).")
    return text


def nearest(word: str, options: Collection[str]) -> str:
    """A suggestion to end a message with."""
    close = difflib.get_close_matches(word.lower(), options, 1)
    return f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(options)}."


def to_number(value: object, key: str) -> float:
    """A TOML number, or a formula with no names such as "2*pi"."""
    if isinstance(value, str) and not ex.names(node := formula.parse(value, key)):
        return float(ex.evaluate(node))
    if isinstance(value, (int, float)) and not isinstance(value, bool) and abs(value) < 1e308:
        return float(value)
    raise BadInput(f"{key} must be a finite number, not {str(value)[:40]!r}.")


class Problem:
    """Keys are dotted, as in `model.relation`. `layout` gives each section's keys, or "*" for any."""

    def __init__(self, path: Path, layout: Mapping[str, str]) -> None:
        self.path = path
        self.questions: dict[str, str] = {}
        try:
            self.data = tomllib.loads(read_text(path, 1))
        except (ValueError, RecursionError) as error:
            reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
            raise BadInput(f'Not valid TOML: {reason}. Text needs straight quotes: "like this".') from None
        for section, keys in self.data.items():
            if section not in layout:
                raise BadInput(f"[{section}] is not a section for this command. {nearest(section, layout)}")
            if not isinstance(keys, dict):
                raise BadInput(f"{section} must be a section: write [{section}] on a line above its keys.")
            if layout[section] != "*":
                self.table(section, layout[section].split())

    def get(self, key: str) -> Any:
        """The value, or None where it is absent or only a placeholder."""
        value: Any = self.data
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        blank = value in ([], {}) or (isinstance(value, str) and value.strip().lower() in _UNANSWERED)
        return None if blank else value

    def has(self, *keys: str) -> bool:
        return any(self.get(key) is not None for key in keys)

    def require(self, question: str, key: str, *alternatives: str) -> None:
        """Note the question, unless exactly one of the keys answers it."""
        given = [k for k in (key, *alternatives) if self.has(k)]
        if len(given) > 1:
            raise BadInput(f"Give {given[0]} or {given[1]}, not both.")
        if not given:
            self.questions[key] = question

    def ask(self) -> None:
        """Raise every open question at once."""
        if self.questions:
            raise MissingFacts(self.questions)

    def table(self, key: str, allowed: Collection[str] = ()) -> dict[str, Any]:
        value = self.get(key)
        if value is not None and not isinstance(value, dict):
            raise BadInput(f"{key} must be a table, such as {{ {next(iter(allowed), 'name')} = ... }}.")
        for name in value or {}:
            if allowed and name not in allowed:
                raise BadInput(f"{key}.{name} is not a known key. {nearest(name, allowed)}")
        return value or {}

    def text(self, key: str, default: str = "") -> str:
        value = self.get(key)
        return default if value is None else _to_text(value, key)

    def texts(self, key: str) -> list[str]:
        value = self.get(key)
        items = [] if value is None else value if isinstance(value, list) else [value]
        return [_to_text(item, key) for item in items]

    def choice(self, key: str, options: Collection[str], default: str = "") -> str:
        value = self.text(key, default).lower().replace("_", "-").replace(" ", "-")
        if value and value not in options:
            raise BadInput(f"{key} cannot be “{value}”. {nearest(value, options)}")
        return value

    def flag(self, key: str) -> bool:
        if not isinstance(self.get(key), bool | None):
            raise BadInput(f"{key} must be true or false, without quotation marks.")
        return bool(self.get(key))

    def number(self, key: str, low: float = -math.inf, high: float = math.inf, default: float = 0.0) -> float:
        if not self.has(key):
            return default
        value = to_number(self.get(key), key)
        if not low <= value <= high:
            span = f"at least {low:g}" if math.isinf(high) else f"from {low:g} to {high:g}"
            raise BadInput(f"{key} must be {span}, not {value:g}.")
        return value

    def whole(self, key: str, low: int, high: int, default: int = 0) -> int:
        value = self.number(key, low, high, default)
        if value != int(value):
            raise BadInput(f"{key} must be a whole number, not {value:g}.")
        return int(value)

    def numbers(self, key: str, most: int = MAX_POINTS) -> Array:
        value = self.get(key)
        items = value if isinstance(value, list) else [value]
        if len(items) > most:
            raise BadInput(f"{key} has more than the limit of {most:,} numbers.")
        return np.array([to_number(item, key) for item in items])

    def points(self, key: str, low: float, high: float) -> Array:
        """A list of places, or { from, to, count }, inside [low, high]."""
        if isinstance(self.get(key), dict):
            self.table(key, ("from", "to", "count"))
            points = np.linspace(
                self.number(f"{key}.from"),
                self.number(f"{key}.to"),
                self.whole(f"{key}.count", 1, MAX_POINTS),
            )
        else:
            points = self.numbers(key)
        outside = np.maximum(low - points, points - high) > 1e-9 * (high - low)
        if outside.any():
            raise BadInput(f"{key}: {points[outside][0]:g} lies outside the domain, {low:g} to {high:g}.")
        return np.clip(points, low, high)

    def require_points(self, question: str, key: str) -> None:
        self.require(f"{question} Give a list, or {{ from = ..., to = ..., count = ... }}.", key)
        if isinstance(self.get(key), dict):
            for part in ("from", "to", "count"):
                self.require(f"{question} What is its “{part}”?", f"{key}.{part}")

    def file(self, key: str) -> Path:
        return self.path.parent / self.text(key)


def _to_text(value: object, key: str) -> str:
    if isinstance(value, bool) or not isinstance(value, (str, int, float)):
        raise BadInput(f"{key} must be text in quotation marks.")
    return str(value).strip()
