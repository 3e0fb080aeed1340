"""Noticing what running code reads and imports.

Python's audit events report opened files and listed folders. They say nothing of a test for a file, of the
environment, or of importing a module that is loaded already, so those functions are wrapped meanwhile.
"""

import builtins
import importlib
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from importlib.util import resolve_name
from types import FrameType
from typing import Any, Protocol

from sweepbook.sweep.cache.facts import Kind


class Listener(Protocol):
    def observed(self, kind: Kind, name: str) -> None: ...

    def created(self, path: str) -> None: ...

    def started_program(self) -> None: ...

    def imported(self, names: list[str]) -> None: ...

    def is_authors(self, frame: FrameType) -> bool: ...


# An audit hook can never be removed, so there is one for the process, which is idle while this is empty.
_listeners: list[Listener] = []
_thread = threading.local()
_STARTS = frozenset({"subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "os.spawn"})
_EVENTS = _STARTS | {"open", "os.listdir", "os.scandir", "sqlite3.connect", "tempfile.mkdtemp"}
_IMPORT_SYSTEM = "<frozen importlib._bootstrap_external>"


@contextmanager
def unobserved() -> Iterator[None]:
    """For the engine's own reading in the midst of a model's."""
    before, _thread.quiet = getattr(_thread, "quiet", False), True
    try:
        yield
    finally:
        _thread.quiet = before


def _tell(report: Callable[..., None], *details: Any) -> None:
    """Arguments that make no sense are for the function that was called to refuse."""
    if _listeners and not getattr(_thread, "quiet", False):
        _thread.quiet = True
        try:
            with suppress(TypeError, ValueError, OSError, ImportError):
                report(_listeners[-1], *details)
        finally:
            _thread.quiet = False


def _event(listener: Listener, event: str, args: tuple[Any, ...], caller: FrameType | None) -> None:
    importing = caller is not None and caller.f_code.co_filename == _IMPORT_SYSTEM
    if event == "subprocess.Popen":
        words = args[1] if isinstance(args[1], list | tuple) else [args[1]]
        for word in (part for text in map(os.fsdecode, words) for part in (text, *text.split())):
            if os.path.isfile(path := os.path.join(args[2] or "", word)):  # noqa: PTH113, PTH118
                listener.observed("file", path)
    if event in _STARTS:
        listener.started_program()
        return
    path = os.fsdecode("." if args[0] is None else args[0])
    if event == "tempfile.mkdtemp" or (event == "open" and args[2] & (os.O_TRUNC | os.O_EXCL)):
        listener.created(path)
    elif event == "sqlite3.connect":
        path = path.removeprefix("file:").partition("?")[0]
        listener.observed("file", path)
        listener.observed("journal", f"{os.path.realpath(path)}-wal")
    elif event != "open":
        if not importing:
            listener.observed("listing", path)
    elif importing and path.endswith(".pyc") and "__pycache__" in path:
        listener.observed("file", importlib.util.source_from_cache(path))
    elif not args[2] & os.O_WRONLY:
        listener.observed("file", path)


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if _listeners and event in _EVENTS:
        _tell(_event, event, args, sys._getframe().f_back)


@cache
def _listen() -> None:
    sys.addaudithook(_audit)


def _stat(listener: Listener, caller: FrameType, path: Any, **_: Any) -> None:
    listener.observed("exists", os.fsdecode(path))


def _variable(listener: Listener, caller: Any, environ: object, key: str) -> None:
    """Libraries consult variables that differ from run to run, so only the author's own reads count."""
    while caller.f_back and caller.f_globals.get("__name__") in ("os", "collections.abc"):
        caller = caller.f_back
    if listener.is_authors(caller):
        listener.observed("variable", os.fsdecode(key))


def _statement(
    listener: Listener,
    caller: FrameType,
    name: str,
    globals: Any = None,
    locals: Any = None,
    fromlist: Any = (),
    level: int = 0,
) -> None:
    name = resolve_name("." * level + name, (globals or {}).get("__package__")) if level else name
    wanted = getattr(sys.modules.get(name), "__all__", ()) if "*" in (fromlist or ()) else fromlist or ()
    listener.imported([name, *(f"{name}.{part}" for part in wanted)])


def _by_name(listener: Listener, caller: FrameType, name: str, package: str | None = None) -> None:
    listener.imported([resolve_name(name, package)])


def _reporting(function: Callable[..., Any], report: Callable[..., None]) -> Callable[..., Any]:
    @wraps(function)
    def spy(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        finally:
            caller = sys._getframe().f_back
            _tell(lambda listener: report(listener, caller, *args, **kwargs))

    return spy


_WRAPPED: tuple[tuple[object, str, Callable[..., None]], ...] = (
    (builtins, "__import__", _statement),
    (importlib, "import_module", _by_name),
    (os, "stat", _stat),
    (os, "lstat", _stat),
    (type(os.environ), "__getitem__", _variable),
)


@contextmanager
def spying(listener: Listener) -> Iterator[None]:
    _listen()
    originals = [getattr(owner, name) for owner, name, _ in _WRAPPED]
    _listeners.append(listener)
    try:
        for (owner, name, report), original in zip(_WRAPPED, originals, strict=True):
            setattr(owner, name, _reporting(original, report))
        yield
    finally:
        _listeners.pop()
        for (owner, name, _), original in zip(_WRAPPED, originals, strict=True):
            setattr(owner, name, original)
