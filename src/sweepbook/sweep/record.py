"""Running a model over a stretch of its states, and keeping what it returned as compact blocks."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product, zip_longest
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from sweepbook.errors import BookError
from sweepbook.model.grid import Grid
from sweepbook.model.illustrations import Illustration
from sweepbook.model.marks import CHANNELS
from sweepbook.model.scales import Floats, Scale
from sweepbook.model.values import Scalar, Tex
from sweepbook.model.views import AxisSpec, Panel, PanelSpec, View, Words
from sweepbook.sweep.blame import blamed, defined_at
from sweepbook.sweep.column import Codes, interned
from sweepbook.sweep.packing import LEVELS, pack, unrounded
from sweepbook.sweep.summary import FIELDS, HIGH, LOW, summarise

BLOCK_BYTES = 8_000_000
BLOCK_SECONDS = 1.0
BLOCK_STATES = 1024


class SeriesBlock(NamedTuple):
    """One array of one mark: its distinct forms with their summaries, and each state's index among them."""

    packed: list[str]
    summaries: Floats
    codes: Codes


class PanelBlock(NamedTuple):
    specs: list[PanelSpec]
    words: list[Words]
    series: dict[tuple[int, int], SeriesBlock]


class Block(NamedTuple):
    """The states from `start` up to `stop`. Its content does not depend on where the sweep was cut."""

    start: int
    stop: int
    values: list[dict[str, Scalar]]
    claims: dict[str, int]
    panels: list[PanelBlock]


class _Window(NamedTuple):
    """An array's axis: its scale, or None in a Plotly figure, and its ends in drawn coordinates.

    A contour's heights also have `levels`, the least gap between its lines, or inf if it names none.
    """

    scale: Scale | None
    low: float = -np.inf
    high: float = np.inf
    levels: float = 0


def _scalar(name: str, value: Any) -> Scalar:
    if isinstance(value, np.ndarray | np.generic) and value.size == 1:
        value = value.item()
    if isinstance(value, bool | Tex):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) and abs(int(value)) < 2**63 else float(value)
    if value is None or type(value).__name__ == "NAType":  # pandas' missing value
        return float("nan")
    hint = "Report its real part or its abs()" if isinstance(value, complex) else "Report one item, or a sum"
    raise BookError(
        f"the value '{name}' is {type(value).__name__}, but must be a number, a boolean or a string. {hint}."
    )


def holds(text: str, outcome: Any) -> bool:
    """A claim's outcome as one boolean. A number is refused, since NaN would pass for true."""
    if isinstance(outcome, bool | np.bool_):
        return bool(outcome)
    if np.asarray(outcome).dtype != bool:
        raise BookError(f'the claim "{text}" must be True, False or None, but is {type(outcome).__name__}.')
    return bool(np.all(outcome))


def _taken(view: View, claims: Counter[str]) -> dict[str, Scalar]:
    """Check one state's claims, and copy its values."""
    if not isinstance(view, View):
        raise BookError(f"the function returned {type(view).__name__}. It must return View(Panel(...), ...).")
    for text, outcome in view.claims.items():
        if outcome is not None and not holds(text, outcome):
            raise BookError(f'the claim "{text}" is false. Mend the model or the claim, or give None here.')
        claims[str(text)] += outcome is not None
    return {
        str(name): float(value) if isinstance(value, float) else _scalar(name, value)
        for name, value in view.values.items()
    }


@lru_cache(maxsize=64)
def _window(axis: AxisSpec) -> _Window:
    low = -np.inf if axis.low is None else float(axis.scale.forward(axis.low))
    return _Window(axis.scale, low, np.inf if axis.high is None else float(axis.scale.forward(axis.high)))


def _windows(panel: Panel) -> list[list[_Window]]:
    found = []
    for mark in panel.marks:
        windows = [_window(panel.spec.axis(axis)) for axis in CHANNELS.get(mark.style.kind, {}).values()]
        if mark.style.kind == "contour":
            windows[-1] = windows[-1]._replace(levels=np.diff(mark.style.levels).min(initial=np.inf))
        found.append(windows or [_Window(None)] * len(mark.data))
    return found


