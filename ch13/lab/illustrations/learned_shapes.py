"""LAB-DEEPONET: the shapes that a trunk learns, beside those that are best."""

import numpy as np

from ch13.lab import bumps
from ch13.lab.bumps import POD_SHAPES, STEPS, TRUTH, Y
from ch13.lab.illustrations.parts import LOOKS, TOLERANCE, steps_slider, trained
from sweepbook import Choice, Claim, Line, Panel, Points, Value, View, illustration

COUNTS, ALL_COUNTS = (2, 4, 8, 12), list(range(1, 13))
BEST = [bumps.best_error(p) for p in ALL_COUNTS]
SHOWN = 17
"""The test input whose output is drawn."""


@illustration(
    "lab-deeponet",
    TOLERANCE,
    Claim(
        "With 2 or 4 shapes, the trained network's error is within 5% of the least possible",
        lambda table: np.all(trained(table, "ratio")[:2] < 1.05),
    ),
    Claim(
        "With 12 shapes, its error is under 1.5%, and yet over ten times the least possible",
        lambda table: trained(table, "error")[-1] < 0.015 and trained(table, "ratio")[-1] > 10,
    ),
    step=steps_slider(STEPS, default=STEPS[-1]),
    p=Choice(COUNTS, default=4, label="Number of shapes (p)"),
    error=Value("Error on unseen inputs", format="%"),
    trunk_error=Value("Least with its own shapes", format="%"),
    best_error=Value("Least with any p shapes", format="%"),
    branch_error=Value(format="%"),
    ratio=Value("Error ÷ least possible"),
)
def learned_shapes(step: int, p: int) -> View:
    """The trunk's shapes, the nearest that they come to the POD shapes, and the errors that follow."""
    run, now = bumps.run(p), STEPS.index(step)
    shapes, error, best = run.shapes[now], run.errors[now], bumps.best_error(p)
    basis, _ = np.linalg.qr(shapes)
    nearest = basis @ (basis.T @ POD_SHAPES[:, :3])
    trunk_error = np.linalg.norm(TRUTH - TRUTH @ basis @ basis.T) / np.linalg.norm(TRUTH)
    pairs = [
        [
            Line(Y, POD_SHAPES[:, k], color=color, dash="solid", width=7, opacity=0.25),
            Line(Y, nearest[:, k], label=f"shape {k + 1}", color=color, dash=dash),
        ]
        for k, (color, dash) in enumerate(LOOKS[: min(p, 3)])
    ]
    return View(
        Panel(
            [Line(Y, t / np.abs(t).max(), color="purple", dash="solid", width=1.3) for t in shapes.T],
            title="The trunk's shapes, as learned",
            x_label="position y",
            y_label="value, scaled to 1",
        ),
        Panel(
            *pairs, title="Mixed to match the POD shapes (broad, pale)", x_label="position y", y_label="value"
        ),
        Panel(
            Line(Y, TRUTH[SHOWN], label="exact", color="grey", dash="dash"),
            Line(Y, run.outputs[now, SHOWN], label="network", color="blue", dash="solid"),
            title="The output for an unseen bump",
            x_label="position y",
            y_label="temperature",
            y_range=(-0.5, 1.3),
        ),
        Panel(
            Line(ALL_COUNTS, BEST, label="least possible", color="grey", dash="dash"),
            Points(COUNTS, [bumps.run(n).errors[now] for n in COUNTS], label="network", color="blue"),
            Points(p, error, color="ink", symbol="ring", size=14),
            title="The network against the best",
            x_label="number of shapes p",
            y_label="relative error (log scale)",
            y_scale="log",
        ),
        values={
            "error": error,
            "trunk_error": trunk_error,
            "best_error": best,
            "ratio": error / best,
            "branch_error": np.sqrt(error**2 - trunk_error**2),
            "stage": "untrained" if not step else "at_limit" if error < 1.05 * best else "above",
            "far_above": bool(error > 10 * best),
        },
        claims={
            "The network never beats its own shapes, and they never beat the POD shapes": (
                best <= trunk_error <= error
            ),
        },
    )
