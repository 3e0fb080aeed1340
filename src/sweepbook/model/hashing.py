"""The hash of any value, alike in every process. A function's covers the data that its code can reach."""

import copyreg
import hashlib
import io
import marshal
import sys
import threading
import weakref
from collections.abc import Iterator, Mapping
from functools import lru_cache
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from sweepbook.model.libraries import is_library

_SCALARS = frozenset({type(None), type(...), bool, int, float, complex, str, bytes})
_HANDLES = (io.IOBase, type(threading.Lock()), type(threading.RLock()), weakref.ref)
_REFLECTION = frozenset({"eval", "getattr", "globals", "vars", "__dict__"})


@lru_cache(maxsize=4096)
def _code(code: CodeType) -> tuple[str, frozenset[str]]:
    """A hash of the instructions that ignores their lines, and the names that they mention."""
    inner = [_code(item) for item in code.co_consts if isinstance(item, CodeType)]
    constants = [item for item in code.co_consts if not isinstance(item, CodeType)]
    parts = code.co_code, code.co_names, code.co_varnames, constants, [text for text, _ in inner]
    return Hasher().hex(parts), frozenset(code.co_names).union(*(names for _, names in inner))


class Hasher:
    """Afterwards `files` holds the author's files whose code was met.

    `opaque` holds objects that hide their content, which are hashed by their address or not at all.
    """

    def __init__(self, by_address: bool = True) -> None:
        self.by_address = by_address
        self.files: set[str] = set()
        self.opaque: list[object] = []
        self._known: dict[int, tuple[object, bytes]] = {}

    def hex(self, item: object) -> str:
        return hashlib.sha256(self._hash(item)).hexdigest()[:32]

    def _hash(self, item: Any) -> bytes:
        kind = type(item)
        if kind in _SCALARS or (kind in (list, tuple) and set(map(type, item)) <= _SCALARS):
            # Later versions of the format tell equal objects from identical ones.
            return marshal.dumps(item, 2)
        if id(item) not in self._known:
            self._known[id(item)] = item, b"cycle"
            whole = hashlib.sha256(kind.__qualname__.encode())
            if kind in (np.ndarray, np.memmap) and not item.dtype.hasobject:
                whole.update(f"{item.dtype!r}{item.shape}".encode() + item.tobytes())
            else:
                whole.update(b"".join(map(self._hash, self._parts(item))))
            self._known[id(item)] = item, whole.digest()
        return self._known[id(item)][1]

    def _is_authors(self, module: object) -> bool:
        names = vars(module) if isinstance(module, ModuleType) else {}
        file = names.get("__file__") or next(iter(getattr(names.get("__path__"), "_path", ())), "")
        if found := not is_library(file) if file else names.get("__name__") == "__main__":
            self.files.add(file)
        return found

    def _parts(self, item: Any) -> list[Any]:
        kind = type(item)
        if kind in (list, tuple):
            return list(item)
        if kind in (dict, MappingProxyType):
            return [list(item), list(item.values())]
        if kind in (set, frozenset):
            return sorted(map(self._hash, item))
        if kind is FunctionType:
            return self._function(item)
        if isinstance(item, ModuleType):
            return [item.__name__, self._is_authors(item)]
        if isinstance(item, type):
            if not self._is_authors(sys.modules.get(item.__module__)):
                return [item.__module__, item.__qualname__]
            members = {k: v for k, v in vars(item).items() if callable(v) or not k.startswith(("__", "_abc"))}
            return [item.__qualname__, item.__bases__, members]
        if kind in (classmethod, staticmethod):
            return [item.__func__]
        return [item.fget] if kind is property else self._instance(item)

    def _instance(self, item: Any) -> list[Any]:
        if isinstance(item, _HANDLES):
            return [str(getattr(item, "name", ""))]
        try:
            own = self._is_authors(sys.modules.get(type(item).__module__))
            if not own and callable(item) and hasattr(item, "__wrapped__"):
                # Such as functools.cache and jax.jit, whose other content is what they have remembered.
                options = {k: v for k, v in getattr(item, "__dict__", {}).items() if type(v) is str}
                return [item.__wrapped__, options.get("otypes"), options.get("signature")]
            reducer: Any = copyreg.dispatch_table.get(type(item))
            state = reducer(item) if reducer else item.__reduce_ex__(4)
        except Exception:
            self.opaque.append(item)
            return [id(item) if self.by_address else 0]
        if isinstance(state, str):
            return [getattr(item, "__module__", None), state]
        return [list(part) if isinstance(part, Iterator) else part for part in state]

    def _function(self, function: Any) -> list[Any]:
        code, own_name, home = function.__code__, function.__name__, sys.modules.get(function.__module__)
        if function.__globals__.get("__name__") == "sweepbook.model.shared" and hasattr(
            function, "__wrapped__"
        ):
            return [function.__wrapped__]
        library = is_library(code.co_filename)
        if library and not self._is_authors(home) and getattr(home, own_name, 0) is function:
            return [function.__module__, own_name]
        text, names = _code(code)
        held: dict[str, Any] = {}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            try:
                held[name] = cell.cell_contents
            except ValueError:
                continue
        if not library:
            self.files.add(code.co_filename)
            package = function.__globals__.get("__package__")
            imported: dict[str, Any] = {
                f"import {n}": sys.modules.get(n) or sys.modules.get(f"{package}.{n}") for n in names
            }
            held |= {name: module for name, module in sorted(imported.items()) if self._is_authors(module)}
            held |= _mentioned(function.__globals__, names)
            modules: list[Any] = [item for item in held.values() if self._is_authors(item)]
            for module in modules:
                held[f"{module.__name__}."] = found = _mentioned(vars(module), names)
                modules += [item for item in found.values() if self._is_authors(item) and item not in modules]
        attributes = {} if library else vars(function)
        return [function.__module__, text, function.__defaults__, function.__kwdefaults__, attributes, held]


def _mentioned(namespace: Mapping[str, Any], names: frozenset[str]) -> dict[str, Any]:
    """The entries that code with these names can read."""
    if names & _REFLECTION:
        names = frozenset(name for name in namespace if not name.startswith("__")) | names
    return {name: namespace[name] for name in sorted(names & namespace.keys() - {"__file__", "__builtins__"})}
