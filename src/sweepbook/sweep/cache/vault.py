"""Results on disk, each with the evidence that says whether it still holds."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from sweepbook.sweep.cache.editions import digest, edition, signature
from sweepbook.sweep.cache.facts import Fact, Stamps
from sweepbook.sweep.cache.files import data_files
from sweepbook.sweep.cache.store import Store
from sweepbook.sweep.cache.watch import Notes, Sources, Watch
from sweepbook.sweep.memo import Texts

SAVE_SECONDS = 1.0


class Evidence(NamedTuple):
    """`data` is a digest of the book's data files. `facts` names a file that many results share."""

    sources: Sources
    data: str
    facts: str


class _Waiting(NamedTuple):
    make: Callable[[], Any]
    modules: Sequence[str]
    facts: int


class Vault:
    """Results wait until `save`, which first makes sure that no input was edited while they were made.

    Nothing is saved that uses a module in `unrepeatable`.
    """

    def __init__(self, root: Path, say: Callable[[str], None], targets: Iterable[str] = ()) -> None:
        self.root, self.say = root, say
        self.store = Store(root, digest(edition("model", "sweep"), root, os.environ.get("PYTHONPATH")))
        self._digests = Texts(self.store, "files")
        self._stamps = Stamps(root, self._digests)
        self.watch = Watch(self._stamps, targets)
        self.unrepeatable: set[str] = set()
        self._data_guards = self._data_now()
        self._data = digest([(name, self._stamps.stamp(("file", name))) for name, _ in self._data_guards])
        self._now: dict[Fact, str] = {}
        self._holding: dict[str, dict[Fact, str] | None] = {}
        self._named: dict[int, str] = {}
        self._waiting: dict[str, _Waiting] = {}
        self._opened = time.monotonic()
        self._due = self._opened + SAVE_SECONDS
        self._spoilt = False

    def _data_now(self) -> list[tuple[str, str]]:
        def guard(name: str) -> str:
            path = f"{self.root}{os.sep}{name}"
            return self._stamps.guard(("journal", name)) if name.endswith("-wal") else signature(path)

        return [(name, guard(name)) for name in data_files(self.root)]

    def _stamp(self, fact: Fact) -> str:
        return self._now.get(fact) or self._now.setdefault(fact, self._stamps.stamp(fact))

    def _facts(self, name: str) -> dict[Fact, str] | None:
        """The facts kept under `name`, if all of them hold."""
        if name not in self._holding:
            columns = self.store.read(name)
            facts = {(kind, path): stamp for kind, path, stamp in zip(*columns or (), strict=True)}
            hold = columns is not None and all(self._stamp(fact) == stamp for fact, stamp in facts.items())
            self._holding[name] = facts if hold else None
            if not hold:
                self.store.remove(name)
        return self._holding[name]

    def read(self, name: str) -> tuple[Any, Notes] | None:
        """A result that still holds, with what it depends on."""
        match self.store.read(name):
            case (Evidence(sources, self._data, facts_name), result):
                same = all(self._stamp(("file", path)) == content for path, content in sources.values())
                if same and (facts := self._facts(facts_name)) is not None:
                    return result, Notes(sources, {}, facts)
        return None

    def write(self, name: str, make: Callable[[], Any], modules: Sequence[str]) -> None:
        """At the next save keep what `make` gives, as depending on `modules` and on all read so far."""
        self.watch.survey()
        self._waiting[name] = _Waiting(make, modules, len(self.watch.facts))

    def withdraw(self, name: str) -> None:
        self._waiting.pop(name, None)
        self.store.remove(name)

    def _facts_name(self, count: int) -> str:
        if count not in self._named:
            rows = sorted((*fact, stamp) for fact, stamp in islice(self.watch.facts.items(), count))
            self._named[count] = name = f"facts-{digest(rows)}"
            self.store.write(name, list(zip(*rows, strict=True)))
        return self._named[count]

    def _undisturbed(self) -> bool:
        if not self._spoilt:
            self.watch.verify()
            edited = {name for name, _ in set(self._data_now()) ^ set(self._data_guards)}
            if changed := self.watch.changed or min(edited, default=""):
                self._spoilt = True
                self.say(f"{changed} changed while the models ran, so the next build will run them again.")
        return not self._spoilt

    def save(self) -> list[str]:
        """Write what is waiting, and return the names that were written."""
        waiting, self._waiting, written = self._waiting, {}, []
        if waiting and self._undisturbed():
            for name, (make, modules, count) in waiting.items():
                evidence = Evidence(self.watch.sources_of(modules), self._data, self._facts_name(count))
                result = make()
                if self.unrepeatable.isdisjoint(evidence.sources) and self.store.write(
                    name, (evidence, result)
                ):
                    written.append(name)
        now = time.monotonic()
        # An interval that grows keeps a day's sweep to hundreds of files.
        self._due = now + max(SAVE_SECONDS, (now - self._opened) / 100)
        return written

    @property
    def due(self) -> bool:
        return time.monotonic() > self._due

    def close(self) -> None:
        if self.save():
            self.store.prune()
        self._digests.save()
