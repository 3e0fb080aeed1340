"""What runs in a Dask worker: it unpacks the book, and passes messages to and from processes of its own.

A model thus has a folder and modules to itself, and its crash does not take the Dask worker down.
"""

import io
import multiprocessing
import os
import sys
import tempfile
import threading
import zipfile
from pathlib import Path

from distributed import get_worker

from sweepbook.sweep.cache.watch import Notes
from sweepbook.sweep.workers.local import PATIENCE_SECONDS, Worker
from sweepbook.sweep.workers.messages import Answer, Crashed, Done, Lost, Made, Order, Report
from sweepbook.sweep.workers.models import Job
from sweepbook.sweep.workers.threads import VARIABLES

ABANDONED_SECONDS = 300.0


class _Outpost:
    """One build's book and processes. It closes itself if the build falls silent, as a killed one does."""

    def __init__(self, token: str, job: Job, book: bytes) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="sweepbook-", dir=get_worker().local_directory)
        self.top = Path(self.folder.name).resolve()
        # As deep as at home, so that a path which climbs out of the book can be told from this machine's own.
        self.job = job._replace(root=self.top.joinpath(*job.root.parts[1:]), remote=True)
        zipfile.ZipFile(io.BytesIO(book)).extractall(self.job.root)
        self.workers: dict[object, Worker] = {}
        self.heard, self.closed = threading.Event(), False
        threading.Thread(target=self._close_when_silent, args=(token,), daemon=True).start()

    def _close_when_silent(self, token: str) -> None:
        while not self.closed and self.heard.wait(ABANDONED_SECONDS):
            self.heard.clear()
        dismiss(token)

    def close(self) -> None:
        self.closed = True
        self.heard.set()
        for worker in self.workers.values():
            worker.stop()
        self.folder.cleanup()


# Dask runs functions, so what must last from one to the next is kept here, by each build's token.
_outposts: dict[str, _Outpost] = {}
_lock = threading.Lock()


def _portable(notes: Notes, post: _Outpost) -> Notes:
    """As the build would name them, and without what is bound to differ: Python and the book's location."""
    facts = {}
    for (kind, name), stamp in notes.facts.items():
        path = Path(name)
        local = name in (sys.executable, *VARIABLES) or (kind == "exists" and post.top.is_relative_to(path))
        if path.is_relative_to(post.top):
            facts[kind, os.path.relpath(path, post.job.root)] = stamp
        elif kind != "library" and not local:
            facts[kind, name] = stamp
    return notes._replace(facts=facts)


def relay(token: str, job: Job, slot: object, order: Order, book: bytes) -> Report:
    with _lock:
        post = _outposts.get(token) or _outposts.setdefault(token, _Outpost(token, job, book))
        if slot not in post.workers:
            if isinstance(order, Answer):
                return Lost()
            # Python lets no daemon have children, lest they outlive it. These end when their parent does.
            multiprocessing.current_process().daemon = False
            post.workers[slot] = Worker(post.job)
        worker = post.workers[slot]
    worker.send(order)
    while (report := worker.receive(PATIENCE_SECONDS)) is None:
        pass
    if isinstance(report, Crashed):
        with _lock:
            post.workers.pop(slot).stop()
    if isinstance(report, Made | Done) and report.notes:
        return report._replace(notes=_portable(report.notes, post))
    return report


def keep_open(token: str) -> None:
    if post := _outposts.get(token):
        post.heard.set()


def dismiss(token: str) -> None:
    with _lock:
        if post := _outposts.pop(token, None):
            post.close()
