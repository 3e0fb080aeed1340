"""Which states of an illustration print shows, and the words and links that name them."""

from collections.abc import Callable, Sequence
from urllib.parse import quote

from sweepbook.errors import BookError
from sweepbook.model.grid import Grid, State

MOST_IN_A_STRIP = 24


def varied(states: Sequence[State]) -> list[int]:
    """The positions of the controls on which these states differ."""
    return [axis for axis, stops in enumerate(zip(*states, strict=True)) if len(set(stops)) > 1]


def setting(
    grid: Grid, state: State, axes: Sequence[int], between: str = "; ", shown: Callable[[str], str] = str
) -> str:
    """`Time (t): 0.2 s; Sine mode: First`, for the controls at these positions. `shown` writes a label."""
    controls = ((grid.controls[axis], state[axis]) for axis in axes)
    return between.join(f"{shown(control.label)}: {shown(control.text(stop))}" for control, stop in controls)


def along(grid: Grid, base: State, axis: int, count: int) -> list[State]:
    """`base` at `count` evenly spaced stops of one control, from its first to its last."""
    last = grid.shape[axis] - 1
    stops = sorted({round(last * step / (count - 1)) for step in range(count)})
    return [(*base[:axis], stop, *base[axis + 1 :]) for stop in stops]


def strip_states(grid: Grid, base: State, named: Sequence[State]) -> list[State]:
    """The states that the author named, in the controls' order; or else a walk along the first control."""
    if len(set(named)) > 1:
        return sorted(set(named))
    movable = [axis for axis, length in enumerate(grid.shape) if length > 1]
    return along(grid, base, movable[0], 3 if grid.shape[movable[0]] > 4 else 4) if movable else [base]


def table_states(grid: Grid, base: State, named: Sequence[State]) -> list[State]:
    """The print state, those that the author named, and a few more for each control that they leave."""
    states = {base, *named}
    still = [axis for axis in range(len(base)) if axis not in varied(list(states))]
    for axis in still[:3]:
        states.update(along(grid, base, axis, 4 if len(base) == 1 else 3))
    return sorted(states)


def parse_states(grid: Grid, text: str, base: State) -> list[State]:
    """`t=0; t=0.1, mode=2`, in the order given."""
    return checked_strip([grid.parse(part, base) for part in text.split(";") if part.strip()])


def checked_strip(states: Sequence[State]) -> list[State]:
    if not 0 < len(states) <= MOST_IN_A_STRIP:
        raise BookError(f"A strip takes from 1 to {MOST_IN_A_STRIP} states, not {len(states)}.")
    return list(dict.fromkeys(states))


def link_to(site: str, page: str, element: str, grid: Grid, state: State) -> str:
    """The address that opens a state. It is relative to the site if the book has no URL."""
    query = grid.query(element, state)
    return f"{site}{quote(page)}{'?' if query else ''}{query}#{element}"
