"""How far the items of a table may move before `diff` reports them. docs/testing.md states the rules."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from sweepbook.model.scales import Floats
from sweepbook.model.values import Tolerance
from sweepbook.sweep.summary import ROUND_OFF, TOP_DECADES
from sweepbook.sweep.tables import SHAPE_DECIMALS

TOLERANCE = 1e-6
_NUMBER = re.compile(r"((?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")

Fields = Mapping[str, Floats]
"""The summary of one array over the grid, by field."""


def round_off(sizes: Floats) -> float:
    """Round-off about zero, for a quantity of this size. A few huge states do not blind us to the others."""
    sizes = np.abs(sizes[np.isfinite(sizes)])
    return ROUND_OFF * min(sizes.max(), max(1.0, 1e3 * float(np.median(sizes)))) if sizes.size else 0.0


def spread_allowance(numbers: Floats) -> float:
    """The most that a value may move, however large it is: a few times its spread over the states."""
    finite = numbers[np.isfinite(numbers)]
    spread = float(finite.max()) - float(finite.min()) if finite.size else 0.0
    return 3 * spread if spread > 10 * ROUND_OFF * np.abs(finite).max(initial=0) else math.inf


def pieces(item: Any) -> Iterator[Any]:
    """The words and numbers in a text, a complex number or a table. An `int` is a count."""
    if isinstance(item, str):
        for place, text in enumerate(_NUMBER.split(unicodedata.normalize("NFC", item))):
            if place % 2 == 0:
                yield " ".join(text.split())
            else:
                whole = text.removesuffix(".0")
                yield int(whole) if whole.lstrip("+-").isdecimal() and len(whole) < 100 else float(text)
    elif isinstance(item, dict) and "real" in item:
        yield complex(float(item["real"]), float(item["imaginary"]))
    elif isinstance(item, dict | list):
        yield f"{len(item)} items"
        for part in item.values() if isinstance(item, dict) else item:
            yield from pieces(part)
    else:
        yield repr(item) if isinstance(item, bool) or item is None else item


def alike(old: Any, new: Any, tolerance: Tolerance, floor: float) -> bool:
    """Whether two such items differ only in their numbers, and those within the tolerance."""
    before, after = list(pieces(old)), list(pieces(new))
    for a, b in zip(before, after, strict=False):
        if isinstance(a, str) or isinstance(b, str) or a == b:
            allowed = a == b
        elif type(a) is type(b) is int and tolerance.relative <= TOLERANCE:
            allowed = abs(a - b) <= tolerance.absolute
        else:
            allowed = (
                abs(a - b) <= tolerance.relative * max(abs(a), abs(b)) + tolerance.absolute + floor < math.inf
            )
        if not allowed:
            return False
    return len(before) == len(after)


def _reach(peers: Sequence[Fields]) -> float:
    """The span of some arrays together, over all states."""
    lows, spans = (np.concatenate([peer[field] for peer in peers]) for field in ("low", "span"))
    return float(np.fmax.reduce(lows + spans) - np.fmin.reduce(lows))


@np.errstate(all="ignore")
def array_allowances(
    old: Fields, new: Fields, peers: Sequence[Fields], tolerance: float
) -> dict[str, Floats | float]:
    """How far each field of an array's summary may move in each state. A field not named may not move.

    `peers` are the approved arrays of its name in its panel, beside which a small curve is round-off.
    """
    low, span, points = old["low"], old["span"], old["points"]
    is_log = ~np.isnan(new.get("jagged", np.nan))
    noise = max(round_off(np.abs(peer["low"]) + peer["span"]) for peer in peers) + 10 * ROUND_OFF * np.abs(
        low
    )
    # An error of ε in a number is an error of about ε in its logarithm, however near zero that lies.
    size, noise = np.where(is_log, np.maximum(np.abs(low), 1), np.abs(low)), noise + ROUND_OFF * is_log
    # A curve far from zero is held to its own span, and a single point to that of its panel.
    reach = np.where(span > noise, span, _reach(peers))
    shift = tolerance * (span + np.where(reach > noise, np.minimum(size, 1e3 * reach), size)) + noise
    sums = 1.5 * 10.0**-SHAPE_DECIMALS + tolerance * np.minimum(points, 3 * np.sqrt(points))
    allowed: dict[str, Floats | float] = {
        "low": shift,
        "span": tolerance * (span + np.fmax(span, new["span"])) + noise,
        "shape": sums + np.where(span > noise, np.sqrt(points) * noise / span, np.inf),
        "checksum": np.where(np.isnan(old.get("checksum", np.nan) + new.get("checksum", np.nan)), np.inf, 0),
        "jagged": np.inf,
        "top shape": np.inf,
    }
    if tolerance > TOLERANCE:
        allowed["checksum"] = np.inf
        allowed["span"] = allowed["span"] + shift * (span < size / 100)
    if "jagged" in old and "jagged" in new:
        return _on_log_axis(old, new, peers, allowed, sums)
    return allowed


def _on_log_axis(
    old: Fields, new: Fields, peers: Sequence[Fields], allowed: dict[str, Floats | float], sums: Floats
) -> dict[str, Floats | float]:
    """A log axis magnifies the round-off in a curve's lowest points, so those are allowed more."""
    low, span, points, high = old["low"], old["span"], old["points"], old["low"] + old["span"]
    tops = (np.where(np.isnan(p.get("jagged", np.nan)), np.nan, p["low"] + p["span"]) for p in peers)
    floor = np.fmax(np.log10(max(round_off(10**top) for top in tops)), high - TOP_DECADES)
    # The axis may be linear in some states.
    floor = np.where(np.isnan(old["jagged"]), -np.inf, floor)
    jagged = old["jagged"] == 1
    # Where a jagged curve dips into round-off, only what lies above is compared.
    dips = (
        jagged & ((span > TOP_DECADES) | (old.get("gaps", 0) > 0)) & ("top shape" in old.keys() & new.keys())
    )
    lowest = np.where(dips, np.maximum(low, high - TOP_DECADES), low)
    blur = np.log10(1 + 10 ** (floor - 2 - lowest))
    # A curve that runs smoothly far under the floor cannot be carrying round-off of that size.
    blur = np.nan_to_num(np.where(jagged, blur, np.minimum(blur, 0.05) * (lowest > floor - 5)))
    blurred_sum = 2 * blur * (1 + jagged * blur * np.sqrt(points))
    new_high = np.nan_to_num(new["low"] + new["span"], nan=-np.inf)
    all_round_off = ~(high > floor) & (new_high < floor) & (jagged | (new["jagged"] == 1))
    free = np.where(all_round_off | dips, np.inf, 0)
    return allowed | {
        "low": allowed["low"] + blur + free,
        "span": allowed["span"] + blur + free,
        "high": np.where(
            all_round_off, np.inf, allowed["low"] + 1e-7 * (span + np.abs(low)) + 10 ** (floor - 2 - high)
        ),
        "shape": allowed["shape"] + np.where(blur > 0, blurred_sum / span, 0) + free,
        "top shape": np.where(dips & ~all_round_off, sums + blurred_sum / TOP_DECADES, np.inf),
        "gaps": np.where(jagged & (blur > 0.3), np.inf, free),
    }
