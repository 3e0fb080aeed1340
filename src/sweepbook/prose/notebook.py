"""The code cells of a page, as its reader found them. The package `notebooks` runs them."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Visibility = Literal["shown", "hidden", "removed"]
"""What is hidden stands in a fold, and what is removed is published nowhere."""

MADE_FOLDER = "assets/notebooks"


@dataclass(frozen=True)
class CellOptions:
    """What a cell's tags, metadata and option lines ask for. `conditions` are the profiles that it names."""

    whole: Visibility = "shown"
    input: Visibility = "shown"
    output: Visibility = "shown"
    removed_streams: frozenset[str] = frozenset()
    runs: bool = True
    may_fail: bool = False
    prints_markdown: bool = False
    fold_title: str = ""
    label: str = ""
    captions: tuple[str, ...] = ()
    table_caption: str = ""
    alt: str = ""
    stops: Mapping[str, Any] = field(default_factory=dict)
    widget_states: int = 0
    conditions: Mapping[str, str] = field(default_factory=dict)

    @property
    def publishes_input(self) -> bool:
        return "removed" not in (self.whole, self.input)

    @property
    def publishes_output(self) -> bool:
        return "removed" not in (self.whole, self.output)


@dataclass(frozen=True, eq=False)
class Cell:
    """A code cell. `line` is that of its first line of code, and `stored` are the outputs in its file.

    An `inline` cell is an expression within a sentence.
    """

    line: int
    source: str
    options: CellOptions
    stored: Sequence[Mapping[str, Any]] = ()
    inline: bool = False


@dataclass(frozen=True, eq=False)
class Notebook:
    """Each cell is also the `data` of a node in its page's tree, unless the edition leaves it out.

    `execute` is None where the page leaves it to the book's setting. `attachments` are by their URL.
    `offered` is the file for download, if there is one, less what is removed or is for another edition.
    """

    cells: tuple[Cell, ...]
    language: str
    execute: bool | None
    offered: bytes | None
    attachments: Mapping[str, bytes] = field(default_factory=dict)


def made_url(content: bytes, suffix: str) -> str:
    """The address of a file that a notebook holds or makes. Equal files share one."""
    return f"{MADE_FOLDER}/{hashlib.sha256(content).hexdigest()[:16]}{suffix}"
