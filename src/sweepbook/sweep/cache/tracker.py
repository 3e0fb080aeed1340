"""Finding what a run depends on, from the author's sources and one audit hook.

Code is followed module by module, so that an edit to one illustration leaves the others alone. A file that
one model reads counts for all, since it may have reached them through a cache of the author's own.
"""

import ast
import glob
import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import source_from_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from sweepbook.errors import BookError
from sweepbook.model import inputs
from sweepbook.model.libraries import ENGINE, STANDARD, installed, is_library
from sweepbook.sweep.cache import trusted
from sweepbook.sweep.cache.dependencies import Dependencies
from sweepbook.sweep.cache.fingerprints import Fingerprinter, signature
from sweepbook.sweep.cache.source import Source
from sweepbook.sweep.loading import AuthorsCode, inside, module_path

_PROGRAMS = [
    "subprocess.Popen",
    "_winapi.CreateProcess",
    "os.system",
    "os.fork",
    "os.forkpty",
    "os.posix_spawn",
]
_UNSEEN = {
    **dict.fromkeys([*_PROGRAMS, "os.spawn", "os.startfile"], "starts a program"),
    **dict.fromkeys(["socket.connect", "socket.sendto", "http.client.connect"], "uses the network"),
    **dict.fromkeys(["import", "ctypes.dlopen"], "loads compiled code that may read files"),
    "sqlite3.connect": "opens a database",
    "builtins.input": "asks for input",
}
_PATTERNS = ("glob.glob/2", "pathlib.Path.glob", "pathlib.Path.rglob")
_TEMPORARY = ("tempfile.mkdtemp", "tempfile.mkstemp")
_EVENTS = {*_UNSEEN, *_PATTERNS, *_TEMPORARY, "open", "os.listdir", "os.scandir", "os.rename", inputs.EVENT}
_IGNORED = ("/proc/", "/sys/", "/dev/", f"{ENGINE}{os.sep}")
_OWN_PURPOSES = (
    "sweepbook.sweep.cache.",
    "sweepbook.sweep.workers.",
    *(f"{m}." for m in trusted.HOUSEKEEPING),
)

# An audit hook can never be removed, so there is one for the process, which is idle while this is empty.
_trackers: list["DependencyTracker"] = []
# A library is loaded once in a process, so these hold however many builds follow.
_as_loaded = cache(partial(signature, installed=True))
_unknown_compiled: set[str] = set()


def _is_trusted(module: str) -> bool:
    return (top := module.partition(".")[0]) in trusted.PACKAGES or top in sys.stdlib_module_names


@dataclass(eq=False)
class _Module:
    """An author's file. `found` is what its code was seen to use, and `uses` holds other modules."""

    name: str
    sources: list[Source] = field(default_factory=list)
    found: Dependencies = field(default_factory=Dependencies)
    uses: set["_Module"] = field(default_factory=set)
    declared: bool = False


