"""What a reader makes of a file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sweepbook.prose.notebook import Notebook
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.tree import Dialect, PageParser

NewParser = Callable[[Dialect | None], PageParser]
"""Gives the parser for one file of the book, in a dialect of Markdown or else in the book's own."""


class Body(NamedTuple):
    """A file's parsed text, and its code cells if it is a notebook."""

    tree: Node
    notebook: Notebook | None = None


@dataclass(frozen=True)
class Document:
    """A file's front matter, and a function that parses its body.

    The body waits until it is asked for, so that a mistake in a draft does not stop the build.
    """

    meta: Mapping[str, Any]
    parser: PageParser
    parse: Callable[[], Body]
    key: str = ""
    """A digest of the file's text and of how it is read."""
