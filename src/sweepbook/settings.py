"""A book's settings: the `[tool.sweepbook]` table of its pyproject.toml, all optional."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, get_args, get_origin

from sweepbook.errors import BookError, Where, suggest

FILE = "pyproject.toml"


@dataclass(frozen=True)
class Settings:
    title: str = ""
    description: str = ""
    authors: list[str] = field(default_factory=list)
    language: str = "en"
    url: str = ""
    nav: list[str] = field(default_factory=list)
    macros: dict[str, str] = field(default_factory=dict)
    bibliography: list[str] = field(default_factory=list)
    words: dict[str, str] = field(default_factory=dict)
    show_code: bool = False
    epub: bool = False
    downloads: dict[str, str] = field(default_factory=dict)
    paper: str = "A4"
    chromium: str = ""
    max_states: int = 1_000_000
    execute: bool = True
    widget_states: int = 600
    time_limit: int = 600
    profile: list[str] = field(default_factory=list)

    @property
    def direction(self) -> str:
        """`rtl` or `ltr`, as HTML's `dir`."""
        language, *subtags = self.language.lower().split("-")
        script = next((tag for tag in subtags if len(tag) == 4 and tag.isalpha()), "")
        return "rtl" if (script or language) in _RIGHT_TO_LEFT else "ltr"


_RIGHT_TO_LEFT = {
    *("ar", "arc", "ckb", "dv", "fa", "he", "iw", "ks", "ps", "sd", "ug", "ur", "yi"),
    *("adlm", "arab", "hebr", "nkoo", "syrc", "thaa"),
}
_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    list: 'a list of texts, such as ["a", "b"]',
    dict: "a table of texts",
}
_PATTERNS = {
    "url": (r"(https?://[^\s?#]+)?", "an address that starts with https://"),
    "language": (r"[A-Za-z]{2,3}(-[A-Za-z0-9]+)*", "a language tag such as en or pt-BR"),
    "paper": (r"(?i)a4|letter", "A4 or Letter"),
}


def place_of(root: Path, key: str) -> Where:
    """The line of the book's pyproject.toml on which `key` first stands within our table."""
    text = (root / FILE).read_text(encoding="utf-8-sig")
    start = max(text.find("[tool.sweepbook"), 0)
    found = re.compile(rf"(?<![\w-]){re.escape(key)}[\"']?\s*[=\].,\"']").search(text, start)
    return Where(FILE, text.count("\n", 0, found.start()) + 1 if found else None)


def _checked(key: str, value: Any, types: dict[str, Any]) -> Any:
    name = key.replace("-", "_")
    if name not in types:
        raise BookError(f"There is no setting '{key}'. {suggest(name, types)}")
    kind = get_origin(types[name]) or types[name]
    if kind is list and isinstance(value, str):
        value = [value]
    inner = value.values() if isinstance(value, dict) else value
    if type(value) is not kind or (get_args(types[name]) and not all(isinstance(v, str) for v in inner)):
        raise BookError(f"The setting '{key}' must be {_KINDS[kind]}.")
    if kind is int and value < 1:
        raise BookError(f"The setting '{key}' must be 1 or more, not {value}.")
    if name in _PATTERNS and not re.fullmatch(_PATTERNS[name][0], value):
        raise BookError(f"The setting '{key}' must be {_PATTERNS[name][1]}, not '{value}'.")
    return value.rstrip("/") + "/" if name == "url" and value else value


def _from_file(root: Path) -> Settings:
    if not (root / FILE).is_file():
        return Settings()
    try:
        table = (
            tomllib.loads((root / FILE).read_text(encoding="utf-8-sig")).get("tool", {}).get("sweepbook", {})
        )
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise BookError(
            f"This is not valid TOML in UTF-8: {error}", Where(FILE, line and int(line[1]))
        ) from None
    types = {item.name: item.type for item in fields(Settings)}
    given = {}
    for key, value in table.items():
        try:
            given[key.replace("-", "_")] = _checked(key, value, types)
        except BookError as error:
            raise error.at(place_of(root, key)) from None
    return Settings(**given)


def read_settings(root: Path, profile: Sequence[str] | str = ()) -> Settings:
    """A `profile` that is given, as names or as one text with commas, overrules the setting."""
    settings = _from_file(root)
    given = profile if isinstance(profile, str) else ",".join(profile)
    names = (given or ",".join(settings.profile)).casefold().replace(",", " ").split()
    return replace(settings, profile=sorted(set(names)))
