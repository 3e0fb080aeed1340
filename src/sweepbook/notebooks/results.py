"""What passes between the build and the process that runs a notebook. All of it is plain data."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sweepbook.model.captured import CapturedFigure
from sweepbook.model.controls import Control
from sweepbook.notebooks.outputs import Files, Output, printed_text


class Code(NamedTuple):
    """A cell, with only the options that bear on running it.

    It may raise the exceptions in `allowed`, or any if that holds "*". Its outputs count if it `is_shown`.
    """

    source: str
    allowed: tuple[str, ...]
    is_shown: bool
    stops: Mapping[str, Any]
    widget_states: int

    def allows(self, failure: "Failure") -> bool:
        return "*" in self.allowed or failure.name in self.allowed


class Failure(NamedTuple):
    """An exception. `cell` and `line` count from 0, and place its innermost line of the notebook, `code`."""

    name: str
    message: str
    cell: int | None = None
    line: int = 0
    code: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.message}".removesuffix(": ")


class WidgetSpec(NamedTuple):
    """An `interact`, `interactive` or `interactive_output`, as the cell that shows it left it.

    `name` is its function's. Two runs of the notebook that reach it alike give the same `signature`.
    `thinned_from` has, for each control, its number of stops in Jupyter if it lost any, and otherwise 0.
    """

    cell: int
    name: str
    controls: tuple[Control, ...]
    thinned_from: tuple[int, ...]
    signature: str
    outputs: list[Output]
    failure: Failure | None
    seconds: float


class CellResult(NamedTuple):
    """`skipped` are the installs that it asked for, and `held` the widgets that a reader cannot change."""

    outputs: list[Output]
    skipped: list[str]
    held: list[str]


class NotebookResult(NamedTuple):
    """A run of all cells. `reread` are the files that it wrote and then read."""

    cells: list[CellResult]
    widgets: list[WidgetSpec]
    files: Files
    reread: tuple[str, ...]
    seconds: float


class StateResult(NamedTuple):
    """What a widget shows in one state: the outputs before its first figure, its figures, and the rest.

    `text` is for the regression table.
    """

    before: tuple[Output, ...]
    figures: tuple[CapturedFigure, ...]
    after: tuple[Output, ...]
    text: str
    files: Files
    failure: Failure | None
    digest: str


def no_result(failure: Failure | None) -> StateResult:
    """The result of a state that raised an exception, or without one, of a state that was stopped."""
    shown = (Output("word", "no_result"),)
    return StateResult(shown, (), (), printed_text(shown), {}, failure, failure.name if failure else "")
