"""The one kind of error that an author is shown, and the words that such errors share."""

from collections.abc import Iterable
from typing import NamedTuple

CELL_LINES = 100_000
"""In a notebook, a `Where.line` is the cell's number times this, plus the line within the cell."""


class Where(NamedTuple):
    """A place in the book: a path relative to its folder, and a line if one is known."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        if self.line and self.file.lower().endswith(".ipynb"):
            cell, line = divmod(self.line, CELL_LINES)
            return self.file + (f", cell {cell}" if cell else "") + (f", line {line}" if line else "")
        return f"{self.file}:{self.line}" if self.line else self.file


class BookError(Exception):
    """A mistake in a book. The command line prints it without a traceback."""

    def __init__(self, message: str, where: Where | None = None) -> None:
        super().__init__(message, where)
        self.message = message
        self.where = where

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where else self.message

    def at(self, where: Where | None) -> "BookError":
        """This error, placed at `where` unless it knows its place already."""
        return BookError(self.message, self.where or where)


class UsageError(BookError):
    """A mistake in a command's arguments, and not in the book. The command line exits with 2 on it."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name nearest to `name`, and lists the rest when they are few."""
    from difflib import get_close_matches

    names = list(valid)
    if not names:
        return "There are none to choose from."
    folded = {candidate.lower(): candidate for candidate in names}
    close = get_close_matches(name.lower(), folded, n=1, cutoff=0.5)
    listing = f"Choose from: {', '.join(names[:24])}{', …' if len(names) > 24 else '.'}"
    if not close:
        return listing
    return f"Did you mean '{folded[close[0]]}'?" + (f" {listing}" if 1 < len(names) <= 24 else "")


def counted(count: int, noun: str) -> str:
    """'1 state', '1,200 states'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
