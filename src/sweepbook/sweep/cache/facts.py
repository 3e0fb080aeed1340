"""The things outside its code that a model can observe, and a stamp for how each stands now."""

import hashlib
import os
from collections.abc import MutableMapping
from pathlib import Path
from time import time_ns
from typing import Literal

from sweepbook.sweep.cache.editions import digest, signature
from sweepbook.sweep.cache.files import is_output

Kind = Literal["file", "listing", "exists", "library", "variable"]
Fact = tuple[Kind, str]
"""A kind with a variable's name, or with a path, which is relative if it is in the book."""

HASHED_BYTES = 4_000_000
"""A file up to this size is known by its content, and so may be rewritten; a larger one by its signature."""

_SETTLED_NS = 3_000_000_000


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


class Stamps:
    """`digests` remembers the content that went with a signature, so that no file is read twice."""

    def __init__(self, root: Path, digests: MutableMapping[str, str]) -> None:
        self.root, self.digests = root, digests
        # A model may set variables, and what it depends on is how it found them.
        self.environment = os.environ.copy()

    def _file(self, path: Path) -> str:
        before, found = signature(path), path.stat()
        if not path.is_file():
            return "special"
        if found.st_size > HASHED_BYTES:
            return before
        if (key := f"{path}:{before}") in self.digests:
            return self.digests[key]
        stamp = content_digest(path.read_bytes())
        # A file system's clock may be too coarse to show a second edit so soon after the last.
        if time_ns() - max(found.st_mtime_ns, found.st_ctime_ns) > _SETTLED_NS:
            self.digests[key] = stamp
        return stamp

    def _listing(self, path: Path) -> str:
        with os.scandir(path) as entries:
            kept = [e for e in entries if e.name != ".sweepbook"]
            return digest(sorted(e.name for e in kept if not (e.is_dir() and is_output(self.root, e.path))))

    def stamp(self, fact: Fact) -> str:
        kind, name = fact
        if kind == "variable":
            return digest(self.environment.get(name.upper() if os.name == "nt" else name))
        if kind == "library":
            return signature(name)
        path = self.root / name
        try:
            if kind == "exists":
                return "folder" if path.is_dir() else "file" if path.exists() else "absent"
            return self._file(path) if kind == "file" else self._listing(path)
        except (OSError, ValueError):
            return "absent"

    def guard(self, fact: Fact) -> str:
        """Like the stamp, but it also shows an edit that has been undone."""
        return signature(self.root / fact[1]) if fact[0] == "file" else self.stamp(fact)
