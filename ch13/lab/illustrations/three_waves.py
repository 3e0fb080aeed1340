"""LAB-FREQUENCIES: a network learns three waves, with and without Fourier features."""

import numpy as np

from ch13.lab import frequencies
from ch13.lab.frequencies import STEPS, K, X
from ch13.lab.illustrations.parts import LOOKS, TOLERANCE, against_steps, steps_slider, trained
from ch13.maths import spectral_bias
from sweepbook import Choice, Claim, Line, Panel, Points, Value, View, illustration

TARGET = frequencies.waves(X).sum(axis=0)
NEARLY, CLOSE = 0.9, 0.05


@illustration(
    "lab-frequencies",
    TOLERANCE,
    Claim(
        "With no features, 100 steps learn over 90% of the broad wave and under 20% of the fine one",
        lambda table: table.at("learned_1", step=100) > NEARLY and table.at("learned_12", step=100) < 0.2,
    ),
    Claim(
        "With no features, the network ends with less than half of the fine wave that its theory predicts",
        lambda table: trained(table, "learned_12")[0] < trained(table, "predicted_12")[0] / 2,
    ),
    Claim(
        "With features up to 12, the trained network is within 2% of the target",
        lambda table: trained(table, "error")[-1] < 0.02,
    ),
    step=steps_slider(STEPS, default=100),
    features=Choice({0: "none", 4: "up to 4", 12: "up to 12"}, label="Fourier features"),
    error=Value("Error on unseen points", format="%"),
    learned_12=Value("Fine wave learned", format=".3f", zero=1e-9),
    predicted_12=Value("The theory predicts", format=".3f", zero=1e-9),
    slowdown=Value("Theory's slowdown, k = 12 against 1"),
    learned_1=Value(format=".3f", zero=1e-9),
    learned_4=Value(format=".3f", zero=1e-9),
    gap=Value(format=".3f", zero=1e-9),
)
def three_waves(step: int, features: int) -> View:
    """The output after some steps, and how much of each wave the network and its linear theory hold."""
    run, now = frequencies.run(features), STEPS.index(step)
    learned, predicted = run.learned[now], run.predicted[now]
    gap, slowdown = np.abs(learned - predicted).max(), run.rates[0] / run.rates[-1]
    waves = [
        (
            Line(STEPS, run.learned[:, i], label=f"k = {k}", color=color, dash=dash, width=2.6),
            Line(STEPS, run.predicted[:, i], color=color, dash="dot", width=1.4),
        )
        for i, (k, (color, dash)) in enumerate(zip(K, LOOKS, strict=False))
    ]
    return View(
        Panel(
            Line(X, TARGET, label="target", color="grey", dash="solid", width=1.2),
            Line(X, run.outputs[now].round(12), label="network", color="ink", dash="solid", width=2.2),
            title="The network and its target",
            x_label="position x",
            y_label="value",
        ),
        against_steps(
            STEPS,
            step,
            *map(list, waves),
            Points([step] * len(K), learned.round(12), color="ink", symbol="circle"),
            title="Each wave, with its theory dotted",
            y_label="share learned",
        ),
        values={
            "error": run.errors[now],
            **{f"learned_{k}": share for k, share in zip(K, learned, strict=True)},
            "predicted_12": predicted[-1],
            "gap": gap,
            "rate_1": run.rates[0],
            "rate_12": run.rates[-1],
            "slowdown": slowdown,
            "formula_slowdown": float(spectral_bias.rate(K[0]) / spectral_bias.rate(K[-1])),
            "stage": "untrained" if not step else "follows" if gap < CLOSE else "departs",
            "behind": bool(learned[-1] < predicted[-1] - CLOSE),
        },
        claims={
            "With no features, the theory starts the fine wave 100 to 300 times slower than the broad one": (
                None if features else 100 < slowdown < 300
            ),
            "With features up to 12, each wave stays within 0.05 of its theory": (
                gap < CLOSE if features == K[-1] else None
            ),
        },
    )
