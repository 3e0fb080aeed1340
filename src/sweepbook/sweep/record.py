"""Running a model over a range of its states, and keeping what it returned as compact blocks."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, product, zip_longest
from typing import NamedTuple

import numpy as np

from sweepbook.errors import BookError
from sweepbook.model.arrays import ArraySpec
from sweepbook.model.grid import Grid
from sweepbook.model.illustrations import Illustration
from sweepbook.model.read_values import read_value
from sweepbook.model.scales import Floats, Scale
from sweepbook.model.values import Reported, Scalar, Value
from sweepbook.model.views import AxisSpec, Panel, PanelSpec, View
from sweepbook.model.whole_figure import close_figures, open_figures
from sweepbook.sweep.blame import blamed, defined_at
from sweepbook.sweep.claims import claimed_at, holds
from sweepbook.sweep.column import Codes, ColumnPart
from sweepbook.sweep.packing import pack_rows
from sweepbook.sweep.summary import FIELDS, summarise
from sweepbook.sweep.whole_figures import FigureBlock, record_figures

BLOCK_BYTES = 8_000_000
BLOCK_SECONDS = 1.0
BLOCK_STATES = 1024
BATCH_NUMBERS = 100_000
"""Arrays are packed about this many numbers at a time, which fit the processor's cache."""

_UNDECLARED = Value()


class SeriesBlock(NamedTuple):
    """One array of one mark: its distinct forms with their summaries, and each state's index among them."""

    packed: list[str]
    summaries: Floats
    codes: Codes


class PanelBlock(NamedTuple):
    """One panel in a block. `words` has a part for each field of `Words`, as they change apart."""

    specs: ColumnPart
    words: list[ColumnPart]
    series: dict[tuple[int, int], SeriesBlock]
    figures: FigureBlock | None


class Block(NamedTuple):
    """The states from `start` up to `stop`. Its content does not depend on where the sweep was cut.

    A value is None in a state that does not give it. `claims` counts the states in which each applied.
    """

    start: int
    stop: int
    values: dict[str, list[Reported | None]]
    claims: dict[str, int]
    panels: list[PanelBlock]


class _Encoding(NamedTuple):
    """An array's spec and scale, and its axis's ends in drawn coordinates, infinite where they are free."""

    array: ArraySpec
    scale: Scale = Scale()
    ends: tuple[float, float] = (-np.inf, np.inf)


def _check_claims(view: View, illustration: Illustration, applied: Counter[str]) -> None:
    for text, outcome in view.claims.items():
        try:
            if outcome is not None and not holds(text, outcome):
                raise BookError(
                    f'the claim "{text}" is false. Mend the model or the claim, or give None here.'
                )
        except BookError as error:
            raise error.at(claimed_at(str(text), illustration.function)) from None
        applied[str(text)] += outcome is not None


def _values(view: View, illustration: Illustration) -> dict[str, Reported]:
    return {
        str(name): float(given)
        if isinstance(given, float)
        else read_value(name, given, illustration.values.get(name, _UNDECLARED))
        for name, given in view.values.items()
    }


@lru_cache(maxsize=256)
def _encoding(array: ArraySpec, axis: AxisSpec) -> _Encoding:
    low = -np.inf if axis.low is None else float(axis.scale.forward(axis.low))
    high = np.inf if axis.high is None else float(axis.scale.forward(axis.high))
    return _Encoding(array, axis.scale, (low, high))


def _encodings(spec: PanelSpec) -> list[list[_Encoding]]:
    return [
        [
            _encoding(array, spec.axis(array.axis)) if array.axis else _Encoding(array)
            for array in style.arrays
        ]
        for style in spec.marks
    ]


def _series(arrays: Sequence[bytes | None], encodings: Sequence[_Encoding | None]) -> SeriesBlock:
    """Pack and summarise each distinct array once. None stands for a state that lacks it."""
    kinds = ColumnPart.of(encodings)
    distinct, codes = ColumnPart.of(list(zip(arrays, kinds.codes.tolist(), strict=True)))
    packed, summaries = [""] * len(distinct), np.full((len(distinct), len(FIELDS)), np.nan)
    alike = ColumnPart.of([kind and kind[:2] for kind in kinds.pool])
    groups = defaultdict(list)
    for index, (data, kind) in enumerate(distinct):
        if data is not None:
            groups[len(data), alike.codes.item(kind)].append(index)
    for (size, kind), group in groups.items():
        array, scale = alike.pool[kind]
        length = size // np.dtype(array.dtype).itemsize
        at_once = 1 + BATCH_NUMBERS // (length + 1)
        for batch in (group[start : start + at_once] for start in range(0, len(group), at_once)):
            rows = np.frombuffer(b"".join([distinct[index][0] for index in batch]), array.dtype)
            rows = rows.reshape(len(batch), length)
            ends = np.array([kinds.pool[distinct[index][1]].ends for index in batch])
            summaries[batch] = summarise(rows, ends, scale)
            for index, text in zip(batch, pack_rows(rows, array, scale, ends), strict=True):
                packed[index] = text
    return SeriesBlock(packed, summaries, codes)


