"""Running a book's notebooks: all their cells first, then their widgets' states, with the cache for both."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from sweepbook.errors import BookError
from sweepbook.notebooks.launcher import FORKS, Launcher
from sweepbook.notebooks.process import Job, NotebookProcess
from sweepbook.notebooks.results import NotebookResult, WidgetSpec
from sweepbook.notebooks.scheduler import WidgetScheduler
from sweepbook.notebooks.widget_sweep import SweptWidget, WidgetSweep
from sweepbook.sweep.cache.dependencies import Dependencies
from sweepbook.sweep.cache.fingerprints import digest
from sweepbook.sweep.cache.results import ResultCache
from sweepbook.sweep.workers.progress import Progress

START_SECONDS = 0.2 if FORKS else 1.5
"""About what it takes to start a notebook's process."""


@dataclass
class Run:
    """A notebook that has run, in this build if `is_new`. `swept` holds its widgets' sweeps by number."""

    result: NotebookResult
    dependencies: Dependencies
    is_new: bool
    swept: dict[int, SweptWidget] = field(default_factory=dict)


def _cells_key(job: Job) -> str:
    return f"notebook-{digest(job.file)}-{digest(job.code)}"


def _widget_key(job: Job, number: int, spec: WidgetSpec) -> str:
    """Later cells do not bear on a widget, so an edit to them keeps its sweep."""
    inputs = digest(job.code[: spec.cell + 1], number, spec.signature, job.state_limit)
    return f"widget-{digest(job.file)}-{inputs}"


def _sharing_files(runs: dict[Job, Run]) -> list[Job]:
    """The notebooks of which one reads a file that another writes. They must run one at a time, in order."""
    writers: dict[str, set[Job]] = {}
    for job, run in runs.items():
        for path in run.dependencies.written:
            writers.setdefault(path, set()).add(job)
    sharing = set()
    for job, run in runs.items():
        inputs = (name.removeprefix("file:") for name in run.dependencies.inputs if name.startswith("file:"))
        for path in (*run.result.reread, *(str(job.root / name) for name in inputs)):
            if others := writers.get(path, set()) - {job}:
                sharing |= {job, *others}
    return [job for job in runs if job in sharing]


class Runner:
    """Up to `cores` notebooks' processes run at once, each driven by a thread of this one."""

    def __init__(self, cache: ResultCache, launcher: Launcher, progress: Progress, cores: int) -> None:
        self.cache, self.progress, self.cores = cache, progress, cores
        self.runs: dict[Job, Run] = {}
        self._launcher, self._lock = launcher, threading.Lock()

    @contextmanager
    def _threads(self, count: int) -> Iterator[ThreadPoolExecutor]:
        with ThreadPoolExecutor(count) as threads:
            try:
                yield threads
            except BaseException:
                self._launcher.close()
                raise

    def _keep(self, key: str, value: object, dependencies: Dependencies) -> None:
        with self._lock:
            self.cache.put(key, value, dependencies)

    def _save(self) -> None:
        with self._lock:
            if self.cache.due:
                self.cache.save()

    def _run(self, job: Job, after_cell: Callable[[NotebookProcess], None] = lambda _: None) -> Run:
        with NotebookProcess(job, self._launcher, draws=True) as process:
            began = time.perf_counter()
            for position in range(len(job.code)):
                process.run_through(position)
                after_cell(process)
            result = process.call("result")._replace(seconds=time.perf_counter() - began)
            return Run(result, process.call("dependencies"), is_new=True)

    def run_cells(self, jobs: Sequence[Job]) -> None:
        """Run each notebook that the cache does not hold. A mistake in any shows before a sweep begins."""
        kept = {job: Run(*found, is_new=False) for job in jobs if (found := self.cache.get(_cells_key(job)))}
        try:
            with self._threads(self.cores) as threads:
                futures = {job: threads.submit(self._run, job) for job in jobs if job not in kept}
                for job in jobs:
                    try:
                        self.runs[job] = kept.get(job) or futures[job].result()
                    except BookError:
                        # It may have needed a file that an earlier notebook had yet to write.
                        if self.cores == 1 or not any(
                            r.is_new and r.dependencies.written for r in self.runs.values()
                        ):
                            raise
                        self.runs[job] = self._run(job)
            sharing = _sharing_files(self.runs)
            if any(self.runs[job].is_new for job in sharing):
                self.runs |= {job: self._run(job) for job in sharing}
        finally:
            for job, run in self.runs.items():
                if run.is_new:
                    self.cache.put(_cells_key(job), run.result, run.dependencies)
            self.cache.save()
        for job, run in self.runs.items():
            found_sweeps = (self.cache.get(_widget_key(job, *pair)) for pair in enumerate(run.result.widgets))
            run.swept = {number: found[0] for number, found in enumerate(found_sweeps) if found}

    def _on_state(self, sweep: WidgetSweep) -> None:
        with self._lock:
            self.progress.advance(sweep.job.file, 1)
            self.progress.show()

    def _on_finished(self, sweep: WidgetSweep, run: Run | None = None) -> None:
        swept = (run or self.runs[sweep.job]).swept[sweep.number] = sweep.result()
        self._keep(_widget_key(sweep.job, sweep.number, sweep.spec), swept, reduce(or_, sweep.dependencies))
        self._save()

    def _scheduler(self, sweeps: Sequence[WidgetSweep]) -> WidgetScheduler:
        seconds = {job: run.result.seconds + START_SECONDS for job, run in self.runs.items()}
        return WidgetScheduler(sweeps, seconds, self._launcher, self._on_state, self._on_finished)

    def _sweep_by_replay(self, sweeps: Sequence[WidgetSweep], cores: int) -> set[Job]:
        scheduler = self._scheduler(sweeps)
        with self._threads(cores) as threads:
            for future in as_completed([threads.submit(scheduler.work) for _ in range(cores)]):
                future.result()
        return scheduler.differing

    def _sweep_in_one_run(self, job: Job) -> None:
        """For a notebook that no replay repeats, so that its widgets and its other outputs agree."""
        sweeps: list[WidgetSweep] = []
        scheduler = self._scheduler(sweeps)

        def sweep_new_widgets(process: NotebookProcess) -> None:
            for spec in process.widgets[len(sweeps) :]:
                sweeps.append(sweep := WidgetSweep(job, len(sweeps), spec))
                sweep.workers = 1
                scheduler.sweep(sweep, process)

        run = self.runs[job] = self._run(job, sweep_new_widgets)
        self._keep(_cells_key(job), run.result, run.dependencies)
        for sweep in sweeps:
            self._on_finished(sweep, run)

    def unswept(self, jobs: Iterable[Job]) -> list[WidgetSweep]:
        return [
            WidgetSweep(job, number, spec)
            for job in jobs
            for number, spec in enumerate(self.runs[job].result.widgets)
            if number not in self.runs[job].swept
        ]

    def sweep_widgets(self) -> None:
        # Replays that ran side by side would read a file while another wrote it.
        sharing = _sharing_files(self.runs)
        alone = [job for job, run in self.runs.items() if job in sharing or run.result.reread]
        groups = [
            (self.unswept(job for job in self.runs if job not in alone), self.cores),
            (self.unswept(alone), 1),
        ]
        self.progress.total = sum(sweep.grid.size for sweeps, _ in groups for sweep in sweeps)
        differing = set().union(*(self._sweep_by_replay(*group) for group in groups if group[0]))
        for job in [job for job in self.runs if job in differing]:
            self._sweep_in_one_run(job)
