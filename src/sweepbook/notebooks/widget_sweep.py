"""The sweep of one widget: running its states in a notebook's process, and joining them."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from sweepbook.errors import BookError, counted
from sweepbook.model.grid import Grid, State
from sweepbook.model.illustrations import Illustration
from sweepbook.model.views import Panel, View
from sweepbook.model.whole_figure import Figures
from sweepbook.notebooks.outputs import Files, Output
from sweepbook.notebooks.process import Job, NotebookProcess, OutOfTime, default_state_error
from sweepbook.notebooks.results import Failure, StateResult, WidgetSpec, no_result
from sweepbook.sweep.assemble import assemble
from sweepbook.sweep.cache.dependencies import Dependencies
from sweepbook.sweep.column import distinct_items
from sweepbook.sweep.record import Block, record
from sweepbook.sweep.result import Sweep

PRINTED = "printed text"
"""The name of the one value of a widget. No parameter can have it."""

FEW_STATES = 3
"""The build fails once more states than this have taken too long, if they are over a tenth of the grid."""

Shown = tuple[tuple[Output, ...], tuple[Output, ...]]
"""What stands before a state's figures, and what stands after them."""


def stopped_states(job: Job, spec: WidgetSpec, name: str, states: list[State]) -> BookError:
    others = f" and in {counted(len(states) - 1, 'other state')}" if states[1:] else ""
    return BookError(
        f"At {Grid(spec.controls).describe(states[0])}{others}, the widget '{name}' was stopped after "
        f"{counted(job.state_limit, 'second')}, and has no result. Choose its stops with '#| stops: …', "
        "or raise the setting time_limit, of which a state gets a tenth.",
        job.where(spec.cell),
    )


class SweptWidget(NamedTuple):
    """`codes` index `shown` for each state. `failed` are those that raised, and `failure` is the first's.

    `unrepeatable` is a state that gave two different results, and `stopped` are those that took too long.
    """

    blocks: list[Block]
    shown: list[Shown]
    codes: Any
    files: Files
    failed: list[int]
    failure: Failure | None
    unrepeatable: State | None
    stopped: list[State]

    def sweep(self, id: str, grid: Grid) -> Sweep:
        swept = assemble(Illustration(id, View, grid, {}, ()), self.blocks)
        figures = swept.panels[0].figures
        swept = swept if figures and not figures.empty else replace(swept, panels=())
        return swept if any(swept.values[PRINTED].pool) else replace(swept, values={})


class WidgetSweep:
    """A sweep in progress, which several processes may share. `pace` is the seconds that a state takes."""

    def __init__(self, job: Job, number: int, spec: WidgetSpec) -> None:
        self.job, self.number, self.spec = job, number, spec
        self.grid, self.pace = Grid(spec.controls), max(spec.seconds, 1e-3)
        self.taken = self.workers = 0
        self.unrepeatable: State | None = None
        self.dependencies: list[Dependencies] = []
        self._blocks: list[Block] = []
        self._shown: dict[int, Shown] = {}
        self._failures: dict[int, Failure] = {}
        self._digests: dict[State, str] = {}
        self._files: Files = {}
        self._stopped: set[State] = set()

    @property
    def seconds_left(self) -> float:
        return (self.grid.size - self.taken) * self.pace

    @property
    def is_finished(self) -> bool:
        return len(self._shown) == self.grid.size and not self.workers

    def _goes_on_without(self, state: State, process: NotebookProcess) -> bool:
        """Start the process again after a state took too long. Returns whether it came back the same."""
        self._stopped.add(state)
        if len(self._stopped) > max(FEW_STATES, self.grid.size // 10):
            raise stopped_states(self.job, self.spec, self.spec.name, sorted(self._stopped))
        process.restart()
        if is_same := process.has_reached(self.number, self.spec):
            process.call("begin_sweep", self.number)
        return is_same

    def _run(self, process: NotebookProcess, state: State) -> StateResult:
        subject = f"at {self.grid.describe(state)}, the widget '{self.spec.name}'"
        seconds = self.job.time_limit if state == self.grid.default else self.job.state_limit
        try:
            result: StateResult = process.call("run_state", state, subject=subject, seconds=seconds)
        except OutOfTime:
            if state == self.grid.default or not self._goes_on_without(state, process):
                raise
            return no_result(None)
        if result.failure and state == self.grid.default:
            raise default_state_error(self.job, self.spec, result.failure)
        if self._digests.setdefault(state, result.digest) != result.digest:
            self.unrepeatable = self.unrepeatable or state
        return result

    def begin(self, process: NotebookProcess) -> None:
        process.call("begin_sweep", self.number)
        self._run(process, self.grid.default)

    def run(self, process: NotebookProcess, positions: range, on_state: Callable[[], None]) -> None:
        began, results = time.perf_counter(), iter(positions)
        errors: list[Exception] = []

        def view(**_: object) -> View:
            position = next(results)
            try:
                result = self._run(process, self.grid.state(position))
            except Exception as error:
                errors.append(error)
                raise
            self._shown[position] = result.before, result.after
            self._files.update(result.files)
            if result.failure:
                self._failures[position] = result.failure
            on_state()
            return View(Panel(Figures(result.figures)), values={PRINTED: result.text})

        try:
            self._blocks += record(
                Illustration(self.spec.name, view, self.grid, {}, ()), positions.start, positions.stop
            )
        except Exception as error:
            # One from the notebook's process is placed and worded already.
            raise (errors[0] if errors else error) from None
        self.pace = (time.perf_counter() - began) / len(positions)

    def end(self, process: NotebookProcess, first: int) -> bool:
        """Run two states again, now after others. Returns whether the process is as its cell left it."""
        for state in dict.fromkeys([self.grid.state(first), self.grid.default]):
            if state not in self._stopped:
                self._run(process, state)
        is_unchanged: bool = process.call("end_sweep")
        self.dependencies.append(process.call("dependencies"))
        return is_unchanged and not self.unrepeatable

    def result(self) -> SweptWidget:
        shown, codes = distinct_items(self._shown[position] for position in range(self.grid.size))
        failed = sorted(self._failures)
        blocks = sorted(self._blocks, key=lambda block: block.start)
        files = dict(sorted(self._files.items()))
        failure = self._failures[failed[0]] if failed else None
        return SweptWidget(
            blocks, shown, codes, files, failed, failure, self.unrepeatable, sorted(self._stopped)
        )