def _panel(panels: Sequence[Panel]) -> PanelBlock:
    specs = ColumnPart.of([panel.spec for panel in panels])
    encodings = list(map(_encodings, specs.pool))
    arrays_by_mark = zip_longest(*[[mark.data for mark in panel.marks] for panel in panels], fillvalue=())
    encodings_by_mark = zip_longest(*[encodings[code] for code in specs.codes.tolist()], fillvalue=())
    series = {
        (mark, array): _series(*pair)
        for mark, (data, kinds) in enumerate(zip(arrays_by_mark, encodings_by_mark, strict=True))
        for array, pair in enumerate(zip(zip_longest(*data), zip_longest(*kinds), strict=True))
    }
    words = [ColumnPart.of(field) for field in zip(*[panel.words for panel in panels], strict=True)]
    return PanelBlock(specs, words, series, record_figures([panel.figures for panel in panels]))


def _size(view: View) -> int:
    marks = sum([len(data) for panel in view.panels for mark in panel.marks for data in mark.data])
    return marks + sum(panel.figures.size for panel in view.panels if panel.figures)


def _arguments(grid: Grid, start: int) -> Iterator[tuple[Scalar, ...]]:
    """Every state's stops from `start` on, without counting through the states before it."""
    state, stops = grid.state(start), [control.stops for control in grid.controls]
    here = [(stops[axis][index],) for axis, index in enumerate(state)]
    yield tuple(stop for (stop,) in here)
    for axis in reversed(range(len(stops))):
        yield from product(*here[:axis], stops[axis][state[axis] + 1 :], *stops[axis + 1 :])


def record(illustration: Illustration, start: int, stop: int) -> Iterator[Block]:
    """Run the states at these row-major positions. A block ends when it is large or has taken a while."""
    grid, function = illustration.grid, illustration.function
    states = zip(range(start, stop), _arguments(grid, start), strict=False)
    already_open = open_figures()
    while start < stop:
        panels: list[tuple[Panel, ...]] = []
        rows, claims = [], Counter[str]()
        size, each, deadline = 0, 0, time.monotonic() + BLOCK_SECONDS
        for position, stops in states:
            try:
                view = function(**dict(zip(grid.names, stops, strict=True)))
                if not isinstance(view, View):
                    given = type(view).__name__
                    raise BookError(f"the function returned {given}. It must return View(Panel(...), ...).")
                _check_claims(view, illustration, claims)
                rows.append(_values(view, illustration))
                if panels and len(view.panels) != len(panels[0]):
                    raise uneven_panels(len(view.panels), len(panels[0]))
            except (Exception, SystemExit) as error:
                raise error_in_state(illustration, position, error) from None
            finally:
                close_figures(already_open)
            panels.append(view.panels)
            each = _size(view) if len(panels) % 8 == 1 else each
            size += each
            if size > BLOCK_BYTES or len(panels) == BLOCK_STATES or time.monotonic() > deadline:
                break
        values = {name: [row.get(name) for row in rows] for name in dict.fromkeys(chain.from_iterable(rows))}
        yield Block(
            start, start + len(rows), values, dict(claims), list(map(_panel, zip(*panels, strict=True)))
        )
        start += len(rows)


def uneven_panels(here: int, before: int) -> BookError:
    return BookError(
        f"the number of panels is {here} here but {before} before. Keep it the same in every state."
    )


def error_in_state(illustration: Illustration, position: int, error: BaseException) -> BookError:
    """`error` with the illustration, the state at `position`, and the author's line."""
    state = illustration.grid.describe(illustration.grid.state(position))
    return blamed(error, f"Illustration '{illustration.id}' at {state}", defined_at(illustration.function))
