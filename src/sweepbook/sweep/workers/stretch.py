"""The unit of work: a stretch of one illustration's states, run wherever there is a core for it."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from sweepbook.model.grid import Grid
from sweepbook.model.illustrations import Illustration
from sweepbook.model.views import View
from sweepbook.sweep.record import Block, record


class Stretch(NamedTuple):
    """With `check`, one state that has been run before, of which only the fingerprint is wanted."""

    target: str
    start: int
    stop: int
    check: bool = False


class Outcome(NamedTuple):
    """The block may end before the stretch does. `prints` are fingerprints of states, by position."""

    block: Block | None
    prints: dict[int, str]
    seconds: float


def samples(grid: Grid) -> list[int]:
    """The states that stand for a sweep: one well inside the grid, the default, and the last."""
    inner = tuple(int(length * 0.62) for length in grid.shape)
    positions = [int(np.ravel_multi_index(s, grid.shape)) for s in (inner, grid.default) if grid.shape]
    return list(dict.fromkeys([*positions, grid.size - 1]))


def fingerprint(view: View) -> str:
    """A digest of every bit of a view. What is wrong with a bad one is for `record` to say."""
    try:
        values = [
            (name, type(item).__name__, np.asarray(item).tolist()) for name, item in view.values.items()
        ]
        claims = [
            (text, held is None or bool(np.all(held)), held is None) for text, held in view.claims.items()
        ]
        whole = hashlib.sha256(ascii((values, claims, [(p.spec, p.words) for p in view.panels])).encode())
        for data in (data for panel in view.panels for mark in panel.marks for data in mark.data):
            whole.update(data)
    except Exception:
        return ""
    return whole.hexdigest()[:16]


def fingerprint_at(illustration: Illustration, position: int) -> str:
    grid = illustration.grid
    try:
        return fingerprint(illustration.function(**grid.arguments(grid.state(position))))
    except (Exception, SystemExit):
        return ""


def run_stretch(
    illustration: Illustration, stretch: Stretch, at: Callable[[int], None] | None = None
) -> Outcome:
    """`at` is told each position before it is run, so that a crash can be placed."""
    began, function, positions = time.perf_counter(), illustration.function, count(stretch.start)
    if stretch.check:
        if at:
            at(stretch.start)
        return Outcome(None, {stretch.start: fingerprint_at(illustration, stretch.start)}, 0)
    wanted, prints = {stretch.start, *samples(illustration.grid)}, {}

    def observed(**arguments: Any) -> View:
        position = next(positions)
        if at:
            at(position)
        view = function(**arguments)
        if position in wanted:
            prints[position] = fingerprint(view)
        return view

    observed.__wrapped__ = function  # type: ignore[attr-defined]
    block = next(record(replace(illustration, function=observed), stretch.start, stretch.stop))
    return Outcome(block, prints, time.perf_counter() - began)
