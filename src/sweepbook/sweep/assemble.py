"""Joining the blocks of a sweep into columns, and checking what only the whole sweep can show."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sweepbook.errors import BookError, counted, suggest
from sweepbook.model.illustrations import Illustration, Table
from sweepbook.model.values import Scalar, Value
from sweepbook.sweep.blame import blamed, defined_at
from sweepbook.sweep.column import Column, collapsed, interned
from sweepbook.sweep.record import Block, PanelBlock, SeriesBlock, fault, holds, uneven_panels
from sweepbook.sweep.result import Checked, Series, Sweep, SweptPanel
from sweepbook.sweep.summary import FIELDS


def _value(items: list[Scalar], declared: Value, shape: tuple[int, ...]) -> Column[Scalar]:
    kinds = set(map(type, items))
    if float in kinds and kinds <= {int, float}:
        numbers = np.array(items, dtype=float)
        numbers[np.abs(numbers) < declared.zero] = 0
        column = Column.of_numbers(numbers.reshape(shape))
        return Column(column.pool, column.codes)
    # True equals 1 and a Tex equals its text, so the type is part of what makes an item distinct.
    typed: Column[Any] = Column.of(
        [(type(item).__name__, item if item == item else np.nan) for item in items], shape
    )
    return Column([item for _, item in typed.pool], typed.codes)


def _values(illustration: Illustration, rows: list[dict[str, Scalar]]) -> dict[str, Column[Scalar]]:
    names = list(dict.fromkeys(chain.from_iterable(rows)))
    for position, row in enumerate(rows):
        if len(row) < len(names):
            name = next(name for name in names if name not in row)
            problem = (
                f"the value '{name}' is missing, though other states have it. Give np.nan for 'undefined'."
            )
            raise fault(illustration, position, BookError(problem))
    for name in illustration.values:
        if name not in names:
            raise BookError(f"declares the value '{name}', but never returns it. {suggest(name, names)}")
    for name in set(names) & set(illustration.grid.names):
        raise BookError(
            f"has a value and a control named '{name}'. Drop the value: prose can quote a control."
        )
    shape = illustration.grid.shape
    return {n: _value([row[n] for row in rows], illustration.values.get(n, Value()), shape) for n in names}


def _series(parts: Sequence[PanelBlock], key: tuple[int, int], shape: tuple[int, ...]) -> Series:
    absent = np.full((1, len(FIELDS)), np.nan)
    blocks = [p.series.get(key) or SeriesBlock([""], absent, np.zeros(len(p.specs), int)) for p in parts]
    pool, places = interned(chain.from_iterable(block.packed for block in blocks))
    starts = np.cumsum([0] + [len(block.packed) for block in blocks])
    codes = np.concatenate([block.codes + start for block, start in zip(blocks, starts, strict=False)])
    summary = np.concatenate([block.summaries for block in blocks])[codes]
    return Series(Column(pool, collapsed(places[codes].reshape(shape))), summary.reshape(*shape, len(FIELDS)))


def _panel(parts: Sequence[PanelBlock], shape: tuple[int, ...]) -> SweptPanel:
    return SweptPanel(
        Column.of(chain.from_iterable(part.specs for part in parts), shape),
        Column.of(chain.from_iterable(part.words for part in parts), shape),
        {key: _series(parts, key, shape) for key in sorted({key for part in parts for key in part.series})},
    )


class _Arrays(Mapping[str, NDArray[Any]]):
    """A sweep's values and controls as arrays, each made only if a claim asks for it."""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep, self.names = sweep, [*sweep.values, *sweep.grid.names]

    def __getitem__(self, name: str) -> NDArray[Any]:
        column = self.sweep.column(name)
        return np.asarray(np.array(column.pool)[column.codes])

    def __iter__(self) -> Any:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


def _table_claims(sweep: Sweep) -> list[Checked]:
    illustration, table = sweep.illustration, Table(sweep.grid, _Arrays(sweep))
    for claim in illustration.claims:
        try:
            outcome = claim.test(table)
            if outcome is None:
                raise BookError(f'the claim "{claim.text}" never applies: its test returned None.')
            if holds(claim.text, outcome):
                continue
        except Exception as error:
            raise blamed(error, f"Illustration '{sweep.id}'", defined_at(claim.test)) from None
        false = BookError(
            f'the claim "{claim.text}" is false. Mend the model or the claim.', defined_at(claim.test)
        )
        if np.shape(outcome) == sweep.grid.shape:
            raise fault(illustration, int(np.argmin(outcome)), false)
        raise blamed(false, f"Illustration '{sweep.id}', over its whole table")
    return [Checked(claim.text, sweep.grid.size) for claim in illustration.claims]


def assemble(illustration: Illustration, blocks: Sequence[Block]) -> Sweep:
    """The finished sweep, from blocks that cover its grid in order."""
    applied = Counter[str]()
    for block in blocks:
        applied.update(block.claims)
        if len(block.panels) != len(blocks[0].panels):
            raise fault(illustration, block.start, uneven_panels(len(block.panels), len(blocks[0].panels)))
    try:
        for text in (text for text, states in applied.items() if not states):
            raise BookError(f'has a claim that never applies: "{text}" is None in every state.')
        values = _values(illustration, [row for block in blocks for row in block.values])
    except BookError as error:
        if error.where:
            raise
        raise BookError(
            f"Illustration '{illustration.id}' {error}", defined_at(illustration.function)
        ) from None
    by_panel = zip(*(block.panels for block in blocks), strict=True)
    panels = tuple(_panel(parts, illustration.grid.shape) for parts in by_panel)
    claims = [Checked(*item) for item in applied.items()] + _table_claims(
        Sweep(illustration, values, panels, ())
    )
    return Sweep(illustration, values, panels, tuple(claims))


def undefined_values(sweep: Sweep) -> list[str]:
    """A sentence for each value that is NaN in some states."""
    notes = []
    for name, column in sweep.values.items():
        positions = column.where(lambda item: item != item, sweep.grid.shape)
        if len(positions):
            example = sweep.grid.describe(sweep.grid.state(int(positions[0])))
            notes.append(
                f"In illustration '{sweep.id}', '{name}' is NaN in {len(positions):,} of "
                f'{counted(sweep.grid.size, "state")}, such as {example}. The page shows "undefined" there.'
            )
    return notes
