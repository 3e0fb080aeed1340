"""Fingerprints of the software and of each input that a model can have, which change when it does."""

import glob
import hashlib
import os
import sys
from collections.abc import Iterable, Mapping, MutableMapping
from contextlib import suppress
from pathlib import Path
from time import time_ns

from sweepbook.model.libraries import ENGINE
from sweepbook.sweep.cache.files import is_output
from sweepbook.sweep.loading import library_folders
from sweepbook.sweep.workers.threads import VARIABLES

HASHED_BYTES = 4_000_000
"""A file up to this size is known by its content, and so may be rewritten; a larger one by its signature."""

_SETTLED_NS = 3_000_000_000


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def signature(path: str | Path, installed: bool = False) -> str:
    """A file's status, which changes whenever it is written or a link leads to another."""
    try:
        found = os.stat(path)  # noqa: PTH116  (a Path for each of thousands of files costs more than the call)
    except (OSError, ValueError):
        return "absent"
    # uv links one file into many environments, and each new link counts as a change of its status.
    changed = 0 if installed and found.st_nlink > 1 else found.st_ctime_ns
    return f"{found.st_size}:{found.st_mtime_ns}:{changed}:{found.st_ino}"


def _files_under(root: Path, folder: Path) -> Iterable[str]:
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not is_output(root, f"{parent}{os.sep}{name}")]
        yield from (f"{parent}{os.sep}{name}" for name in names)


def software_fingerprint(*parts: str) -> str:
    """Python, the installed packages, and these folders of the engine, or else all of it."""
    paths = {
        f"{parent}{os.sep}{name}"
        for part in parts or [""]
        for parent, _, names in os.walk(ENGINE / part)
        if not parent.endswith("__pycache__")
        for name in names
    }
    for folder in library_folders():
        with suppress(OSError), os.scandir(folder) as entries:
            paths.update(e.path for e in entries if e.name.endswith((".dist-info", ".egg-info", ".pth")))
    return digest(sys.version, [(path, signature(path, installed=True)) for path in sorted(paths)])


class Fingerprinter:
    """Gives the fingerprint of an input, which is written `kind:name`. A path in the book is relative.

    The kinds are file, tree (a folder's files), listing, glob, exists, library, variable and environment.
    `portable` fingerprints are alike on two machines that have the same data.
    """

    def __init__(self, root: Path, portable: bool = False, hashes: MutableMapping[str, str] | None = None):
        self.root, self.portable, self.hashes = root, portable, {} if hashes is None else hashes
        # A model may set variables, and what it depends on is how it found them.
        self.environment: Mapping[str, str] = {k: v for k, v in os.environ.items() if k not in VARIABLES}

    def _file(self, path: Path) -> str:
        before, found = signature(path), path.stat()
        if not path.is_file():
            return "special"
        if found.st_size > HASHED_BYTES and not self.portable:
            return before
        if (key := f"{path}:{before}") in self.hashes:
            return self.hashes[key]
        with path.open("rb") as file:
            content = hashlib.file_digest(file, "sha256").hexdigest()
        # A file system's clock may be too coarse to show a second edit so soon after the last.
        if time_ns() - max(found.st_mtime_ns, found.st_ctime_ns) > _SETTLED_NS:
            self.hashes[key] = content
        return content

    def __call__(self, input: str) -> str:
        kind, _, name = input.partition(":")
        if kind == "library":
            return signature(name, installed=True)
        if kind == "variable":
            return digest(self.environment.get(name.upper() if os.name == "nt" else name))
        if kind == "environment":
            return digest(sorted(self.environment.items()))
        if kind == "glob":
            return digest(sorted(glob.glob(name, root_dir=self.root, recursive=True)))  # noqa: PTH207
        path = self.root / name
        try:
            if kind == "exists":
                # A model that resolves a link goes on to read only its target.
                target = path.resolve(strict=True)
                return digest(path.is_dir(), None if self.portable else target)
            if kind == "listing":
                return digest(sorted(e.name for e in path.iterdir() if not is_output(self.root, str(e))))
            if kind == "tree" and path.is_dir():
                files = sorted(map(Path, _files_under(self.root, path)))
                return digest([(file.relative_to(path).as_posix(), self(f"file:{file}")) for file in files])
            return self._file(path)
        except (OSError, ValueError, RuntimeError):
            return "absent"
