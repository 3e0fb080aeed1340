"""C13-D01: one sine mode cools, and keeps its shape."""

import numpy as np

from ch13.maths import heat
from sweepbook import Arrow, Band, Claim, Line, Panel, Points, Slider, Text, Value, View, illustration

X = np.linspace(0, 1, 101)
PROBES = np.array([0.25, 0.5])
START, PROBES_START = heat.sine_series([1], X), heat.sine_series([1], PROBES)


@illustration(
    "c13-d01",
    Claim("The rod cools at every step in time", lambda table: np.all(np.diff(table["fraction_kept"]) < 0)),
    t=Slider(0, 0.5, step=0.005, default=0.2, label="Time (t)"),
    fraction_kept=Value("Fraction kept"),
    drop_middle=Value("Drop at the middle"),
    drop_quarter=Value("Drop at x = 0.25"),
    ends=Value("Temperature at the ends", zero=1e-12),
)
def cooling(t: float) -> View:
    """The profile at time t, and the fraction of its start that each point keeps."""
    amplitude = heat.evolve([1], t)
    kept = amplitude[0]
    now, probes = heat.sine_series(amplitude, X), heat.sine_series(amplitude, PROBES)
    drops, shares = PROBES_START - probes, probes / PROBES_START
    inside, ratio = X[1:-1], now[1:-1] / START[1:-1]
    return View(
        Panel(
            Line(X, START, label="start", color="grey", dash="dash"),
            Line(X, now, label="now", color="blue", dash="solid"),
            Arrow(PROBES, PROBES_START, PROBES, probes, label="drop", color="orange"),
            title="Temperature along the rod",
            x_label="position x",
            y_label="temperature u",
            x_range=(0, 1),
            y_range=(0, 1.12),
        ),
        Panel(
            Band(inside, 0, ratio, color="blue"),
            Line(inside, ratio, label="now ÷ start", color="blue", dash="solid"),
            Points(PROBES, shares, label="at the two arrows", color="orange", symbol="circle"),
            Text(PROBES, shares, [f"{share:#.3g}" for share in shares], anchor="above"),
            title="Fraction that each point keeps",
            x_label="position x",
            y_label="fraction kept",
            x_range=(0, 1),
            y_range=(0, 1.12),
        ),
        values={
            "fraction_kept": kept,
            "drop_middle": drops[1],
            "drop_quarter": drops[0],
            "ends": max(abs(now[0]), abs(now[-1])),
            "start_quarter": PROBES_START[0],
            "now_quarter": probes[0],
            "now_middle": probes[1],
            "mode2_kept": float(heat.decay(2, t)),
            "stage": "cooling" if t else "start",
            "same_share": bool(drops[1] > drops[0] and np.isclose(*shares)),
        },
        claims={
            "Every point inside the rod keeps the same fraction": np.allclose(
                ratio, kept, rtol=1e-12, atol=0
            ),
            "Both ends stay at zero": np.allclose(now[[0, -1]], 0, atol=1e-12),
            "Once cooling starts, the middle has dropped furthest": X[np.argmax(START - now)] == 0.5
            if t
            else None,
        },
    )
