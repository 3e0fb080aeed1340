"""The JSON table of a sweep, laid out so that a git diff of it can be read. See docs/testing.md."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson

from sweepbook.model.scales import Floats
from sweepbook.model.values import ValueTable
from sweepbook.model.views import PanelSpec
from sweepbook.sweep.column import Column
from sweepbook.sweep.result import Sweep, SweptPanel
from sweepbook.sweep.summary import FIELDS, LARGEST_COUNT, ROUND_OFF, TOP_DECADES

FORMAT = 2
SHAPE_DECIMALS = 4
VALUE_DIGITS, MOST_DIGITS = 9, 15
PER_LINE = 12

Entries = dict[str, Column[Any]]


def _rounded(numbers: Floats, digits: Any) -> Floats:
    with np.errstate(all="ignore"):
        shift = digits - 1 - np.floor(np.log10(np.abs(numbers)))
        exact = np.abs(shift) <= 22  # Larger powers of ten are not exact doubles.
        power = 10.0 ** np.abs(np.where(exact, shift, 0))
        result = np.where(shift > 0, np.rint(numbers * power) / power, np.rint(numbers / power) * power)
    rest = ~exact & np.isfinite(shift)
    result[rest] = [float(f"{number:.{np.max(digits)}g}") for number in numbers[rest]]
    return result


def _json_item(item: Any, digits: int = 17) -> Any:
    """An item as JSON can hold it, with words for the numbers that JSON lacks."""
    if isinstance(item, float):
        item = item if item.is_integer() and abs(item) <= 2**53 else float(f"{item:.{digits}g}")
        return (
            int(item)
            if item.is_integer() and abs(item) <= 2**53
            else item
            if math.isfinite(item)
            else str(item)
        )
    if isinstance(item, complex):
        return {"real": _json_item(item.real, digits), "imaginary": _json_item(item.imag, digits)}
    if isinstance(item, ValueTable):
        return {"headings": _json_item(item.headings), "rows": _json_item(item.rows, digits)}
    if isinstance(item, tuple):
        return [_json_item(part, digits) for part in item]
    return str(item) if isinstance(item, str) else item


def _numbers(numbers: Floats, digits: Any = None) -> Column[Any]:
    rounded = numbers if digits is None else _rounded(np.ravel(numbers), np.ravel(digits))
    column = Column.of_numbers(rounded.reshape(np.shape(numbers)))
    pool, distinct = list(column.pool), np.array(column.pool)
    for index in np.flatnonzero((distinct == np.rint(distinct)) | np.isnan(distinct)).tolist():
        pool[index] = _json_item(pool[index])
    return Column(pool, column.codes)


def _is_whole(column: Column[Any]) -> bool:
    """Whether a value is a count: a whole number wherever it is a finite one."""
    return any(type(item) in (int, float) for item in column.pool) and all(
        not math.isfinite(item) or (item.is_integer() and abs(item) < LARGEST_COUNT)
        for item in column.pool
        if type(item) is float
    )


def _value(sweep: Sweep, name: str) -> Column[Any]:
    """A value with nine digits, or with as many as the page shows or as tell its states apart."""
    column, digits = sweep.values[name], VALUE_DIGITS
    finite = np.array([item for item in column.pool if type(item) is float and math.isfinite(item)])
    if size := float(np.abs(finite).max(initial=0)):
        if (spread := float(finite.max()) - float(finite.min())) > ROUND_OFF * size:
            digits = max(digits, 6 + math.ceil(math.log10(size / min(spread, size))))
        shown = sweep.write(name, size).partition("×")[0].lstrip("0.")
        digits = min(max(digits, sum(map(str.isdecimal, shown))), MOST_DIGITS)
    if all(type(item) is float for item in column.pool):
        return _numbers(np.array(column.pool)[column.codes], None if _is_whole(column) else digits)
    return Column([_json_item(item, digits) for item in column.pool], column.codes)


def _cells(item: Any) -> dict[str, Any]:
    """The numbers and words in an item of a value's entry, each under what to add to the value's name."""
    if not isinstance(item, dict):
        return {"": item}
    if "real" in item:
        return {f" ({part})": number for part, number in item.items()}
    headings = [
        text if text and item["headings"].count(text) == 1 else f"column {place}"
        for place, text in enumerate(item["headings"] or [""] * len((item["rows"] or [[]])[0]), 1)
    ]
    return {
        f" [row {place}, {heading}]{suffix}": part
        for place, row in enumerate(item["rows"], 1)
        for heading, cell in zip(headings, row, strict=True)
        for suffix, part in _cells(cell).items()
    }


def flat_values(sweep: Sweep) -> Entries:
    """The table's values for a spreadsheet, with a column for each part of a complex number or a table."""
    columns = {}
    for name in sweep.values:
        column = _value(sweep, name)
        if not any(isinstance(item, dict) for item in column.pool):
            columns[name] = column
            continue
        items = column.pool
        if not sweep.is_table(name):
            items = [item if isinstance(item, dict) else {"real": item, "imaginary": 0} for item in items]
        parts = list(map(_cells, items))
        for suffix in dict.fromkeys(suffix for part in parts for suffix in part):
            columns[name + suffix] = Column([part.get(suffix) for part in parts], column.codes)
    return columns


