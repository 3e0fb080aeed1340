"""LAB-DARCY: an FNO against a DeepONet, on permeabilities inside and outside the family they learned."""

import numpy as np

from ch13.lab import darcy
from ch13.lab.darcy import STEPS, TESTS, X
from ch13.lab.illustrations.parts import LOOKS, TOLERANCE, against_steps, curves, steps_slider, trained
from sweepbook import Choice, Claim, Follow, Line, Panel, Points, Value, View, illustration

NETWORKS = {"fno": "FNO", "deeponet": "DeepONet"}
ROCKS = {
    "training": "as in training",
    "rough": "rougher",
    "layered": "in layers",
    "contrast": "more contrast",
}


@illustration(
    "lab-darcy",
    TOLERANCE,
    Claim(
        "On rock like that of training, the trained FNO is within 0.5% and the DeepONet within 2%",
        lambda table: np.all(trained(table, "error")[:, 0] < [0.005, 0.02]),
    ),
    Claim(
        "On every other kind of rock, each trained network's error is over five times as large",
        lambda table: np.all(trained(table, "ratio")[:, 1:] > 5),
    ),
    Claim(
        "On every kind of rock, the trained FNO has the smaller error",
        lambda table: np.all(np.less(*trained(table, "error"))),
    ),
    step=steps_slider(STEPS, default=STEPS[-1]),
    network=Choice(NETWORKS, label="Network"),
    rock=Choice(ROCKS, label="Permeability"),
    error=Value("Error on unseen inputs", format="%"),
    home_error=Value("On rock as in training", format="%"),
    ratio=Value("Error ÷ that on familiar rock"),
    other_error=Value("The other network's error", format="%"),
    own_error=Value(format="%"),
    weights=Value(format=",d"),
)
def varying_rock(step: int, network: str, rock: str) -> View:
    """One unseen permeability with its pressure, and both networks' errors on that kind of rock."""
    runs, now = {name: darcy.run(name) for name in NETWORKS}, STEPS.index(step)
    run, (other,) = runs[network], NETWORKS.keys() - {network}
    a, truth = (rows[0] for rows in TESTS[rock])
    output, error, home = run.outputs[rock][now], run.errors[rock][now], run.errors["training"][now]
    color, dash = LOOKS[list(NETWORKS).index(network)]
    return View(
        Panel(
            Line(X, a, color="ink", dash="solid"),
            title="A rock that it never saw",
            x_label="position x",
            y_label="permeability a",
            y_range=(0, None),
        ),
        Panel(
            Line(X, truth, label="solver", color="grey", dash="solid", width=4),
            Line(X, output, label=NETWORKS[network], color=color, dash=dash),
            title="The pressure in it",
            x_label="position x",
            y_label="pressure u",
            y_range=Follow("rock"),
        ),
        against_steps(
            STEPS,
            step,
            curves(STEPS, step, {label: runs[name].errors[rock] for name, label in NETWORKS.items()}),
            title="Both networks, over 64 such rocks",
            y_label="relative error (log scale)",
            y_scale="log",
        ),
        Panel(
            [
                Points([runs[name].errors[kind][now] for kind in ROCKS], list(ROCKS.values()), label=label)
                for name, label in NETWORKS.items()
            ],
            Points(error, ROCKS[rock], color="ink", symbol="ring", size=14),
            title="Both networks, on every kind",
            x_label="relative error (log scale)",
            x_scale="log",
        ),
        values={
            "error": error,
            "home_error": home,
            "ratio": error / home,
            "other_error": runs[other].errors[rock][now],
            "miss_norm": np.linalg.norm(output - truth),
            "truth_norm": np.linalg.norm(truth),
            "own_error": np.linalg.norm(output - truth) / np.linalg.norm(truth),
            "weights": run.weights,
            "stage": "untrained" if not step else "inside" if rock == "training" else "outside",
            "much_worse": bool(error > 10 * home),
        },
    )
