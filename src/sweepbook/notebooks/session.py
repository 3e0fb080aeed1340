"""One notebook, running in a process of its own: its cells in order, and the states of its widgets."""

import hashlib
import os
import pickle
import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from multiprocessing.connection import Connection
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import ipywidgets
import matplotlib
import matplotlib.pyplot
import numpy as np
from matplotlib.artist import Artist
from traitlets import TraitError

from sweepbook.errors import BookError, suggest
from sweepbook.model.captured import CapturedFigure
from sweepbook.model.grid import State
from sweepbook.model.matplotlib_svg import figure_svg, frame_of
from sweepbook.model.whole_figure import capture, close_figures, open_figures
from sweepbook.notebooks.controls import BoundControl, bind_controls, can_sweep
from sweepbook.notebooks.outputs import Files, Output, add_file, plotly_figure, printed_text, tidied
from sweepbook.notebooks.results import (
    CellResult,
    Code,
    Failure,
    NotebookResult,
    StateResult,
    WidgetSpec,
    no_result,
)
from sweepbook.notebooks.shell import Area, Item, NotebookShell, failure_of
from sweepbook.notebooks.widgets import Flattener, Interaction, Widgets
from sweepbook.sweep.cache.dependencies import Dependencies
from sweepbook.sweep.cache.fingerprints import digest
from sweepbook.sweep.cache.tracker import tracking

SEED = 0
PIXELS_PER_POINT = 4 / 3


class _Widget(NamedTuple):
    """An interaction as a cell shows it. `view` are the widgets whose contents follow its controls.

    `variables` are those that the cell gave other values after this one, as a loop that makes several does.
    """

    interaction: Interaction
    controls: list[BoundControl]
    view: list[Any]
    hidden: set[Any]
    variables: dict[str, Any]


class _RanCell(NamedTuple):
    """`replaced` says which of the widgets in its area stand for an illustration."""

    area: Area
    replaced: dict[Any, list[Output]]
    skipped: list[str]
    held: list[str]


def _seed() -> None:
    random.seed(SEED)
    np.random.seed(SEED)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(SEED)


def _random_states_restored(stack: ExitStack) -> None:
    stack.callback(random.setstate, random.getstate())
    stack.callback(np.random.set_state, np.random.get_state())
    if torch := sys.modules.get("torch"):
        stack.callback(torch.set_rng_state, torch.get_rng_state())


