"""The arrays that a kind of mark computes for its shapes: bars' sides, cells' edges, contours' lines.

They are computed once for each distinct input, and so stored over only the controls that change it.
"""

import hashlib
from collections import defaultdict
from collections.abc import MutableMapping, Sequence
from typing import NamedTuple

import numpy as np
import orjson

from sweepbook.draw.scene import UNIT_AXIS, Axis, Layout
from sweepbook.model.arrays import ArraySpec
from sweepbook.model.marks import KINDS
from sweepbook.model.marks.base import Inputs
from sweepbook.model.scales import Floats, Scale
from sweepbook.sweep.column import Column, distinct_items
from sweepbook.sweep.packing import pack_rows, unpack
from sweepbook.sweep.result import SweptPanel

FEWEST_KEPT = 8
BATCH = 256
"""How many states' arrays are held at once, to be packed together."""


class _Job(NamedTuple):
    """One mark's computation: its layout, less all that it does not need, and the arrays that it reads."""

    layout: Layout
    number: int
    reads: tuple[tuple[int, int], ...]


_Case = tuple[_Job | None, dict[tuple[int, int], str]]
"""A job, and the packed arrays that it reads."""


def _job(layout: Layout, number: int) -> _Job | None:
    if number >= len(layout.marks) or not (kind := KINDS[layout.marks[number].kind]).READS:
        return None
    marks = layout.marks
    group = [
        n for n, mark in enumerate(marks) if n == number or (kind.SHARES_SLOTS and KINDS[mark.kind] is kind)
    ]
    reads = [
        (n, index) for n in group for index, array in enumerate(marks[n].arrays) if array.name in kind.READS
    ]
    used = {marks[n].arrays[index].axis for n, index in reads}
    x, y = (
        axis._replace(label="", ticks=()) if name in used else UNIT_AXIS
        for name, axis in (("x", layout.x), ("y", layout.y))
    )
    return _Job(Layout(x, y, None, False, marks), number, tuple(reads))


def _run(job: _Job, arrays: Sequence[Floats]) -> tuple[Floats, ...]:
    """From the arrays that it reads to those that it computes, both in data units."""
    layout, mark = job.layout, job.layout.marks[job.number]
    kind = KINDS[mark.kind]
    named: dict[int, dict[str, Floats]] = defaultdict(dict)
    for (number, index), array in zip(job.reads, arrays, strict=True):
        spec = layout.marks[number].arrays[index]
        named[number][spec.name] = _scale(layout, spec).forward(array)
    ends = {"x": (min(layout.x.ends), max(layout.x.ends)), "y": (min(layout.y.ends), max(layout.y.ends))}
    group = [(layout.marks[number], own) for number, own in named.items()]
    with np.errstate(all="ignore"):
        made = kind.compute(Inputs(mark, named[job.number], group, ends))
        return tuple(_scale(layout, s).inverse(a) for s, a in zip(kind.computed(mark), made, strict=True))


def _scale(layout: Layout, spec: ArraySpec) -> Scale:
    return (layout.axis(spec.axis) or UNIT_AXIS).scale


def computed_at(layout: Layout, arrays: Sequence[Sequence[Floats]]) -> tuple[tuple[Floats, ...], ...]:
    """Each mark's computed arrays in one state."""
    jobs = (_job(layout, number) for number in range(len(layout.marks)))
    return tuple(_run(job, [arrays[n][index] for n, index in job.reads]) if job else () for job in jobs)


def _packed(cases: Sequence[_Case]) -> list[list[str]]:
    """Run each job on its packed arrays, and pack together the results that are alike."""
    results: list[list[str]] = [[] for _ in cases]
    alike: dict[tuple[ArraySpec, Axis, int], list[tuple[int, int, Floats]]] = defaultdict(list)
    for case, (job, packed) in enumerate(cases):
        if not job:
            continue
        layout, mark = job.layout, job.layout.marks[job.number]
        made = _run(job, [layout.placed(layout.marks[n], i, unpack(packed[n, i])) for n, i in job.reads])
        results[case] = [""] * len(made)
        for index, (spec, array) in enumerate(zip(KINDS[mark.kind].computed(mark), made, strict=True)):
            key = spec._replace(name=""), layout.axis(spec.axis) or UNIT_AXIS, len(array)
            alike[key].append((case, index, array))
    for (spec, axis, _), members in alike.items():
        rows = np.array([array for *_, array in members])
        texts = pack_rows(rows, spec, axis.scale, np.sort([axis.ends]))
        for (case, index, _), text in zip(members, texts, strict=True):
            results[case][index] = text
    return results


def _results(cases: Sequence[_Case], known: MutableMapping[str, str]) -> list[list[str]]:
    """Tracing the contours of many states is slow, and an edit of the prose should not pay for it again."""
    if len(cases) < FEWEST_KEPT:
        return _packed(cases)
    jobs, codes = distinct_items(job for job, _ in cases)
    inputs = [repr(jobs), codes.tolist(), [list(packed.items()) for _, packed in cases]]
    key = hashlib.sha256(orjson.dumps(inputs)).hexdigest()
    if key not in known:
        known[key] = orjson.dumps(_packed(cases)).decode()
    return list(orjson.loads(known[key]))


def computed_columns(
    panel: SweptPanel, layouts: Column[Layout], number: int, known: MutableMapping[str, str]
) -> list[Column[str]]:
    """The packed arrays that one mark computes, through the whole sweep; "" where it has no such array.

    `known` keeps results between builds.
    """
    jobs = layouts.map(lambda layout: _job(layout, number))
    keys = sorted({key for job in jobs.pool if job for key in job.reads})
    if not keys:
        return []
    inputs = Column.zip(jobs, *(panel.series[key].packed for key in keys))
    cases = [(job, dict(zip(keys, packed, strict=True))) for job, *packed in inputs.pool]
    results = [
        row for start in range(0, len(cases), BATCH) for row in _results(cases[start : start + BATCH], known)
    ]
    by_case = Column(results, inputs.codes)
    return [
        by_case.map(lambda row, index=index: row[index] if index < len(row) else "")  # type: ignore[misc]
        for index in range(max(map(len, results)))
    ]
