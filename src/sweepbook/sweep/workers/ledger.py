"""Taking in each stretch's outcome, wherever it was run."""

from collections.abc import Hashable, Sequence

from sweepbook.errors import BookError
from sweepbook.sweep.cache.shelf import Shelf
from sweepbook.sweep.workers.agenda import Agenda
from sweepbook.sweep.workers.models import Models
from sweepbook.sweep.workers.progress import Progress
from sweepbook.sweep.workers.stretch import Outcome, Stretch
from sweepbook.sweep.workers.task import Task
from sweepbook.sweep.workers.weight import Forecast


class Ledger:
    def __init__(self, tasks: Sequence[Task], models: Models, shelf: Shelf, progress: Progress) -> None:
        self.tasks, self.watch, self.shelf, self.progress = tasks, models.watch, shelf, progress
        self.agenda, self.forecast = Agenda(tasks), Forecast(models, progress.say)
        progress.total = sum(task.left for task in tasks)
        for task in tasks:
            if task.blocks:
                self.forecast.weigh(task, task.blocks[-1])
            if not task.left:
                self._finish(task)

    def _finish(self, task: Task) -> None:
        try:
            task.finish()
        except BookError as error:
            self.agenda.fail(task, task.illustration.grid.size, error)

    def enter(self, worker: Hashable, stretch: Stretch, outcome: Outcome | BookError) -> None:
        task = self.agenda.task_of(worker)
        if isinstance(outcome, BookError):
            self.agenda.fail(task, stretch.start, outcome)
        elif (block := outcome.block) is None:
            task.compare(outcome.prints)
            self.agenda.advance(worker, stretch.stop)
        else:
            task.add(block, outcome)
            self.agenda.advance(worker, block.stop)
            self.forecast.weigh(task, block)
            self.progress.advance(task.illustration.id, block.stop - block.start)
            self.agenda.repeat(task, task.repeats())
            if not task.left:
                self._finish(task)

    def tick(self) -> None:
        """What can wait until the workers have been given more to do."""
        self.shelf.save_if_due()
        self.progress.show()

    def warnings(self) -> list[BookError]:
        repeats = [*sorted(self.shelf.warnings.values(), key=str), *(task.warning for task in self.tasks)]
        return list(filter(None, [*repeats, self.forecast.warning]))
