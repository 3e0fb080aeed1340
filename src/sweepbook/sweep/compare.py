"""Comparing a fresh table with an approved one, up to the round-off between machines."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sweepbook.errors import counted
from sweepbook.model.controls import slug
from sweepbook.model.scales import Floats
from sweepbook.model.values import Tolerance
from sweepbook.sweep.allowances import (
    TOLERANCE,
    Fields,
    alike,
    array_allowances,
    pieces,
    round_off,
    spread_allowance,
)
from sweepbook.sweep.summary import FIELDS

Json = dict[str, Any]
_FORMAT_1_TEXTS = ("kind", "label")
_FORMAT_1_FIELDS = ("low", "span", "shape", "points", "gaps")
_MOST_QUOTED = 70


@dataclass(frozen=True)
class Change:
    """One difference. `states` counts the states that moved, and is 0 for a change of structure."""

    illustration: str
    quantity: str
    detail: str
    states: int = 0

    def __str__(self) -> str:
        return f"{self.illustration}: {self.quantity} {self.detail}"


class _Entry(NamedTuple):
    """A table's entry over the whole grid: as it was written, and as floats with NaN for all else."""

    items: NDArray[np.object_]
    numbers: Floats


class _Difference(NamedTuple):
    """An entry in both tables, and the states in which it moved too far."""

    name: str
    old: _Entry
    new: _Entry
    moved: NDArray[np.bool_]


def _over_grid(table: Json, entry: Json) -> _Entry:
    whole = [len(control["values"]) for control in table["controls"]]
    own = [n if c["name"] in entry["over"] else 1 for c, n in zip(table["controls"], whole, strict=True)]
    items = np.fromiter(entry["data"], object)
    numbers = np.array([item if type(item) in (int, float) else np.nan for item in items], dtype=float)
    return _Entry(*(np.broadcast_to(array.reshape(own), whole).ravel() for array in (items, numbers)))


def _constant(table: Json, item: object) -> _Entry:
    return _over_grid(table, {"over": [], "data": [item]})


def _beyond(old: _Entry, new: _Entry, allowed: Floats | float) -> NDArray[np.bool_]:
    """The states whose items differ, unless they are numbers within `allowed`, or anything is allowed."""
    same = (old.items == new.items) & (np.isnan(old.numbers) == np.isnan(new.numbers))
    with np.errstate(all="ignore"):
        near = (np.abs(new.numbers - old.numbers) <= allowed) & (allowed != 0)
    return np.asarray(~(same | near | (allowed == np.inf)))


def _difference(
    name: str, old: _Entry, new: _Entry, tolerance: Tolerance, count: bool = False, most: float = np.inf
) -> _Difference:
    """Of a value, or of any other entry whose items may hold numbers. `most` caps its relative part."""
    sizes = np.maximum(np.abs(old.numbers), np.abs(new.numbers))
    allowed = (
        0
        if count and tolerance.relative <= TOLERANCE
        else np.minimum(tolerance.relative * sizes, most) + round_off(old.numbers)
    )
    moved = _beyond(old, new, allowed + tolerance.absolute)
    if len(others := np.flatnonzero(moved & np.isnan(sizes))):
        inside = [abs(piece) for item in old.items for piece in pieces(item) if not isinstance(piece, str)]
        floor = round_off(np.array([max(inside, default=0), *filter(None, inside)], dtype=float))
        moved[others] = [not alike(old.items[n], new.items[n], tolerance, floor) for n in others]
    return _Difference(name, old, new, moved)


def _quoted(old: object, new: object) -> str:
    """Both items, or of long ones the part from just before they differ."""
    texts = [
        json.dumps(item, ensure_ascii=False) if isinstance(item, dict) else repr(item) for item in (old, new)
    ]
    shared = next((at for at, (a, b) in enumerate(zip(*texts, strict=False)) if a != b), min(map(len, texts)))
    start = max(shared - 25, 0) if max(map(len, texts)) > _MOST_QUOTED else 0
    end = start + _MOST_QUOTED
    return " -> ".join("…" * (start > 0) + text[start:end] + "…" * (len(text) > end) for text in texts)


def _report(table: Json, quantity: str, differences: list[_Difference]) -> Iterator[Change]:
    if count := int(np.any([each.moved for each in differences], axis=0).sum()):
        name, old, new, moved = next(each for each in differences if each.moved.any())
        with np.errstate(all="ignore"):
            size = np.nan_to_num(np.abs(new.numbers - old.numbers), nan=np.inf)
        worst = int(np.argmax(np.where(moved, size, -1)))
        controls = table["controls"]
        state = np.unravel_index(worst, [len(control["values"]) for control in controls]) if controls else ()
        at = ", ".join(f"{c['name']}={slug(c['values'][i])}" for c, i in zip(controls, state, strict=True))
        detail = (
            f"changed in {count:,} of {counted(len(moved), 'state')}; worst at {at or 'its only state'}: "
            + f"{name} {_quoted(old.items[worst], new.items[worst])}".lstrip()
        )
        yield Change(table["id"], quantity, detail, count)


