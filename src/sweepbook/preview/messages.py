"""What passes between the preview and the process that builds for it."""

import pickle
from dataclasses import dataclass, field
from pathlib import Path

from sweepbook.preview.page_ids import PageFacts

HEADER = 8
HASHED = ("assets/", "frames/")
"""Our files in these folders are named by their content."""


@dataclass(frozen=True)
class BuildRequest:
    """`held` names the hashed files that the preview has already. `downloads` are those of the last build."""

    root: Path
    profile: tuple[str, ...] = ()
    jobs: int | None = None
    scheduler: str = ""
    held: frozenset[str] = frozenset()
    downloads: tuple[tuple[str, bytes], ...] = ()


@dataclass(frozen=True)
class BuildResult:
    """A build's site, or its error. A file that is None is one that the preview holds.

    `modules` are the libraries that the next process should import while it waits. Unless it
    `is_complete`, widgets are still being swept.
    """

    files: dict[str, bytes | Path | None] = field(default_factory=dict)
    pages: tuple[PageFacts, ...] = ()
    error: str = ""
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()
    downloads: tuple[tuple[str, bytes], ...] = ()
    is_complete: bool = True

    @property
    def messages(self) -> tuple[str, ...]:
        return self.error, *self.warnings, *self.notes


@dataclass(frozen=True)
class BuildFinished:
    """The end of a request, with the files that the book's own code wrote.

    `outdated` says that packages changed while the process waited, so that it built nothing.
    """

    written: frozenset[str] = frozenset()
    holds_sweeps: bool = False
    outdated: bool = False


def framed(message: BuildRequest | BuildResult | BuildFinished) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(HEADER) + data
