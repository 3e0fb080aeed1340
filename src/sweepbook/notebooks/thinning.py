"""Choosing the stops of a widget's sliders, so that its grid has no more states than a limit."""

import math
from collections.abc import Sequence

FEWEST_STOPS = 3


def stop_counts(lengths: Sequence[int], whole: Sequence[bool], limit: int) -> list[int]:
    """How many stops each control keeps. A `whole` one keeps all, and the others share the rest evenly."""
    counts = [
        length if keep else min(length, FEWEST_STOPS) for length, keep in zip(lengths, whole, strict=True)
    ]
    while True:
        states = math.prod(counts)
        growing = [
            n for n, count in enumerate(counts) if count < lengths[n] and states + states // count <= limit
        ]
        if not growing:
            return counts
        counts[min(growing, key=counts.__getitem__)] += 1


def spread(length: int, count: int, default: int) -> list[int]:
    """At most `count` of `length` positions, evenly spread, with both ends and the default among them."""
    if count >= length:
        return list(range(length))
    last = length - 1
    # Steps that divide the range make round numbers, and are worth losing a quarter of the stops for.
    tried = range(count - 1, max(math.ceil(0.75 * (count - 1)), FEWEST_STOPS - 1) - 1, -1)
    steps = next((n for n in tried if last % n == 0), count - 1)
    positions = [(2 * step * last + steps) // (2 * steps) for step in range(steps + 1)]
    if default not in positions and len(positions) == count:
        positions.remove(min(positions[1:-1], key=lambda position: abs(position - default)))
    return sorted({*positions, default})
