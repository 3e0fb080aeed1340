"""What the models of one build have depended on so far.

Code is followed module by module, so that an edit to one illustration leaves the others alone. Anything else
that one model observes counts for all: it may have reached them through a cache that cannot be seen.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import NamedTuple

from sweepbook.errors import BookError, Where
from sweepbook.model.callers import importing_library
from sweepbook.sweep.cache.editions import digest, signature
from sweepbook.sweep.cache.facts import Fact, Kind, Stamps, content_digest
from sweepbook.sweep.cache.files import book_files
from sweepbook.sweep.cache.spies import unobserved
from sweepbook.sweep.loading import ENGINE, STANDARD, Authored, home, module_of

_UNWATCHED = ("/proc/", "/sys/", "/dev/", f"{ENGINE}{os.sep}")
_CODE = (".py", ".pyc")

Sources = dict[str, tuple[str, str]]
"""Each of the author's modules by name, with its path and the digest of its source."""


class Notes(NamedTuple):
    """What another process, or an earlier build, found."""

    sources: Sources
    imports: Mapping[str, Iterable[str]]
    facts: Mapping[Fact, str]


# A library is loaded once in a process, so it stays what it was then, however many builds follow.
_as_loaded = cache(partial(signature, installed=True))


def _names(code: CodeType) -> set[str]:
    inner = [_names(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return set(code.co_names).union(*inner)


def _with_parents(name: str) -> list[str]:
    return [name.rsplit(".", cut)[0] for cut in range(name.count(".") + 1)]


class Watch:
    """`changed` names a fact that was seen in two conditions; nothing may be kept after that."""

    def __init__(self, stamps: Stamps, targets: Iterable[str] = ()) -> None:
        self.stamps, self.authored = stamps, Authored(stamps.root)
        self._illustrating = {f"{module_of(target).replace('.', '/')}.py" for target in targets}
        self._started = False
        self.sources: Sources = {}
        self.imports: dict[str, set[str]] = defaultdict(set)
        self.facts: dict[Fact, str] = {}
        self.changed = ""
        self._guards: dict[Fact, str] = {}
        self._attributes: dict[str, set[str]] = {}
        self._module_at: dict[str, str] = {}
        self._created: set[str] = set()
        self._surveyed = {"__main__", "__mp_main__"}

    def _relative(self, path: str) -> str:
        inner = path.removeprefix(f"{self.stamps.root}{os.sep}")
        return "." if path == str(self.stamps.root) else inner.replace(os.sep, "/")

    def _note(self, fact: Fact) -> str:
        if fact not in self.facts:
            if fact[0] in ("file", "listing", "exists", "journal"):
                self._guards[fact] = self.stamps.guard(fact)
            self.facts[fact] = self.stamps.stamp(fact)
        return self.facts[fact]

    def compiled(self, name: str, path: str) -> CodeType:
        with unobserved():
            source = Path(path).read_bytes()
        self._module_at[path] = name
        self._add_source(name, self._relative(path), content_digest(source))
        self.imported([name])
        code = compile(source, path, "exec", dont_inherit=True)
        self._attributes[name] = _names(code)
        return code

    def _add_source(self, name: str, path: str, content: str) -> None:
        known = self.sources.setdefault(name, (path, content))
        if known[1] != content:
            raise BookError("This file was edited while the build was using it. Build again.", Where(path))

    def sought(self, path: str) -> None:
        """A module put here later would be imported instead."""
        with unobserved():
            if signature(path) == "absent":
                self.facts.setdefault(("exists", self._relative(path)), "absent")

    def is_authors(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename in self._module_at

    def imported(self, names: list[str]) -> None:
        if not (own := {each for name in names for each in _with_parents(name) if each in self.sources}):
            return
        frame: FrameType | None = sys._getframe()
        while frame and not self.is_authors(frame):
            frame = frame.f_back
        if frame:
            self.imports[self._module_at[frame.f_code.co_filename]] |= own

    def created(self, path: str) -> None:
        self._created.add(str(Path(path).absolute()))

    def started_program(self) -> None:
        """It may import any module of the book. The illustrations' own are spared, to keep them apart."""
        if not self._started and not importing_library():
            self._started = True
            for name in book_files(self.stamps.root):
                if name.endswith(".py") and name not in self._illustrating:
                    self._note(("file", name))

    def observed(self, kind: Kind, name: str) -> None:
        if kind == "variable":
            self._note((kind, name))
            return
        if name.endswith(_CODE) and not self.authored(name):
            return
        # Such things as a library's list of fonts are each machine's own.
        if self.stamps.portable and importing_library():
            return
        place = Path(name).absolute()
        path = str(place)
        if (kind, self._relative(path)) in self.facts or path.startswith(_UNWATCHED):
            return
        if path in self._module_at:
            self.imported([self._module_at[path]])
        elif self._created.isdisjoint([path, *map(str, place.parents)]):
            if self.authored(path):
                self._note((kind, self._relative(path)))
            elif kind == "file" and not path.startswith(STANDARD):
                self._note(("library", path))

    def _reached(self, name: str) -> Iterator[str]:
        """Modules used as `package.module`, which works unasked once anybody has imported them."""
        module = sys.modules.get(name)
        held = [item for item in vars(module).values() if type(item) is ModuleType] if module else []
        packages = [item.__name__ for item in held if "__path__" in vars(item) and self.authored(home(item))]
        while packages:
            package = packages.pop()
            inner = [f"{package}.{attribute}" for attribute in self._attributes[name]]
            packages += (found := [each for each in inner if each in sys.modules])
            yield from found

    def survey(self) -> None:
        """Take in what shows only among the loaded modules."""
        if not (new := sys.modules.keys() - self._surveyed):
            return
        self._surveyed |= new
        for name in self._attributes:
            self.imports[name].update(self._reached(name))
        for name in sorted(new - self.sources.keys()):
            path = home(sys.modules.get(name))
            foreign = "site-packages" in path or not path.startswith(STANDARD)
            if foreign and "." in path.rpartition(os.sep)[2] and not path.startswith(_UNWATCHED):
                self.facts.setdefault(("library", path), _as_loaded(path))

    def sources_of(self, modules: Iterable[str]) -> Sources:
        """These modules and all that they import."""
        pending, reached = list(modules), set[str]()
        while pending:
            new = set(_with_parents(pending.pop())) - reached
            reached |= new
            pending += [other for name in new for other in self.imports.get(name, ())]
        return {name: self.sources[name] for name in sorted(reached) if name in self.sources}

    def notes(self) -> Notes:
        self.survey()
        return Notes(dict(self.sources), {k: set(v) for k, v in self.imports.items()}, dict(self.facts))

    def merge(self, notes: Notes) -> None:
        for name, (path, content) in notes.sources.items():
            self._add_source(name, path, content)
        for name, others in notes.imports.items():
            self.imports[name].update(others)
        for fact, stamp in notes.facts.items():
            # A worker that started afresh found the variables as the models had left them here.
            inherited = fact[0] == "variable" and stamp == digest(os.environ.get(fact[1]))
            if self._note(fact) != stamp and stamp and not inherited:
                self.changed = fact[1]

    def verify(self) -> None:
        """Set `changed` if something has been edited since a model first looked at it."""
        for fact, guard in list(self._guards.items()):
            if self.stamps.guard(fact) != guard:
                self.changed = fact[1]
