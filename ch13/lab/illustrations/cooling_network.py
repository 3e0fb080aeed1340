"""LAB-PINN: a network learns the cooling rod from the equation, the ends and the start alone."""

import numpy as np

from ch13.lab import pinn
from ch13.lab.illustrations.parts import TOLERANCE, against_steps, curves, steps_slider, trained
from ch13.maths import residuals
from sweepbook import Choice, Claim, Heatmap, Panel, Value, View, illustration

WEIGHTS = (0, 0.01, 1, 100)
GOAL, SMALL_LOSS = 0.001, 1e-6
# Smaller misses and losses are not drawn apart from these.
LEAST_MISS, LEAST_LOSS = 1e-6, 1e-10


@illustration(
    "lab-pinn",
    TOLERANCE,
    Claim(
        "With the start weighted by 1 or more, the trained network is within 0.1% of the solution",
        lambda table: np.all(trained(table, "error")[trained(table, "w0") >= 1] < GOAL),
    ),
    Claim(
        "With the start left out, the loss ends below one millionth while the error stays above 90%",
        lambda table: trained(table, "total")[0] < SMALL_LOSS and trained(table, "error")[0] > 0.9,
    ),
    Claim(
        "After 100 steps, a start weighted by 0.01 is further from the solution than one weighted by 100",
        lambda table: table.at("error", step=100, w0=0.01) > table.at("error", step=100, w0=100),
    ),
    step=steps_slider(pinn.STEPS, default=100),
    w0=Choice(WEIGHTS, default=1, label="Weight of the start (w₀)"),
    error=Value("Error on unseen points", format="%"),
    total=Value("Total loss"),
    pde=Value("Equation's loss"),
    bc=Value("Ends' loss"),
    ic=Value("Start's loss, unweighted"),
)
def cooling_network(step: int, w0: float) -> View:
    """The network's temperature after some steps, how far it is from the truth, and its three losses."""
    run, now = pinn.run(w0), pinn.STEPS.index(step)
    field, error, (pde, bc, ic) = run.fields[now], run.errors[now], run.losses[now]
    miss, total = np.abs(field - pinn.EXACT), residuals.loss(pde, bc, ic, w0)
    losses = dict(zip(("equation", "ends", "start"), np.maximum(run.losses.T, LEAST_LOSS), strict=True))
    stage = "fooled" if total < SMALL_LOSS else "blind"
    if w0 or not step:
        stage = "untrained" if not step else "right" if error < GOAL else "learning"
    return View(
        Panel(
            Heatmap(pinn.T, pinn.X, field.T, label="u", colors="diverging"),
            title="The network's temperature",
            z_range=(-1, 1),
            x_label="time t",
            y_label="position x",
        ),
        Panel(
            Heatmap(pinn.T, pinn.X, np.maximum(miss, LEAST_MISS).T, label="miss"),
            title="Its distance from the solution",
            z_scale="log",
            x_label="time t",
            y_label="position x",
        ),
        against_steps(
            pinn.STEPS,
            step,
            curves(pinn.STEPS, step, losses),
            title="The three losses, unweighted",
            y_label="mean square (log scale)",
            y_scale="log",
        ),
        against_steps(
            pinn.STEPS,
            step,
            curves(pinn.STEPS, step, {f"w₀ = {weight}": pinn.run(weight).errors for weight in WEIGHTS}),
            title="The error, for each weight",
            y_label="relative error (log scale)",
            y_scale="log",
        ),
        values={
            "error": error,
            "total": total,
            "pde": pde,
            "bc": bc,
            "ic": ic,
            "miss_rms": residuals.rms(miss),
            "exact_rms": residuals.rms(pinn.EXACT),
            "stage": stage,
            "fooled": stage == "fooled",
        },
    )
