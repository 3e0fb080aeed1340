"""Points that a reader can drag: where each stands in every state, so that the page can find the nearest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sweepbook.errors import BookError, suggest
from sweepbook.model.scales import Floats
from sweepbook.sweep.column import Column
from sweepbook.sweep.result import Sweep, SweptPanel
from sweepbook.sweep.summary import LOW


class Handle(NamedTuple):
    """A point that moves the sliders `controls`. Its place is in drawn coordinates; NaN if absent."""

    controls: tuple[str, ...]
    x: Floats
    y: Floats


def handles(panel: SweptPanel) -> Iterator[Handle]:
    """A point is known by its sliders, since its number among the marks may change with the state."""
    for controls in dict.fromkeys(mark.drag for spec in panel.spec.pool for mark in spec.marks if mark.drag):
        found = [[mark.drag for mark in spec.marks] for spec in panel.spec.pool]
        numbers = np.array([drags.index(controls) if controls in drags else -1 for drags in found])
        places = []
        for array in (0, 1):
            place = np.array(np.nan)
            for number in set(numbers.tolist()) - {-1}:
                own = panel.series[number, array].summary[..., LOW]
                place = np.where(numbers[panel.spec.codes] == number, own, place)
            column = Column.of_numbers(place)
            places.append(np.array(column.pool)[column.codes])
        yield Handle(controls, *places)


def check_dragging(sweep: Sweep) -> None:
    grid = sweep.grid
    sliders = [control.name for control in grid.controls if control.kind == "slider"]
    for panel in sweep.panels:
        if any(mark.drag and any(mark.categories[:2]) for spec in panel.spec.pool for mark in spec.marks):
            raise BookError("a point that is dragged needs numbers for its x and y, not words.")
        for handle in handles(panel):
            for name in handle.controls:
                if name not in sliders:
                    raise BookError(f"a point drags '{name}', which is no slider. {suggest(name, sliders)}")
                axis = grid.axis(name)
                if handle.x.shape[axis] == handle.y.shape[axis] == 1 < grid.shape[axis]:
                    raise BookError(f"a point drags '{name}', but does not move with that slider.")
