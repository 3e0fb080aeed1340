"""Workers on a Dask cluster, which have the packages but are sent the book."""

import io
import logging
import os
import queue
import time
import warnings
import zipfile
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import distributed

from sweepbook.errors import BookError
from sweepbook.sweep.cache.facts import Fact, Stamps
from sweepbook.sweep.cache.files import book_entries, is_visible_file
from sweepbook.sweep.cache.watch import Notes
from sweepbook.sweep.workers.local import PATIENCE_SECONDS
from sweepbook.sweep.workers.messages import Done, Lost, Made, Order, Report
from sweepbook.sweep.workers.models import Job
from sweepbook.sweep.workers.outpost import ABANDONED_SECONDS, dismiss, keep_open, relay

CONNECT_SECONDS = 10
EMPTY_SECONDS = 120
ROLL_CALL_SECONDS = 0.5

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


class ClusterCrew:
    """A worker is one thread of a Dask worker: its address and a number. `stamps` are this machine's."""

    def __init__(self, address: str, job: Job, stamps: Stamps, say: Callable[[str], None]) -> None:
        self._stamp = cache(stamps.stamp)
        self.address, self.job, self.say, self.token = address, job, say, os.urandom(8).hex()
        connect: Any = distributed.Client
        try:
            self.client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BookError(
                f"No Dask scheduler answers at {address} ({error}). "
                "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
            ) from None
        # As a task, the book stays with the scheduler, which can give it to a worker that joins later.
        with warnings.catch_warnings(action="ignore"):
            self.book = self.client.submit(bytes, _zipped(job.root), key=f"book-{self.token}")
        self._slots: list[Hashable] = []
        self._futures: dict[Hashable, Any] = {}
        self._gone: list[Hashable] = []
        self._bell = queue.SimpleQueue[object]()
        self._called = 0.0
        self._manned = self._greeted = time.monotonic()

    def _failure(self, reason: object) -> BookError:
        return BookError(f"The Dask cluster at {self.address} failed: {reason}")

    def _call_roll(self, now: float) -> None:
        try:
            if self.client.status != "running":
                raise OSError
            threads = self.client.nthreads()
            if now > self._greeted + ABANDONED_SECONDS / 5:
                self._greeted = now
                self.client.run(keep_open, self.token, on_error="ignore")
        except Exception:
            raise self._failure("its scheduler has stopped answering. Build again to resume.") from None
        present: list[Hashable] = [(at, slot) for at, count in threads.items() for slot in range(count)]
        self._gone += [slot for slot in self._slots if slot not in present]
        if present:
            self._manned = now
        elif now > self._manned + EMPTY_SECONDS:
            raise self._failure(f"it has no workers. Start some with: dask worker {self.address}")
        elif self._slots or not self._called:
            self.say(f"Waiting for a worker to join the Dask cluster at {self.address}.")
        self._slots, self._called = present, now

    def workers(self) -> list[Hashable]:
        if (now := time.monotonic()) > self._called + ROLL_CALL_SECONDS:
            self._call_roll(now)
        return self._slots

    def send(self, worker: Any, order: Order) -> None:
        # Inside a partial, Dask passes the order on as it is, and does not search it for tasks.
        message = partial(relay, self.token, self.job, worker, order)
        with warnings.catch_warnings(action="ignore"):
            future = self.client.submit(message, self.book, workers=[worker[0]], pure=False)
        future.add_done_callback(self._bell.put)
        self._futures[worker] = future

    def _confirmed(self, notes: Notes, machine: str) -> Notes:
        """Stop unless the worker's models read what they would have here. The stamp "" is for "ours"."""
        read: dict[Fact, str] = {("file", path): content for path, content in notes.sources.values()}
        for (kind, name), stamp in (read | dict(notes.facts)).items():
            if self._stamp((kind, name)) != stamp:
                subject, advice = _VARIABLE if kind == "variable" else _PATH
                raise BookError(
                    f"A model uses {subject} {name}, which is not the same on the Dask worker at {machine} "
                    f"as here, so the results could differ. {advice}"
                )
        return notes._replace(facts=dict.fromkeys(notes.facts, ""))

    def _report(self, worker: Any, future: Any, seconds: float = CONNECT_SECONDS) -> Report:
        try:
            report: Report = future.result(timeout=seconds)
        except TimeoutError:
            # Either the report is large, or its worker died with it.
            return self._report(worker, future, 4 * seconds) if worker in self.workers() else Lost()
        except (distributed.KilledWorker, distributed.CancelledError):
            return Lost()
        except Exception as error:
            raise self._failure(
                f"{type(error).__name__}: {error}. Its workers need the same Sweepbook and packages as here."
            ) from None
        if isinstance(report, Made | Done) and report.notes:
            return report._replace(notes=self._confirmed(report.notes, worker[0]))
        return report

    def receive(self) -> list[tuple[Hashable, Report]]:
        with suppress(queue.Empty):
            self._bell.get(timeout=PATIENCE_SECONDS)
        gone, self._gone = self._gone, []
        for worker in gone:
            self._futures.pop(worker, None)
        done = [worker for worker, future in self._futures.items() if future.done()]
        return [(w, Lost()) for w in gone] + [(w, self._report(w, self._futures.pop(w))) for w in done]

    def close(self) -> None:
        with suppress(Exception):
            if self.client.status == "running":
                self.client.run(dismiss, self.token, on_error="ignore")
        # Closing a client that has lost its scheduler logs a traceback, which adds nothing to our message.
        logger = logging.getLogger("distributed.client")
        logger.disabled = True
        with suppress(Exception):
            self.client.close(timeout=2)
        logger.disabled = False
