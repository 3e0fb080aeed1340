"""Sharing the states of many widgets among a few processes, which replay a notebook to reach them."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from sweepbook.errors import BookError
from sweepbook.notebooks.launcher import Launcher
from sweepbook.notebooks.process import Job, NotebookProcess
from sweepbook.notebooks.widget_sweep import WidgetSweep

BATCH_SECONDS = 1.5
"""A process takes about this much work at a time."""


class WidgetScheduler:
    """Each thread that calls `work` keeps one process busy.

    `replay_seconds` is what it costs to start each notebook again. `differing` gathers the notebooks whose
    replay did not reach a widget as their first run did; their sweeps are dropped.
    """

    def __init__(
        self,
        sweeps: Sequence[WidgetSweep],
        replay_seconds: dict[Job, float],
        launcher: Launcher,
        on_state: Callable[[WidgetSweep], None],
        on_finished: Callable[[WidgetSweep], None],
    ) -> None:
        self.sweeps, self.replay_seconds, self.launcher = sweeps, replay_seconds, launcher
        self.on_state, self.on_finished = on_state, on_finished
        self.differing: set[Job] = set()
        self._lock = threading.Lock()

    def _choose(self, process: NotebookProcess | None) -> WidgetSweep | None:
        """The next widget that `process` can reach, else a notebook that has no process, else a long one."""
        waiting = [sweep for sweep in self.sweeps if sweep.seconds_left and sweep.job not in self.differing]
        busy = {sweep.job for sweep in self.sweeps if sweep.workers}
        reachable = [sweep for sweep in waiting if process and _is_before(process, sweep)]
        left = dict.fromkeys(self.replay_seconds, 0.0)
        for sweep in waiting:
            left[sweep.job] += sweep.seconds_left
        worthwhile = [sweep for sweep in waiting if left[sweep.job] > self.replay_seconds[sweep.job]]
        preferred = (
            [sweep for sweep in reachable if not sweep.workers]
            or [sweep for sweep in waiting if sweep.job not in busy]
            or [sweep for sweep in reachable if sweep.seconds_left > 4 * sweep.pace]
            or [sweep for sweep in worthwhile if not sweep.workers]
            or sorted(worthwhile, key=lambda sweep: -sweep.seconds_left)
        )
        return preferred[0] if preferred else None

    def _take(self, sweep: WidgetSweep) -> range:
        with self._lock:
            left = 0 if sweep.job in self.differing else sweep.grid.size - sweep.taken
            count = min(left, max(min(int(BATCH_SECONDS / sweep.pace), left // (2 * sweep.workers)), 1))
            sweep.taken += count
            return range(sweep.taken - count, sweep.taken)

    def _at(self, sweep: WidgetSweep, process: NotebookProcess | None) -> NotebookProcess | None:
        """A process that has reached the widget as the first run did: `process` if it can, or a new one."""
        if process and _is_before(process, sweep) and _reaches(process, sweep):
            return process
        if process:
            process.close()
        if _reaches(process := NotebookProcess(sweep.job, self.launcher, draws=False), sweep):
            return process
        process.close()
        self.differing.add(sweep.job)
        return None

    def sweep(self, sweep: WidgetSweep, process: NotebookProcess) -> bool:
        """Run states until none is left. Returns whether that left the notebook's variables alone."""
        if not (positions := self._take(sweep)):
            return True
        sweep.begin(process)
        first = positions.start
        while positions:
            sweep.run(process, positions, lambda: self.on_state(sweep))
            positions = self._take(sweep)
        return sweep.end(process, first)

    def work(self) -> None:
        process = None
        try:
            while True:
                with self._lock:
                    if not (sweep := self._choose(process)):
                        return
                    sweep.workers += 1
                if (process := self._at(sweep, process)) and not self.sweep(sweep, process):
                    process.close()
                    process = None
                with self._lock:
                    sweep.workers -= 1
                    is_finished = sweep.is_finished and sweep.job not in self.differing
                if is_finished:
                    self.on_finished(sweep)
        finally:
            if process:
                process.close()


def _is_before(process: NotebookProcess, sweep: WidgetSweep) -> bool:
    return process.job is sweep.job and process.cells_run - 1 <= sweep.spec.cell


def _reaches(process: NotebookProcess, sweep: WidgetSweep) -> bool:
    with suppress(BookError):
        process.run_through(sweep.spec.cell)
        return process.has_reached(sweep.number, sweep.spec)
    return False
