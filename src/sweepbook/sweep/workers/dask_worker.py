"""What runs on a Dask worker: it unpacks the book, and runs the models in processes of its own.

A model thus has a folder and modules to itself, and its crash does not take the Dask worker down.
"""

import io
import multiprocessing
import tempfile
import threading
import zipfile
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import distributed

from sweepbook.sweep.workers.local import start_worker, stop_worker
from sweepbook.sweep.workers.models import RangeResult, StateRange, WorkerSetup

ABANDONED_SECONDS = 300.0
CONNECT_SECONDS = 10
dask: Any = distributed
LOSSES = (BrokenExecutor, CancelledError, dask.KilledWorker)


@cache
def client_of(address: str, token: str) -> Any:
    """This process's connection to the scheduler, for one build."""
    return dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)


class SchedulerExchange(NamedTuple):
    """Shared results as the scheduler's metadata. It frees a dead process's lock after half a minute."""

    address: str
    token: str

    def lock(self, key: str) -> Any:
        with client_of(*self).as_current():
            return dask.Lock(f"{self.token}-{key}")

    def names(self) -> list[str]:
        return list(client_of(*self).get_metadata([self.token, "names"], {}))

    def get(self, key: str) -> Any:
        return client_of(*self).get_metadata([self.token, "data", key], None)

    def put(self, key: str, data: bytes) -> None:
        client_of(*self).set_metadata([self.token, "data", key], data)
        client_of(*self).set_metadata([self.token, "names", key], True)


class _BookCopy:
    """One build's book and processes. It closes itself if the build falls silent, as a killed one does."""

    def __init__(self, token: str, home: Path, book: bytes) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="sweepbook-", dir=dask.get_worker().local_directory)
        # As deep as at home, so that a path which climbs out of the book can be told from this machine's own.
        self.root = Path(self.folder.name).resolve().joinpath(token, *home.parts[1:])
        zipfile.ZipFile(io.BytesIO(book)).extractall(self.root)
        self.workers: dict[int, Executor] = {}
        self.heard = threading.Event()
        threading.Thread(target=self._close_when_silent, args=(token,), daemon=True).start()

    def _close_when_silent(self, token: str) -> None:
        while self.heard.wait(ABANDONED_SECONDS) and token in _copies:
            self.heard.clear()
        close_book(token)


# Dask runs functions, so what must last from one to the next is kept here, by each build's token.
_copies: dict[str, _BookCopy] = {}
_lock = threading.Lock()


def relay(
    token: str,
    slot: int,
    run: Callable[..., RangeResult],
    setup: WorkerSetup,
    states: StateRange,
    book: bytes,
) -> RangeResult:
    with _lock:
        copy = _copies.get(token) or _copies.setdefault(token, _BookCopy(token, setup.root, book))
        if slot not in copy.workers:
            # Python lets no daemon have children, lest they outlive it. These end when their parent does.
            multiprocessing.current_process().daemon = False
            copy.workers[slot] = start_worker()
    try:
        return copy.workers[slot].submit(run, setup._replace(root=copy.root), states).result()
    except BrokenExecutor as error:
        stop_worker(copy.workers.pop(slot))
        raise BrokenExecutor(str(error)) from None


def keep_open(token: str) -> None:
    if copy := _copies.get(token):
        copy.heard.set()


def close_book(token: str) -> None:
    with _lock:
        if copy := _copies.pop(token, None):
            copy.heard.set()
            for worker in list(copy.workers.values()):
                stop_worker(worker)
            copy.folder.cleanup()
