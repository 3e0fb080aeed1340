"""What runs in a Dask worker: it unpacks the book, and passes messages to and from processes of its own.

A model thus has a folder and modules to itself, and its crash does not take the Dask worker down.
"""

import io
import multiprocessing
import tempfile
import threading
import zipfile
from pathlib import Path

from distributed import get_worker

from sweepbook.sweep.cache.watch import Notes
from sweepbook.sweep.workers.local import PATIENCE_SECONDS, Worker
from sweepbook.sweep.workers.messages import Answer, Crashed, Done, Lost, Made, Order, Report
from sweepbook.sweep.workers.models import Job

ABANDONED_SECONDS = 300.0


class _Outpost:
    """One build's book and processes. It closes itself if the build falls silent, as a killed one does."""

    def __init__(self, token: str, job: Job, book: bytes) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="sweepbook-", dir=get_worker().local_directory)
        self.job = job._replace(root=Path(self.folder.name).resolve())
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


def _portable(notes: Notes) -> Notes:
    """Libraries are this machine's own, and so are the times of the book's large files. "" is for "any"."""
    facts = {
        fact: "" if ":" in stamp and not Path(fact[1]).is_absolute() else stamp
        for fact, stamp in notes.facts.items()
        if fact[0] != "library"
    }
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
        return report._replace(notes=_portable(report.notes))
    return report


def keep_open(token: str) -> None:
    if post := _outposts.get(token):
        post.heard.set()


def dismiss(token: str) -> None:
    with _lock:
        if post := _outposts.pop(token, None):
            post.close()
