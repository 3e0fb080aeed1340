"""The states that are still to be run, and who runs which."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from sweepbook.errors import BookError
from sweepbook.sweep.workers.stretch import Stretch
from sweepbook.sweep.workers.task import Task

STRETCH_SECONDS = 0.25


@dataclass(eq=False)
class _Gap:
    """Its owner works up from `start`, and is running the states below `handed` now."""

    task: Task
    start: int
    stop: int
    check: bool = False
    handed: int = 0

    @property
    def free(self) -> int:
        return self.stop - max(self.start, self.handed)


class Agenda:
    """Each worker keeps to a run of neighbouring states, which tend to need the same shared work.

    After a failure only the states before it are run, so the one reported is the first, as in one process.
    """

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.tasks = tasks
        self.failure: BookError | None = None
        self._order = {task: place for place, task in enumerate(tasks)}
        self._gaps = [_Gap(task, *ends) for task in tasks if task.left for ends in task.gaps()]
        self._owned: dict[Hashable, _Gap] = {}
        self._limit = (len(tasks), 0)

    def __bool__(self) -> bool:
        return bool(self._gaps)

    def _place(self, gap: _Gap) -> tuple[int, int]:
        return self._order[gap.task], gap.start

    def _claim(self) -> _Gap | None:
        """The first gap that nobody has, or else the far half of the one with most to do."""
        if unowned := [gap for gap in self._gaps if gap not in self._owned.values()]:
            return min(unowned, key=self._place)
        if not (shared := [gap for gap in self._gaps if gap.free > 0]):
            return None
        near = max(shared, key=lambda gap: gap.free * (gap.task.pace or STRETCH_SECONDS))
        far = _Gap(near.task, near.stop - (near.free + 1) // 2, near.stop)
        near.stop = far.start
        self._gaps.append(far)
        if near.start == near.stop:
            self._gaps.remove(near)
        return far

    def take(self, worker: Hashable) -> Stretch | None:
        gap = self._owned.pop(worker, None)
        if not (gap := gap if gap in self._gaps else self._claim()):
            return None
        self._owned[worker] = gap
        states = int(STRETCH_SECONDS / gap.task.pace) if gap.task.pace else 1
        gap.handed = min(gap.start + max(states, 1), gap.stop)
        return Stretch(gap.task.target, gap.start, gap.handed, gap.check)

    def task_of(self, worker: Hashable) -> Task:
        return self._owned[worker].task

    def advance(self, worker: Hashable, position: int) -> None:
        """The worker has run its stretch up to `position`."""
        gap = self._owned[worker]
        gap.start = gap.handed = position
        self._tidy()

    def release(self, worker: Hashable) -> None:
        """The worker is gone, and somebody else must run its states."""
        if gap := self._owned.pop(worker, None):
            gap.handed = gap.start

    def repeat(self, task: Task, positions: Sequence[int]) -> None:
        self._gaps += [_Gap(task, position, position + 1, check=True) for position in positions]
        self._tidy()

    def fail(self, task: Task, position: int, error: BookError) -> None:
        if (self._order[task], position) < self._limit:
            self._limit, self.failure = (self._order[task], position), error
            self._tidy()

    def _tidy(self) -> None:
        self._gaps = [gap for gap in self._gaps if gap.start < gap.stop and self._place(gap) < self._limit]

    def seconds_left(self) -> float:
        """For one core. An illustration that has not begun is taken to cost what the finished ones did."""
        costs = sorted(task.spent for task in self.tasks if task.spent and not task.left)
        usual = costs[(len(costs) - 1) // 2] if costs else 0.0
        return sum(task.left * task.pace if task.pace else usual for task in self.tasks if task.left)
