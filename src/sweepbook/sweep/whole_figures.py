"""A panel's whole figures through a sweep: each distinct part once, and summaries of their data."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sweepbook.model.captured import Contents, StoredFigure
from sweepbook.model.grid import State
from sweepbook.model.matplotlib_svg import Frame
from sweepbook.model.scales import Floats, Scale
from sweepbook.model.whole_figure import Figures
from sweepbook.sweep.column import Column, ColumnPart
from sweepbook.sweep.summary import FIELDS, summarise

Outline = tuple[tuple[str, tuple[str, ...]], ...]
"""For each figure of a state, its kind and the names of its parts."""
_FREE_AXIS = np.array([[-np.inf, np.inf]])
_NEAR = 0.25
"""Ink that lies within this share of a figure's size beyond its edge has room kept for it in every state."""


class FigureBlock(NamedTuple):
    """`parts` is keyed by a figure's place and a part's name; `texts` and `arrays` by an entry of the table
    and a name in it. An outline is None in a state whose panel holds marks."""

    outlines: list[Outline | None]
    parts: dict[tuple[int, str], ColumnPart]
    glyphs: list[str]
    texts: dict[tuple[str, str], ColumnPart]
    arrays: dict[tuple[str, str], Floats]
    warnings: list[str]


class FigureSummary(NamedTuple):
    """One entry of the regression table. An array has the grid's shape and a last axis of `FIELDS`."""

    texts: dict[str, Column[str]]
    arrays: dict[str, Floats]


@dataclass(frozen=True, eq=False)
class SweptFigures:
    outlines: Column[Outline | None]
    parts: dict[tuple[int, str], Column[str]]
    glyphs: tuple[str, ...]
    summaries: dict[str, FigureSummary]
    warnings: tuple[str, ...]

    @property
    def empty(self) -> bool:
        """Whether no state has a figure."""
        return not self.parts

    @property
    def kinds(self) -> set[str]:
        return {kind for outline in self.outlines.pool for kind, _ in outline or ()}

    def at(self, state: State) -> tuple[StoredFigure, ...] | None:
        """The figures of one state, or None if the panel holds marks there."""
        if (outline := self.outlines.at(state)) is None:
            return None
        figures = []
        for place, (kind, names) in enumerate(outline):
            parts = tuple((name, self.parts[place, name].at(state)) for name in names)
            markup = "".join(text for _, text in parts)
            glyphs = tuple(glyph for glyph in self.glyphs if glyph.split("'")[1] in markup)
            figures.append(StoredFigure(kind, parts, glyphs))
        return tuple(figures)


def _runs(rows: Sequence[dict[Any, str]]) -> dict[Any, ColumnPart]:
    keys = dict.fromkeys(chain.from_iterable(rows))
    return {key: ColumnPart.of([row.get(key, "") for row in rows]) for key in keys}


def _entries(figures: Figures) -> dict[str, Contents]:
    return {
        f"figure {place + 1}, {name}" if place else name: contents
        for place, figure in enumerate(figures.captured)
        for name, contents in figure.contents.items()
    }


def _summary(array: NDArray[Any], log: bool) -> Floats:
    return np.asarray(
        summarise(array.reshape(1, array.size), _FREE_AXIS, Scale("log" if log else "linear"))[0]
    )


def record_figures(states: Sequence[Figures | None]) -> FigureBlock | None:
    """One panel's figures in a run of states, or None if it holds marks in all of them."""
    if not any(states):
        return None
    filled = [figures or Figures(()) for figures in states]
    stored = [[figure.stored for figure in figures.captured] for figures in filled]
    entries = list(map(_entries, filled))
    arrays: dict[tuple[str, str], Floats] = {}
    for position, contents in enumerate(entries):
        for entry, piece in contents.items():
            for name, array in piece.arrays.items():
                if (entry, name) not in arrays:
                    arrays[entry, name] = np.full((len(states), len(FIELDS)), np.nan)
                arrays[entry, name][position] = _summary(array, name in piece.logs)
    return FigureBlock(
        [
            tuple((f.kind, tuple(name for name, _ in f.parts)) for f in row) if figures else None
            for figures, row in zip(states, stored, strict=True)
        ],
        _runs([{(n, name): text for n, f in enumerate(row) for name, text in f.parts} for row in stored]),
        sorted({glyph for row in stored for figure in row for glyph in figure.glyphs}),
        _runs([{(e, name): t for e, c in row.items() for name, t in c.texts.items()} for row in entries]),
        arrays,
        list(dict.fromkeys(w for figures in filled for f in figures.captured for w in f.warnings)),
    )


def _columns(
    runs: Sequence[dict[Any, ColumnPart]], lengths: Sequence[int], shape: tuple[int, ...]
) -> dict[Any, Column[str]]:
    absent = [ColumnPart([""], np.zeros(length, int)) for length in lengths]
    return {
        key: Column.of_parts([run.get(key, none) for run, none in zip(runs, absent, strict=True)], shape)
        for key in dict.fromkeys(chain.from_iterable(runs))
    }


def _steadied(frames: Column[str]) -> Column[str]:
    """Give figures of one size one box, so that their axes hold still while their labels change."""
    common: dict[tuple[int, int], Any] = {}

    def spanning(a: Any, b: Any) -> Any:
        return (*map(min, a[:2], b[:2]), *map(max, a[2:], b[2:]))

    for frame in map(Frame.parse, filter(None, frames.pool)):
        reach = np.rint(_NEAR * np.array(frame.size)).astype(int)
        near = np.clip(frame.box, np.tile(-reach, 2), np.tile(reach + frame.size, 2)).tolist()
        common[frame.size] = spanning(common.get(frame.size, near), near)

    def steady(text: str) -> str:
        frame = Frame.parse(text)
        return frame._replace(box=spanning(frame.box, common[frame.size])).text

    return frames.map(lambda text: text and steady(text))


def assemble_figures(
    blocks: Sequence[FigureBlock | None], lengths: Sequence[int], shape: tuple[int, ...]
) -> SweptFigures | None:
    """Join one panel's blocks, which have these numbers of states."""
    if not any(blocks):
        return None
    filled = [b or FigureBlock([None] * n, {}, [], {}, {}, []) for b, n in zip(blocks, lengths, strict=True)]
    parts = _columns([block.parts for block in filled], lengths, shape)
    parts |= {key: _steadied(column) for key, column in parts.items() if key[1] == "frame"}
    summaries: dict[str, FigureSummary] = {}

    def summary(entry: str) -> FigureSummary:
        return summaries.setdefault(entry, FigureSummary({}, {}))

    for (entry, name), column in _columns([block.texts for block in filled], lengths, shape).items():
        summary(entry).texts[name] = column
    for key in dict.fromkeys(key for block in filled for key in block.arrays):
        rows = [b.arrays.get(key, np.full((len(b.outlines), len(FIELDS)), np.nan)) for b in filled]
        summary(key[0]).arrays[key[1]] = np.concatenate(rows).reshape(*shape, len(FIELDS))
    return SweptFigures(
        Column.of(chain.from_iterable(block.outlines for block in filled), shape),
        parts,
        tuple(sorted({glyph for block in filled for glyph in block.glyphs})),
        summaries,
        tuple(dict.fromkeys(warning for block in filled for warning in block.warnings)),
    )
