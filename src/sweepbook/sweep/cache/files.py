"""Which files in a book's folder a model might use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sweepbook.folders import CACHE

_OUTPUTS = frozenset({"site", "exports", "tests/tables"})
_TOOLS = frozenset({CACHE, "__pycache__", "node_modules", "site-packages"})
_MARKERS = frozenset({".sweepbook-files.json", ".sweepbook-staging", "pyvenv.cfg", "conda-meta"})
"""A folder that holds one of these is a built site or an environment."""

_PAGES = (".md", ".markdown", ".qmd", ".ipynb", ".bib", ".epub", ".pdf")
_NOT_DATA = (*_PAGES, ".py", ".log", ".lock", "~", "#", "-shm", "-wal", "-journal")
_PAGE_PARTS = (".html", ".css", ".js")


def is_output(root: Path, path: str) -> bool:
    """Whether builds or tools, rather than the author, make this folder."""
    name = path.removeprefix(f"{root}{os.sep}").replace(os.sep, "/")
    if name in _OUTPUTS or name.rpartition("/")[2] in _TOOLS or name.endswith(".egg-info"):
        return True
    return any(Path(path, marker).exists() for marker in _MARKERS)


def book_entries(root: Path) -> Iterator[str]:
    """The author's files, and folders with a final /. Links are followed, each folder once, unless hidden."""
    pending, visited = [""], set[tuple[int, int]]()
    while pending:
        folder, entries = pending.pop(), []
        with suppress(OSError):
            found = (root / folder).stat()
            if (found.st_dev, found.st_ino) not in visited:
                visited.add((found.st_dev, found.st_ino))
                entries = sorted(os.scandir(root / folder), key=lambda entry: entry.name)
        for entry in entries:
            with suppress(OSError):
                if entry.is_file():
                    yield folder + entry.name
                elif entry.is_dir() and not is_output(root, entry.path):
                    yield f"{folder}{entry.name}/"
                    if not entry.name.startswith("."):
                        pending.append(f"{folder}{entry.name}/")


def is_visible_file(name: str) -> bool:
    return name.rpartition("/")[2][:1] not in ("", ".")


def _is_data(name: str) -> bool:
    if name == "pyproject.toml" or name.startswith("templates/") or name.lower().endswith(_NOT_DATA):
        return False
    return not (name.startswith("content/") and name.endswith(_PAGE_PARTS))


def data_files(root: Path) -> list[str]:
    """The files that count as read by every model."""
    return [name for name in book_entries(root) if is_visible_file(name) and _is_data(name)]
