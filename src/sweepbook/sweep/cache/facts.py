"""The things outside its code that a model can observe, and a stamp for how each stands now."""

import hashlib
import os
import stat
from collections.abc import MutableMapping
from pathlib import Path
from time import time_ns
from typing import Literal

from sweepbook.sweep.cache.editions import digest, signature
from sweepbook.sweep.cache.files import is_output

Kind = Literal["file", "listing", "exists", "library", "variable", "journal"]
Fact = tuple[Kind, str]
"""A kind with a variable's name, or with a path, which is relative if it is in the book."""

HASHED_BYTES = 4_000_000
"""A file up to this size is known by its content, and so may be rewritten; a larger one by its signature."""

_SETTLED_NS = 3_000_000_000


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


class Stamps:
    """`digests` remembers the content that went with a signature, so that no file is read twice.

    `portable` stamps are alike on two machines that have the same data.
    """

    def __init__(self, root: Path, digests: MutableMapping[str, str], portable: bool = False) -> None:
        self.root, self.digests, self.portable = root, digests, portable
        # A model may set variables, and what it depends on is how it found them.
        self.environment = os.environ.copy()

    def _file(self, path: Path, whole: bool) -> str:
        before, found = signature(path), path.stat()
        if not path.is_file():
            return "special"
        if found.st_size > HASHED_BYTES and not whole:
            return before
        if (key := f"{path}:{before}") in self.digests:
            return self.digests[key]
        with path.open("rb") as file:
            stamp = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        # A file system's clock may be too coarse to show a second edit so soon after the last.
        if time_ns() - max(found.st_mtime_ns, found.st_ctime_ns) > _SETTLED_NS:
            self.digests[key] = stamp
        return stamp

    def _entry(self, path: Path) -> str:
        sort = "folder" if stat.S_ISDIR(path.stat().st_mode) else "file"
        # A model that resolves a link goes on to read only its target.
        return f"{sort} at {path.readlink()}" if path.is_symlink() and not self.portable else sort

    def _listing(self, path: Path) -> str:
        with os.scandir(path) as entries:
            kept = [e for e in entries if e.name != ".sweepbook"]
            return digest(sorted(e.name for e in kept if not (e.is_dir() and is_output(self.root, e.path))))

    def stamp(self, fact: Fact) -> str:
        kind, name = fact
        if kind == "variable":
            return digest(self.environment.get(name.upper() if os.name == "nt" else name))
        if kind == "library":
            return signature(name, installed=True)
        path = self.root / name
        try:
            if kind == "exists":
                return self._entry(path)
            if kind == "journal":
                # Merely reading a database makes an empty journal, or touches one that is there.
                return self._file(path, True) if path.stat().st_size else "absent"
            return self._file(path, self.portable) if kind == "file" else self._listing(path)
        except (OSError, ValueError):
            return "absent"

    def guard(self, fact: Fact) -> str:
        """Like the stamp, but it also shows an edit that has been undone."""
        return signature(self.root / fact[1]) if fact[0] == "file" else self.stamp(fact)
