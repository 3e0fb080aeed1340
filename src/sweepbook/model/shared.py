"""The `@shared` decorator, for one expensive run that feeds many states."""

import hashlib
import inspect
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, Protocol, TypeVar, cast

from sweepbook.errors import BookError, Where
from sweepbook.model.serialize import Frozen, copied, freeze, thaw

P = ParamSpec("P")
R = TypeVar("R")


class Call(NamedTuple):
    """A shared function with its arguments, and the modules whose code it starts from.

    Once it has run, `warning` says why it is not repeatable, if it is not.
    """

    key: str
    modules: tuple[str, ...]
    warning: BookError | None = None


class Keeper(Protocol):
    """Where a build keeps results. After `get` has given None it is owed a `put`, of None for a failure."""

    def get(self, call: Call) -> bytes | None: ...

    def put(self, call: Call, result: bytes | None) -> None: ...


# An author's call carries no handle on the build that it runs in, so the build leaves one here.
# It is listed by process, since one that a model forks for itself must not use it.
_keepers: dict[int, Keeper] = {}


@contextmanager
def kept_by(keeper: Keeper) -> Iterator[None]:
    _keepers[os.getpid()] = keeper
    try:
        yield
    finally:
        _keepers.pop(os.getpid(), None)


def _frozen(value: Any, subject: str) -> Frozen:
    try:
        return freeze(value)
    except BookError as error:
        raise BookError(f"the shared function {subject} {error.message}") from None


def _unrepeatable(function: Any, sign: str) -> BookError:
    code = function.__code__
    return BookError(
        f"The shared function {function.__name__} is not repeatable: it {sign}. Seed its random numbers "
        "inside the function, as with rng = np.random.default_rng(0) or np.random.seed(0).",
        Where(code.co_filename.removeprefix(f"{Path.cwd()}{os.sep}"), code.co_firstlineno),
    )


def _through(keeper: Keeper, call: Call, compute: Callable[[], Frozen], function: Any, lasting: bool) -> Any:
    if lasting and (kept := keeper.get(call)) is not None:
        # It may name a class that only the function itself imports.
        with suppress(Exception):
            return thaw(Frozen.from_bytes(kept))
    from sweepbook.model.chance import unseeded

    result = None
    try:
        with unseeded() as signs:
            result = compute()
        if signs:
            call = call._replace(warning=_unrepeatable(function, signs[0]))
    finally:
        keeper.put(call, result.to_bytes() if result and lasting else None)
    return thaw(result)


def shared(function: Callable[P, R]) -> Callable[P, R]:
    """Compute `function` once for each set of arguments. A build keeps the result on disk.

    Arguments and result must be plain data. The result's arrays are read-only.
    """
    signature, inner = inspect.signature(function), inspect.unwrap(function)
    name = getattr(inner, "__qualname__", type(inner).__name__)
    # A name does not tell apart the functions that one definition makes, so those stay in memory.
    lasting = inspect.isfunction(inner) and "<" not in name
    homes = (sys._getframe(1).f_globals.get("__name__", ""), getattr(inner, "__module__", ""))
    identity = f"{homes}:{name}:{inner.__code__.co_firstlineno if lasting else 0}"
    results: dict[str, Any] = {}
    lock = threading.RLock()

    @wraps(function)
    def memoised(*args: P.args, **kwargs: P.kwargs) -> R:
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        given = _frozen(dict(bound.arguments), f"{name} was given")
        key = hashlib.sha256(identity.encode() + given.to_bytes()).hexdigest()[:32]

        def compute() -> Frozen:
            return _frozen(function(*args, **kwargs), f"{name} returned")

        with lock:
            if key not in results and inspect.isfunction(inner) and (keeper := _keepers.get(os.getpid())):
                modules = (*homes, *(kind.__module__ for kind in given.classes.values()))
                results[key] = _through(keeper, Call(key, modules), compute, inner, lasting)
            elif key not in results:
                results[key] = thaw(compute())
        return cast(R, copied(results[key]))

    return memoised
