"""Deciding everything about a panel that its author left open: its axes' ranges and ticks, and its styles."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sweepbook.draw.advice import advice
from sweepbook.draw.computed import computed_at
from sweepbook.draw.dragging import check_dragging
from sweepbook.draw.extents import HEIGHTS, asked_of, axis_of, check_dates, extent_columns
from sweepbook.draw.scene import Axis, ColorBar, Layout, Scene, uses_color_axis
from sweepbook.draw.styling import styled
from sweepbook.draw.ticks import date_ticks, multiples, round_step, ticks
from sweepbook.errors import BookError
from sweepbook.model.arrays import DATE
from sweepbook.model.grid import State
from sweepbook.model.marks import KINDS
from sweepbook.model.marks.base import ZRange
from sweepbook.model.scales import Scale
from sweepbook.model.styles import Style
from sweepbook.model.views import AxisSpec, MarkSlot, PanelSpec
from sweepbook.sweep.blame import defined_at
from sweepbook.sweep.column import Column
from sweepbook.sweep.packing import unpack
from sweepbook.sweep.result import Sweep, SweptPanel

MOST_CATEGORY_TICKS = 24
MOST_LEVELS = 12
_DAY = 86_400_000


class _MarkSet(NamedTuple):
    """A panel's spec, with the marks that only other states have. These keep their colours and their room."""

    spec: PanelSpec
    everyone: tuple[Style, ...]
    present: tuple[int, ...]


def _mark_sets(specs: Column[PanelSpec]) -> Column[_MarkSet]:
    def by_slot(spec: PanelSpec) -> dict[MarkSlot, Style]:
        slots = spec.slots or [(place,) for place in range(len(spec.marks))]
        return dict(zip(slots, spec.marks, strict=True))

    known = {slot: mark for spec in specs.pool for slot, mark in by_slot(spec).items()}
    slots = sorted(known)

    def mark_set(spec: PanelSpec) -> _MarkSet:
        own = by_slot(spec)
        everyone = styled(tuple(own.get(slot, known[slot]) for slot in slots))
        return _MarkSet(spec, everyone, tuple(place for place, slot in enumerate(slots) if slot in own))

    return specs.map(mark_set)


class _Needs(NamedTuple):
    """What a panel's marks ask of one axis."""

    categories: tuple[str, ...]
    unit: str
    padding: float
    from_zero: bool
    centred: bool
    reversed: bool


def _hints(marks: tuple[Style, ...]) -> set[str]:
    return {hint for mark in marks for hint in KINDS[mark.kind].axis_hints(mark)}


def _needs(marks: _MarkSet, name: str) -> _Needs:
    present, kinds = (
        [marks.everyone[place] for place in marks.present],
        [KINDS[m.kind] for m in marks.everyone],
    )
    own = [(mark, n) for mark in present for n in range(len(mark.arrays)) if axis_of(mark, n) == name]
    units = (array.unit for m in marks.everyone for n, array in enumerate(m.arrays) if axis_of(m, n) == name)
    paddings = [kind.PADDING for kind in kinds]
    asked = asked_of(marks.spec, name).reversed
    return _Needs(
        tuple(
            dict.fromkeys(word for mark, index in own if mark.categories for word in mark.categories[index])
        ),
        next(filter(None, units), ""),
        0
        if name not in ("x", "y") or None in paddings
        else max((p[name == "y"] for p in paddings if p), default=0),
        name == "y" and any(kind.FROM_ZERO for kind in kinds),
        name == "z" and any(mark.colormap == "diverging" for mark in present),
        f"{name}_reversed" in _hints(marks.everyone) if asked is None else asked,
    )


def _ends(spec: AxisSpec, low: float, high: float, padding: float, from_zero: bool) -> tuple[float, float]:
    """The axis's ends in data units, from the extent of its marks in drawn coordinates."""
    if math.isnan(low):
        low, high = 0, 1
    low, high = max(low, -1e300), min(high, 1e300)
    if spec.low is not None:
        low = float(spec.scale.forward(spec.low))
    if spec.high is not None:
        high = float(spec.scale.forward(spec.high))
    if not high - low > max(1e-12 * max(abs(low), abs(high)), 1e-300):
        middle = high if spec.high is not None else low
        reach = 0.5 if spec.scale.kind == "log" else abs(middle) / 2 or 1
        low, high = (
            middle - reach * (spec.low is None and not from_zero),
            middle + reach * (spec.high is None),
        )
    room = padding * (high - low)
    low -= (
        0
        if from_zero and low == 0
        else room + (0.15 * (high - low) if from_zero and spec.scale.kind == "log" else 0)
    )
    high += 0 if from_zero and high == 0 else room
    if spec.follow == "" and padding:
        # Neighbouring states then share an axis, which is calmer to watch and cheaper to draw.
        step = round_step(high - low, 12)
        low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    with np.errstate(over="ignore"):
        least, most = np.clip(
            spec.scale.inverse([low, high]), 1e-307 if spec.scale.kind == "log" else -1e307, 1e307
        ).tolist()
    return least if spec.low is None else spec.low, most if spec.high is None else spec.high


