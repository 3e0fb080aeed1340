"""IPython's shell, with what Jupyter's front end does for it: collecting outputs, in cells and in widgets."""

# mypy: allow-untyped-calls

import io
import logging
import os
import re
import sys
import time
import traceback
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple

import ipywidgets
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils import process
from traitlets.config import Config

from sweepbook.missing_packages import install_hint
from sweepbook.model.captured import CapturedFigure
from sweepbook.model.whole_figure import capture
from sweepbook.notebooks.installs import INSTALL_MAGICS, SkipInstalls, is_install
from sweepbook.notebooks.live_figures import LiveFigures
from sweepbook.notebooks.outputs import IMAGE_SUFFIXES, MARKUP_TYPES, Output
from sweepbook.notebooks.results import Failure

_OBJECT = "application/vnd.sweepbook.object"
_CELL_NAME = re.compile(r"<cell (\d+)>")
_FILE_IN_HELP = re.compile(r"(?m)^(?:\x1b\[[\d;]*m)*File:.*\n")
_LIVE_BACKENDS = ("widget", "ipympl", "notebook", "nbagg")
_SHELL_MAGICS = ("bash", "sh", "script", "cmd")
_NEEDLESS_MAGICS = ("autoreload", "aimport", "gui", "autosave", "clear", "pdb", "debug")


class Bundle(NamedTuple):
    """A displayed object, in all the forms that it offers."""

    data: Mapping[str, Any]
    metadata: Mapping[str, Any]


Item = Any
"""What an area holds: an Output, a Bundle, a Failure, a CapturedFigure or a widget."""


@dataclass
class Area:
    """The place where a cell's outputs go, or those of an Output widget.

    The last code that ran within such a widget took `seconds`, and left the notebook with `variables`.
    """

    items: list[Item] = field(default_factory=list)
    clears_next: bool = False
    entered_at: float = 0
    seconds: float = 0
    variables: dict[str, Any] = field(default_factory=dict)

    def add(self, item: Item) -> None:
        if self.clears_next:
            self.clear(wait=False)
        # A cell that ends with its figure would show it twice.
        last = self.items[-1] if self.items else None
        if not (isinstance(item, CapturedFigure) and isinstance(last, CapturedFigure) and item[0] == last[0]):
            self.items.append(item)

    def clear(self, wait: bool) -> None:
        self.clears_next = wait
        if not wait:
            self.items = []


class _Stream(io.TextIOBase):
    """Python's side of a standard stream. Compiled code and other programs write to a file in `folder`."""

    encoding = "utf-8"

    def __init__(self, shell: "NotebookShell", name: Literal["stdout", "stderr"], folder: str) -> None:
        self.shell, self.name = shell, name
        with (path := Path(folder, name)).open("ab") as file:
            os.dup2(file.fileno(), self.fileno())
        self._file = path.open("rb")

    def fileno(self) -> int:
        return 1 if self.name == "stdout" else 2

    def from_outside(self) -> str:
        """What has reached the file since the last call."""
        return self._file.read().decode(errors="replace")

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if text:
            self.shell.area.add(Output(self.name, text))
        return len(text)


class _Publisher(DisplayPublisher):
    shell: Any

    def publish(
        self,
        data: Any,
        metadata: Any = None,
        source: Any = None,
        *,
        transient: Any = None,
        update: bool = False,
        **_: Any,
    ) -> None:
        item = data[_OBJECT] if _OBJECT in data else Bundle(data, metadata or {})
        self.shell.show(item, (transient or {}).get("display_id"), update=update)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.area.clear(wait)


