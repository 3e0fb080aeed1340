"""Mistakes in what an export is asked for, as against mistakes in the book."""

from collections.abc import Iterator
from contextlib import contextmanager

from sweepbook.errors import BookError


class UsageError(BookError):
    """The command line exits with 2 on these."""


@contextmanager
def in_arguments() -> Iterator[None]:
    """Whatever goes wrong inside is the fault of an argument."""
    try:
        yield
    except BookError as error:
        raise UsageError(error.message) from None
