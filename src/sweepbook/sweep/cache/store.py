"""The book's .sweepbook folder. A file in it is whole or absent, and a failure to write one is no error."""

import os
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from sweepbook.folders import CACHE
from sweepbook.model.serialize import Frozen, freeze, thaw

UNUSED_SECONDS = 30 * 24 * 3600
_SUFFIX = ".kept"


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


class Store:
    """Plain data by name. `edition` stands for all that would make every file out of date at once."""

    def __init__(self, root: Path, edition: str) -> None:
        self.folder, self.edition = root / CACHE, edition.encode()

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}{_SUFFIX}"

    def names(self) -> list[str]:
        with suppress(OSError):
            return sorted(path.stem for path in self.folder.iterdir() if path.suffix == _SUFFIX)
        return []

    def read(self, name: str) -> Any:
        """What was written under `name`, or None if it is missing, damaged or of another edition."""
        with suppress(Exception):
            with self._path(name).open("rb") as file:
                if file.read(len(self.edition)) != self.edition:
                    return None
                checksum, data = file.read(4), file.read()
            if checksum == _checksum(data):
                self.touch(name)
                return thaw(Frozen.from_bytes(data))
        return None

    def touch(self, name: str) -> None:
        with suppress(OSError):
            os.utime(self._path(name))

    def write(self, name: str, value: Any) -> bool:
        data = freeze(value).to_bytes()
        partial = self._path(f"partial-{os.urandom(8).hex()}")
        try:
            if not (ignore := self.folder / ".gitignore").exists():
                self.folder.mkdir(exist_ok=True)
                ignore.write_text("*\n")
            with partial.open("wb") as file:
                file.writelines([self.edition, _checksum(data), data])
            partial.replace(self._path(name))
        except OSError:
            self.remove(partial.stem)
            return False
        return True

    def remove(self, name: str) -> None:
        with suppress(OSError):
            self._path(name).unlink()

    def prune(self) -> None:
        """Remove what no build has used for a month."""
        for name in self.names():
            with suppress(OSError):
                if self._path(name).stat().st_mtime < time.time() - UNUSED_SECONDS:
                    self.remove(name)
