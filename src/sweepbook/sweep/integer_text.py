"""Arrays of integers as short text, with nothing lost. assets/script/figure/integers.js reads it.

The integers are differenced, and each difference is written in base 32, lowest digit first, in characters
that also say whether more digits follow. The host's gzip does the rest:

    <lag of each difference>,... <digits>

A large grid has its digits in base 128, deflated here, since gzip would waste bits on repeats that are only
chance. In place of differences, it may have what the weights of sweep/prediction.py miss:

    <lag of each difference>,... *<base64>
    <width>:<weight>,... *<base64>
"""

import math
import zlib
from binascii import a2b_base64, b2a_base64
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sweepbook.model.scales import Floats
from sweepbook.sweep import prediction

FEWEST_DEFLATED = 64 * 64
MOST_FITTED = 256 * 256
"""A larger grid would take the browser too long to restore."""
CHEAP_BITS = 3
"""Where differences take fewer bits than this for each cell, fitted weights are not worth their time."""
PROBE_BYTES = 8192

_TEXT_BITS, _DEFLATED_BITS = 5, 7
_FIRST = ord(";")  # The 64 characters from here, with "!" and "#" for the two that HTML or JSON would escape.
_ALPHABET = bytes(range(_FIRST, _FIRST + 64)).translate(bytes.maketrans(b"<\\", b"!#"))
_TO_TEXT, _FROM_TEXT = _ALPHABET.ljust(256), bytes.maketrans(_ALPHABET, bytes(range(64)))

Integers = NDArray[np.signedinteger[Any]]


def _difference(rows: Integers, lag: int) -> Integers:
    result = np.empty_like(rows)
    np.subtract(rows.ravel()[lag:], rows.ravel()[:-lag], out=result.ravel()[lag:])
    result[:, :lag] = rows[:, :lag]
    return result


@lru_cache(maxsize=64)
def _lag_trials(length: int, shape: tuple[int, ...]) -> tuple[list[tuple[int, ...]], Integers, Floats]:
    """The lags worth trying, and a sample to try them on: its places, and each one's weight in each trial."""
    across, down = math.prod(shape[1:]), math.prod(shape)
    trials = [(across,) * order for order in (1, 2, 3)]
    if shape and 8 * down <= length:
        orders = (0, 1), (1, 1), (2, 1), (1, 2), (2, 2), (3, 2), (2, 3)
        trials += [(across,) * along_x + (down,) * along_y for along_x, along_y in orders]
        # A lag of 1 among a pixel's colours takes out what they have in common.
        trials += [(across, 1), (across, down, 1)] if across > 1 else []
    weights = np.zeros((1 + max(map(sum, trials)), len(trials)))
    weights[0] = 1
    for column, lags in zip(weights.T, trials, strict=True):
        for lag in lags:
            column[lag:] = column[lag:] - column[:-lag]
    backs, room = np.flatnonzero(weights.any(axis=1)), max(length - len(weights) + 1, 0)
    # Steps of the golden ratio spread the sample evenly, whatever the width of a grid.
    ends = len(weights) - 1 + (np.arange(min(room, 256 if shape else 32)) * 0.618034 % 1 * room).astype(int)
    return trials, ends[:, None] - backs, weights[backs]


def _best_lags(rows: Integers, shape: tuple[int, ...]) -> list[tuple[int, ...]]:
    """The differences that leave each row smallest: few for noise, more where it is smooth."""
    trials, places, weights = _lag_trials(rows.shape[1], shape)
    bits = np.log2(np.abs(rows[:, places] @ weights) + 0.5).sum(axis=1)
    return [trials[best] for best in bits.argmin(axis=1).tolist()]


def _digits(rows: Integers, bits: int) -> list[bytes]:
    """Each row in digits of so many bits, with one more bit that says whether another digit follows."""
    base = 1 << bits
    signless = ((rows << 1) ^ (rows >> (8 * rows.itemsize - 1))).ravel()
    long = np.flatnonzero(signless >= base)
    digits = signless.astype(np.uint8)
    digits[long] = digits[long] & base - 1 | base
    most = int(signless[long].max(initial=1)).bit_length()
    higher = signless[long, None] >> np.arange(bits, most, bits, dtype=rows.dtype)
    used = higher > 0
    more = ((higher & base - 1) | (higher >= base) * base)[used]
    after = np.repeat(long, used.sum(axis=1))
    joined = np.insert(digits, after + 1, more).tobytes()
    starts = np.arange(len(rows) + 1) * rows.shape[1]
    return [joined[start:end] for start, end in pairwise((starts + np.searchsorted(after, starts)).tolist())]


