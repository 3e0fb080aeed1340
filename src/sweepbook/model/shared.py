"""The `@shared` decorator, for one expensive run that feeds many states."""

import inspect
import os
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

from sweepbook.errors import BookError
from sweepbook.model.hashing import Hasher
from sweepbook.model.serialize import copied, deserialize, serialize

P = ParamSpec("P")
R = TypeVar("R")


@dataclass
class SharedCall:
    """A call of a shared function, with the author's files that it starts from and its serialized result."""

    key: str
    files: set[str]
    result: bytes | None = None


stores: dict[int, Callable[[SharedCall], AbstractContextManager[None]]] = {}
"""The running build's store, which fills in a result that it has on entry, and takes a new one on exit.

It is listed by process id, since a process that a model forks for itself must not use it.
"""


def _serialized(value: Any, classes: dict[str, type], subject: str) -> bytes:
    try:
        return serialize(value, classes)
    except BookError as error:
        raise BookError(f"the shared function {subject} {error.message}") from None


def shared(function: Callable[P, R]) -> Callable[P, R]:
    """Compute `function` once for each set of arguments. A build keeps the result on disk.

    Arguments and result must be plain data. The result's arrays are read-only.
    """
    signature, name = inspect.signature(function), getattr(function, "__qualname__", type(function).__name__)
    home = sys._getframe(1).f_code.co_filename
    results: dict[str, tuple[Any, list[object]]] = {}
    # What the function does to its own data, as when it counts its calls, does not make it another function.
    before_own_changes: dict[str, str] = {}
    lock = threading.RLock()

    def result_of(call: SharedCall, version: str, args: Any, kwargs: Any) -> Any:
        if call.result is not None:
            # It may name a class that only the function itself imports.
            with suppress(Exception):
                return deserialize(call.result)
        classes: dict[str, type] = {}
        call.result = _serialized(function(*args, **kwargs), classes, f"{name} returned")
        before_own_changes[Hasher().hex(function)] = version
        return deserialize(call.result, classes)

    @wraps(function)
    def memoised(*args: P.args, **kwargs: P.kwargs) -> R:
        bound, hasher = signature.bind(*args, **kwargs), Hasher()
        bound.apply_defaults()
        with lock:
            version = before_own_changes.get(current := hasher.hex(function), current)
            if (key := hasher.hex([version, dict(bound.arguments)])) not in results:
                _serialized(dict(bound.arguments), {}, f"{name} was given")
                call = SharedCall(f"shared-{hasher.hex(name)[:8]}-{key}", hasher.files or {home})
                store = None if hasher.opaque else stores.get(os.getpid())
                with store(call) if store else nullcontext():
                    # Holding the opaque objects keeps their addresses from being used again.
                    results[key] = result_of(call, version, args, kwargs), hasher.opaque
        return cast(R, copied(results[key][0]))

    return memoised
