"""What a reader makes of a file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.tree import PageParser


@dataclass(frozen=True)
class Document:
    """A file's front matter, and a function that parses its body.

    The body waits until it is asked for, so that a mistake in a draft does not stop the build.
    """

    meta: Mapping[str, Any]
    parser: PageParser
    parse: Callable[[], Node]
