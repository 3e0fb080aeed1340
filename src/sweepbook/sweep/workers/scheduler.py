"""Running the states: in this process while that is quick, and on a pool of workers once it is not."""

import os
import sys
import time
from collections.abc import Hashable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import closing, suppress
from typing import Protocol

from sweepbook.errors import BookError
from sweepbook.sweep.assemble import assemble
from sweepbook.sweep.cache.dependencies import Dependencies
from sweepbook.sweep.cache.shared import Exchange
from sweepbook.sweep.record import error_in_state
from sweepbook.sweep.result import Sweep
from sweepbook.sweep.workers.models import Models, RangeResult, StateRange, WorkerSetup, run_in_worker
from sweepbook.sweep.workers.progress import Progress
from sweepbook.sweep.workers.site_size import SiteSizeForecast
from sweepbook.sweep.workers.task import Task
from sweepbook.sweep.workers.work_queue import WorkQueue

TRIAL_SECONDS = 0.3
FORK_SECONDS = 1.5
"""The work that must be left for forked workers to pay."""
START_SECONDS = 1.0
"""What it costs to start Python afresh, before it imports the book."""
CRASHES_ALLOWED = 5
"""For one illustration, if no two are in the same state. Something else may have killed the process."""


class WorkerPool(Protocol):
    """Workers on this machine or on a cluster. Each is an executor that runs one call at a time."""

    remote: bool

    @property
    def exchange(self) -> Exchange: ...

    def workers(self) -> list[Executor]:
        """Those that can be given work now. They come and go."""

    def recover(self, worker: Executor, error: BaseException) -> None:
        """Carry on after a worker has crashed or left. Any other error is raised."""

    def localized(self, dependencies: Dependencies) -> Dependencies:
        """What a worker depended on, in terms of this machine."""

    def close(self) -> None: ...


def _listed(what: str) -> set[str]:
    return set(os.listdir(f"/proc/self/{what}")) if sys.platform == "linux" else set()  # noqa: PTH208


