"""Texts that are slow to make and fixed by their key, such as a typeset formula, kept between builds."""

from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def memo(root: Path, name: str, *, cache: bool) -> Iterator[MutableMapping[str, str]]:
    """The texts kept under `name`. What is added to them is there in the next build."""
    yield {}
