"""Which files in a book's folder a model might use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_OUTPUTS = frozenset({"site", "exports", "tests/tables"})
_TOOLS = frozenset({"__pycache__", "node_modules", "site-packages"})
_MARKERS = frozenset({".sweepbook-files.json", ".sweepbook-staging", "pyvenv.cfg", "conda-meta"})
"""A folder that holds one of these is a built site or an environment."""

_NOT_DATA = (".py", ".md", ".markdown", ".bib", ".ipynb", ".epub", ".pdf", ".log", ".lock", "~", "#")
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


def book_files(root: Path) -> Iterator[str]:
    return filter(is_visible_file, book_entries(root))


def _is_data(name: str) -> bool:
    if name == "pyproject.toml" or name.startswith("templates/") or name.lower().endswith(_NOT_DATA):
        return False
    return not (name.startswith("content/") and name.endswith(_PAGE_PARTS))


def _left_by_reading(root: Path, name: str) -> bool:
    """SQLite keeps an index and an empty journal beside a database while it is open."""
    with suppress(OSError):
        return name.endswith("-shm") or (name.endswith("-wal") and not (root / name).stat().st_size)
    return True


def data_files(root: Path) -> list[str]:
    """The files that count as read by every model, since a compiled library could read them unseen."""
    return [name for name in book_files(root) if _is_data(name) and not _left_by_reading(root, name)]
