"""The results of `@shared` functions in a build, each made by one process only."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Protocol

from sweepbook.model.serialize import deserialize, serialize
from sweepbook.model.shared import SharedCall
from sweepbook.sweep.cache.dependencies import Dependencies
from sweepbook.sweep.cache.results import ResultCache
from sweepbook.sweep.cache.tracker import DependencyTracker


class Exchange(Protocol):
    """A place that the build and all its workers can reach. It is sent to them, so it must pickle."""

    def lock(self, key: str) -> AbstractContextManager[Any]: ...

    def names(self) -> list[str]: ...

    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, data: bytes) -> None: ...


class SharedCache:
    """Once there are workers, new results go to the `exchange`, from which the build collects them."""

    def __init__(self, cache: ResultCache, tracker: DependencyTracker) -> None:
        self.cache, self.tracker = cache, tracker
        self.exchange: Exchange | None = None
        self._collected: set[str] = set()

    def _exchanged(self, key: str) -> Any:
        return deserialize(data) if self.exchange and (data := self.exchange.get(key)) else None

    @contextmanager
    def __call__(self, call: SharedCall) -> Iterator[None]:
        with self.exchange.lock(call.key) if self.exchange else nullcontext():
            if found := self._exchanged(call.key) or self.cache.get(call.key):
                call.result = found[0]
                self.tracker.include(call.files, found[1])
            yield
            if found and call.result is found[0]:
                return
            made = call.result, self.tracker.dependencies(call.files)
            if self.exchange:
                self.exchange.put(call.key, serialize(made))
            else:
                self.cache.put(call.key, *made)
                if self.cache.due:
                    self.cache.save()

    def open(self, exchange: Exchange, remote: bool) -> None:
        """Offer the results that workers cannot read from the cache. An empty fingerprint is the build's."""
        self.cache.save()
        self.exchange = exchange
        for key in [*self.cache.unsaved, *(self.cache.names() if remote else ())]:
            if key.startswith("shared-") and (found := self.cache.get(key)):
                inputs = dict.fromkeys(found[1].inputs, "") if remote else found[1].inputs
                exchange.put(key, serialize((found[0], found[1]._replace(inputs=inputs))))
                self._collected.add(key)

    def collect(self, localized: Callable[[Dependencies], Dependencies]) -> None:
        if self.exchange and self.cache.enabled:
            for key in set(self.exchange.names()) - self._collected:
                self._collected.add(key)
                result, dependencies = self._exchanged(key)
                self.cache.put(key, result, localized(dependencies))
