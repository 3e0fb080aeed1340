"""Fingerprints of the engine and of the installed packages, taken without importing any of them."""

import hashlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sweepbook.sweep.loading import ENGINE, library_folders


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def signature(path: str | Path, installed: bool = False) -> str:
    """Changes whenever the file is written or a link leads to another, even one of the same size and time."""
    try:
        found = os.stat(path)  # noqa: PTH116  (a Path for each of thousands of files costs more than the call)
    except (OSError, ValueError):
        return "absent"
    # uv links one file into many environments, and each new link counts as a change of its status.
    changed = 0 if installed and found.st_nlink > 1 else found.st_ctime_ns
    return f"{found.st_size}:{found.st_mtime_ns}:{changed}:{found.st_ino}"


def _files(folder: Path) -> Iterable[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__"]
        yield from (f"{parent}{os.sep}{name}" for name in names)


def _installations() -> Iterable[str]:
    for folder in library_folders():
        with suppress(OSError), os.scandir(folder) as entries:
            yield from (e.path for e in entries if e.name.endswith((".dist-info", ".egg-info", ".pth")))


def edition(*parts: str) -> str:
    """Python, the installed packages, and these folders of the engine."""
    paths = {*_installations(), *(file for part in parts for file in _files(ENGINE / part))}
    return digest(sys.version, [(path, signature(path, installed=True)) for path in sorted(paths)])
