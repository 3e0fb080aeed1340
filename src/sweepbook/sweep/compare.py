"""Comparing a fresh table with an approved one, up to the round-off between machines."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sweepbook.errors import counted
from sweepbook.model.controls import slug
from sweepbook.model.scales import Floats
from sweepbook.sweep.summary import ROUND_OFF
from sweepbook.sweep.tables import SHAPE_DECIMALS

TOLERANCE = 1e-6
Json = dict[str, Any]


@dataclass(frozen=True)
class Change:
    """One difference. `states` counts the states that moved, and is 0 for a change of structure."""

    illustration: str
    quantity: str
    detail: str
    states: int = 0

    def __str__(self) -> str:
        return f"{self.illustration}: {self.quantity} {self.detail}"


@dataclass(frozen=True)
class _Quantity:
    """A table's entry over the whole grid: as it was written, and as floats with NaN for all else."""

    items: NDArray[np.object_]
    numbers: Floats


def _spread(table: Json, entry: Json) -> _Quantity:
    whole = [len(control["values"]) for control in table["controls"]]
    own = [n if c["name"] in entry["over"] else 1 for c, n in zip(table["controls"], whole, strict=True)]
    items = np.array(entry["data"], dtype=object)
    numbers = np.array(
        [item if type(item) in (int, float) else np.nan for item in entry["data"]], dtype=float
    )
    return _Quantity(*(np.broadcast_to(array.reshape(own), whole).ravel() for array in (items, numbers)))


def _floor(*samples: Floats) -> float:
    """Round-off about zero, for a quantity of this size. A few huge states do not blind us to the others."""
    sizes = np.abs(np.concatenate(samples))
    sizes = sizes[np.isfinite(sizes)]
    return ROUND_OFF * min(sizes.max(), max(1.0, 1e3 * float(np.median(sizes)))) if sizes.size else 0.0


def _excess(old: _Quantity, new: _Quantity, allowed: Floats | float) -> Floats:
    """By how many times each state's change exceeds what is allowed; infinite for words that differ."""
    with np.errstate(all="ignore"):
        ratio = np.abs(new.numbers - old.numbers) / allowed
    same = (old.items == new.items) & (np.isnan(old.numbers) == np.isnan(new.numbers))
    return np.where(same, 0, np.where(np.isnan(ratio), np.inf, ratio))


def _relative(old: _Quantity, new: _Quantity, tolerance: float, floor: Floats | float) -> Floats:
    return np.asarray(tolerance * np.maximum(np.abs(old.numbers), np.abs(new.numbers)) + floor)


def _moved(table: Json, name: str, parts: list[tuple[str, _Quantity, _Quantity, Floats]]) -> Iterator[Change]:
    excess = np.array([part[3] for part in parts])
    if count := int((excess > 1).any(axis=0).sum()):
        part, old, new, worst_of = next(part for part in parts if part[3].max() > 1)
        with np.errstate(all="ignore"):
            size = np.nan_to_num(np.abs(new.numbers - old.numbers), nan=np.inf)
        worst = int(np.argmax(np.where(worst_of > 1, size, -1)))
        controls = table["controls"]
        state = np.unravel_index(worst, [len(control["values"]) for control in controls]) if controls else ()
        at = ", ".join(f"{c['name']}={slug(c['values'][i])}" for c, i in zip(controls, state, strict=True))
        detail = (
            f"changed in {count:,} of {counted(excess.shape[1], 'state')}; "
            f"worst at {at or 'its only state'}: {part}{old.items[worst]!r} -> {new.items[worst]!r}"
        )
        yield Change(table["id"], name, detail, count)


def _controls(old: Json, new: Json) -> Iterator[Change]:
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


def _membership(id: str, noun: str, old: Json, new: Json) -> Iterator[Change]:
    yield from (Change(id, f"{noun}{name}", "is gone") for name in old if name not in new)
    yield from (Change(id, f"{noun}{name}", "is new") for name in new if name not in old)


def _panel_floor(marks: dict[str, dict[str, _Quantity]], mark: str, array: str) -> float:
    """A curve is round-off if it is so beside the largest curve of the same name in its panel."""
    panel = mark.partition(",")[0]
    peers = [m for name, m in marks.items() if name.partition(",")[0] == panel and f"{array} low" in m]
    return max(_floor(np.abs(m[f"{array} low"].numbers) + m[f"{array} span"].numbers) for m in peers)


def _marks(old: Json, new: Json, tolerance: float) -> Iterator[Change]:
    before, after = (
        {
            mark: {key: _spread(table, e) for key, e in entries.items()}
            for mark, entries in table["marks"].items()
        }
        for table in (old, new)
    )
    yield from _membership(new["id"], "", before, after)
    for mark in (mark for mark in after if mark in before):
        was, now = before[mark], after[mark]
        label = next((f" ('{text}')" for text in now["label"].items if text), "")
        parts = []
        for key in {**now, **was}:
            array, _, field = key.rpartition(" ")
            zero = _spread(new, {"over": [], "data": [0]})
            a, b = was.get(key, zero), now.get(key, zero)
            allowed: Floats | float = 0.0
            if field in ("low", "span", "shape") and key in was and key in now:
                span, low = was[f"{array} span"].numbers, np.abs(was[f"{array} low"].numbers)
                noise = _panel_floor(before, mark, array) + 10 * ROUND_OFF * low
                allowed = _relative(a, b, tolerance, noise + tolerance * span)
                if field == "shape":
                    points = was[f"{array} points"].numbers
                    with np.errstate(all="ignore"):
                        slack = np.where(span > noise, np.sqrt(points) * noise / span, np.inf)
                    allowed = 1.5 * 10.0**-SHAPE_DECIMALS + tolerance * np.minimum(points, 2000) + slack
            parts.append((f"{key} ", a, b, _excess(a, b, allowed)))
        yield from _moved(new, mark + label, parts)


def compare(old: Json, new: Json, tolerance: float = TOLERANCE) -> list[Change]:
    """Every way in which the table `new` differs from `old`."""
    if changes := list(_controls(old, new)):
        return changes
    for was, now in zip(old["controls"], new["controls"], strict=True):
        if was["default"] != now["default"]:
            detail = f"changed: {slug(was['default'])} -> {slug(now['default'])}"
            changes.append(Change(new["id"], f"the default of '{now['name']}'", detail))
    changes += _membership(new["id"], "value ", old["values"], new["values"])
    for name in (name for name in new["values"] if name in old["values"]):
        a, b = _spread(old, old["values"][name]), _spread(new, new["values"][name])
        allowed = _relative(a, b, tolerance, _floor(a.numbers))
        changes += _moved(new, f"value {name}", [("", a, b, _excess(a, b, allowed))])
    return [*changes, *_marks(old, new, tolerance)]
