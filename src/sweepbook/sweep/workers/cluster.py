"""Workers on a Dask cluster, which have the packages but are sent the book."""

import io
import logging
import os
import time
import warnings
import zipfile
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from sweepbook.errors import BookError
from sweepbook.sweep.cache.dependencies import Dependencies
from sweepbook.sweep.cache.files import book_entries, is_visible_file
from sweepbook.sweep.cache.fingerprints import Fingerprinter
from sweepbook.sweep.workers import dask_worker

EMPTY_SECONDS = 120
POLL_SECONDS = 0.5

_VARIABLE = (
    "the environment variable",
    "Variables are not sent: start the workers with the same value, or keep it in a file in the book.",
)
_PATH = (
    "the path",
    "Only the book's own files are sent, hidden ones aside: move it into the book, or name it by an "
    "absolute path that has the same content on every machine.",
)


def _zipped(root: Path) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", strict_timestamps=False) as archive:
        for name in book_entries(root):
            # If a model needs a file that cannot be read, its own error says so.
            with suppress(OSError):
                if is_visible_file(name):
                    archive.write(root / name, name)
                else:
                    # The name alone, so that a folder is listed there as it is here.
                    archive.writestr(name, "")
    return data.getvalue()


@dataclass(frozen=True)
class _DaskThread(Executor):
    """One thread of a Dask worker."""

    pool: "ClusterPool"
    address: str
    slot: int

    def submit(self, fn: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
        # Inside a partial, Dask passes the arguments on as they are, and does not search them for tasks.
        call = partial(dask_worker.relay, self.pool.token, self.slot, fn, *args)
        executor: Executor = self.pool.client.get_executor(workers=[self.address], pure=False)
        with warnings.catch_warnings(action="ignore"):
            return executor.submit(call, self.pool.book)


class ClusterPool:
    remote = True

    def __init__(self, address: str, own: Fingerprinter, say: Callable[[str], None]) -> None:
        self.address, self.root, self.say, self.token = address, own.root, say, os.urandom(8).hex()
        self.exchange = dask_worker.SchedulerExchange(address, self.token)
        portable = Fingerprinter(own.root, portable=True)
        portable.environment = own.environment
        self._own, self._portable = cache(own), cache(portable)
        try:
            self.client = dask_worker.client_of(address, self.token)
        except (OSError, ValueError) as error:
            raise BookError(
                f"No Dask scheduler answers at {address} ({error}). "
                "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
            ) from None
        # As a task, the book stays with the scheduler, which can give it to a worker that joins later.
        with warnings.catch_warnings(action="ignore"):
            self.book = self.client.submit(bytes, _zipped(own.root), key=f"book-{self.token}")
        self._workers: list[Executor] = []
        self._polled = 0.0
        self._last_present = self._last_greeted = time.monotonic()

    def _failure(self, reason: str) -> BookError:
        return BookError(f"The Dask cluster at {self.address} failed: {reason}")

    def workers(self) -> list[Executor]:
        if (now := time.monotonic()) < self._polled + POLL_SECONDS:
            return self._workers
        try:
            if self.client.status != "running":
                raise OSError
            threads = self.client.nthreads()
            if now > self._last_greeted + dask_worker.ABANDONED_SECONDS / 5:
                self._last_greeted = now
                self.client.run(dask_worker.keep_open, self.token, on_error="ignore")
        except Exception:
            raise self._failure("its scheduler has stopped answering. Build again to resume.") from None
        if threads:
            self._last_present = now
        elif now > self._last_present + EMPTY_SECONDS:
            raise self._failure(f"it has no workers. Start some with: dask worker {self.address}")
        elif self._workers or not self._polled:
            self.say(f"Waiting for a worker to join the Dask cluster at {self.address}.")
        self._workers = [
            _DaskThread(self, at, slot) for at, count in threads.items() for slot in range(count)
        ]
        self._polled = now
        return self._workers

    def recover(self, worker: Executor, error: BaseException) -> None:
        """A Dask worker replaces a crashed process by itself, and one that has left drops out of the list."""
        self._polled = 1.0
        if worker in self.workers() and not isinstance(error, dask_worker.LOSSES):
            advice = "Its workers need the same Sweepbook and packages as here."
            raise self._failure(f"{type(error).__name__}: {error}. {advice}")

    def localized(self, dependencies: Dependencies) -> Dependencies:
        """Stop unless the worker read what this machine would have. An empty fingerprint means the same."""
        inputs = {}
        for input, seen in dependencies.inputs.items():
            kind, _, name = input.partition(":")
            if kind == "library" and seen:
                continue
            if self.token in name:
                # It lies beside the worker's copy of the book.
                name = os.path.relpath(self.root.anchor + name.rpartition(f"{self.token}/")[2], self.root)
            if seen and kind != "environment" and self._portable(f"{kind}:{name}") != seen:
                subject, advice = _VARIABLE if kind == "variable" else _PATH
                raise BookError(
                    f"A model uses {subject} {name}, which is not the same on the Dask worker as here, "
                    f"so the results could differ. {advice}"
                )
            inputs[f"{kind}:{name}"] = self._own(f"{kind}:{name}")
        return Dependencies(inputs, dependencies.unseen)

    def close(self) -> None:
        with suppress(Exception):
            if self.client.status == "running":
                self.client.run(dask_worker.close_book, self.token, on_error="ignore")
                self.client.set_metadata(self.token, None)
        # Closing a client that has lost its scheduler logs a traceback, which adds nothing to our message.
        logger = logging.getLogger("distributed.client")
        logger.disabled = True
        with suppress(Exception):
            self.client.close(timeout=2)
        logger.disabled = False
