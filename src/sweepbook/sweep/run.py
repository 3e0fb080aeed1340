"""Sweeping one illustration."""

import math

from sweepbook.errors import BookError
from sweepbook.model.illustrations import Illustration
from sweepbook.sweep.assemble import assemble
from sweepbook.sweep.blame import defined_at
from sweepbook.sweep.record import record
from sweepbook.sweep.result import Sweep


def refuse_if_too_large(illustration: Illustration, limit: int) -> None:
    grid = illustration.grid
    if grid.size <= limit:
        return
    counts = " × ".join(f"{len(control.stops):,} of {control.name}" for control in grid.controls)
    each = math.floor(max(limit, 1) ** (1 / len(grid.shape)) + 1e-9) if grid.shape else 1
    raise BookError(
        f"Illustration '{illustration.id}' has {grid.size:,} states ({counts}), and the limit is {limit:,}. "
        f"Take larger steps (about {each:,} stops each would fit), fix a control, or split the illustration. "
        "The setting max_states raises the limit.",
        defined_at(illustration.function),
    )


def sweep(illustration: Illustration) -> Sweep:
    """Run every state in this process."""
    return assemble(illustration, list(record(illustration, 0, illustration.grid.size)))
