"""Starting and stopping the processes in which notebooks run.

One worker starts them all. On Linux it loads IPython and matplotlib once, and each process is a fork of it.
"""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import warnings
from concurrent.futures import CancelledError, Executor
from contextlib import chdir
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

from loky.backend import get_context
from loky.backend.utils import kill_process_tree

from sweepbook.sweep.workers.local import start_worker, stop_worker

FORKS = sys.platform == "linux"
_children: dict[int, Any] = {}
"""In the worker, the processes that it has started."""


def _session_module() -> Any:
    # matplotlib would read the settings of the folder in which the build was started.
    with tempfile.TemporaryDirectory() as empty, chdir(empty):
        return import_module("sweepbook.notebooks.session")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _session_module().serve(connection)


def _start(connection: Connection, forks: bool) -> int:
    if forks:
        _session_module()
    context = multiprocessing.get_context("fork") if forks else get_context("loky")
    with connection:
        (process := context.Process(target=_serve, args=(connection,))).start()
    _children[process.pid or 0] = process
    return process.pid or 0


def _stop(pid: int, patience: float) -> int | None:
    process = _children.pop(pid)
    process.join(patience)
    if (code := process.exitcode) is None:
        with warnings.catch_warnings(action="ignore"):
            kill_process_tree(process)
    return code  # type: ignore[no-any-return]


class Launcher:
    """Any thread may use it. Closing it stops every process that still runs."""

    def __init__(self) -> None:
        self._worker: Executor | None = None
        self._lock, self._is_closed = threading.Lock(), False

    def _call(self, function: Any, *arguments: Any) -> Any:
        with self._lock:
            if self._is_closed:
                raise CancelledError
            self._worker = self._worker or start_worker()
            future = self._worker.submit(function, *arguments)
        return future.result()

    def start(self) -> tuple[int, Any]:
        """A new process's id, and the connection on which its Session answers."""
        ours, theirs = multiprocessing.Pipe()
        with theirs:
            return self._call(_start, theirs, FORKS), ours

    def stop(self, pid: int, patience: float = 0) -> int | None:
        """Kill a process and those that it started. Returns its exit code if it ends within `patience`."""
        return None if self._is_closed else self._call(_stop, pid, patience)

    def close(self) -> None:
        with self._lock:
            worker, self._worker, self._is_closed = self._worker, None, True
        if worker:
            stop_worker(worker)
