"""The state that a worker is in, kept where the build can read it after a crash."""

import mmap
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path


def _mapped(path: Path) -> memoryview:
    with path.open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q")


class Marker:
    """A file that both processes map, so that marking a state costs no call to the system."""

    def __init__(self) -> None:
        handle, name = tempfile.mkstemp(prefix="sweepbook-")
        os.write(handle, (-1).to_bytes(8, sys.byteorder, signed=True))
        os.close(handle)
        self._path = Path(name)
        self._memory = _mapped(self._path)

    def __getstate__(self) -> dict[str, Path]:
        return {"_path": self._path}

    @property
    def position(self) -> int:
        return self._memory[0]

    def writer(self) -> Callable[[int], None]:
        """For the worker. Once both have the file it needs no name, and a killed build leaves none behind."""
        memory = _mapped(self._path)
        with suppress(OSError):
            self._path.unlink()
        return partial(memory.__setitem__, 0)

    def remove(self) -> None:
        self._memory.release()
        with suppress(OSError):
            self._path.unlink()
