"""Joining the blocks of a sweep into columns, and checking what only the whole sweep can show."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sweepbook.errors import BookError, counted, suggest
from sweepbook.model.arrays import check_categories
from sweepbook.model.illustrations import Illustration, Table
from sweepbook.model.values import Reported, Value
from sweepbook.model.views import PanelSpec, Words
from sweepbook.sweep.blame import blamed, defined_at
from sweepbook.sweep.claims import claimed_at, holds
from sweepbook.sweep.column import Column, ColumnPart
from sweepbook.sweep.record import Block, PanelBlock, SeriesBlock, error_in_state, uneven_panels
from sweepbook.sweep.result import CheckedClaim, Series, Sweep, SweptPanel
from sweepbook.sweep.summary import FIELDS
from sweepbook.sweep.whole_figures import assemble_figures


def _value(illustration: Illustration, name: str, items: list[Any]) -> Column[Any]:
    kinds, shape = set(map(type, items)), illustration.grid.shape
    if type(None) in kinds:
        problem = f"the value '{name}' is missing, though other states have it. Give np.nan for 'undefined'."
        raise error_in_state(illustration, items.index(None), BookError(problem))
    zero = illustration.values.get(name, Value()).zero
    # Integers are written as floats only beside other finite numbers.
    if kinds <= {int, float} and any(type(item) is float and math.isfinite(item) for item in items):
        numbers = np.array(items, dtype=float)
        numbers[np.abs(numbers) < zero] = 0
        return Column.of_numbers(numbers.reshape(shape))
    items = [0.0 if type(item) is float and abs(item) < zero else item for item in items]
    # True equals 1, a Tex equals its text and NaN does not equal itself, so items are told apart by name.
    keys = [(type(item).__name__, repr(item)) for item in items]
    column, by_key = Column.of(keys, shape), dict(zip(keys, items, strict=True))
    return Column([by_key[key] for key in column.pool], column.codes)


def _values(illustration: Illustration, blocks: Sequence[Block]) -> dict[str, Column[Reported]]:
    names = list(dict.fromkeys(chain.from_iterable(block.values for block in blocks)))
    for name in illustration.values:
        if name not in names:
            problem = f"declares the value '{name}', but never returns it. {suggest(name, names)}"
            raise BookError(f"Illustration '{illustration.id}' {problem}", defined_at(illustration.function))
    columns = {}
    for name in names:
        if name in illustration.grid.names:
            problem = f"has a value and a control named '{name}'. Drop the value: prose can quote a control."
            raise BookError(f"Illustration '{illustration.id}' {problem}", defined_at(illustration.function))
        runs = (block.values.get(name) or [None] * (block.stop - block.start) for block in blocks)
        columns[name] = _value(illustration, name, list(chain.from_iterable(runs)))
    return columns


def _check_axes(illustration: Illustration, specs: Column[PanelSpec]) -> None:
    """An axis has one unit in all the states that label it alike, and no numbers that are really text."""
    units: dict[tuple[str, str], str] = {}
    for spec in specs.pool:
        try:
            for style in spec.marks:
                for array, categories in zip(style.arrays, style.categories, strict=False):
                    check_categories(array, categories)
                for array in (array for array in style.arrays if array.unit and array.axis):
                    unit = units.setdefault((array.axis, spec.axis(array.axis).label), array.unit)
                    if unit != array.unit:
                        raise BookError(
                            f"the {array.axis} axis has numbers in {unit} and in {array.unit}. "
                            "Convert them all to one unit."
                        )
        except BookError as error:
            position = specs.where(spec.__eq__, illustration.grid.shape)[0]
            raise error_in_state(illustration, int(position), error) from None


def _series(parts: Sequence[PanelBlock], key: tuple[int, int], shape: tuple[int, ...]) -> Series:
    absent = np.full((1, len(FIELDS)), np.nan)
    blocks = [p.series.get(key) or SeriesBlock([""], absent, np.zeros_like(p.specs.codes)) for p in parts]
    summary = np.concatenate([block.summaries[block.codes] for block in blocks]).reshape(*shape, len(FIELDS))
    if (summary == summary[(0,) * len(shape)]).all():
        summary = np.broadcast_to(summary[(0,) * len(shape)].copy(), summary.shape)
    return Series(Column.of_parts([ColumnPart(b.packed, b.codes) for b in blocks], shape), summary)


def _panel(illustration: Illustration, parts: Sequence[PanelBlock]) -> SweptPanel:
    shape = illustration.grid.shape
    specs = Column.of_parts([part.specs for part in parts], shape)
    _check_axes(illustration, specs)
    fields = [Column.of_parts(field, shape) for field in zip(*(part.words for part in parts), strict=True)]
    series = {key: _series(parts, key, shape) for key in sorted({k for part in parts for k in part.series})}
    figures = assemble_figures([p.figures for p in parts], [len(p.specs.codes) for p in parts], shape)
    return SweptPanel(specs, Column.zip(*fields).map(Words._make), series, figures)


def _checked_table_claims(sweep: Sweep) -> Iterator[CheckedClaim]:
    def array_of(name: str) -> NDArray[Any]:
        column = sweep.column(name)
        pool = np.fromiter(column.pool, object) if sweep.is_table(name) else np.array(column.pool)
        return np.asarray(pool[column.codes, ...])

    table = Table(sweep.grid, (*sweep.values, *sweep.grid.names), array_of)
    for claim in sweep.illustration.claims:
        try:
            outcome = claim.test(table)
            if outcome is None:
                raise BookError(f'the claim "{claim.text}" never applies: its test returned None.')
            if holds(claim.text, outcome):
                yield CheckedClaim(claim.text, sweep.grid.size * (np.shape(outcome) == sweep.grid.shape))
                continue
        except Exception as error:
            raise blamed(error, f"Illustration '{sweep.id}'", defined_at(claim.test)) from None
        false = BookError(
            f'the claim "{claim.text}" is false. Mend the model or the claim.',
            claimed_at(claim.text, claim.test),
        )
        if np.shape(outcome) == sweep.grid.shape:
            raise error_in_state(sweep.illustration, int(np.argmin(outcome)), false)
        raise blamed(false, f"Illustration '{sweep.id}', over its whole table")


def assemble(illustration: Illustration, blocks: Sequence[Block]) -> Sweep:
    """The finished sweep, from blocks that cover its grid in order."""
    applied = Counter[str]()
    for block in blocks:
        applied.update(block.claims)
        if len(block.panels) != len(blocks[0].panels):
            raise error_in_state(
                illustration, block.start, uneven_panels(len(block.panels), len(blocks[0].panels))
            )
    for text in (text for text, states in applied.items() if not states):
        problem = f'has a claim that never applies: "{text}" is None in every state.'
        raise BookError(
            f"Illustration '{illustration.id}' {problem}", claimed_at(text, illustration.function)
        )
    sweep = Sweep(
        illustration,
        _values(illustration, blocks),
        tuple(_panel(illustration, parts) for parts in zip(*(b.panels for b in blocks), strict=True)),
        tuple(map(CheckedClaim._make, applied.items())),
    )
    return replace(sweep, claims=(*sweep.claims, *_checked_table_claims(sweep)))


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