class _ContentsPickler(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        """A figure or a widget counts its own uses, so it never pickles the same twice."""
        return (int, (id(obj),)) if isinstance(obj, Artist | ipywidgets.Widget) else NotImplemented


def _fingerprint(value: object) -> str:
    """Of a variable's contents, or else, if they cannot be read, of its identity."""
    hashed = hashlib.sha256()
    try:
        _ContentsPickler(SimpleNamespace(write=hashed.update)).dump(value)
    except Exception:
        return str(id(value))
    return hashed.hexdigest()


def _still(items: Iterable[Item], files: Files) -> list[Output]:
    """Outputs that follow no control."""

    def outputs() -> Iterator[Output]:
        for item in items:
            if isinstance(item, Failure):
                yield Output("error", str(item))
            elif not isinstance(item, CapturedFigure):
                yield item
            else:
                size = tuple(round(points * PIXELS_PER_POINT) for points in frame_of(item.stored).points)
                yield Output("figure", add_file(files, figure_svg(item).encode(), ".svg"), item.alt, size)

    return tidied(outputs())


def _summary(figure: CapturedFigure) -> Iterator[str]:
    """A figure's data in words, for the regression table."""
    for piece, contents in figure.contents.items():
        yield from (f"{piece}, {name}: {text}" for name, text in contents.texts.items() if text)
        for name, array in contents.arrays.items():
            if (finite := array[np.isfinite(array)]).size:
                numbers = finite.min(), finite.max(), abs(finite).mean()
                yield f"{piece}, {name}: {finite.size} " + " ".join(f"{number:.9g}" for number in numbers)


def _state_result(items: list[Item], files: Files) -> StateResult:
    """The first run of figures goes into the panel. A later one stays after its text, as a still picture."""
    if failure := next((item for item in items if isinstance(item, Failure)), None):
        return no_result(failure)
    before, figures, after = list[Item](), list[CapturedFigure](), list[Item]()
    for item in items:
        if isinstance(item, Output) and item.kind == "plotly":
            figures.append(capture(plotly_figure(item)))
        elif isinstance(item, CapturedFigure) and not _steady(_still(after, files)):
            figures.append(item)
        else:
            (after if figures else before).append(item)
    shown = tuple(_still(before, files)), tuple(_still(after, files))
    later = (line for item in after if isinstance(item, CapturedFigure) for line in _summary(item))
    text = "\n".join(filter(None, [printed_text(chain(*shown)), *later]))
    drawn = [figure.stored.parts for figure in figures]
    return StateResult(
        shown[0], tuple(figures), shown[1], text, files, None, digest(_steady(chain(*shown)), drawn)
    )


def _steady(outputs: Iterable[Output]) -> list[Output]:
    """Progress bars and the warnings of libraries go to the error stream, and differ from call to call."""
    return [output for output in outputs if output.kind != "stderr"]


class Session:
    """`file` is the notebook's, from the book's folder. Unless `draws`, only widgets draw figures."""

    def __init__(self, root: Path, file: str, scratch: str, cells: list[Code], draws: bool) -> None:
        self.file, self.cells = file, cells
        self.shell = NotebookShell.start(scratch)
        self.shell.draws_figures = draws
        self.widgets = Widgets(self.shell)
        if any("plotly" in cell.source for cell in cells):
            _plotly_as_data()
        self._ran: list[_RanCell] = []
        self._found: list[_Widget] = []
        self._specs: list[WidgetSpec] = []
        self._files: Files = {}
        self._sweeping = ExitStack()
        # The process ends with its notebook, so nothing is put back.
        self._tracking = tracking(root)
        self.tracker = self._tracking.__enter__()
        os.chdir(folder := (root / file).parent)
        sys.path.insert(0, str(folder))
        if Path("matplotlibrc").is_file():
            matplotlib.rc_file("matplotlibrc")
        self.shell.enable_matplotlib("inline")
        sys.argv = [Path(file).name]
        _seed()

    def run_cell(self) -> tuple[Failure | None, list[WidgetSpec]]:
        """Run the next cell. Returns the exception that it may not raise, if it did, and its widgets."""
        position = len(self._ran)
        code, first = self.cells[position], len(self._specs)
        with suppress(Exception):  # Running the cell reports what is wrong with it.
            self.tracker.add_source(self.file, self.shell.transform_cell(code.source))  # type: ignore[no-untyped-call]
        area, failure = self.shell.run(code.source, position)
        self._ran.append(ran := _RanCell(area, {}, self.shell.skipped[:], []))
        self.shell.skipped.clear()
        self.shell.cell_area = Area()
        if failure and not code.allows(failure):
            return failure, []
        if code.is_shown:
            self._find_widgets(code, ran)
        return None, self._specs[first:]

    def _bound(self, interaction: Interaction, view: list[Any], code: Code, is_alone: bool) -> _Widget:
        names = {w: name for name, w in reversed(interaction.arguments.items()) if can_sweep(w)}
        swept = {name: w for name, w in interaction.arguments.items() if names.get(w) == name}
        hidden = self.widgets.linked_to(swept.values()) | {getattr(interaction.box, "manual_button", None)}
        then = {} if is_alone else self.shell.widget_areas[interaction.output].variables
        variables = {
            name: then[name] for name, now in self._variables().items() if then.get(name, now) is not now
        }
        with self.widgets.detached():
            controls = bind_controls(swept, code.stops, code.widget_states)
        return _Widget(interaction, controls, view, hidden, variables)

    def _spec(self, widget: _Widget, ran: _RanCell) -> WidgetSpec:
        if widget.interaction.is_manual:
            widget.interaction.update(None)
        flatten = Flattener(self.shell, self._files, widget.hidden)
        items = list(flatten(widget.view))
        ran.held.extend(flatten.held)
        result, controls = _state_result(items, {}), tuple(bound.control for bound in widget.controls)
        return WidgetSpec(
            cell=len(self._ran) - 1,
            name=widget.interaction.name,
            controls=controls,
            thinned_from=tuple(bound.thinned_from for bound in widget.controls),
            signature=digest(result.digest, controls, self._arrays()),
            outputs=_still(items, self._files),
            failure=result.failure,
            seconds=self.shell.widget_areas[widget.interaction.output].seconds,
        )

    def _find_widgets(self, code: Code, ran: _RanCell) -> None:
        interactions = list({each.output: each for each in self.widgets.displayed(ran.area.items)}.values())
        names = [name for each in interactions for name, w in each.arguments.items() if can_sweep(w)]
        for name in sorted(code.stops.keys() - set(names)):
            raise BookError(
                f"'stops' names '{name}', which is no control in this cell. {suggest(name, names)}"
            )
        top, is_alone = (
            [item for item in ran.area.items if isinstance(item, ipywidgets.Widget)],
            not interactions[1:],
        )
        for interaction in interactions:
            # An author's observers may write to a label beside the output, so a lone interaction takes all.
            widget = self._bound(interaction, top if is_alone else [interaction.box], code, is_alone)
            spec, marker = self._spec(widget, ran), [Output("widget", str(len(self._specs)))]
            if spec.failure and code.allows(spec.failure):
                continue
            if is_alone:
                ran.replaced.update({item: marker * any(self.widgets.displayed([item])) for item in top})
            else:
                ran.replaced.update({interaction.box: marker, interaction.output: marker})
            self._found.append(widget)
            self._specs.append(spec)

    def _variables(self) -> dict[str, Any]:
        own = self.shell.user_ns.items()
        return {
            name: v for name, v in own if not name.startswith("_") and name not in self.shell.user_ns_hidden
        }

    def _arrays(self) -> list[tuple[str, str]]:
        """Data that was drawn at random shows here, even where a widget's default state hides it."""
        arrays = {
            name: v for name, v in self._variables().items() if type(v) is np.ndarray and v.dtype != object
        }
        return [(name, hashlib.sha256(array.tobytes()).hexdigest()) for name, array in arrays.items()]

    def _fingerprints(self) -> dict[str, str]:
        """Of all that a widget's function might change, and later cells might read."""
        return {name: _fingerprint(v) for name, v in self._variables().items()} | {
            "": repr(matplotlib.rcParams)
        }

    def result(self) -> NotebookResult:
        """The outputs after the last cell, since a later cell may fill an earlier one's widget."""
        hidden = set().union(*(widget.hidden for widget in self._found))
        cells = []
        for code, ran in zip(self.cells, self._ran, strict=True):
            flatten = Flattener(self.shell, self._files, hidden, ran.replaced)
            outputs = _still(flatten(ran.area.items), self._files) if code.is_shown else []
            cells.append(CellResult(outputs, ran.skipped, [*ran.held, *flatten.held]))
        return NotebookResult(cells, self._specs, self._files, tuple(self.dependencies().reread), 0)

    def dependencies(self) -> Dependencies:
        return self.tracker.dependencies()

    def begin_sweep(self, number: int) -> None:
        """Get ready for the states of a widget of the cell that ran last."""
        self._widget, self._before = self._found[number], self._fingerprints()
        self._sweeping.enter_context(self.widgets.detached())
        _random_states_restored(self._sweeping)
        variables = self.shell.user_ns
        self._sweeping.callback(variables.update, {name: variables[name] for name in self._widget.variables})
        variables.update(self._widget.variables)

    def end_sweep(self) -> bool:
        """Call it after the default state. Returns whether the notebook's variables are as they were."""
        self._sweeping.close()
        return self._fingerprints() == self._before

    def _set(self, state: State) -> Failure | None:
        """Setting one widget may change the range of another, so a miss gets further tries."""
        pairs, failure = list(zip(self._widget.controls, state, strict=True)), None
        for _ in range(len(pairs) + 1):
            missed = [(bound, index) for bound, index in pairs if not bound.is_at(index)]
            if not missed:
                return None
            for bound, index in missed:
                try:
                    bound.set(index)
                except Exception as error:
                    failure = None if isinstance(error, TraitError) else failure_of(error)
        name = missed[0][0].control.name
        return failure or Failure("ValueError", f"the other controls do not allow this value of '{name}'")

    def run_state(self, state: State) -> StateResult:
        widget, kept, files = self._widget, open_figures(), Files()
        self.shell.cell_area = Area()
        _seed()
        if failure := self._set(state):
            return _state_result([failure], files)
        self.shell.widget_areas[widget.interaction.output].clear(wait=False)
        _seed()
        widget.interaction.update(None)
        if not self.shell.live_figures:
            close_figures(kept)
        return _state_result(list(Flattener(self.shell, files, widget.hidden)(widget.view)), files)


def serve(connection: Connection) -> None:
    """Answer the build's calls. The first makes the Session, and each other names one of its methods."""
    session = None
    with suppress(EOFError):
        while True:
            method, arguments = connection.recv()
            try:
                answer = getattr(session, method)(*arguments) if session else None
                session = session or Session(*arguments)
            except BookError as error:
                answer = error
            except Exception as error:
                answer = BookError(f"What this cell displays cannot be shown: {failure_of(error)}")
            connection.send(answer)


def _plotly_as_data() -> None:
    """Whichever of Plotly's renderers a notebook chooses, it gets the one that displays a figure as data."""
    import plotly.io  # Only a notebook that names Plotly pays for this.

    renderers = plotly.io.renderers
    for name in set(renderers) - {"png", "jpeg", "jpg", "svg", "json"}:
        renderers[name] = renderers["plotly_mimetype"]
