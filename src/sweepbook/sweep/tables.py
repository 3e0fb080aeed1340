"""The JSON value table of a sweep, laid out so that a git diff of it can be read."""

import math
from typing import Any

import numpy as np
import orjson

from sweepbook.model.marks import CHANNELS
from sweepbook.model.scales import Floats
from sweepbook.model.views import PanelSpec
from sweepbook.sweep.column import Column
from sweepbook.sweep.result import Sweep, SweptPanel
from sweepbook.sweep.summary import GAPS, HIGH, LOW, POINTS, SHAPE

FORMAT = 1
SHAPE_DECIMALS = 4
PER_LINE = 12


def _rounded(numbers: Floats, digits: int) -> Floats:
    with np.errstate(all="ignore"):
        shift = digits - 1 - np.floor(np.log10(np.abs(numbers)))
        exact = np.abs(shift) <= 22  # Larger powers of ten are not exact doubles.
        power = 10.0 ** np.abs(np.where(exact, shift, 0))
        result = np.where(shift > 0, np.rint(numbers * power) / power, np.rint(numbers / power) * power)
    rest = ~exact & np.isfinite(shift)
    result[rest] = [float(f"{number:.{digits}g}") for number in numbers[rest]]
    return result


def _plain(item: Any) -> Any:
    if not isinstance(item, float):
        return str(item) if isinstance(item, str) else item
    if item.is_integer() and abs(item) < 1e15:
        return int(item)
    return item if math.isfinite(item) else str(item)


def _numbers(numbers: Floats, digits: int = 8) -> Column[Any]:
    column = Column.of_numbers(_rounded(np.ravel(numbers), digits).reshape(np.shape(numbers)))
    pool, distinct = list(column.pool), np.array(column.pool)
    for index in np.flatnonzero((distinct == np.rint(distinct)) | np.isnan(distinct)).tolist():
        pool[index] = _plain(pool[index])
    return Column(pool, column.codes)


def tabled(column: Column[Any]) -> Column[Any]:
    """A value as a table holds it: rounded, and with words for the numbers that JSON lacks."""
    if all(type(item) is float for item in column.pool):
        return _numbers(np.array(column.pool)[column.codes], 9)
    return Column(list(map(_plain, column.pool)), column.codes)


def _described(spec: PanelSpec, mark: int) -> str:
    if mark >= len(spec.marks):
        return "absent"
    style = spec.marks[mark]
    return " ".join([style.kind, *(f"[{', '.join(names)}]" for names in style.categories if names)])


def _array_name(panel: SweptPanel, mark: int, array: int) -> str:
    for spec in panel.spec.pool:
        names = list(CHANNELS.get(spec.marks[mark].kind, ())) if mark < len(spec.marks) else []
        if array < len(names):
            return names[array]
    return f"array {array + 1}"


def _mark(panel: SweptPanel, mark: int) -> dict[str, Column[Any]]:
    columns: dict[str, Column[Any]] = {
        "kind": panel.spec.map(lambda spec: _described(spec, mark)),
        "label": panel.words.map(
            lambda w: "; ".join(w.texts[mark]) or w.labels[mark] if mark < len(w.labels) else ""
        ),
    }
    for (place, array), series in panel.series.items():
        if place == mark:
            name, summary = _array_name(panel, mark, array), series.summary
            name += "" if f"{name} low" not in columns else f" {array + 1}"
            columns[f"{name} low"] = _numbers(summary[..., LOW])
            with np.errstate(over="ignore"):
                columns[f"{name} span"] = _numbers(summary[..., HIGH] - summary[..., LOW])
            columns[f"{name} shape"] = _numbers(summary[..., SHAPE].round(SHAPE_DECIMALS), 12)
            columns[f"{name} points"] = _numbers(summary[..., POINTS], 15)
            if (summary[..., GAPS] > 0).any():
                columns[f"{name} gaps"] = _numbers(summary[..., GAPS], 15)
    return columns


def _json(item: object) -> str:
    return orjson.dumps(item).decode()


def _list(items: list[Any], row: int, indent: str) -> str:
    """A list with a new line for each row of `row` items, and within a long row."""
    if len(items) <= PER_LINE and row >= len(items):
        return _json(items)
    spans = [(a, min(a + PER_LINE, row)) for a in range(0, row, PER_LINE)]
    lines = [orjson.dumps(items[at + a : at + b])[1:-1] for at in range(0, len(items), row) for a, b in spans]
    return f"[\n{indent}" + f",\n{indent}".encode().join(lines).decode() + "]"


def _entry(sweep: Sweep, name: str, column: Column[Any], indent: str) -> str:
    over = [sweep.grid.names[axis] for axis in column.over]
    data = _list(column.items(), column.codes.shape[column.over[-1]] if over else 1, indent + " ")
    return f'{indent}{_json(name)}: {{"over": {_json(over)}, "data": {data}}}'


def _section(entries: list[str], brackets: str = "{}") -> str:
    return brackets[0] + ",".join(f"\n{entry}" for entry in entries) + brackets[1]


def table_text(sweep: Sweep) -> str:
    controls = []
    for control in sweep.grid.controls:
        stops = [_plain(stop) for stop in control.stops]
        controls.append(
            f'  {{"name": {_json(control.name)}, "values": {_list(stops, len(stops), "   ")}, '
            f'"default": {_json(stops[control.default])}}}'
        )
    values = [_entry(sweep, name, tabled(column), "  ") for name, column in sweep.values.items()]
    marks = [
        f'  "panel {number}, mark {mark + 1}": '
        + _section([_entry(sweep, name, column, "   ") for name, column in _mark(panel, mark).items()])
        for number, panel in enumerate(sweep.panels, 1)
        for mark in range(max(len(spec.marks) for spec in panel.spec.pool))
    ]
    return (
        f'{{"format": {FORMAT}, "id": {_json(sweep.id)},\n "controls": {_section(controls, "[]")},\n'
        f' "values": {_section(values)},\n "marks": {_section(marks)}}}\n'
    )
