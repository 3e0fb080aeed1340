"""LAB-FNO: a Fourier neural operator, trained on one grid and run on others."""

import numpy as np

from ch13.lab import smoothing
from ch13.lab.illustrations.parts import TOLERANCE, steps_slider, trained
from ch13.lab.smoothing import GRIDS, KERNEL, STEPS, TESTS, TRAINING_GRID
from sweepbook import Choice, Claim, Line, Panel, Points, Rule, Value, View, illustration

FINE = GRIDS[-1]
(INPUT,), (TRUTH,) = smoothing.sampled(TESTS[:1], FINE), smoothing.sampled(KERNEL * TESTS[:1], FINE)


@illustration(
    "lab-fno",
    TOLERANCE,
    Claim(
        "On the training grid, more modes give the trained network a smaller error, down to under 0.5%",
        lambda table: (
            np.all(np.diff(errors := trained(table, "home_error")[:, 0]) < 0) and errors[-1] < 0.005
        ),
    ),
    Claim(
        "With modes up to 2, 4 or 8, the trained network beats the exact kernel cut off at the same mode",
        lambda table: np.all(trained(table, "home_error")[:3] < trained(table, "cut_error")[:3]),
    ),
    Claim(
        "On 16 points, the trained network's error is over 10%, however many modes it has",
        lambda table: np.all(trained(table, "error")[:, 0] > 0.1),
    ),
    step=steps_slider(STEPS, default=STEPS[-1]),
    modes=Choice([2, 4, 8, 16], default=8, label="Highest mode kept"),
    grid=Choice(
        {points: f"{points} (trained)" if points == TRAINING_GRID else str(points) for points in GRIDS},
        default=TRAINING_GRID,
        label="Grid points",
    ),
    error=Value("Error on unseen inputs", format="%"),
    home_error=Value("On the training grid", format="%"),
    ratio=Value("Error ÷ that on the training grid"),
    cut_error=Value("Cut kernel, on the training grid", format="%"),
)
def other_grids(step: int, modes: int, grid: int) -> View:
    """One unseen input and the network's output on a grid, and its error on every grid."""
    run, now = smoothing.run(modes), STEPS.index(step)
    errors = {points: run.errors[points][now] for points in GRIDS}
    ratio, cut_error = errors[grid] / errors[TRAINING_GRID], smoothing.truncation_error(modes)
    x = smoothing.grid(FINE)
    side = "finer" if grid > TRAINING_GRID else "coarser" if grid < TRAINING_GRID else "same"
    return View(
        Panel(
            Line(x, INPUT, label="input", color="grey", dash="solid", width=1),
            Line(x, TRUTH, label="exact output", color="orange", dash="solid"),
            Points(smoothing.grid(grid), run.outputs[grid][now], label="network", color="blue", size=4),
            title="An input that it never saw",
            x_label="position x",
            y_label="value",
        ),
        Panel(
            Rule(y=cut_error, label="exact kernel, cut off", color="grey", dash="dot"),
            Line(GRIDS, list(errors.values()), label="network", color="blue", dash="solid"),
            Points(grid, errors[grid], color="ink", symbol="circle"),
            title="The same weights on five grids",
            x_label="grid points (log scale)",
            y_label="relative error (log scale)",
            x_scale="log",
            x_ticks=list(GRIDS),
            y_scale="log",
        ),
        values={
            "error": errors[grid],
            "home_error": errors[TRAINING_GRID],
            "ratio": ratio,
            "cut_error": cut_error,
            "highest_seen": grid // 2,
            "stage": side if step else "untrained",
            "unchanged": bool(abs(ratio - 1) < 0.02),
        },
        claims={
            "A finer grid changes the error by less than 2% of itself": (
                abs(ratio - 1) < 0.02 if side == "finer" else None
            ),
        },
    )
