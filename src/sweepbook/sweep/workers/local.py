"""Workers on this machine, each a loky executor with one process."""

import faulthandler
import multiprocessing
import os
import re
import signal
import tempfile
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from functools import partial
from multiprocessing import resource_tracker as standard_tracker
from pathlib import Path
from typing import Any

from filelock import FileLock
from loky import ProcessPoolExecutor
from loky.backend import resource_tracker

from sweepbook.sweep.cache.dependencies import Dependencies
from sweepbook.sweep.workers.threads import VARIABLES

_mask: Callable[..., Any] = getattr(signal, "pthread_sigmask", lambda how, signals: ())


def _end_with(parent: int) -> None:
    """A build that is killed cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _prepare(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _mask(getattr(signal, "SIG_UNBLOCK", 0), [signal.SIGINT])
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def start_worker(fork: bool = False) -> Executor:
    """One process, which is a fork of this one or a fresh Python. It ends when this one does."""
    # loky replaces a process that has grown, as one that holds shared results does. Only a fork is cheap.
    warnings.filterwarnings("ignore", "A worker was restarted", module="loky")
    start = partial(ProcessPoolExecutor, 1, initializer=_prepare, initargs=(os.getpid(),))
    if fork:
        executor = start(context=multiprocessing.get_context("fork"))
    else:
        executor = start(env=dict.fromkeys(VARIABLES, "1") | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"})
        # The launch would start these, and they end the hold on Ctrl-C.
        resource_tracker.ensure_running()
        if os.name == "posix":
            standard_tracker.ensure_running()
    # A process that is still starting would answer Ctrl-C with a traceback. It inherits the hold.
    before = _mask(getattr(signal, "SIG_BLOCK", 0), [signal.SIGINT])
    try:
        # Python warns of the threads of the other workers' executors, which a fork has no use for.
        with warnings.catch_warnings(action="ignore"):
            # The build reports a worker's crash, with its state.
            executor.submit(faulthandler.disable)
    finally:
        _mask(getattr(signal, "SIG_SETMASK", 0), before)
    return executor  # type: ignore[no-any-return]


def stop_worker(executor: Any) -> None:
    with warnings.catch_warnings(action="ignore"):
        executor.shutdown(kill_workers=True)


def exit_reason(error: BaseException) -> str:
    """How a worker's process ended, such as "SIGSEGV" or "exit code 3", from its executor's error."""
    found = re.search(r"\{(\w+)\((-?\d+)\)", str(error))
    return "no reason given" if not found else f"exit code {found[2]}" if found[1] == "EXIT" else found[1]


class FolderExchange:
    """Shared results as files. The system frees the lock of a process that dies."""

    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)

    def lock(self, key: str) -> Any:
        return FileLock(self.folder / f"{key}.lock")

    def names(self) -> list[str]:
        return [path.name for path in self.folder.iterdir() if not path.suffix]

    def get(self, key: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return (self.folder / key).read_bytes()
        return None

    def put(self, key: str, data: bytes) -> None:
        (partial := self.folder / f"{key}.partial").write_bytes(data)
        partial.replace(self.folder / key)


class LocalPool:
    remote = False

    def __init__(self, size: int, fork: bool) -> None:
        self.size, self.fork, self._workers = size, fork, list[Executor]()
        self._folder = tempfile.TemporaryDirectory(prefix="sweepbook-")
        self.exchange = FolderExchange(self._folder.name)

    def workers(self) -> list[Executor]:
        while len(self._workers) < self.size:
            self._workers.append(start_worker(self.fork))
        return list(self._workers)

    def recover(self, worker: Executor, error: BaseException) -> None:
        if not isinstance(error, BrokenExecutor):
            raise error
        self._workers.remove(worker)
        stop_worker(worker)

    def localized(self, dependencies: Dependencies) -> Dependencies:
        return dependencies

    def close(self) -> None:
        for worker in self._workers:
            stop_worker(worker)
        self._folder.cleanup()
