"""C13-D08: an output built from p shapes, as a branch and a trunk would build it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ch13.maths import Array, pod
from sweepbook import (
    Band,
    Choice,
    Claim,
    Line,
    Panel,
    Points,
    Rule,
    Slider,
    Tex,
    Text,
    Value,
    View,
    illustration,
)

Y = np.linspace(0, 1, 201)
CENTRES, TEST_CENTRE = np.linspace(0.1, 0.9, 41), 0.43
COUNTS = np.arange(1, 25)
LOOKS = {0.06: ("blue", "solid"), 0.1: ("orange", "dash"), 0.15: ("green", "dashdot")}
GOAL = 0.05
# Smaller errors are mostly round-off, which differs between machines.
FLOOR = 1e-9


class Expansion(NamedTuple):
    """The test bump in the snapshots' shapes. `sums` and `errors` have a row for each count of shapes."""

    target: Array
    sigma: Array
    weights: Array
    sums: Array
    errors: Array


def bump(centre: float, width: float) -> Array:
    return np.exp(-((Y - centre) ** 2) / (2 * width**2))


@cache
def expand(width: float) -> Expansion:
    shapes, sigma = pod.decompose(np.column_stack([bump(centre, width) for centre in CENTRES]))
    target = bump(TEST_CENTRE, width)
    sums = pod.reconstructions(shapes[:, : len(COUNTS)], target)
    errors = np.linalg.norm(sums - target, axis=1) / np.linalg.norm(target)
    return Expansion(target, sigma, target @ shapes, sums, np.maximum(errors, FLOOR))


def typeset(weights: Array, p: int) -> Tex:
    """The sum of p terms, with its first two weights as numbers."""
    first = "".join(rf"{b:+#.3g}\,t_{k}" for k, b in enumerate(weights[: min(p, 2)], 1)).removeprefix("+")
    return Tex(first + r" + \cdots" * (p > 3) + rf" + b_{{{p}}}\,t_{{{p}}}" * (p > 2))


@illustration(
    "c13-d08",
    Claim("Another shape never raises the error", lambda table: table.change("relative_error", "p") <= 1e-12),
    Claim(
        "A wider bump never has a larger error", lambda table: table.change("relative_error", "width") <= 0
    ),
    p=Slider(1, 24, default=6, label="Number of shapes (p)"),
    width=Choice({0.06: "0.06 (sharp)", 0.1: "0.10", 0.15: "0.15 (smooth)"}, label="Width of the bump"),
    shapes=Value("Shapes used"),
    relative_error=Value("Error on the new bump", format="%", floor=FLOOR),
    b1=Value("First weight, b₁"),
    energy_left_out=Value("Snapshot energy left out", format="%", floor=FLOOR**2),
    snapshot_error=Value(format="%", floor=FLOOR),
)
def few_shapes(p: int, width: float) -> View:
    """A bump that is no snapshot, rebuilt from the snapshots' first p shapes."""
    target, sigma, weights, sums, errors = expand(width)
    rebuilt, error, size = sums[p - 1], errors[p - 1], np.linalg.norm(target)
    left_out = max(pod.energy_left_out(sigma, p), FLOOR**2)
    curves = [
        Line(COUNTS, expand(w).errors, label=f"width {w:.2f}", color=color, dash=dash)
        for w, (color, dash) in LOOKS.items()
    ]
    return View(
        Panel(
            Band(Y, target, rebuilt, color=LOOKS[width][0]),
            Line(Y, target, label="target", color="grey", dash="dash"),
            Line(Y, rebuilt, label="sum of p shapes", color=LOOKS[width][0], dash="solid"),
            title="A new bump, rebuilt",
            x_label="position y",
            y_label="output",
        ),
        Panel(
            Rule(y=[GOAL, FLOOR], color="grey", dash="dot"),
            Text([22, 5], [GOAL, FLOOR], [f"{GOAL:.0%}", "round-off floor"], anchor="above"),
            curves,
            Points(p, error, color="ink", symbol="circle"),
            title="Smooth bumps need fewer shapes",
            x_label="number of shapes p",
            y_label="relative error (log scale)",
            y_scale="log",
            y_range=(FLOOR / 3, 2),
        ),
        values={
            "shapes": p,
            "relative_error": error,
            "b1": weights[0],
            "energy_left_out": left_out,
            "snapshot_error": np.sqrt(left_out),
            "target_norm": size,
            "miss_norm": error * size,
            "expansion": typeset(weights, p),
            "fit": "floor" if error == FLOOR else "close" if error <= GOAL else "rough",
            "first_within_goal": bool(p == COUNTS[errors <= GOAL][0]),
        },
        claims={
            "The energy in the weights and the energy missed add up to the target's": (
                np.isclose(weights[:p] @ weights[:p] + (error * size) ** 2, size**2, rtol=1e-12)
            ),
        },
    )
