"""A block in the form in which it is stored: by column, with what repeats written once."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sweepbook.model.views import PanelSpec, Words
from sweepbook.sweep.column import interned
from sweepbook.sweep.record import Block, PanelBlock


def _by_field(rows: Sequence[tuple[Any, ...]]) -> list[Any]:
    """A title may differ in every state while the labels never do, and those are slow to hash."""
    return [
        ([field[0]], np.zeros(len(field), np.int8))
        if field.count(field[0]) == len(field)
        else interned(field)
        for field in zip(*rows, strict=True)
    ]


def _by_state(kind: Any, fields: list[Any]) -> list[Any]:
    if all(len(pool) == 1 for pool, _ in fields):
        return [kind(*(pool[0] for pool, _ in fields))] * len(fields[0][1])
    return list(map(kind, *([pool[code] for code in codes.tolist()] for pool, codes in fields)))


def stored(block: Block) -> tuple[Any, ...]:
    names, *others = set(map(tuple, block.values))
    values = block.values if others else [[row[name] for row in block.values] for name in names]
    panels = [(_by_field(panel.specs), _by_field(panel.words), panel.series) for panel in block.panels]
    return block.start, block.stop, None if others else names, values, block.claims, panels


def restored(form: tuple[Any, ...]) -> Block:
    start, stop, names, values, claims, panels = form
    if names is not None:
        rows = zip(*values, strict=True) if names else [()] * (stop - start)
        values = [dict(zip(names, row, strict=True)) for row in rows]
    parts = [
        PanelBlock(_by_state(PanelSpec, specs), _by_state(Words, words), rest)
        for specs, words, rest in panels
    ]
    return Block(start, stop, values, claims, parts)
