"""What passes between the preview and the process that builds for it."""

import pickle
from dataclasses import dataclass, field
from pathlib import Path

HEADER = 8
HASHED = ("assets/", "frames/")
"""Our files in these folders are named by their content."""


@dataclass(frozen=True)
class Order:
    """`held` names the hashed files that the preview has already. `downloads` are those of the last build."""

    root: Path
    jobs: int | None = None
    scheduler: str = ""
    held: frozenset[str] = frozenset()
    downloads: tuple[tuple[str, bytes], ...] = ()


@dataclass(frozen=True)
class Outcome:
    """A build's site, or its error. A file that is None is one that the preview holds."""

    files: dict[str, bytes | Path | None] = field(default_factory=dict)
    error: str = ""
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    downloads: tuple[tuple[str, bytes], ...] = ()


@dataclass(frozen=True)
class Farewell:
    """The last message: the files that the book's own code wrote, and the libraries to import next time."""

    written: frozenset[str] = frozenset()
    modules: tuple[str, ...] = ()
    outdated: bool = False


def framed(message: Order | Outcome | Farewell) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(HEADER) + data