def _summary_entries(name: str, summary: Floats) -> Entries:
    low, high, shape, points, gaps, checksum, jagged, top = (summary[..., n] for n in range(len(FIELDS)))
    with np.errstate(over="ignore"):
        span = high - low
    entries = {
        # A curve that lies far from zero must be placed more finely than its own size would ask.
        "low": _numbers(low, np.where(span < np.abs(low) / 100, 13, 8)),
        "span": _numbers(span, 8),
        "shape": _numbers(shape.round(SHAPE_DECIMALS), 12),
        "points": _numbers(points),
    }
    if np.any(gaps > 0):
        entries["gaps"] = _numbers(gaps)
    if np.isfinite(checksum).any():
        entries["checksum"] = _numbers(checksum)
    if np.isfinite(jagged).any():
        entries["jagged"] = _numbers(jagged)
    if np.any((span > TOP_DECADES - 1) | (gaps > 0)) and np.isfinite(top).any():
        entries["top shape"] = _numbers(top.round(SHAPE_DECIMALS), 12)
    return {f"{name} {field}": column for field, column in entries.items()}


def _given(entries: Entries) -> Entries:
    return {name: column for name, column in entries.items() if any(column.pool)}


def _mark(panel: SweptPanel, mark: int) -> Entries:
    styles = panel.spec.map(lambda spec: spec.marks[mark] if mark < len(spec.marks) else None)
    arrays = styles.map(lambda style: style.arrays if style else ())
    entries: Entries = {
        "kind": styles.map(
            lambda style: (
                " ".join([style.kind, *(f"[{', '.join(n)}]" for n in style.categories if n)])
                if style
                else "absent"
            )
        ),
        "label": panel.words.map(
            lambda w: "; ".join(w.texts[mark]) or w.labels[mark] if mark < len(w.labels) else ""
        ),
    }
    entries |= _given(
        {
            "levels": arrays.map(lambda each: ", ".join(str(float(n)) for a in each for n in a.levels or ())),
            "units": arrays.map(lambda each: ", ".join(f"{a.name}: {a.unit}" for a in each if a.unit)),
            "meaning": styles.map(lambda style: style.meaning if style else ""),
        }
    )
    for (place, array), series in panel.series.items():
        if place == mark:
            name = next(each[array].name for each in arrays.pool if array < len(each))
            name += f" {array + 1}" if f"{name} low" in entries else ""
            entries |= _summary_entries(name, series.summary)
    return entries