class Scheduler:
    """Make it before the models are loaded, so that it knows what loading them costs and opens."""

    def __init__(self, models: Models, progress: Progress) -> None:
        self.models, self.progress, self.forecast = models, progress, SiteSizeForecast(progress.say)
        self.sweeps: dict[str, Sweep] = {}
        self._files, self._began = _listed("fd"), time.monotonic()

    def run(self, targets: Sequence[str], jobs: int | None, address: str) -> None:
        self._start_seconds = START_SECONDS + time.monotonic() - self._began
        self.tasks = {target: Task(target, self.models) for target in targets}
        kept = self.models.cache.names()
        for task in self.tasks.values():
            task.resume(kept)
        self.queue = WorkQueue(list(self.tasks.values()))
        self.progress.total = sum(task.left for task in self.tasks.values())
        for task in self.tasks.values():
            if task.blocks:
                self.forecast.weigh(task, task.blocks[max(task.blocks)])
            self._assemble_if_done(task)
        try:
            if self.queue and (pool := self._cluster(address) if address else self._run_here(jobs)):
                with closing(pool):
                    self._run_on(pool)
        finally:
            self._save()
        if self.queue.failure:
            raise self.queue.failure

    def _save(self) -> None:
        for task in self.tasks.values():
            task.save()
        self.models.cache.save()

    def _assemble_if_done(self, task: Task) -> None:
        if not task.left:
            try:
                blocks = [task.blocks[start] for start in sorted(task.blocks)]
                self.sweeps[task.target] = assemble(task.illustration, blocks)
                task.blocks = {start: task.blocks[start] for start in task.samples}
            except BookError as error:
                self.queue.fail(task, task.illustration.grid.size, error)

    def _receive(self, worker: Hashable, states: StateRange, result: RangeResult) -> None:
        task, block = self.tasks[states.target], result.block
        if states.repeat:
            task.compare(states.start, block)
            self.queue.advance(worker, states.stop)
        elif isinstance(block, BookError):
            self.queue.fail(task, states.start, block)
        else:
            task.add(block, result)
            self.queue.advance(worker, block.stop)
            self.queue.repeat(task, task.repeats())
            self.forecast.weigh(task, block)
            self.progress.advance(task.illustration.id, block.stop - block.start, block.start == task.default)
            self._assemble_if_done(task)

    def _seconds_left(self) -> float:
        """For one core. A first state may have paid for an import, and says little unless it was slow."""
        tasks = self.tasks.values()
        costs = sorted(task.spent for task in tasks if task.spent and not task.left) or [0.0]
        known = [task for task in tasks if task.runs > 1 or task.spent > START_SECONDS]
        usual = costs[(len(costs) - 1) // 2]
        return sum(task.left * task.pace if task in known else usual for task in tasks if task.left)

    def _run_here(self, jobs: int | None) -> WorkerPool | None:
        """Run states until all are done, or until it is time for a pool."""
        if jobs and jobs > 1:
            return self._local(jobs)
        began = time.monotonic()
        while states := self.queue.take(self):
            self._receive(self, states, result := self.models.run(states))
            if self.models.cache.due:
                self._save()
            self.progress.show()
            # Workers would overwrite one another's copy of a file that a model writes and reads back.
            may_spread = not jobs and not result.dependencies.reread and not self.queue.failure
            if may_spread and time.monotonic() > began + TRIAL_SECONDS and (pool := self._local(None)):
                self.queue.release(self)
                return pool
        return None

    def _local(self, jobs: int | None) -> WorkerPool | None:
        if not jobs and (seconds := self._seconds_left()) < FORK_SECONDS:
            return None
        from loky import cpu_count

        from sweepbook.sweep.workers.local import LocalPool

        # A fork loses every thread but its own, and shares its place in each open file.
        fork = len(_listed("task")) == 1 and _listed("fd") <= self._files
        left = sum(task.left for task in self.tasks.values())
        if jobs:
            return LocalPool(max(1, min(jobs, left)), fork)
        size = int(min(cpu_count(), left, 1 + 2 * seconds))
        pays = size > 1 and (fork or seconds * (1 - 1 / size) > 1.5 * self._start_seconds)
        return LocalPool(size, fork) if pays else None

    def _cluster(self, address: str) -> WorkerPool:
        try:
            from sweepbook.sweep.workers.cluster import ClusterPool
        except ModuleNotFoundError as error:
            raise BookError(
                f"A scheduler needs Dask, and '{error.name}' is not installed. "
                "Install Sweepbook with its 'dask' extra, or run: pip install distributed"
            ) from None
        return ClusterPool(address, self.models.cache.fingerprint, self.progress.say)

    def _run_on(self, pool: WorkerPool) -> None:
        cache, shared = self.models.cache, self.models.shared
        environment = dict(cache.fingerprint.environment) if cache.enabled and not pool.remote else None
        setup = WorkerSetup(cache.root, tuple(self.models.found), pool.exchange, environment, pool.remote)
        running: dict[Executor, tuple[Future[RangeResult], StateRange]] = {}
        shared.open(pool.exchange, pool.remote)
        try:
            while self.queue:
                workers = pool.workers()
                for worker in running.keys() - set(workers):
                    del running[worker]
                    self.queue.release(worker)
                for worker in workers:
                    if worker not in running and (states := self.queue.take(worker)):
                        running[worker] = _submitted(worker, setup, states), states
                if cache.due:
                    shared.collect(pool.localized)
                    self._save()
                self.progress.show()
                wait([future for future, _ in running.values()] or [Future()], 0.25, FIRST_COMPLETED)
                for worker in [worker for worker, (future, _) in running.items() if future.done()]:
                    self._finished(pool, worker, *running.pop(worker))
        finally:
            # The cluster may be what has failed.
            with suppress(Exception):
                shared.collect(pool.localized)
            shared.exchange = None

    def _finished(
        self, pool: WorkerPool, worker: Executor, future: Future[RangeResult], states: StateRange
    ) -> None:
        try:
            result = future.result()
        except Exception as error:
            pool.recover(worker, error)
            self.queue.release(worker)
            if isinstance(error, BrokenExecutor):
                self._crashed(self.tasks[states.target], states, error)
        else:
            self._receive(worker, states, result._replace(dependencies=pool.localized(result.dependencies)))

    def _crashed(self, task: Task, states: StateRange, error: BrokenExecutor) -> None:
        from sweepbook.sweep.workers.local import exit_reason

        if len(task.crashed) >= CRASHES_ALLOWED or any(states.start in earlier for earlier in task.crashed):
            problem = BookError(
                f"the process that ran it crashed ({exit_reason(error)}). "
                "Look for a fault in compiled code, a call that exits, or a lack of memory."
            )
            self.queue.fail(task, states.start, error_in_state(task.illustration, states.start, problem))
        task.crashed.append(range(states.start, states.stop))


def _submitted(worker: Executor, setup: WorkerSetup, states: StateRange) -> Future[RangeResult]:
    try:
        return worker.submit(run_in_worker, setup, states)
    except BrokenExecutor as error:
        # It died while it was idle.
        (future := Future[RangeResult]()).set_exception(error)
        return future
