"""The states that are still to be run, and who runs which."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from sweepbook.errors import BookError
from sweepbook.sweep.workers.models import StateRange
from sweepbook.sweep.workers.task import Task

RANGE_SECONDS = 0.25


@dataclass(eq=False)
class _Gap:
    """States that have not been run. Its worker goes up from `start`, and has those below `handed` now."""

    task: Task
    start: int
    stop: int
    repeat: bool = False
    handed: int = 0

    @property
    def free(self) -> int:
        return self.stop - max(self.start, self.handed)


class WorkQueue:
    """Every default state comes first. Then each worker keeps to neighbouring states, which share work.

    After a failure only the states before it are run, so the one reported is the first, as in one process.
    """

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.failure: BookError | None = None
        self._order = {task: place for place, task in enumerate(tasks)}
        self._gaps = [_Gap(task, *ends) for task in tasks for ends in task.gaps()]
        self._owned: dict[Hashable, _Gap] = {}
        self._limit = (True, len(tasks), 0)

    def __bool__(self) -> bool:
        return bool(self._gaps)

    def _place(self, task: Task, position: int, repeat: bool = False) -> tuple[bool, int, int]:
        return repeat or position != task.default, self._order[task], position

    def _claim(self) -> _Gap | None:
        """The first gap that nobody has, or else the far half of the one with most to do."""
        if unowned := [gap for gap in self._gaps if gap not in self._owned.values()]:
            return min(unowned, key=lambda gap: self._place(gap.task, gap.start, gap.repeat))
        if not (shared := [gap for gap in self._gaps if gap.free > 0]):
            return None
        near = max(shared, key=lambda gap: gap.free * (gap.task.pace or RANGE_SECONDS))
        far = _Gap(near.task, near.stop - (near.free + 1) // 2, near.stop)
        near.stop = far.start
        self._gaps.append(far)
        self._tidy()
        return far if far in self._gaps else None

    def take(self, worker: Hashable) -> StateRange | None:
        gap = self._owned.pop(worker, None)
        if not (gap := gap if gap in self._gaps else self._claim()):
            return None
        self._owned[worker] = gap
        gap.handed = min(gap.task.end_of_range(gap.start, RANGE_SECONDS), gap.stop)
        return StateRange(gap.task.target, gap.start, gap.handed, gap.repeat)

    def advance(self, worker: Hashable, position: int) -> None:
        """The worker has run its range up to `position`."""
        gap = self._owned[worker]
        gap.start = gap.handed = position
        self._tidy()

    def release(self, worker: Hashable) -> None:
        """The worker is gone, and somebody else must run its states."""
        if gap := self._owned.pop(worker, None):
            gap.handed = gap.start

    def repeat(self, task: Task, positions: Sequence[int]) -> None:
        self._gaps += [_Gap(task, position, position + 1, repeat=True) for position in positions]
        self._tidy()

    def fail(self, task: Task, position: int, error: BookError) -> None:
        if (place := self._place(task, position)) < self._limit:
            self._limit, self.failure = place, error
            self._tidy()

    def _tidy(self) -> None:
        gaps = [gap for gap in self._gaps if gap.start < gap.stop]
        self._gaps = [gap for gap in gaps if self._place(gap.task, gap.start, gap.repeat) < self._limit]
