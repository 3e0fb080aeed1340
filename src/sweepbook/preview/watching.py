"""Noticing changes to a book's own files."""

import os
import re
from collections.abc import AsyncIterator
from pathlib import Path

from watchfiles import awatch

from sweepbook.folders import ENVIRONMENT_MARKS, SITE_MANIFEST

_SCRATCH = re.compile(r"[.#].*|.*~|.*\.(sw.|tmp|pyc|log)|.*___jb_\w+___|4913|__pycache__|node_modules")


def _is_source(root: Path, path: Path) -> bool:
    """Not an editor's scratch file, an environment, or what a build or an export writes."""
    if _SCRATCH.fullmatch(path.name) or path in (root / "site", root / "exports"):
        return False
    return not any(os.path.lexists(path / mark) for mark in (SITE_MANIFEST, *ENVIRONMENT_MARKS))


def _places(root: Path) -> set[Path]:
    """Each folder, and each linked file. A recursive watch would also walk every environment in the book."""
    places: dict[str, Path] = {}
    for folder, folders, files in os.walk(root, followlinks=True):
        seen = places.setdefault(os.path.realpath(folder), Path(folder)) != Path(folder)
        folders[:] = [name for name in folders if not seen and _is_source(root, Path(folder, name))]
        linked = (path for name in files if (path := Path(folder, name)).is_symlink() and path.exists())
        places |= {os.path.realpath(path): path for path in linked}
    return set(places.values())


async def changes(root: Path) -> AsyncIterator[set[Path]]:
    """Each burst of changed files. The caller must not wait between bursts, or one may go unseen."""
    while True:
        places = _places(root)
        try:
            async for burst in awatch(
                *places,
                watch_filter=lambda _, path: Path(path) == root or _is_source(root, Path(path)),
                recursive=False,
                step=15,
                debounce=300,
                ignore_permission_denied=True,
            ):
                paths = {Path(path) for _, path in burst}
                yield paths
                if any(path.is_dir() or path.is_symlink() or path in places for path in paths):
                    break
        except FileNotFoundError:
            # A folder went between the walk and the watch.
            if not root.is_dir():
                raise
