"""Choosing where the states run: here while that is quick, and in workers once it is not."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from sweepbook.errors import BookError
from sweepbook.sweep.cache.facts import Stamps
from sweepbook.sweep.workers.ledger import Ledger
from sweepbook.sweep.workers.models import Models

if TYPE_CHECKING:
    from sweepbook.sweep.workers.messages import Crew

TRIAL_SECONDS = 0.3
FORK_SECONDS = 1.5
"""The work that must be left for forked workers to pay."""
START_SECONDS = 1.0
"""What it costs to start Python afresh, before it imports the book."""


def open_files() -> set[str]:
    """Forks share their place in a file, so a model that holds one open would read another's bytes."""
    return set(os.listdir("/proc/self/fd")) if sys.platform == "linux" else set()  # noqa: PTH208


class Dispatcher:
    """Make it before the models are loaded, so that it knows what loading them costs and opens."""

    def __init__(self, models: Models, jobs: int | None, scheduler: str) -> None:
        self.models, self.jobs, self.scheduler = models, jobs, scheduler
        self._files, self._began = open_files(), time.monotonic()
        self._start_seconds = START_SECONDS
        self._stamps = Stamps(models.root, {}, portable=True) if scheduler else None

    def loaded(self) -> None:
        self._start_seconds += time.monotonic() - self._began

    def run(self, ledger: Ledger) -> None:
        if ledger.agenda and (crew := self._alone_until_slow(ledger)):
            from sweepbook.sweep.workers.foreman import Foreman

            with closing(crew):
                Foreman(crew, ledger).run()
        if ledger.agenda.failure:
            raise ledger.agenda.failure

    def _alone_until_slow(self, ledger: Ledger) -> "Crew | None":
        if self._stamps:
            return self._cluster(self._stamps, ledger.progress.say)
        if self.jobs and self.jobs > 1:
            return self._local(ledger, self.jobs, float("inf"))
        agenda, began = ledger.agenda, time.monotonic()
        while stretch := agenda.take(self):
            task = agenda.task_of(self)
            first = not task.spent
            try:
                ledger.enter(self, stretch, self.models.run(stretch))
            except BookError as error:
                ledger.enter(self, stretch, error)
            ledger.tick()
            # A first state may have paid for an import, and says little of the rest unless it was very slow.
            known = time.monotonic() - began > TRIAL_SECONDS and not (first and task.spent < START_SECONDS)
            if known and not self.jobs and (left := agenda.seconds_left()) > FORK_SECONDS:
                from joblib import cpu_count

                if crew := self._local(ledger, cpu_count(), left):
                    agenda.release(self)
                    return crew
        return None

    def _local(self, ledger: Ledger, cores: int, seconds: float) -> "Crew | None":
        from sweepbook.sweep.workers.local import LocalCrew, single_threaded

        size = int(min(cores, sum(task.left for task in ledger.tasks), 1 + 2 * seconds))
        if size < 2 and not self.jobs:
            return None
        fork = open_files() <= self._files and single_threaded()
        if not fork and seconds * (1 - 1 / size) < 1.5 * self._start_seconds and not self.jobs:
            return None
        return LocalCrew(size, self.models.job(), self.models if fork else None)

    def _cluster(self, stamps: Stamps, say: Callable[[str], None]) -> "Crew":
        try:
            from sweepbook.sweep.workers.cluster import ClusterCrew
        except ModuleNotFoundError as error:
            raise BookError(
                f"A scheduler needs Dask, and '{error.name}' is not installed. "
                "Install Sweepbook with its 'dask' extra, or run: pip install distributed"
            ) from None
        return ClusterCrew(self.scheduler, self.models.job(), stamps, say)
