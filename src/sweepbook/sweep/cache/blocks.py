"""A block in the form in which it is stored: by column, with what repeats written once."""

from typing import Any

from sweepbook.sweep.column import interned
from sweepbook.sweep.record import Block, PanelBlock


def stored(block: Block) -> tuple[Any, ...]:
    names = interned([tuple(row) for row in block.values])
    even = len(names[0]) == 1
    values = [[row[name] for row in block.values] for name in names[0][0]] if even else block.values
    panels = [(interned(panel.looks), interned(panel.words), panel.series) for panel in block.panels]
    return block.start, block.stop, names[0][0] if even else None, values, block.claims, panels


def _expanded(pool: list[Any], codes: Any) -> list[Any]:
    return [pool[code] for code in codes.tolist()]


def restored(form: tuple[Any, ...]) -> Block:
    start, stop, names, values, claims, panels = form
    if names is not None:
        rows = zip(*values, strict=True) if names else [()] * (stop - start)
        values = [dict(zip(names, row, strict=True)) for row in rows]
    panels = [PanelBlock(_expanded(*looks), _expanded(*words), series) for looks, words, series in panels]
    return Block(start, stop, values, claims, panels)
