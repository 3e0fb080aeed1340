"""C13-D06: gradient flow learns the low frequencies first."""

import numpy as np

from ch13.maths import spectral_bias
from sweepbook import Claim, Line, Panel, Points, Rule, Slider, Text, Value, View, illustration

X = np.linspace(0, 1, 361)
TIMES = np.logspace(0, 5, 151)
STOPS = [0, *(m * 10**e for e in range(5) for m in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)), 100_000]
K = np.array([1, 4, 12])
WAVES = np.sin(2 * np.pi * np.outer(K, X)) / len(K)
CURVES = [
    Line(TIMES, spectral_bias.learned(k, TIMES), label=f"k = {k}", color=color, dash=dash)
    for k, color, dash in zip(K, ("green", "purple", "orange"), ("solid", "dash", "dashdot"), strict=True)
]
NEARLY = 0.99


@illustration(
    "c13-d06",
    Claim(
        "Nothing that has been learned is lost again",
        lambda table: np.all([table.change(f"learned_{k}", "t") >= 0 for k in K], axis=0),
    ),
    t=Slider(STOPS, default=1000, label="Training time (t)", format=",g"),
    learned_1=Value("Learned at k = 1"),
    learned_4=Value("Learned at k = 4"),
    learned_12=Value("Learned at k = 12"),
    slowdown=Value("Slowdown, k = 12 against 1"),
    time_1=Value(format=",.0f"),
    time_12=Value(format=",.0f"),
    wait_10=Value(format=",.0f"),
    wait_12=Value(format=",.0f"),
)
def slow_frequencies(t: float) -> View:
    """The output after a time t of training, and how much of each wave it holds."""
    learned, rates = spectral_bias.learned(K, t), spectral_bias.rate(K)
    slowdown = rates[0] / rates[-1]
    now = [Rule(x=t, color="grey", dash="dot"), Points([t] * len(K), learned, color="ink", symbol="circle")]
    per_wave = {"learned": learned, "rate": rates, "time": spectral_bias.time_to_learn(K, NEARLY)}
    return View(
        Panel(
            Line(X, WAVES.sum(axis=0), label="target", color="grey", dash="solid", width=1.2),
            Line(X, learned @ WAVES, label="output so far", color="blue", dash="solid", width=2.6),
            title="The output and its target",
            x_label="position x",
            y_label="value",
        ),
        Panel(
            CURVES,
            now if t else Text(1, 0.9, "← t = 0", anchor="right"),
            title="Each wave learns alone",
            x_label="training time t (log scale)",
            y_label="fraction learned",
            x_scale="log",
            y_range=(-0.04, 1.05),
        ),
        values={
            **{f"{name}_{k}": row[i] for name, row in per_wave.items() for i, k in enumerate(K)},
            **{f"wait_{k}": float(1 / spectral_bias.rate(k)) for k in (4, 10, 12)},
            "slowdown": slowdown,
            "stage": ("broad", "middle", "fine", "done")[int(np.sum(learned >= NEARLY))] if t else "start",
            "over_a_hundred": bool(slowdown > 100),
        },
        claims={
            "Once training starts, a lower frequency is always further along": (
                learned[0] >= learned[1] > learned[2] if t else None
            ),
            "The slowdown is within 5% of the ratio of the squared frequencies": (
                np.isclose(slowdown, (K[-1] / K[0]) ** 2, rtol=0.05)
            ),
        },
    )
