"""A book's models as one process has them loaded, and the unit of work that they are given."""

import atexit
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from sweepbook.errors import BookError
from sweepbook.model.illustrations import Illustration
from sweepbook.model.shared import stores
from sweepbook.sweep.blame import blamed
from sweepbook.sweep.cache.dependencies import Dependencies
from sweepbook.sweep.cache.results import ResultCache
from sweepbook.sweep.cache.shared import Exchange, SharedCache
from sweepbook.sweep.cache.tracker import DependencyTracker, tracking
from sweepbook.sweep.loading import find_illustration, module_of, module_path
from sweepbook.sweep.record import Block, record
from sweepbook.sweep.workers.threads import one_thread, variables_set


class StateRange(NamedTuple):
    """Some neighbouring states of one illustration. A `repeat` is one that has been run before."""

    target: str
    start: int
    stop: int
    repeat: bool = False


class RangeResult(NamedTuple):
    """The block may end before the range does."""

    block: Block | BookError
    seconds: float = 0
    dependencies: Dependencies = Dependencies()


class WorkerSetup(NamedTuple):
    """What a worker needs to load the book. With the build's `environment`, it may read the cache."""

    root: Path
    targets: tuple[str, ...]
    exchange: Exchange
    environment: dict[str, str] | None
    remote: bool


class Models:
    def __init__(self, cache: ResultCache, tracker: DependencyTracker) -> None:
        self.cache, self.tracker, self.shared = cache, tracker, SharedCache(cache, tracker)
        self.found: dict[str, Illustration] = {}

    def load(self, target: str) -> Illustration:
        if target not in self.found:
            self.found[target] = find_illustration(self.cache.root, target)
        return self.found[target]

    def dependencies(self, target: str) -> Dependencies:
        return self.tracker.dependencies([module_path(sys.modules.get(module_of(target)))])

    def run(self, states: StateRange) -> RangeResult:
        began = time.perf_counter()
        try:
            block = next(record(self.found[states.target], states.start, states.stop))
        except BookError as error:
            return RangeResult(error, 0, self.dependencies(states.target))
        return RangeResult(block, time.perf_counter() - began, self.dependencies(states.target))


# A forked worker inherits the build's models. Any other loads its own, and holds them until it ends.
_loaded: list[Models] = []
_worker_lifetime = ExitStack()


@contextmanager
def open_models(cache: ResultCache, portable: bool = False) -> Iterator[Models]:
    # No window may open for a figure. The setting is read when matplotlib is first imported.
    with one_thread(), variables_set(MPLBACKEND="agg"), tracking(cache.root, portable) as tracker:
        _loaded.append(models := Models(cache, tracker))
        stores[os.getpid()] = models.shared
        try:
            yield models
        finally:
            _loaded.pop()
            stores.pop(os.getpid(), None)


def run_in_worker(setup: WorkerSetup, states: StateRange) -> RangeResult:
    if not _loaded:
        cache = ResultCache(setup.root, setup.environment is not None, setup.environment)
        _worker_lifetime.enter_context(open_models(cache, setup.remote))
        atexit.register(_worker_lifetime.close)
    models = _loaded[-1]
    stores[os.getpid()], models.shared.exchange = models.shared, setup.exchange
    try:
        # All of them, in the build's order, in case one module sets up a helper for another.
        for target in setup.targets:
            models.load(target)
        return models.run(states)
    except BookError as error:
        return RangeResult(error, 0, models.tracker.dependencies())
    except BaseException as error:
        return RangeResult(blamed(error, f"Illustration '{states.target}'"))
    finally:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