class _ResultHook(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        """A page shows no `Out[1]:`."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.display_pub.publish(format_dict, md_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Formatter(DisplayFormatter):
    """Asks for a picture only if there is no markup: sympy runs LaTeX for one, and a video fetches one."""

    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> Any:
        if include or exclude:
            return super().format(obj, include, exclude)
        data, metadata = super().format(obj, exclude=list(IMAGE_SUFFIXES))
        if data and data.keys().isdisjoint(MARKUP_TYPES):
            pictures, sizes = super().format(obj, include=list(IMAGE_SUFFIXES))
            return data | pictures, metadata | sizes
        return data, metadata


class _Compiler(CachingCompiler):
    """Names a cell's code after its position, so that a traceback leads back to the page."""

    position = 0

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return f"<cell {self.position}>"


class NotebookShell(InteractiveShell):
    """The one shell of its process. `area` is where outputs go now, and `skipped` lists the installs."""

    @classmethod
    def start(cls, folder: str) -> "NotebookShell":
        """Make the shell, which takes this process's streams over. It keeps its own files in `folder`."""
        config = Config(HistoryManager={"enabled": False, "hist_file": ":memory:"})
        shell: NotebookShell = cls.instance(
            config=config,
            ipython_dir=folder,
            display_pub_class=_Publisher,
            displayhook_class=_ResultHook,
            compiler_class=_Compiler,
        )
        shell._take_over(folder)
        return shell

    def init_display_formatter(self) -> None:
        self.display_formatter = _Formatter(parent=self)
        self.configurables.append(self.display_formatter)  # type: ignore[arg-type]

    def _take_over(self, folder: str) -> None:
        self.cell_area, self.skipped = Area(), list[str]()
        self.widget_areas: dict[Any, Area] = {}
        self.live_figures: LiveFigures | None = None
        self.draws_figures = True
        self._entered: list[Any] = []
        self._displays: dict[str, list[tuple[list[Item], int]]] = {}
        # An Output widget captures only under a kernel that is answering a request.
        self.kernel = SimpleNamespace(get_parent=lambda *_: {"header": {"msg_id": "cell"}})
        self._streams = _Stream(self, "stdout", folder), _Stream(self, "stderr", folder)
        sys.stdin, (sys.stdout, sys.stderr) = io.StringIO(), self._streams
        warnings.showwarning = self._show_warning
        logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)

        displayed = self.display_formatter.ipython_display_formatter  # type: ignore[union-attr]
        displayed.for_type_by_name("matplotlib.figure", "Figure", self._display_figure)
        displayed.for_type(ipywidgets.Widget, lambda widget: self.display_pub.publish({_OBJECT: widget}))
        self.set_hook("show_in_pager", lambda _, data, **__: self._display_help(data))

        self.ast_transformers.append(SkipInstalls(self.skipped.append))
        for name in INSTALL_MAGICS:
            self.register_magic_function(partial(self._skip_magic, name), magic_name=name)
        for name in _NEEDLESS_MAGICS:
            self.register_magic_function(lambda line: None, magic_name=name)

    @property
    def area(self) -> Area:
        return self.widget_areas[self._entered[-1]] if self._entered else self.cell_area

    def watch(self, output: Any) -> None:
        """Give an Output widget its area, which takes all output within `with output:`."""
        self.widget_areas[output] = Area()
        output.observe(self._redirect, "msg_id")

    def _redirect(self, change: Any) -> None:
        if change.new:
            self._entered.append(change.owner)
            self.area.entered_at = time.perf_counter()
            if self.live_figures:
                self.live_figures.enter()
        elif change.owner in self._entered:
            for figure in self.live_figures.leave(change.owner) if self.live_figures else ():
                self._draw(figure)
            self.area.seconds = time.perf_counter() - self.area.entered_at
            self.area.variables = dict(self.user_ns)
            self._entered.remove(change.owner)

    def show(self, item: Item, display_id: str | None, *, update: bool) -> None:
        for items, place in self._displays.get(display_id or "", ()):
            items[place] = item
        if not update:
            self.area.add(item)
            if display_id:
                self._displays.setdefault(display_id, []).append((self.area.items, len(self.area.items) - 1))

    def run(self, source: str, position: int) -> tuple[Area, Failure | None]:
        """Run the cell at this position. Returns its outputs, and the exception that ended it."""
        self.cell_area, self.compile.position = Area(), position  # type: ignore[attr-defined]
        for area in self.widget_areas.values():
            area.variables = {}
        if self.live_figures:
            self.live_figures.start_cell()
        for stream in self._streams:
            stream.from_outside()  # It is from a widget's states.
        succeeded = self.run_cell(source, store_history=True).success
        for stream in self._streams:
            stream.write(stream.from_outside())
        for figure in self.live_figures.changed() if self.live_figures else ():
            self._draw(figure)
        # A figure that cannot be drawn fails after the cell's own code has succeeded.
        failures = [item for item in self.cell_area.items if isinstance(item, Failure)]
        unknown = None if succeeded else Failure("Error", "no reason was given")
        return self.cell_area, failures[-1] if failures else unknown

    def _draw(self, figure: Any) -> None:
        is_blank = len(figure.get_children()) == 1
        if (self.draws_figures or self._entered) and not is_blank:
            try:
                self.display_pub.publish({_OBJECT: capture(figure, close=False)})
            except Exception:
                self.showtraceback()

    def _display_figure(self, figure: Any) -> None:
        if not (self.live_figures and self.live_figures.holds(figure)):
            self._draw(figure)

    def _display_help(self, data: Any) -> None:
        text = data["text/plain"] if isinstance(data, dict) else data
        self.display_pub.publish({"text/plain": _FILE_IN_HELP.sub("", text)})

    def _show_warning(self, message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        """Python would name a file on the author's machine. In a widget it would warn in one state only."""
        if not self._entered:
            print(f"{category.__name__}: {message}", file=sys.stderr)

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        if error := (exc_tuple or sys.exc_info())[1]:
            self.area.add(failure_of(error))

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def show_usage_error(self, exc: Exception) -> None:
        self.area.add(failure_of(exc))

    def enable_gui(self, gui: Any = None) -> None:
        """No window opens during a build."""

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """Every backend is the inline one, but for those that keep figures alive."""
        is_live = str(gui).lower() in _LIVE_BACKENDS
        self.live_figures = (self.live_figures or LiveFigures()) if is_live else None
        # ipywidgets shows a function's open figures only if the backend goes by this name.
        module = LiveFigures.__module__ if is_live else "matplotlib_inline.backend_inline"
        return super().enable_matplotlib(f"module://{module}")

    def _skip_magic(self, name: str, line: str) -> None:
        self.skipped.append(f"%{name} {line}")

    def _without_installs(self, script: str) -> str:
        lines = script.replace("\\\n", " ").split("\n")
        self.skipped.extend(line.strip() for line in lines if is_install(line))
        return "\n".join(line for line in lines if not is_install(line)).strip()

    def system(self, cmd: str) -> None:
        if command := self._without_installs(self.var_expand(cmd, depth=1)):
            self.user_ns["_exit_code"] = process.system(command)  # type: ignore[attr-defined]

    def ask_exit(self) -> None:
        """The later cells still run."""

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        return super().getoutput(cmd, split, depth + 1) if self._without_installs(cmd) else []

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name.endswith("load_ext") and line.strip() == "autoreload":
            return None
        return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in _SHELL_MAGICS and is_install(cell) and not (cell := self._without_installs(cell)):
            return None
        return super().run_cell_magic(magic_name, line, cell)


def failure_of(error: BaseException) -> Failure:
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno, frame.line) for frame in frames]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno, error.text))
    message = (error.msg if isinstance(error, SyntaxError) else str(error)) + install_hint(error)
    for file, line, code in reversed(places):
        if cell := _CELL_NAME.fullmatch(file):
            return Failure(type(error).__name__, message, int(cell[1]), (line or 1) - 1, (code or "").strip())
    return Failure(type(error).__name__, message)
