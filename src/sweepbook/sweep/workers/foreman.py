"""Keeping a crew busy until the agenda is done, with each piece of shared work made by one worker only."""

import signal
from collections import Counter
from collections.abc import Hashable

from sweepbook.errors import BookError
from sweepbook.model.shared import Call
from sweepbook.sweep.blame import defined_at
from sweepbook.sweep.record import fault
from sweepbook.sweep.workers.ledger import Ledger
from sweepbook.sweep.workers.messages import Answer, Crashed, Crew, Done, Made, Need, Report
from sweepbook.sweep.workers.stretch import Stretch
from sweepbook.sweep.workers.task import Task

CRASHES_ALLOWED = 5
"""For one illustration, if no two are in the same state. Something else may have killed the process."""


def _crash(task: Task, crash: Crashed) -> BookError:
    names = {-number: number.name for number in signal.Signals}
    problem = (
        f"the process that ran it crashed ({names.get(crash.exit_code, f'exit code {crash.exit_code}')}). "
        "PanelSpec for a fault in compiled code, a call that exits, or a lack of memory."
    )
    if crash.position < 0:
        message = f"Illustration '{task.illustration.id}', while the models were imported: {problem}"
        return BookError(message, defined_at(task.illustration.function))
    return fault(task.illustration, crash.position, BookError(problem))


class Foreman:
    def __init__(self, crew: Crew, ledger: Ledger) -> None:
        self.crew, self.ledger, self.agenda = crew, ledger, ledger.agenda
        self._running: dict[Hashable, Stretch] = {}
        self._makers: dict[str, Hashable] = {}
        self._waiting: dict[Hashable, Call] = {}
        self._crashes: dict[Task, Counter[int]] = {}

    def run(self) -> None:
        while self.agenda:
            for worker in self.crew.workers():
                if worker not in self._running and (stretch := self.agenda.take(worker)):
                    self._running[worker] = stretch
                    self.crew.send(worker, stretch)
            self.ledger.tick()
            for worker, report in self.crew.receive():
                self._hear(worker, report)
            self._answer()

    def _answer(self) -> None:
        for worker, call in list(self._waiting.items()):
            if self._makers.get(call.key, worker) == worker:
                del self._waiting[worker]
                if (result := self.ledger.shelf.get(call)) is None:
                    self._makers[call.key] = worker
                self.crew.send(worker, Answer(result))

    def _hear(self, worker: Hashable, report: Report) -> None:
        if isinstance(report, Made | Done) and report.notes and self.ledger.watch:
            self.ledger.watch.merge(report.notes)
        if isinstance(report, Need):
            self._waiting[worker] = report.call
        elif isinstance(report, Made):
            self._makers.pop(report.call.key, None)
            self.ledger.shelf.put(report.call, report.result)
            self.crew.send(worker, Answer(None))
        elif isinstance(report, Done):
            self.ledger.enter(worker, self._running.pop(worker), report.outcome)
        else:
            self._bury(worker, report if isinstance(report, Crashed) else None)

    def _bury(self, worker: Hashable, crash: Crashed | None) -> None:
        self._waiting.pop(worker, None)
        self._makers = {key: maker for key, maker in self._makers.items() if maker != worker}
        if (stretch := self._running.pop(worker, None)) and crash:
            task = self.agenda.task_of(worker)
            crashes = self._crashes.setdefault(task, Counter())
            crashes[crash.position] += 1
            if crashes[crash.position] > 1 or crashes.total() > CRASHES_ALLOWED:
                self.agenda.fail(task, stretch.start, _crash(task, crash))
        self.agenda.release(worker)
