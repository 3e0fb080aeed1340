"""The book's .sweepbook folder. A file in it is whole or absent, and a failure to write one is no error."""

import os
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from sweepbook.folders import CACHE
from sweepbook.model.serialize import deserialize, serialize

UNUSED_SECONDS = 30 * 24 * 3600
_SUFFIX = ".kept"


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


class Store:
    """Plain data by name. A file that was written with another `version` counts as missing."""

    def __init__(self, root: Path, version: str) -> None:
        self.folder, self.version = root / CACHE, version.encode()

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}{_SUFFIX}"

    def names(self) -> list[str]:
        with suppress(OSError):
            return sorted(path.stem for path in self.folder.iterdir() if path.suffix == _SUFFIX)
        return []

    def read(self, name: str) -> Any:
        """What was written under `name`, or None if it is missing, damaged or of another version."""
        with suppress(Exception):
            with self._path(name).open("rb") as file:
                if file.read(len(self.version)) != self.version:
                    return None
                checksum, data = file.read(4), file.read()
            if checksum == _checksum(data):
                with suppress(OSError):
                    os.utime(self._path(name))
                return deserialize(data)
        return None

    def write(self, name: str, value: Any) -> bool:
        data = serialize(value)
        partial = self._path(f"partial-{os.urandom(8).hex()}")
        try:
            if not (ignore := self.folder / ".gitignore").exists():
                self.folder.mkdir(exist_ok=True)
                ignore.write_text("*\n")
            with partial.open("wb") as file:
                file.writelines([self.version, _checksum(data), data])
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
