"""`/// work-it-out` and `/// find-a-setting`: exercises that the page checks against the sweep."""

from __future__ import annotations

import hashlib
import math
import random
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from markupsafe import Markup

from sweepbook.errors import BookError, suggest
from sweepbook.model.grid import Grid, State
from sweepbook.model.values import Value, format_value, with_unit
from sweepbook.prose.blocks import Block
from sweepbook.prose.goals import goal_column, is_number, read_number
from sweepbook.prose.live import Scope
from sweepbook.prose.markup import plain_text
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.values import read_state

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

USUAL_TOLERANCE = 0.01
USUAL_VERSIONS, MOST_VERSIONS = 6, 50
_TRIES = 10
"""How many states are looked at for each version that is wanted."""


class Tolerance(NamedTuple):
    """`amount` is a share of the answer, or else a distance from it."""

    amount: float
    is_share: bool

    def around(self, answer: float) -> float:
        return self.amount * abs(answer) if self.is_share else self.amount


class Version(NamedTuple):
    """One asking of a question. `setting` names the controls that matter and that the question leaves out."""

    state: State
    question: Markup
    setting: str
    answer: float
    margin: float
    answer_text: str
    working: Markup


def _required(node: Node, option: str, example: str) -> str:
    if not node.text:
        raise BookError(f"This exercise needs its question, as in '/// {node.name} | …'.")
    if not node.attrs.get(option):
        raise BookError(f"'{node.name}' needs the option '{option}', as in '{option}: {example}'.")
    return node.attrs[option]


def _setting(grid: Grid, state: State, axes: Sequence[int]) -> str:
    return " · ".join(f"{grid.controls[n].label}: {grid.controls[n].text(state[n])}" for n in axes)


def _heading(renderer: PageRenderer, node: Node, scope: Scope) -> dict[str, Any]:
    """The exercise's name, and the key under which a browser keeps its progress.

    The key outlasts a change of the exercise's number or place, and changes with what it asks.
    """
    (number,) = renderer.labels.numbers.get(node, ("",))
    asked = [scope.sweep.id, node.text, *(node.attrs.get(name) for name in ("value", "state", "goal"))]
    return {
        "name": f"{renderer.book.blocks.word(node.name)}\u00a0{number}".strip(),
        "key": hashlib.sha256(repr(asked).encode()).hexdigest()[:12],
    }


def _asked_value(renderer: PageRenderer, node: Node, scope: Scope | None) -> tuple[Scope, str]:
    id, _, name = _required(node, "value", "fraction_kept").rpartition(".")
    sweeps = renderer.sweeps
    if id and id not in sweeps:
        raise BookError(f"No page places an illustration '{id}'. {suggest(id, sweeps)}")
    if id and not (scope and scope.sweep.id == id):
        scope = Scope(sweeps[id], sweeps[id].grid.default)
    if not scope:
        raise BookError(
            f"Outside an illustration, name its id too: '{next(iter(sweeps), 'cooling')}.{name}'."
        )
    if name not in scope.sweep.values:
        hint = suggest(name, scope.sweep.values)
        raise BookError(f"Illustration '{scope.sweep.id}' has no value '{name}'. {hint}")
    return scope, name


def _tolerance(node: Node, answers: Sequence[object]) -> Tolerance:
    if not (text := node.attrs.get("tolerance", "").lstrip("± ")):
        is_count = not any(isinstance(answer, float) and answer == answer for answer in answers)
        return Tolerance(0 if is_count else USUAL_TOLERANCE, True)
    tolerance = Tolerance(read_number(text), text.endswith("%"))
    if not 0 <= tolerance.amount < (1 if tolerance.is_share else math.inf):
        raise BookError(f"A tolerance is a distance such as 0.01, or a share under 100%, not '{text}'.")
    return tolerance


def _answer_text(answer: float, margin: float, declared: Value) -> str:
    """With three digits, or as many more as it takes for the printed answer to be accepted."""
    if isinstance(answer, int) and not _is_percentage(declared):
        return with_unit(format_value(answer, ",d"), declared.unit)
    digits = next((n for n in range(3, 17) if abs(float(f"{answer:.{n}g}") - answer) <= margin), 17)
    number = 100 * answer if _is_percentage(declared) else answer
    text = (
        format_value(number, ",.0f" if 10**digits <= abs(number) < 1e9 else f"#.{digits}g") if number else "0"
    )
    return with_unit(text + "%" * _is_percentage(declared), declared.unit)


def _is_percentage(declared: Value) -> bool:
    return str(declared.format).endswith("%")


def _moved(state: State, axis: int, index: int) -> State:
    return (*state[:axis], index, *state[axis + 1 :])


def _other_states(grid: Grid, first: State, axes: Sequence[int], count: int) -> Iterator[State]:
    """States that differ from `first` only on these axes, in an order that is the same at every build."""
    shape, generator = [grid.shape[axis] for axis in axes], random.Random(0)
    for position in generator.sample(range(math.prod(shape)), min(math.prod(shape), count)):
        stops = dict(zip(axes, map(int, np.unravel_index(position, shape)), strict=True))
        yield tuple(stops.get(axis, index) for axis, index in enumerate(first))


def _count(node: Node) -> int:
    text = node.attrs.get("versions", str(USUAL_VERSIONS))
    if not (text.isdecimal() and 1 <= int(text) <= MOST_VERSIONS):
        raise BookError(f"'versions' is how often the question can be asked, from 1 to {MOST_VERSIONS}.")
    return int(text)


