"""Whole figures: those of matplotlib or Plotly, which fill a panel in place of marks."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from sweepbook.errors import BookError
from sweepbook.model.captured import CapturedFigure
from sweepbook.model.plotly_figure import capture_plotly, is_plotly


class Figures:
    """The whole figures in one panel, from the top down. Their number may change with the state."""

    __slots__ = ("captured",)

    def __init__(self, captured: Iterable[CapturedFigure]) -> None:
        self.captured = tuple(captured)

    @property
    def alt(self) -> str:
        return " ".join(figure.alt for figure in self.captured if figure.alt)

    @property
    def size(self) -> int:
        """About how many bytes the figures hold."""
        return sum(
            sum(len(text) for _, text in figure.stored.parts)
            + sum(array.nbytes for piece in figure.contents.values() for array in piece.arrays.values())
            for figure in self.captured
        )


def _matplotlib_figure(thing: object) -> Any:
    """The figure that `thing` is or belongs to: pandas returns axes, and seaborn a grid of them."""
    if not (module := sys.modules.get("matplotlib.figure")):
        return None
    if isinstance(thing, np.ndarray) and thing.dtype == object and thing.size:
        thing = thing.flat[0]
    figure = getattr(thing, "figure", None)
    return figure.get_figure(root=True) if isinstance(figure, module.FigureBase) else None


def is_figure(thing: object) -> bool:
    return isinstance(thing, Figures) or is_plotly(thing) or _matplotlib_figure(thing) is not None


def capture(thing: object, *, close: bool = True) -> CapturedFigure:
    """A matplotlib or Plotly figure as it is now. `close` takes a figure off pyplot's list of open ones."""
    if (figure := _matplotlib_figure(thing)) is None:
        return capture_plotly(thing)
    # Only a book that has loaded matplotlib itself pays for this import.
    from sweepbook.model.matplotlib_figure import capture_matplotlib

    try:
        return capture_matplotlib(figure)
    finally:
        if close and (pyplot := sys.modules.get("matplotlib.pyplot")):
            pyplot.close(figure)


def _flattened(given: Iterable[Any]) -> Iterator[Any]:
    for thing in given:
        if isinstance(thing, list | tuple):
            yield from _flattened(thing)
        elif thing is not None:
            yield thing


def whole_figures(arguments: Iterable[Any]) -> Figures | None:
    """The figures among a panel's arguments, or None if it has none."""
    given = list(_flattened(arguments))
    if not any(map(is_figure, given)):
        return None
    if not all(map(is_figure, given)):
        raise BookError(
            "A matplotlib or Plotly figure fills its panel. Put the other marks in a Panel of their own."
        )
    # Several axes of one figure stand for that figure once.
    distinct = {id(figure := _matplotlib_figure(thing) or thing): figure for thing in given}
    return Figures(
        figure
        for thing in distinct.values()
        for figure in (thing.captured if isinstance(thing, Figures) else [capture(thing)])
    )


def open_figures() -> list[int]:
    """The numbers of the figures that pyplot holds."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    return pyplot.get_fignums() if pyplot else []


def close_figures(kept: list[int]) -> None:
    """Close pyplot's figures but for those in `kept`, so that one state does not draw on another's."""
    for number in open_figures():
        if number not in kept:
            sys.modules["matplotlib.pyplot"].close(number)
