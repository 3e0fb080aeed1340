"""Results on disk, each with the inputs that say whether it still holds."""

import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

from sweepbook.sweep.cache import trusted
from sweepbook.sweep.cache.dependencies import Dependencies
from sweepbook.sweep.cache.files import data_files
from sweepbook.sweep.cache.fingerprints import Fingerprinter, digest, software_fingerprint
from sweepbook.sweep.cache.store import Store
from sweepbook.sweep.memo import TextMemo

SAVE_SECONDS = 1.0
_ENVIRONMENT = ("variable:", "environment:")


def written_files(root: Path) -> set[str]:
    """The absolute paths of the files in the book that its models and notebooks have written."""
    return {str(root / name) for name in Store(root, "written").read("written") or ()}


class ResultCache:
    """Plain data by name. A result waits until `save`, which first makes sure that no input was edited.

    One that cannot be written, as none is unless `enabled`, stays in `unsaved`.
    """

    def __init__(self, root: Path, enabled: bool = True, environment: dict[str, str] | None = None) -> None:
        self.root, self.enabled, self.fingerprint = root, enabled, Fingerprinter(root)
        self.fingerprint.environment = environment or self.fingerprint.environment
        self.unsaved: dict[str, tuple[Any, Dependencies]] = {}
        self._waiting: set[str] = set()
        self._used: set[str] = set()
        self._edited: set[str] = set()
        self._opened, self._due = time.time(), time.time() + SAVE_SECONDS
        self._inputs = cache(self._read_inputs)
        self._now = cache(self.fingerprint)
        if enabled:
            settings = [
                item for item in self.fingerprint.environment.items() if item[0].startswith(trusted.VARIABLES)
            ]
            software = software_fingerprint("model", "sweep", "notebooks")
            self.store = Store(root, digest(software, root, sorted(settings)))
            self.fingerprint.hashes = self._hashes = TextMemo(self.store, "files")
            self._written = written_files(root)
            self._data = self._data_now()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.save()
        if self.enabled:
            self._hashes.save()
            # A shared function's name changes with its code, so nobody asks for its old results.
            groups = {name.rpartition("-")[0] for name in self._used}
            for name in set(self.names()) - self._used:
                if name.rpartition("-")[0] in groups and name.count("-") > 1:
                    self.get(name)
            self.store.prune()

    def _data_now(self) -> dict[str, str]:
        return self._less_written({name: self.fingerprint(f"file:{name}") for name in data_files(self.root)})

    def _less_written(self, data: dict[str, str]) -> dict[str, str]:
        return {name: seen for name, seen in data.items() if str(self.root / name) not in self._written}

    def _read_inputs(self, name: str) -> dict[str, str] | None:
        """The inputs kept under `name`, if they and the book's data files are as they were."""
        if (kept := self.store.read(name)) is None:
            return None
        inputs, data = kept
        same = self._less_written(data) == self._less_written(self._data)
        return inputs if same and all(self._now(input) == seen for input, seen in inputs.items()) else None

    def names(self) -> list[str]:
        return self.store.names() if self.enabled else []

    def get(self, name: str) -> tuple[Any, Dependencies] | None:
        """A result that still holds. One that does not is removed."""
        if name in self.unsaved or not self.enabled:
            return self.unsaved.get(name)
        match self.store.read(name):
            case (str(inputs_name), tuple(written), value) if (
                inputs := self._inputs(inputs_name)
            ) is not None:
                return value, Dependencies(inputs, (), written)
        self.store.remove(name)
        return None

    def put(self, name: str, value: Any, dependencies: Dependencies) -> None:
        self.unsaved[name] = value, dependencies
        self._waiting.add(name)

    def remove(self, name: str) -> None:
        self._waiting.discard(name)
        if self.enabled:
            self.store.remove(name)

    @property
    def due(self) -> bool:
        return time.time() > self._due

    def _was_edited(self, input: str, seen: str) -> bool:
        """Whether it differs from what a model saw, or is a file that was written and put back since."""
        kind, _, name = input.partition(":")
        edited = not input.startswith(_ENVIRONMENT) and self.fingerprint(input) != seen
        if kind == "file" and str(self.root / name) not in self._written:
            with suppress(OSError):
                status = (self.root / name).stat()
                edited |= any(self._opened < at <= time.time() for at in (status.st_mtime, status.st_ctime))
        if edited and not self._edited:
            print(
                f"{name} changed while the models ran, so the next build will run them again.",
                file=sys.stderr,
            )
        if edited:
            self._edited.add(input)
        return edited

    def _write_inputs(self, dependencies: Dependencies) -> str:
        """The name under which they are now kept, or nothing if one was edited."""
        if any(self._was_edited(*item) for item in dependencies.inputs.items()):
            return ""
        # A worker finds the environment as the models have left it, so the build's own is what counts.
        inputs = {
            i: self._now(i) if i.startswith(_ENVIRONMENT) else s for i, s in dependencies.inputs.items()
        }
        inputs |= {
            (i := f"exists:{path}"): self.fingerprint(i) for path in self._written & {*dependencies.written}
        }
        name = f"inputs-{digest(sorted(inputs.items()), self._data)}"
        self._inputs.cache_clear()
        self._now.cache_clear()
        return name if self.store.write(name, (inputs, self._data)) else ""

    def save(self) -> None:
        waiting, self._waiting = {name: self.unsaved[name] for name in sorted(self._waiting)}, set()
        # An interval that grows keeps a day's sweep to hundreds of files.
        self._due = time.time() + max(SAVE_SECONDS, (time.time() - self._opened) / 100)
        if not (waiting and self.enabled):
            return
        paths = {Path(path) for _, found in waiting.values() for path in found.written}
        if news := {str(path) for path in paths if path.is_relative_to(self.root)} - self._written:
            self._written = {path for path in self._written | news if Path(path).exists()}
            names = sorted(str(Path(path).relative_to(self.root)) for path in self._written)
            Store(self.root, "written").write("written", names)
        data = dict.fromkeys(self._data_now(), "absent") | self._less_written(self._data)
        if any(self._was_edited(f"file:{name}", seen) for name, seen in data.items()):
            return
        kept: dict[int, str] = {}
        for name, (value, found) in waiting.items():
            if not found.unseen and id(found.inputs) not in kept:
                kept[id(found.inputs)] = self._write_inputs(found)
            inputs_name = not found.unseen and kept[id(found.inputs)]
            if inputs_name and self.store.write(name, (inputs_name, found.written, value)):
                self._used.add(name)
                del self.unsaved[name]
