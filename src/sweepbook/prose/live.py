"""An illustration on a page, and the texts in it that follow its controls."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.errors import Where
from sweepbook.model.grid import State

if TYPE_CHECKING:
    from sweepbook.sweep.column import Column
    from sweepbook.sweep.result import Sweep


@dataclass(frozen=True, eq=False)
class PlacedIllustration:
    """`caption_at(state)` and `alt_at(state)` give plain text in any state. `code` offers the source."""

    id: str
    sweep: Sweep
    state: State
    print_states: tuple[State, ...]
    title: Markup
    level: int
    number: int
    count: int
    figure: str
    options: Mapping[str, str]
    code: bool
    where: Where
    readouts: tuple[str, ...]
    slots: Sequence[Column[str]] = field(repr=False)
    caption_at: Callable[[State], str] = field(repr=False)
    alt_at: Callable[[State], str] = field(repr=False)

    @property
    def caption(self) -> str:
        return self.caption_at(self.state)

    @property
    def alt(self) -> str:
        return self.alt_at(self.state)


class Slots:
    """The columns of text that the page's script swaps in. Equal columns share a slot."""

    def __init__(self) -> None:
        self.columns: list[Column[str]] = []
        self._places: dict[Hashable, int] = {}

    def place(self, column: Column[str]) -> int:
        key = tuple(column.pool), column.codes.shape, column.codes.tobytes()
        if self._places.setdefault(key, len(self.columns)) == len(self.columns):
            self.columns.append(column)
        return self._places[key]


@dataclass(frozen=True)
class Scope:
    """Where in an illustration some prose stands.

    `slots` is None where the text cannot change. `shown` marks the states in which a reader meets this
    text, and is None where it speaks of `state` alone.
    """

    sweep: Sweep
    state: State
    slots: Slots | None = None
    shown: Column[bool] | None = None
    placed: PlacedIllustration | None = None

    def fixed(self, state: State) -> Scope:
        return replace(self, state=state, slots=None, shown=None)
