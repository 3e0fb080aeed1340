"""A few numbers that stand for a whole array: enough to set an axis, and to notice that a curve changed."""

from functools import lru_cache

import numpy as np

from sweepbook.model.scales import Floats

FIELDS = ("low", "high", "shape", "points", "gaps")
LOW, HIGH, SHAPE, POINTS, GAPS = range(len(FIELDS))
ROUND_OFF = 1e-12
"""The share of a quantity's size below which machines may disagree."""


@lru_cache(maxsize=16)
def _weights(length: int) -> Floats:
    """Irregular, so that a mirrored curve sums differently, and never small, so that every point counts."""
    place = np.arange(1, length + 1, dtype=np.uint64)
    scrambled = ((place * place * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(40)) / 2.0**23 - 1
    return np.asarray(scrambled + np.copysign(0.5, scrambled))


def _shape(rows: Floats, low: Floats, high: Floats, gaps: bool) -> Floats:
    """A weighted sum of each row scaled to [0, 1]. One point moved by 1% changes it by 0.005 or more."""
    weighted = rows - low[:, None]
    weighted *= _weights(rows.shape[1])
    total = np.nansum(weighted, axis=1) if gaps else weighted.sum(axis=1)
    flat = ~(high - low > ROUND_OFF * np.maximum(np.abs(low), np.abs(high)))
    return np.where(flat, 0, total / (high - low))


def summarise(rows: Floats, window: Floats) -> Floats:
    """`FIELDS` for each row. `window` holds the ends of each row's axis, infinite where they are free."""
    summary = np.zeros((len(rows), len(FIELDS)))
    summary[:, POINTS] = rows.shape[1]
    finite = np.isfinite(rows)
    if gaps := not finite.all():
        rows = np.where(finite, rows, np.nan)
        summary[:, GAPS] = (~finite * np.arange(1, rows.shape[1] + 1)).sum(axis=1)
    summary[:, LOW] = low = np.fmin.reduce(rows, axis=1, initial=np.nan)
    summary[:, HIGH] = high = np.fmax.reduce(rows, axis=1, initial=np.nan)
    with np.errstate(all="ignore"):
        summary[:, SHAPE] = _shape(rows, low, high, gaps)
        # What shows of a curve that leaves its axis may be a speck of its range, so it is summed again.
        cut = (low < window[:, 0]) | (high > window[:, 1])
        if cut.any():
            ends = np.clip(np.stack([low, high], axis=1)[cut], window[cut, :1], window[cut, 1:])
            shown = np.clip(rows[cut], ends[:, :1], ends[:, 1:])
            summary[cut, SHAPE] += _shape(shown, ends[:, 0], ends[:, 1], gaps)
    return summary
