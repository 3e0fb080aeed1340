"""Deciding everything about a panel that its author left open: ranges, ticks, colours and dashes."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sweepbook.draw import theme
from sweepbook.draw.advice import advice
from sweepbook.draw.extents import extent_columns
from sweepbook.draw.scene import Axis, Layout, Scene
from sweepbook.draw.ticks import multiples, round_step, ticks
from sweepbook.errors import BookError
from sweepbook.model.grid import State
from sweepbook.model.marks import CHANNELS, DASHES, SYMBOLS, Style
from sweepbook.model.scales import Floats, Scale
from sweepbook.model.views import AxisSpec, MarkSlot, PanelSpec
from sweepbook.sweep.blame import defined_at
from sweepbook.sweep.column import Column
from sweepbook.sweep.packing import unpack
from sweepbook.sweep.result import Sweep, SweptPanel

PADDING = 0.05
MOST_CATEGORY_TICKS = 24
_PLAIN_COLORS = {"vrule": "grey", "hrule": "grey", "arrow": "ink", "text": "ink", "heatmap": "ink"}
_FORMS = {"line": DASHES, "points": SYMBOLS, "errorbars": SYMBOLS, "bars": theme.HATCHES, "contour": DASHES}
_PLAIN_FORMS = {"vrule": "dash", "hrule": "dash", "text": "above", "heatmap": "sequential", "arrow": "solid"}


@lru_cache(maxsize=64)
def _styled(marks: tuple[Style, ...]) -> tuple[Style, ...]:
    """Give each series a colour, and each colour its own dash, symbol or hatch, for those who see none."""
    taken = {mark.color for mark in marks}
    free = [color for color in theme.CYCLE if color not in taken] or list(theme.CYCLE)
    plain = {**_PLAIN_COLORS, **({"contour": "ink"} if any(m.kind == "heatmap" for m in marks) else {})}
    forms: dict[tuple[tuple[str, ...], str], str] = {}
    styled, series = [], 0
    for mark in marks:
        color, form = mark.color or plain.get(mark.kind), mark.form or _PLAIN_FORMS.get(mark.kind, "")
        if not color:
            color, series = free[series % len(free)], series + 1
        if not form and (choices := _FORMS.get(mark.kind)):
            chosen = {m.form for m in marks if _FORMS.get(m.kind) == choices and m.form}
            unused = [choice for choice in choices if choice not in chosen] or choices
            turn = sum(family == choices for family, _ in forms)
            form = forms.setdefault((choices, color), unused[turn % len(unused)])
        styled.append(mark._replace(color=color, form=form, size=mark.size or theme.SIZES.get(mark.kind, 0)))
    return tuple(styled)


class _Cast(NamedTuple):
    """A look, with the marks that only other states have. These keep their colours and their room."""

    spec: PanelSpec
    everyone: tuple[Style, ...]
    present: tuple[int, ...]


def _casts(looks: Column[PanelSpec]) -> Column[_Cast]:
    def seated(look: PanelSpec) -> dict[MarkSlot, Style]:
        return dict(
            zip(look.slots or [(place,) for place in range(len(look.marks))], look.marks, strict=True)
        )

    known = {seat: mark for look in looks.pool for seat, mark in seated(look).items()}

    def cast(look: PanelSpec) -> _Cast:
        own = seated(look)
        slots = sorted(known)
        everyone = tuple(own.get(seat, known[seat]) for seat in slots)
        return _Cast(look, everyone, tuple(place for place, seat in enumerate(slots) if seat in own))

    return looks.map(cast)


def _on_axis(look: PanelSpec, axis: str) -> list[tuple[Style, int]]:
    return [
        (m, i) for m in look.marks for i, on in enumerate(CHANNELS.get(m.kind, {}).values()) if on == axis
    ]


def _categories(look: PanelSpec, axis: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(n for m, i in _on_axis(look, axis) if m.categories for n in m.categories[i]))


@lru_cache(maxsize=256)
def _padding(marks: tuple[Style, ...], axis: str) -> float:
    kinds = {mark.kind for mark in marks}
    if axis == "z" or kinds & {"heatmap", "contour"}:
        return 0
    if "text" in kinds:
        return PADDING * (2 if axis == "y" else 1)
    return PADDING if axis == "y" or kinds & {"points", "errorbars", "arrow"} else 0


def _ends(spec: AxisSpec, low: float, high: float, padding: float, bars: bool) -> tuple[float, float]:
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
        low, high = middle - reach * (spec.low is None and not bars), middle + reach * (spec.high is None)
    room = padding * (high - low)
    low -= (
        0 if bars and low == 0 else room + (0.15 * (high - low) if bars and spec.scale.kind == "log" else 0)
    )
    high += 0 if bars and high == 0 else room
    if spec.follow == "" and padding:
        # Neighbouring states then share an axis, which is calmer to watch and cheaper to draw.
        step = round_step(high - low, 12)
        low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    with np.errstate(over="ignore"):
        least, most = np.clip(
            spec.scale.inverse([low, high]), 1e-307 if spec.scale.kind == "log" else -1e307, 1e307
        ).tolist()
    return least if spec.low is None else spec.low, most if spec.high is None else spec.high


@lru_cache(maxsize=1024)
def _numeric(spec: AxisSpec, low: float, high: float) -> Axis:
    marked = tuple(tick for tick in spec.ticks if low <= tick[0] <= high)
    return Axis(spec.label, spec.scale, low, high, marked or ticks(spec.scale, low, high))


def _axis(cast: _Cast, name: str, low: float, high: float) -> Axis:
    look, spec = cast.spec, cast.spec.axis(name)
    if names := _categories(look, name):
        if spec.scale.kind != "linear":
            raise BookError(f"its {name} axis holds words, so it cannot have a {spec.scale.kind} scale.")
        # Rows are read from the top.
        names = names[::-1] if name == "y" else names
        shown = list(enumerate(names))[:: math.ceil(len(names) / MOST_CATEGORY_TICKS)]
        return Axis(spec.label, Scale(), -0.5, len(names) - 0.5, tuple(shown), names)
    if name == "z" and any(mark.form == "diverging" for mark in look.marks) and low < 0 < high:
        low, high = min(low, -high), max(high, -low)
    bars = name == "y" and any(mark.kind == "bars" for mark in cast.everyone)
    return _numeric(spec, *_ends(spec, low, high, _padding(cast.everyone, name), bars))


def _layout(cast: _Cast, x: Axis, y: Axis, z: Axis) -> Layout:
    look, marks = cast.spec, tuple(map(_styled(cast.everyone).__getitem__, cast.present))
    if any(mark.kind == "contour" and not mark.levels for mark in marks):
        levels = tuple(multiples(z.low, z.high, round_step(z.high - z.low, 12)))
        marks = tuple(m._replace(levels=m.levels or levels) if m.kind == "contour" else m for m in marks)
    return Layout(x, y, z if any(mark.kind == "heatmap" for mark in marks) else None, look.equal, marks)


def _layouts(sweep: Sweep, panel: SweptPanel) -> Column[Layout]:
    casts = _casts(panel.spec)

    def axes(name: str) -> Column[Axis]:
        parts = Column.zip(casts, *extent_columns(panel, name, sweep.grid))
        return parts.map(lambda part: _axis(part[0], name, part[1], part[2]))

    return Column.zip(casts, *map(axes, "xyz")).map(lambda parts: _layout(*parts))


def places(layout: Layout, mark: Style) -> list[list[int]]:
    """For each of a mark's arrays, where its categories stand on their axis; empty if it holds numbers."""
    axes = [layout.x if axis == "x" else layout.y for axis in CHANNELS.get(mark.kind, {}).values()]
    return [list(map(a.categories.index, names)) for a, names in zip(axes, mark.categories, strict=False)]


