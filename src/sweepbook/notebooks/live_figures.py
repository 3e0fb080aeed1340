"""Figures under `%matplotlib widget` or `notebook`, which stay on the screen and are changed in place.

This module is also the matplotlib backend for them.
"""

from collections import defaultdict
from typing import Any

import ipywidgets
from matplotlib import pyplot
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg


class _Manager(FigureManagerBase):
    def show(self) -> None:
        """A live figure is shown once the code that changes it has run."""


class FigureCanvas(FigureCanvasAgg, ipywidgets.DOMWidget):  # type: ignore[misc]
    """As ipympl's canvas is a widget, a notebook may lay it out or put it in a box."""

    manager_class = _Manager

    def __init__(self, figure: Any = None) -> None:
        ipywidgets.DOMWidget.__init__(self)
        FigureCanvasAgg.__init__(self, figure)

    def draw_idle(self, *_: Any, **__: Any) -> None:
        """There is no screen to keep up to date."""


class LiveFigures:
    """Knows which open figures a cell has changed, and which belong to an Output widget that changes them."""

    def __init__(self) -> None:
        self._changed: list[set[Any]] = [set()]
        self._known: set[Any] = set()
        self._owned: dict[Any, set[Any]] = defaultdict(set)
        self._made: dict[Any, set[Any]] = defaultdict(set)

    def _open(self) -> list[Any]:
        if not (numbers := pyplot.get_fignums()):
            return []
        current = pyplot.gcf()
        figures = [pyplot.figure(number) for number in numbers]
        pyplot.figure(current)
        return figures

    def _note_new(self) -> set[Any]:
        """Count the figures that were opened since the last call as changed, and follow their changes."""
        figures = set(self._open())
        new, self._known = figures - self._known, figures
        for figure in new:
            figure.stale_callback = lambda changed, _: self._changed[-1].add(changed)
        self._changed[-1] |= new
        return new

    def holds(self, figure: Any) -> bool:
        """Whether a figure is live. To display such a one is to ask for it once the code has run."""
        if is_open := figure in self._open():
            self._changed[-1].add(figure)
        return is_open

    def start_cell(self) -> None:
        self._changed = [set()]

    def enter(self) -> None:
        self._note_new()
        self._changed.append(set())

    def leave(self, output: Any) -> list[Any]:
        """The figures that an Output widget shows now. One that it made and then left is closed."""
        new = self._note_new()
        changed = self._changed.pop() if len(self._changed) > 1 else set()
        for figure in self._made[output] - changed:
            pyplot.close(figure)
        self._made[output] = (self._made[output] & changed) | new
        shown = [figure for figure in self._open() if figure in changed or figure in self._owned[output]]
        self._owned[output] = set(shown)
        return shown

    def changed(self) -> list[Any]:
        """The figures that the cell itself shows."""
        self._note_new()
        owned = set().union(*self._owned.values())
        return [figure for figure in self._open() if figure in self._changed[0] - owned]