def _encode(data: Sequence[bytes], windows: Sequence[_Window]) -> tuple[Iterable[str], Floats]:
    """Pack and summarise arrays of one length and scale."""
    scale, ends = windows[0].scale, np.array([window[1:3] for window in windows])
    rows = (scale or Scale()).forward(np.frombuffer(b"".join(data)).reshape(len(data), len(data[0]) // 8))
    summary = summarise(rows, ends)
    # Nothing is known of a Plotly figure's axes, so its numbers are not rounded to them.
    if scale is None:
        return map(unrounded, rows), summary
    extent = summary[:, [LOW, HIGH]]
    with np.errstate(all="ignore"):
        visible = np.diff(np.where(np.isfinite(ends), ends, extent))[:, 0]
    visible = np.where(visible > 0, visible, np.inf)
    if contour := bool(windows[0].levels):
        # A hundred steps between the closest lines, however tall the rest of the surface is.
        visible = np.minimum(visible, [window.levels * LEVELS / 100 for window in windows])
    return pack(rows, extent[:, 0], extent[:, 1], visible, between=contour), summary


def _series(arrays: Sequence[bytes | None], windows: Sequence[_Window | None]) -> SeriesBlock:
    """Encode each distinct array once. None stands for a state that lacks it."""
    if arrays.count(arrays[0]) == len(arrays) == windows.count(windows[0]):
        distinct, codes = [(arrays[0], windows[0])], np.zeros(len(arrays), np.int32)
    else:
        distinct, codes = interned(zip(arrays, windows, strict=True))  # type: ignore[assignment]
    packed, summaries = [""] * len(distinct), np.full((len(distinct), len(FIELDS)), np.nan)
    batches = defaultdict(list)
    for index, (data, window) in enumerate(distinct):
        if data is not None and window:
            batches[len(data), window.scale, bool(window.levels)].append((index, data, window))
    for batch in batches.values():
        indices, *given = zip(*batch, strict=True)
        texts, summaries[list(indices)] = _encode(*given)
        for index, text in zip(indices, texts, strict=True):
            packed[index] = text
    return SeriesBlock(packed, summaries, codes)


def _panel(panels: Sequence[Panel]) -> PanelBlock:
    # A spec is slow to hash, and most states hold the very same one.
    by_spec = {id(panel.spec): panel for panel in panels}
    windows = {key: _windows(panel) for key, panel in by_spec.items()}
    arrays_by_mark = zip_longest(*[[mark.data for mark in panel.marks] for panel in panels], fillvalue=())
    windows_by_mark = zip_longest(*[windows[id(panel.spec)] for panel in panels], fillvalue=())
    series = {
        (mark, array): _series(*pair)
        for mark, (data, shown) in enumerate(zip(arrays_by_mark, windows_by_mark, strict=True))
        for array, pair in enumerate(zip(zip_longest(*data), zip_longest(*shown), strict=True))
    }
    return PanelBlock([panel.spec for panel in panels], [panel.words for panel in panels], series)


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
    while start < stop:
        panels: list[tuple[Panel, ...]] = []
        values, claims = [], Counter[str]()
        size, each, deadline = 0, 0, time.monotonic() + BLOCK_SECONDS
        for position, stops in states:
            try:
                view = function(**dict(zip(grid.names, stops, strict=True)))
                values.append(_taken(view, claims))
                if panels and len(view.panels) != len(panels[0]):
                    raise uneven_panels(len(view.panels), len(panels[0]))
            except (Exception, SystemExit) as error:
                raise fault(illustration, position, error) from None
            panels.append(view.panels)
            if len(panels) % 8 == 1:
                each = sum([len(data) for panel in view.panels for mark in panel.marks for data in mark.data])
            size += each
            if size > BLOCK_BYTES or len(panels) == BLOCK_STATES or time.monotonic() > deadline:
                break
        yield Block(
            start, start + len(panels), values, dict(claims), list(map(_panel, zip(*panels, strict=True)))
        )
        start += len(panels)


def uneven_panels(here: int, before: int) -> BookError:
    return BookError(
        f"the number of panels is {here} here but {before} before. Keep it the same in every state."
    )


def fault(illustration: Illustration, position: int, error: BaseException) -> BookError:
    """`error` with the illustration, the state at `position`, and the author's line."""
    state = illustration.grid.describe(illustration.grid.state(position))
    return blamed(error, f"Illustration '{illustration.id}' at {state}", defined_at(illustration.function))