def work_it_out(renderer: PageRenderer, node: Node, outer: Scope | None) -> str:
    with renderer.at(node.line_of("value")):
        scope, name = _asked_value(renderer, node, outer)
    grid, column = scope.sweep.grid, scope.sweep.column(name)
    declared = scope.sweep.illustration.values.get(name, Value())
    with renderer.at(node.line_of("tolerance")):
        tolerance = _tolerance(node, column.pool)
    with renderer.at(node.line_of("versions")):
        count = _count(node)

    def has_answer(state: State) -> bool:
        answer = column.at(state)
        return (
            is_number(answer)
            and math.isfinite(answer)
            and not (declared.floor and abs(answer) <= declared.floor)
        )

    with renderer.at(node.line_of("state")):
        named = filter(str.strip, node.attrs.get("state", "").split(";"))
        states = list(dict.fromkeys(read_state(grid, text) for text in named)) or [grid.default]
        for state in (state for state in states if not has_answer(state)):
            shown = "a table" if scope.sweep.is_table(name) else scope.sweep.text(name).at(state)
            raise BookError(f"'{name}' is {shown} at {grid.describe(state)}, which is no number to type.")
        if len(states) > MOST_VERSIONS:
            raise BookError(f"An exercise takes up to {MOST_VERSIONS} states, not {len(states)}.")

    @cache
    def question(state: State) -> Markup:
        return renderer.inline(node.text, node.line, scope.fixed(state))

    # Only a control that the question's words follow may be changed, or the question would be untrue.
    first = states[0]
    quoted = [
        axis
        for axis, length in enumerate(grid.shape)
        if any(question(_moved(first, axis, index)) != question(first) for index in {0, length - 1})
    ]
    unsaid = [axis for axis in column.over if axis not in quoted]
    if len(states) == 1 and quoted:
        for state in filter(has_answer, _other_states(grid, first, quoted, _TRIES * count)):
            answer, margin = column.at(state), tolerance.around(column.at(state))
            is_new = all(abs(answer - column.at(other)) > 2 * margin for other in states)
            # A far smaller answer may be only round-off.
            if len(states) < count and is_new and abs(answer) > 1e-6 * abs(column.at(first)):
                states.append(state)
    if len({(plain_text(question(state)), _setting(grid, state, unsaid)) for state in states}) < len(states):
        unsaid = [axis for axis in range(len(first)) if axis in unsaid or len({s[axis] for s in states}) > 1]

    def version(state: State) -> Version:
        answer = column.at(state)
        margin = max(tolerance.around(answer), 1e-12 * abs(answer) * isinstance(answer, float))
        working = Markup(renderer.html(node.children, scope.fixed(state)))
        text = _answer_text(answer, margin, declared)
        return Version(state, question(state), _setting(grid, state, unsaid), answer, margin, text, working)

    amount = node.attrs.get("tolerance", "").lstrip("± ") or f"{tolerance.amount:.0%}"
    return renderer.fill_block(
        node,
        scope,
        title=question(first),
        body="",
        versions=[version(state) for state in (states if renderer.medium.interactive else states[:1])],
        within=amount if tolerance.amount else "",
        unit=declared.unit,
        is_percentage=_is_percentage(declared),
        **_heading(renderer, node, scope),
    )


def _nearest(grid: Grid, positions: Any) -> State:
    """Of these states, the one that takes the least moving from the default."""
    stops = np.stack(np.unravel_index(positions, grid.shape), axis=1)
    moves = np.abs(stops - grid.default)
    return grid.state(int(positions[np.argmin((moves > 0).sum(axis=1) + (moves / grid.shape).mean(axis=1))]))


def find_a_setting(renderer: PageRenderer, node: Node, scope: Scope) -> str:
    assert scope.placed
    grid, goal = scope.sweep.grid, _required(node, "goal", "error < 0.1")
    with renderer.at(node.line_of("goal")):
        solved = goal_column(scope.sweep, goal)
        if not len(positions := solved.where(bool, grid.shape)):
            raise BookError(f"No state meets the goal '{goal}', so no reader could solve this exercise.")
        if solved.at(grid.default):
            raise BookError(
                f"The default state ({grid.describe(grid.default)}) already meets the goal '{goal}', so "
                "there is nothing to find. Change the goal, or a control's default."
            )
    with renderer.at(node.line_of("state")):
        state = read_state(grid, node.attrs["state"]) if "state" in node.attrs else _nearest(grid, positions)
        if not solved.at(state):
            nearest = grid.describe(_nearest(grid, positions))
            raise BookError(f"{grid.describe(state)} does not meet the goal '{goal}'. {nearest} does.")
    live, id = solved.map(lambda met: "1" * met), scope.placed.id
    return renderer.fill_block(
        node,
        scope.fixed(state),
        title=renderer.inline(node.text, node.line, scope.fixed(grid.default)),
        state=state,
        setting=_setting(grid, state, range(len(state))),
        href=f"?{grid.query(id, state)}#{id}",
        slot=scope.slots.place(live) if scope.slots else None,
        **_heading(renderer, node, scope),
    )


BLOCKS = [
    Block("work-it-out", work_it_out, ("value", "state", "tolerance", "versions"), counter="exercise"),
    Block("find-a-setting", find_a_setting, ("goal", "state"), counter="exercise", in_illustration=True),
]