def _in_data_units(layout: Layout, mark: Style, index: int, drawn: Floats) -> Floats:
    axis = list(CHANNELS.get(mark.kind, {}).values())[index : index + 1]
    if mark.categories and (spots := places(layout, mark)[index]):
        return np.array(spots, dtype=float).take(np.rint(drawn).astype(int))
    scale = layout.x.scale if axis == ["x"] else layout.y.scale if axis == ["y"] else Scale()
    return np.where(np.isfinite(scale.forward(drawn)), drawn, np.nan)


class Drawing:
    """A sweep's panels, laid out in every state."""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        try:
            self.layouts: tuple[Column[Layout], ...] = tuple(_layouts(sweep, panel) for panel in sweep.panels)
        except BookError as error:
            where = defined_at(sweep.illustration.function)
            raise BookError(f"In a panel of illustration '{sweep.id}': {error}", where) from None

    def scenes(self, state: State) -> tuple[Scene, ...]:
        return tuple(self._scene(*pair, state) for pair in zip(self.sweep.panels, self.layouts, strict=True))

    @staticmethod
    def _scene(panel: SweptPanel, layouts: Column[Layout], state: State) -> Scene:
        layout = layouts.at(state)
        arrays: list[list[Floats]] = [[] for _ in layout.marks]
        for (mark, index), series in panel.series.items():
            if packed := series.packed.at(state):
                arrays[mark].append(_in_data_units(layout, layout.marks[mark], index, unpack(packed)))
        return Scene(layout, panel.words.at(state), tuple(map(tuple, arrays)))

    def warnings(self) -> list[BookError]:
        """What is probably not as its author meant it."""
        where = defined_at(self.sweep.illustration.function)
        return [BookError(f"In illustration '{self.sweep.id}', {text}", where) for text in advice(self.sweep)]
