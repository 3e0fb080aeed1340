"""What a worker process does: run the stretches that it is sent, and ask the build for shared work."""

import faulthandler
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection

from sweepbook.errors import BookError
from sweepbook.model.shared import Call, kept_by
from sweepbook.sweep.blame import blamed
from sweepbook.sweep.cache.facts import Stamps
from sweepbook.sweep.cache.spies import unobserved
from sweepbook.sweep.cache.watch import Notes, Watch
from sweepbook.sweep.loading import inside
from sweepbook.sweep.workers.marker import Marker
from sweepbook.sweep.workers.messages import Done, Made, Need
from sweepbook.sweep.workers.models import Job, Models
from sweepbook.sweep.workers.stretch import Outcome, Stretch
from sweepbook.sweep.workers.threads import one_thread


class _Line:
    """The worker's end of the pipe, which is also the keeper of its shared work."""

    def __init__(self, pipe: Connection, watch: Watch | None) -> None:
        self.pipe, self.watch, self.lock = pipe, watch, threading.Lock()
        self.reported: tuple[int, ...] = ()

    def news(self) -> Notes | None:
        if not (watch := self.watch):
            return None
        watch.survey()
        extent = len(watch.sources), len(watch.facts), sum(map(len, watch.imports.values()))
        before, self.reported = self.reported, extent
        return None if extent == before else watch.notes()

    def get(self, call: Call) -> bytes | None:
        with self.lock, unobserved():
            self.pipe.send(Need(call))
            result: bytes | None = self.pipe.recv().result
        return result

    def put(self, call: Call, result: bytes | None) -> None:
        with self.lock, unobserved():
            self.pipe.send(Made(call, result, self.news()))
            self.pipe.recv()


def _end_with(parent: int) -> None:
    """A build that is killed cannot dismiss its workers."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _attempt(models: Models, job: Job, stretch: Stretch, at: Callable[[int], None]) -> Outcome | BookError:
    try:
        # All of them, in the build's order, in case one module sets up a helper for another.
        for target in job.targets:
            models.load(target)
        return models.run(stretch, at)
    except BookError as error:
        return error
    except BaseException as error:
        return blamed(error, f"Illustration '{stretch.target}'")
    finally:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()


def serve(pipe: Connection, marker: Marker, parent: int, job: Job, models: Models | None) -> None:
    """A forked worker inherits `models`. Any other loads the book for itself."""
    at = marker.writer()
    # The build reports a worker's crash, with its state.
    faulthandler.disable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    with ExitStack() as stack, suppress(EOFError, ConnectionError):
        if not models:
            watch = Watch(Stamps(job.root, {}, job.remote), job.targets)
            models = Models(job.root, watch if job.watched or job.remote else None)
            stack.enter_context(one_thread())
            stack.enter_context(inside(job.root, models.watch))
        stack.enter_context(kept_by(line := _Line(pipe, models.watch)))
        while True:
            pipe.send(Done(_attempt(models, job, pipe.recv(), at), line.news()))