def _grid_changes(old: Json, new: Json) -> Iterator[Change]:
    before, after = ({control["name"]: control for control in table["controls"]} for table in (old, new))
    if list(before) != list(after):
        yield Change(
            new["id"], "the grid", f"changed: its controls were {list(before)} and are {list(after)}"
        )
        return
    for name, control in after.items():
        was, now = ([slug(stop) for stop in each["values"]] for each in (before[name], control))
        if was != now:
            gone, added = (
                [s for s in a if s not in other] for a, other in ((was, set(now)), (now, set(was)))
            )
            lists = [
                f"{word} {', '.join(s[:5])}{', …' * (len(s) > 5)}"
                for word, s in (("lost", gone), ("gained", added))
                if s
            ]
            how = "; ".join(lists) or "in a new order"
            detail = f"changed: '{name}' had {len(was)} stops and has {len(now)} ({how})"
            yield Change(new["id"], "the grid", detail)


def _gone_and_new(id: str, noun: str, old: Json, new: Json) -> Iterator[Change]:
    yield from (Change(id, f"{noun}{name}", "is gone") for name in old if name not in new)
    yield from (Change(id, f"{noun}{name}", "is new") for name in new if name not in old)


class _Group(NamedTuple):
    """The entries of a mark or of a panel's axes: its texts, and the summary of each array by field."""

    texts: dict[str, _Entry]
    arrays: dict[str, dict[str, _Entry]]

    def fields(self, array: str) -> Fields:
        return {field: entry.numbers for field, entry in self.arrays[array].items()}


def _group(table: Json, entries: Json) -> _Group:
    texts = {key: _over_grid(table, entry) for key, entry in entries.items()}
    arrays = {}
    for array in (key.removesuffix(" span") for key in entries if key.endswith(" span")):
        own = {
            f: texts.pop(f"{array} {f}") for f in ("low", "span", *FIELDS[2:]) if f"{array} {f}" in entries
        }
        high = own["low"].numbers + own["span"].numbers
        arrays[array] = own | {"high": _Entry(high.astype(object), high)}
    return _Group(texts, arrays)


def _group_changes(old: Json, new: Json, section: str, tolerance: float) -> Iterator[Change]:
    """An entry that format 1 lacks is not asked of it, and it placed a curve with eight digits."""
    is_format_1, empty, zero = old["format"] == 1, _constant(new, ""), _constant(new, 0)
    before = {name: _group(old, entries) for name, entries in old[section].items()}
    for name, was in before.items():
        if new[section].get(name, old[section][name]) == old[section][name]:
            continue
        now = _group(new, new[section][name])
        differences = [
            _difference(key, was.texts.get(key, empty), now.texts.get(key, empty), Tolerance(tolerance))
            for key in (_FORMAT_1_TEXTS if is_format_1 else {**now.texts, **was.texts})
        ]
        panel = [
            group for other, group in before.items() if other.partition(",")[0] == name.partition(",")[0]
        ]
        for array in {**now.arrays, **was.arrays}:
            allowed: dict[str, Floats | float] = {"high": np.inf}
            if array in was.arrays and array in now.arrays:
                peers = [group.fields(array) for group in panel if array in group.arrays]
                allowed |= array_allowances(was.fields(array), now.fields(array), peers, tolerance)
                allowed["low"] += 1e-7 * is_format_1 * np.abs(was.fields(array)["low"])
            fields = was.arrays.get(array, {}), now.arrays.get(array, {})
            for field in _FORMAT_1_FIELDS if is_format_1 else fields[1] | fields[0]:
                a, b = (each.get(field, zero) for each in fields)
                differences.append(
                    _Difference(f"{array} {field}", a, b, _beyond(a, b, allowed.get(field, 0)))
                )
        label = next((f" ('{text}')" for text in now.texts.get("label", empty).items if text), "")
        yield from _report(new, name + label, differences)


def compare(
    old: Json, new: Json, tolerance: float = TOLERANCE, of_values: Mapping[str, Tolerance] | None = None
) -> list[Change]:
    """Every way in which the table `new` differs from `old`. A value may have a tolerance of its own."""
    if old == new:
        return []
    if changes := list(_grid_changes(old, new)):
        return changes
    for was, now in zip(old["controls"], new["controls"], strict=True):
        if was["default"] != now["default"]:
            detail = f"changed: {slug(was['default'])} -> {slug(now['default'])}"
            changes.append(Change(new["id"], f"the default of '{now['name']}'", detail))
    changes += _gone_and_new(new["id"], "value ", old["values"], new["values"])
    for name in (name for name in new["values"] if name in old["values"]):
        a, b = _over_grid(old, old["values"][name]), _over_grid(new, new["values"][name])
        own = (of_values or {}).get(name, Tolerance(tolerance))
        most = spread_allowance(a.numbers) if old["format"] > 1 and own.relative <= TOLERANCE else np.inf
        if old["format"] == 1:
            # It kept nine digits, and did not say which values are counts.
            own = Tolerance(max(own.relative, 1e-8), own.absolute)
            is_count = not np.any((np.abs(a.numbers) >= 1e9) | (a.numbers % 1 > 0))
        else:
            is_count = name in old["counts"]
        changes += _report(
            new, f"value {name}", [_difference("", a, b, own, is_count and name in new["counts"], most)]
        )
    if old["format"] > 1:
        for name in (name for name in new["values"] if name in old["values"]):
            was, now = (table.get("units", {}).get(name, "") for table in (old, new))
            if was != now:
                changes.append(Change(new["id"], f"the unit of value {name}", f"changed: {was!r} -> {now!r}"))
        changes += _group_changes(old, new, "axes", tolerance)
    changes += _gone_and_new(new["id"], "", old["marks"], new["marks"])
    return [*changes, *_group_changes(old, new, "marks", tolerance)]
