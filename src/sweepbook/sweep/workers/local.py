"""Workers on this machine. They are started through joblib's loky, or forked where that is safe."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker as standard_tracker
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from joblib.externals.loky.backend import get_context, resource_tracker
from joblib.externals.loky.backend.utils import kill_process_tree

from sweepbook.sweep.workers.marker import Marker
from sweepbook.sweep.workers.messages import Crashed, Order, Report
from sweepbook.sweep.workers.models import Job, Models
from sweepbook.sweep.workers.service import serve

PATIENCE_SECONDS = 0.25


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A process that is still starting would answer Ctrl-C with a traceback. It inherits the hold."""
    hold = getattr(signal, "pthread_sigmask", lambda how, signals: ())
    before = hold(getattr(signal, "SIG_BLOCK", 0), [signal.SIGINT])
    try:
        yield
    finally:
        hold(getattr(signal, "SIG_SETMASK", 0), before)


class Worker:
    """One process. With `models` it is a fork of this one, and otherwise it loads the book itself."""

    def __init__(self, job: Job, models: Models | None = None) -> None:
        context: Any = multiprocessing.get_context("fork") if models else get_context("loky")
        self.pipe, theirs = context.Pipe()
        self.marker = Marker()
        self.process = context.Process(target=serve, args=(theirs, self.marker, os.getpid(), job, models))
        self.busy = False
        if not models:
            # The first launch would start these, and they end the hold on Ctrl-C.
            resource_tracker.ensure_running()
            if os.name == "posix":
                standard_tracker.ensure_running()
        with theirs, _ctrl_c_held():
            self.process.start()

    def send(self, order: Order) -> None:
        self.busy = True
        with suppress(OSError):
            self.pipe.send(order)

    def receive(self, patience: float = 0) -> Report | None:
        alive = self.process.is_alive()
        with suppress(EOFError, OSError):
            if self.pipe.poll(patience):
                report: Report = self.pipe.recv()
                self.busy = False
                return report
            if alive:
                return None
        self.process.join()
        return Crashed(self.marker.position, self.process.exitcode)

    def stop(self) -> None:
        if self.process.is_alive() and self.busy:
            with warnings.catch_warnings(action="ignore"):
                kill_process_tree(self.process)
        elif self.process.is_alive():
            os.kill(self.process.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        self.process.join()
        self.pipe.close()
        self.marker.remove()


def single_threaded() -> bool:
    """Whether a fork would leave no thread behind. OpenBLAS ends its own at a fork, so one is tried."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return False
    with warnings.catch_warnings(action="ignore"):
        if (child := os.fork()) == 0:
            os._exit(0)
    os.waitpid(child, 0)
    return len(list(Path("/proc/self/task").iterdir())) == 1


class LocalCrew:
    """A worker that dies is replaced."""

    def __init__(self, size: int, job: Job, models: Models | None) -> None:
        self.size, self.job, self.models = size, job, models
        self._workers: list[Worker] = []

    def workers(self) -> list[Hashable]:
        while len(self._workers) < self.size:
            self._workers.append(Worker(self.job, self.models))
        return list(self._workers)

    def send(self, worker: Any, order: Order) -> None:
        worker.send(order)

    def receive(self) -> list[tuple[Hashable, Report]]:
        wait([worker.pipe for worker in self._workers], PATIENCE_SECONDS)
        reports = [(worker, report) for worker in self._workers if (report := worker.receive()) is not None]
        for worker, report in reports:
            if isinstance(report, Crashed):
                self._workers.remove(worker)
                worker.stop()
        return list(reports)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