def _from_digits(data: bytes, bits: int, dtype: type[np.signedinteger[Any]]) -> Integers:
    base, digits = 1 << bits, np.frombuffer(data, np.uint8)
    # A number's last digit is its highest, and for most numbers the only one.
    is_last = digits < base
    signless, lower = digits[is_last].astype(dtype), (~is_last).nonzero()[0]
    if len(lower):
        order = np.arange(len(lower))
        owners = lower - order
        first = owners.searchsorted(owners)
        signless[owners] <<= bits * (owners.searchsorted(owners, "right") - first)
        np.add.at(signless, owners, ((digits[lower] & base - 1) << bits * (order - first)).astype(dtype))
    return (signless >> 1) ^ -(signless & 1)


def _deflate(data: bytes, level: int = 6, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> bytes:
    packer = zlib.compressobj(level, wbits=-zlib.MAX_WBITS, memLevel=9, strategy=strategy)
    return packer.compress(data) + packer.flush()


def _deflated(digits: bytes) -> bytes:
    """Seeking only runs of one digit is quicker and shorter, unless the grid repeats itself as tiles do."""
    runs, start = _deflate(digits, strategy=zlib.Z_RLE), max(len(digits) - PROBE_BYTES, 0) // 2
    probe = digits[start : start + PROBE_BYTES]
    repeats = len(_deflate(probe, 1)) / len(probe) < 0.9 * len(runs) / len(digits)
    return min(runs, _deflate(digits), key=len) if repeats else runs


def _listed(numbers: Any) -> str:
    return ",".join(map(str, numbers))


def _large_grid(counts: Integers, shape: tuple[int, ...], head: str, digits: bytes, fit: bool) -> str:
    """From the head and digits of its differences, or by fitted weights if those do better."""
    body, width = _deflated(digits), shape[0]
    if (
        fit
        and 8 * len(body) > CHEAP_BITS * len(counts)
        and len(shape) == 1
        and len(counts) <= MOST_FITTED
        and min(width, len(counts) // width) >= prediction.SHORTEST_SIDE
        and np.abs(counts).max() < prediction.LARGEST
    ):
        grid = counts.astype(np.int32).reshape(-1, width)
        weights = prediction.fitted_weights(grid)
        (missed,) = _digits(prediction.misses(grid, weights).reshape(1, -1), _DEFLATED_BITS)
        own_head, own_body = f"{width}:{_listed(weights.tolist())}", _deflated(missed)
        if len(own_head) + len(own_body) < 0.97 * len(body):
            head, body = own_head, own_body
    return f"{head} *{b2a_base64(body, newline=False).decode('ascii')}"


def write_integers(counts: Integers, shape: tuple[int, ...], *, fit: bool = True) -> list[str]:
    """Each row's text. If the rows are grids, `shape` holds their dimensions after the first.

    `fit` allows fitted weights, which are slow to read in Python.
    """
    texts, best = [""] * len(counts), _best_lags(counts, shape)
    is_large = bool(shape) and counts.shape[1] >= FEWEST_DEFLATED
    for lags in set(best):
        indices = [index for index, own in enumerate(best) if own == lags]
        rows, head = counts[indices], _listed(lags)
        for lag in lags:
            rows = _difference(rows, lag)
        written = _digits(rows, _DEFLATED_BITS if is_large else _TEXT_BITS)
        for index, digits in zip(indices, written, strict=True):
            if is_large:
                texts[index] = _large_grid(counts[index], shape, head, digits, fit)
            else:
                texts[index] = f"{head} {digits.translate(_TO_TEXT).decode('ascii')}"
    return texts


def read_integers(head: str, body: str, dtype: type[np.signedinteger[Any]] = np.int64) -> Integers:
    """The integers again, from the two parts of their text. `dtype` must hold twice their differences."""
    if body.startswith("*"):
        counts = _from_digits(zlib.decompress(a2b_base64(body[1:]), -zlib.MAX_WBITS), _DEFLATED_BITS, dtype)
    else:
        counts = _from_digits(body.encode("ascii").translate(_FROM_TEXT), _TEXT_BITS, dtype)
    width, _, numbers = head.rpartition(":")
    if width:
        weights = np.array(numbers.split(","), np.int32)
        return prediction.restored(counts.astype(np.int32).reshape(-1, int(width)), weights).ravel()
    length = len(counts)
    for lag in map(int, numbers.split(",")):
        rows = (np.append(counts, np.zeros(-length % lag, dtype)) if length % lag else counts).reshape(
            -1, lag
        )
        counts = np.add.accumulate(rows, dtype=dtype, out=rows).ravel()[:length]
    return counts