class DependencyTracker:
    """What the author's code has used so far in this process."""

    def __init__(self, root: Path, portable: bool = False) -> None:
        self.root, self.fingerprint, self._authored = root, Fingerprinter(root, portable), AuthorsCode(root)
        self._modules: dict[str, _Module] = {}
        self._threads = _Module("")
        self._notebook: _Module | None = None
        self._inputs: dict[str, str] = {}
        self._writers: dict[str, _Module] = {}
        self._written, self._reread, self._temporary = set[str](), set[str](), set[str]()
        self._surveyed, self._compiled = {"__main__", "__mp_main__"}, set[str]()
        self._answers: dict[object, Dependencies] = {}

    def _relative(self, path: str) -> str:
        inner = path.removeprefix(f"{self.root}{os.sep}")
        return "." if path == str(self.root) else inner.replace(os.sep, "/")

    def _fingerprints(self, kind: str, names: Iterable[str]) -> dict[str, str]:
        return {(input := f"{kind}:{self._relative(name)}"): self.fingerprint(input) for name in names}

    def _note(self, kind: str, path: str) -> None:
        if f"{kind}:{self._relative(path)}" not in self._inputs:
            self._inputs |= self._fingerprints(kind, [path])
            self._answers.clear()

    def _add(self, module: _Module, found: Dependencies) -> None:
        module.found |= found
        self._answers.clear()

    def _scan(self, module: _Module, tree: ast.AST, path: str, package: str = "") -> None:
        module.sources.append(source := Source(tree, path, package))
        found = self._fingerprints("exists", source.paths) | self._fingerprints("variable", source.variables)
        found |= self._fingerprints("environment", [""] * source.reads_environment)
        line = "" if module is self._notebook else ":{}"
        unseen = [f"{self._relative(path)}{line.format(n)} {act}" for n, act in sorted(source.unseen.items())]
        self._add(module, Dependencies(found, tuple(unseen)))

    def compiled(self, name: str, path: str) -> CodeType:
        """The code of one of the author's modules, which is noted exactly as it was read."""
        tree = ast.parse(text := Path(path).read_bytes(), path)
        module = self._modules.setdefault(path, _Module(name))
        self._add(module, Dependencies({f"file:{self._relative(path)}": hashlib.sha256(text).hexdigest()}))
        self._scan(module, tree, path, name if path.endswith("__init__.py") else name.rpartition(".")[0])
        return compile(tree, path, "exec", dont_inherit=True)

    def searched(self, path: str) -> None:
        """Note a place where a module that is put later would be imported instead."""
        if signature(path := os.path.abspath(path)) == "absent":  # noqa: PTH100
            self._note("exists", path)

    def add_source(self, name: str, text: str) -> None:
        """Judge code that is about to run outside any module, as a notebook's cell does."""
        self._notebook = self._modules.setdefault(name, _Module(name))
        with suppress(SyntaxError, ValueError):
            self._scan(self._notebook, ast.parse(text), name)

    def include(self, files: Iterable[str], found: Dependencies) -> None:
        """Make whoever uses these files depend on what a run elsewhere found."""
        for module in filter(None, map(self._modules.get, files)):
            self._add(module, found)

    def _caller(self, frame: FrameType | None) -> tuple[_Module, str] | None:
        """The author's innermost module and line, unless a trusted library or the build acts for itself."""
        in_engine = False
        while frame:
            file, name = frame.f_code.co_filename, str(frame.f_globals.get("__name__"))
            if file in self._modules:
                return self._modules[file], f"{self._relative(file)}:{frame.f_lineno}"
            starting = frame.f_code.co_name == "<module>"
            if not is_library(file):
                if self._notebook and name == "__main__":
                    return self._notebook, self._notebook.name
            elif f"{name}.".startswith(_OWN_PURPOSES) or (starting and _is_trusted(name)):
                return None
            in_engine, frame = in_engine or name.startswith("sweepbook."), frame.f_back
        return None if in_engine else (self._threads, "a thread")

    def audit(self, event: str, args: tuple[Any, ...], frame: FrameType | None) -> None:
        # pandas loads parts of pyarrow for its columns. Those that read files are known by their names.
        if event == "import" and (not args[1] or _is_trusted(args[0]) or args[0].startswith("pyarrow.")):
            return
        if (event == "sqlite3.connect" and args[0] == ":memory:") or not (caller := self._caller(frame)):
            return
        module, place = caller
        if event in _UNSEEN:
            if event in ("import", "ctypes.dlopen"):
                _unknown_compiled.add(str(args[0]))
            self._reread |= self._writers.keys()
            self._add(module, Dependencies({}, (f"{place} {_UNSEEN[event]}",)))
        elif event == inputs.EVENT:
            self._declare(module, *args)
        elif frame and frame.f_globals.get("__name__") == "importlib._bootstrap_external":
            if event == "open" and args[1] == "r" and self._authored(path := str(args[0])):
                with suppress(ValueError):
                    path = source_from_cache(path)
                self._read(module, path)
        else:
            # Arguments that make no sense are for the function that was called to refuse.
            with suppress(TypeError, ValueError, OSError):
                self._file_event(module, event, args)

    def _declare(self, module: _Module, paths: list[str], variables: list[str]) -> None:
        places = [Path(path).expanduser().absolute() for path in paths]
        for place in places:
            if not place.exists():
                raise BookError(f"depends_on names {place}, which does not exist. Name it, or its folder.")
        module.declared = True
        found = self._fingerprints("tree", map(str, places)) | self._fingerprints("variable", variables)
        self._add(module, Dependencies(found))

    def _file_event(self, module: _Module, event: str, args: tuple[Any, ...]) -> None:
        name = os.fsdecode(args[1] if event == "os.rename" else "." if args[0] is None else args[0])
        if event == "glob.glob/2":
            name = str(Path(glob.escape(os.fsdecode(args[2] or ".")), name))
        elif event in _PATTERNS:
            name = str(Path(glob.escape(name), "**" if event.endswith("rglob") else "", args[1]))
        path = str(place := Path(name).absolute())
        if event in _TEMPORARY:
            self._temporary.add(path)
        elif path.startswith(_IGNORED) or not self._temporary.isdisjoint([path, *map(str, place.parents)]):
            return
        elif event not in ("open", "os.rename"):
            if self._authored(path):
                self._note("glob" if event in _PATTERNS else "listing", path)
        elif not place.is_dir():
            flags = os.O_WRONLY | os.O_TRUNC if event == "os.rename" else args[2]
            if flags & (os.O_TRUNC | os.O_EXCL):
                self._writers[path] = module
            elif not flags & os.O_WRONLY:
                self._read(module, path)
            if flags & (os.O_WRONLY | os.O_RDWR):
                self._written.add(path)
                self._answers.clear()

    def _read(self, module: _Module, path: str) -> None:
        if maker := self._modules.get(path) or self._writers.get(path):
            module.uses.add(maker)
            self._reread |= self._writers.keys() & {path}
            self._answers.clear()
        elif self._authored(path):
            self._note("file", path)
            if path.endswith(".py"):
                # It may be run without being imported.
                with suppress(OSError, SyntaxError, ValueError):
                    self._scan(module, ast.parse(Path(path).read_bytes()), path)
        elif installed(path) or not path.startswith(STANDARD):
            self._note("library", path)

    def _survey(self) -> None:
        """Note the libraries that have been loaded."""
        for name in sys.modules.keys() - self._surveyed:
            self._surveyed.add(name)
            self._answers.clear()
            path = module_path(sys.modules.get(name))
            if path.endswith(tuple(EXTENSION_SUFFIXES)):
                self._compiled.add(name.partition(".")[0])
            foreign = installed(path) or not path.startswith(STANDARD)
            if foreign and Path(path).suffix and path not in self._modules and not path.startswith(_IGNORED):
                self._inputs[f"library:{path}"] = _as_loaded(path)
        if settings_file := getattr(sys.modules.get("matplotlib"), "matplotlib_fname", None):
            self._note("library", str(Path(settings_file()).absolute()))

    def _imported(self, module: _Module) -> Iterator[_Module]:
        """The author's modules that it names. One in a package needs no import once anybody has loaded it."""
        yield from module.uses
        for other in list(self._modules.values()):
            package, _, name = other.name.rpartition(".")
            if module.name.startswith(f"{other.name}.") or any(
                source.imports_anything
                or not source.imports.isdisjoint([other.name, f"{package}.*"])
                or (package in source.imports and name in source.attributes)
                for source in module.sources
            ):
                yield other

    def _libraries(self, module: _Module) -> Dependencies:
        """What follows from importing packages of which nothing is known."""
        names = {name for source in module.sources for name in source.imports if "." not in name}
        unknown = sorted(name for name in names & sys.modules.keys() if not _is_trusted(name))
        libraries = [name for name in unknown if not self._authored(module_path(sys.modules[name]))]
        compiled = [n for n in unknown if n in self._compiled or (n in libraries and _unknown_compiled)]
        unseen = [f"{module.name} imports {name}, whose compiled code may read files" for name in compiled]
        return Dependencies(self._fingerprints("environment", [""] if libraries else []), tuple(unseen))

    def dependencies(self, files: Iterable[str] | None = None) -> Dependencies:
        """What the code in these files, or else all code, has depended on so far."""
        self._survey()
        if (key := None if files is None else frozenset(files)) not in self._answers:
            found = Dependencies(dict(self._inputs), (), tuple(sorted(self._written)), tuple(self._reread))
            roots = [module for path, module in self._modules.items() if key is None or path in key]
            if key is None and self._notebook:
                roots = [self._notebook]
            # A module's declaration also answers for the modules that it imports.
            reached = [(module, module.declared) for module in roots]
            reached.append((self._threads, any(module.declared for module in self._modules.values())))
            for module, declared in reached:
                own = module.found | self._libraries(module)
                found |= own._replace(unseen=()) if declared else own
                others = {(other, declared or other.declared): None for other in self._imported(module)}
                reached += [
                    pair for pair in others if pair not in reached and (pair[0], False) not in reached
                ]
            self._answers[key] = found
        return self._answers[key]


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if _trackers and event in _EVENTS:
        _trackers[-1].audit(event, args, sys._getframe().f_back)


@cache
def _add_hook() -> None:
    sys.addaudithook(_audit)


@contextmanager
def tracking(root: Path, portable: bool = False) -> Iterator[DependencyTracker]:
    """Work inside the book, and note what the author's code uses meanwhile."""
    _add_hook()
    _trackers.append(tracker := DependencyTracker(root, portable))
    try:
        with inside(root, tracker):
            yield tracker
    finally:
        _trackers.remove(tracker)
