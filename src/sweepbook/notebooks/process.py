"""The build's hold on the process that runs a notebook: calls with a time limit, and errors with a place."""

import signal
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from sweepbook.errors import CELL_LINES, BookError, Where, counted
from sweepbook.notebooks.launcher import Launcher
from sweepbook.notebooks.results import Code, Failure, WidgetSpec
from sweepbook.prose.notebook import Cell


@dataclass(frozen=True, eq=False)
class Job:
    """A notebook to run. `file` is relative to `root`, and `code` has an entry for each of its `cells`."""

    root: Path
    file: str
    cells: tuple[Cell, ...]
    code: tuple[Code, ...]
    time_limit: int

    @cached_property
    def is_ipynb(self) -> bool:
        return self.file.lower().endswith(".ipynb")

    @property
    def state_limit(self) -> int:
        """The seconds for a state other than the default. A grid may have many that would never end."""
        return min(self.time_limit, max(self.time_limit // 10, 60))

    def where(self, position: int, line: int = 0) -> Where:
        return Where(self.file, self.cells[position].line + line)

    def cell_name(self, position: int) -> str:
        """An .ipynb counts all its cells, and a text file its cells of code."""
        if self.cells[position].inline:
            return "this expression"
        before = sum(not cell.inline for cell in self.cells[: position + 1])
        return f"cell {self.cells[position].line // CELL_LINES if self.is_ipynb else before}"

    def error(self, subject: str, failure: Failure, position: int, advice: str) -> BookError:
        """`failure` at the line that raised it, which may be in an earlier cell than that at `position`."""
        where = self.where(position) if failure.cell is None else self.where(failure.cell, failure.line)
        lines = [
            f"{subject[:1].upper()}{subject[1:]} failed with {failure}",
            failure.code and f"    {failure.code}",
            advice,
        ]
        return BookError("\n".join(filter(None, lines)), where)


ADVICE = (
    "Mend it, or tag the cell raises-exception to show the error. To publish the stored outputs and run "
    "nothing, set execute = false under [tool.sweepbook], or 'execute: false' in this page's front matter."
)


class OutOfTime(BookError):
    """A cell or a state ran past its time limit."""


def _ending(code: int | None) -> str:
    return signal.Signals(-code).name if code and code < 0 else f"exit code {code}"


class NotebookProcess:
    """A fresh process for one run of a notebook. `widgets` are those of the cells that have run."""

    def __init__(self, job: Job, launcher: Launcher, *, draws: bool) -> None:
        self.job, self.launcher, self.draws = job, launcher, draws
        self._start()

    def _start(self) -> None:
        self.cells_run, self.widgets = 0, list[WidgetSpec]()
        self._pid, self._connection = self.launcher.start()
        self._scratch = tempfile.TemporaryDirectory(prefix="sweepbook-", ignore_cleanup_errors=True)
        self.call("start", self.job.root, self.job.file, self._scratch.name, list(self.job.code), self.draws)

    def restart(self) -> None:
        """Stop the process, and bring a new one to the same cell."""
        last = self.cells_run - 1
        self.close()
        self._start()
        self.run_through(last)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self, patience: float = 0) -> int | None:
        """Stop the process. Returns its exit code if it ends by itself within `patience` seconds."""
        if self._connection.closed:
            return None
        try:
            return self.launcher.stop(self._pid, patience)
        finally:
            self._connection.close()
            self._scratch.cleanup()

    def call(
        self, method: str, *arguments: Any, subject: str = "the notebook", seconds: int | None = None
    ) -> Any:
        """Call a method of the Session. `subject` names what it runs, which may take up to `seconds`."""
        where, subject = self.job.where(max(self.cells_run - 1, 0)), subject[:1].upper() + subject[1:]
        try:
            self._connection.send((method, arguments))
            if not self._connection.poll(seconds):
                raise OutOfTime(
                    f"{subject} was stopped, since it ran for more than {counted(seconds or 0, 'second')}. "
                    "If it needs longer, raise the setting time_limit.",
                    where,
                )
            answer = self._connection.recv()
        except (EOFError, OSError):
            ending = _ending(self.close(patience=5))
            raise BookError(f"{subject} ended the process that ran it ({ending}).", where) from None
        if isinstance(answer, BookError):
            raise answer.at(where)
        return answer

    def has_reached(self, number: int, spec: WidgetSpec) -> bool:
        """Whether this run came to a widget as the one that gave `spec` did."""
        return number < len(self.widgets) and self.widgets[number].signature == spec.signature

    def run_through(self, last: int) -> None:
        """Run the cells up to the one at position `last`."""
        while (position := self.cells_run) <= last:
            self.cells_run += 1
            name = self.job.cell_name(position)
            failure, widgets = self.call("run_cell", subject=name, seconds=self.job.time_limit)
            if failure:
                raise self.job.error(name, failure, position, ADVICE)
            for widget in widgets:
                if widget.failure:
                    raise default_state_error(self.job, widget, widget.failure)
            self.widgets += widgets


def default_state_error(job: Job, widget: WidgetSpec, failure: Failure) -> BookError:
    subject = f"in its default state, the widget '{widget.name}' of {job.cell_name(widget.cell)}"
    return job.error(subject, failure, widget.cell, ADVICE)
