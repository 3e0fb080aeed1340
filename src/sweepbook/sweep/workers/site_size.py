"""Foreseeing, from the first states, a site that will be too large to publish."""

from collections.abc import Callable

from sweepbook.errors import BookError
from sweepbook.sweep.blame import defined_at
from sweepbook.sweep.record import Block
from sweepbook.sweep.workers.models import StateRange
from sweepbook.sweep.workers.task import Task

PAGES_BYTES = 1_000_000_000

Arrays = dict[tuple[int, tuple[int, int]], list[str]]


def _arrays(block: Block | BookError) -> Arrays:
    panels = enumerate([] if isinstance(block, BookError) else block.panels)
    return {(place, key): series.packed for place, panel in panels for key, series in panel.series.items()}


class SiteSizeForecast:
    """Each illustration is first weighed as if every state had arrays of its own, which costs nothing.

    Only if that is too much are a few more states run, to learn which controls each array depends on.
    """

    def __init__(self, say: Callable[[str], None]) -> None:
        self.say = say
        self.warning: BookError | None = None
        self._rough: dict[Task, int] = {}
        self._close: dict[Task, int] = {}

    def _at(self, task: Task, position: int) -> Arrays:
        return _arrays(task.models.run(StateRange(task.target, position, position + 1)).block)

    def _closely(self, task: Task) -> int:
        shape, last = task.illustration.grid.shape, task.illustration.grid.size - 1
        base = self._at(task, last)
        weights, stride = {key: len(packed[0]) for key, packed in base.items()}, 1
        for length in reversed(shape):
            other = self._at(task, last - stride * (length // 2))
            weights = {
                key: size * (length if other.get(key) != base[key] else 1) for key, size in weights.items()
            }
            stride *= length
        return sum(weights.values())

    def _total(self) -> int:
        return sum((self._rough | self._close).values())

    def weigh(self, task: Task, block: Block) -> None:
        per_state = sum(max(map(len, packed)) for packed in _arrays(block).values())
        self._rough[task] = max(self._rough.get(task, 0), per_state * task.illustration.grid.size)
        while not self.warning and self._total() > PAGES_BYTES:
            if unsure := [each for each in self._rough if each not in self._close]:
                heaviest = max(unsure, key=self._rough.__getitem__)
                self._close[heaviest] = self._closely(heaviest)
            else:
                self._warn(max(self._close, key=self._close.__getitem__))

    def _warn(self, task: Task) -> None:
        self.warning = BookError(
            f"The site is heading for about {self._total() / 1e9:,.1f} GB, and GitHub Pages allows 1 GB. "
            f"Illustration '{task.illustration.id}' takes about {self._close[task] / 1e9:,.1f} GB of that. "
            "Give it fewer stops, or fewer points in each state.",
            defined_at(task.illustration.function),
        )
        self.say(str(self.warning))