def _axis_settings(spec: PanelSpec) -> tuple[tuple[str, str], ...]:
    """What the author asked of a panel's axes, but for their labels."""
    settings = {"equal": "yes" if spec.equal else ""}
    for name in "xyz":
        axis = spec.axis(name)
        ends = ["free" if end is None else str(end) for end in (axis.low, axis.high)]
        fitted = "" if axis.follow is None else f"follows {axis.follow or 'the state'}"
        scales = {"linear": "", "symlog": f"symlog from {axis.scale.threshold}"}
        settings |= {
            f"{name} scale": scales.get(axis.scale.kind, axis.scale.kind),
            f"{name} range": fitted if ends == ["free", "free"] else " to ".join(ends),
            f"{name} reversed": {None: "", True: "yes", False: "no"}[axis.reversed],
            f"{name} ticks": "; ".join(f"{place}: {text}" for place, text in axis.ticks),
        }
    return tuple(settings.items())


def _axes(panel: SweptPanel) -> Entries:
    settings = panel.spec.map(_axis_settings)
    named = enumerate(settings.pool[0])
    return _given(
        {name: Column([s[n][1] for s in settings.pool], settings.codes).map(str) for n, (name, _) in named}
    )


def _json(item: object) -> str:
    return orjson.dumps(item).decode()


def _list(items: list[Any], row: int, indent: str) -> str:
    """A list with a new line for each row of `row` items, and within a long row."""
    per_line = 1 if isinstance(items[0], dict) and "rows" in items[0] else PER_LINE
    if len(items) <= per_line and row >= len(items):
        return _json(items)
    spans = [(a, min(a + per_line, row)) for a in range(0, row, per_line)]
    lines = [orjson.dumps(items[at + a : at + b])[1:-1] for at in range(0, len(items), row) for a, b in spans]
    return f"[\n{indent}" + f",\n{indent}".encode().join(lines).decode() + "]"


def _entry(sweep: Sweep, name: str, column: Column[Any], indent: str) -> str:
    over = [sweep.grid.names[axis] for axis in column.over]
    data = _list(column.items(), column.codes.shape[column.over[-1]] if over else 1, indent + " ")
    return f'{indent}{_json(name)}: {{"over": {_json(over)}, "data": {data}}}'


def _section(lines: list[str], brackets: str = "{}") -> str:
    return brackets[0] + ",".join(f"\n{line}" for line in lines) + brackets[1]


def _groups(sweep: Sweep, groups: Mapping[str, Entries]) -> str:
    return _section(
        [
            f"  {_json(name)}: " + _section([_entry(sweep, *entry, "   ") for entry in entries.items()])
            for name, entries in groups.items()
        ]
    )


def table_text(sweep: Sweep) -> str:
    controls = []
    for control in sweep.grid.controls:
        stops = _json_item(tuple(control.stops))
        controls.append(
            f'  {{"name": {_json(control.name)}, "values": {_list(stops, len(stops), "   ")}, '
            f'"default": {_json(stops[control.default])}}}'
        )
    values = [_entry(sweep, name, _value(sweep, name), "  ") for name in sweep.values]
    counts = [name for name, column in sweep.values.items() if _is_whole(column)]
    units = {name: value.unit for name, value in sweep.illustration.values.items() if value.unit}
    units_line = f' "units": {_json(units)},\n' if units else ""
    axes, marks = {}, {}
    for number, panel in enumerate(sweep.panels, 1):
        axes[f"panel {number}"] = _axes(panel)
        for mark in range(max(len(spec.marks) for spec in panel.spec.pool)):
            marks[f"panel {number}, mark {mark + 1}"] = _mark(panel, mark)
        for part, summary in panel.figures.summaries.items() if panel.figures else ():
            entries = marks.setdefault(f"panel {number}, {part}", {})
            entries |= {
                f"figure's {key}" if key in entries else key: text for key, text in summary.texts.items()
            }
            for name, array in summary.arrays.items():
                entries |= _summary_entries(name, array)
    return (
        f'{{"format": {FORMAT}, "id": {_json(sweep.id)},\n "controls": {_section(controls, "[]")},\n'
        f' "values": {_section(values)},\n "counts": {_json(counts)},\n{units_line}'
        f' "axes": {_groups(sweep, axes)},\n "marks": {_groups(sweep, marks)}}}\n'
    )