def _category_axis(name: str, spec: AxisSpec, needs: _Needs) -> Axis:
    if spec.scale.kind != "linear":
        raise BookError(f"its {name} axis holds words, so it cannot have a {spec.scale.kind} scale.")
    # Rows are read from the top.
    names = needs.categories[::-1] if name == "y" else needs.categories
    shown = list(enumerate(names))[:: math.ceil(len(names) / MOST_CATEGORY_TICKS)]
    return Axis(spec.label, Scale(), -0.5, len(names) - 0.5, tuple(shown), names, needs.reversed)


@lru_cache(maxsize=1024)
def _number_axis(spec: AxisSpec, low: float, high: float, reversed: bool, unit: str) -> Axis:
    given = tuple(tick for tick in spec.ticks if low <= tick[0] <= high)
    marked = given or (date_ticks(low, high) if unit == DATE else ticks(spec.scale, low, high))
    return Axis(
        spec.label or ("" if unit == DATE else unit), spec.scale, low, high, marked, (), reversed, unit
    )


def _axis(name: str, spec: AxisSpec, needs: _Needs, low: float, high: float) -> Axis:
    if needs.categories:
        return _category_axis(name, spec, needs)
    if needs.unit == DATE:
        if spec.scale.kind != "linear":
            raise BookError(f"its {name} axis holds dates, so it cannot have a {spec.scale.kind} scale.")
        if low > _DAY and any(end is not None and abs(end) < _DAY for end in (spec.low, spec.high)):
            raise BookError(
                f"its {name} axis holds dates, so the ends of its {name}_range must be dates too."
            )
        if high - low <= 1:
            low, high = low - _DAY, high + _DAY
    if needs.centred and low < 0 < high:
        low, high = min(low, -high), max(high, -low)
    return _number_axis(
        spec, *_ends(spec, low, high, needs.padding, needs.from_zero), needs.reversed, needs.unit
    )


def _z_range(z: Axis) -> ZRange:
    if z.scale.kind != "linear":
        return ZRange(z.low, z.high, tuple(place for place, _ in z.ticks))
    return ZRange(z.low, z.high, tuple(multiples(z.low, z.high, round_step(z.high - z.low, MOST_LEVELS))))


@lru_cache(maxsize=256)
def _settled(marks: _MarkSet, z: Axis, heights: Axis) -> tuple[tuple[Style, ...], ColorBar | None, bool]:
    """The marks that are present, their colour bar, and whether the axes are equal."""
    present = tuple(
        KINDS[mark.kind].settled(mark, _z_range(z if uses_color_axis(mark) else heights))
        for mark in map(marks.everyone.__getitem__, marks.present)
    )
    bars = (
        ColorBar(z, mark.colormap, number, "no_color_bar" not in _hints((mark,)))
        for number, mark in enumerate(present)
        if uses_color_axis(mark)
    )
    equal = "equal" in _hints(marks.everyone) if marks.spec.equal is None else marks.spec.equal
    return present, next(bars, None), equal


def _layouts(sweep: Sweep, panel: SweptPanel) -> Column[Layout]:
    check_dates(panel)
    mark_sets = _mark_sets(panel.spec)

    def axes(name: str) -> Column[Axis]:
        asked = mark_sets.map(lambda marks: (asked_of(marks.spec, name), _needs(marks, name)))
        parts = Column.zip(asked, *extent_columns(panel, name, sweep.grid))
        return parts.map(lambda part: _axis(name, part[0][0], part[0][1], part[1], part[2]))

    def layout(marks: _MarkSet, x: Axis, y: Axis, z: Axis, heights: Axis) -> Layout:
        present, colors, equal = _settled(marks, z, heights)
        return Layout(x, y, colors, equal, present, marks.spec.aspect)

    return Column.zip(mark_sets, *map(axes, ("x", "y", "z", HEIGHTS))).map(lambda parts: layout(*parts))


class Drawing:
    """A sweep's panels, laid out in every state."""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        try:
            self.layouts: tuple[Column[Layout], ...] = tuple(_layouts(sweep, panel) for panel in sweep.panels)
            check_dragging(sweep)
        except BookError as error:
            where = defined_at(sweep.illustration.function)
            raise BookError(f"In a panel of illustration '{sweep.id}': {error}", where) from None

    def scenes(self, state: State) -> tuple[Scene, ...]:
        return tuple(self.scene(number, state) for number in range(len(self.layouts)))

    def scene(self, number: int, state: State) -> Scene:
        panel, layout = self.sweep.panels[number], self.layouts[number].at(state)
        arrays = tuple(
            tuple(
                layout.placed(mark, array, unpack(panel.series[place, array].packed.at(state)))
                for array in range(len(mark.arrays))
            )
            for place, mark in enumerate(layout.marks)
        )
        figures = panel.figures.at(state) if panel.figures else None
        return Scene(layout, panel.words.at(state), arrays, computed_at(layout, arrays), figures)

    def warnings(self) -> list[BookError]:
        """What is probably not as its author meant it."""
        where = defined_at(self.sweep.illustration.function)
        return [BookError(f"In illustration '{self.sweep.id}', {text}", where) for text in advice(self.sweep)]
