"""Illustrations that between them use every mark, scale and awkward value."""

import numpy as np

from sweepbook import (
    Arrow,
    Band,
    Bars,
    Checkbox,
    Choice,
    Contour,
    ErrorBars,
    Heatmap,
    Line,
    Panel,
    Points,
    Rule,
    Slider,
    Symlog,
    Text,
    Value,
    View,
    illustration,
)

x = np.linspace(0, 1, 201)


@illustration(
    "cooling",
    t=Slider(0, 0.5, step=0.05, default=0.2, label="Time (t)", unit="s"),
    mode=Choice({1: "First", 2: "Second"}, label="Sine mode"),
    kept=Value("Heat kept", ".1%"),
    rate=Value("Decay rate"),
)
def cooling(t, mode):
    rate = (mode * np.pi) ** 2
    kept = np.exp(-rate * t)
    shape = np.sin(mode * np.pi * x)
    return View(
        Panel(
            Line(x, shape, label="start", dash="solid"),
            Line(x, kept * shape, label="now", dash="solid"),
            Arrow(0.25, shape[50], 0.25, kept * shape[50], label="drop"),
            title="Temperature along the rod",
            x_label="position",
            y_label="temperature",
        ),
        Panel(
            Line(x / 2, np.exp(-rate * x / 2), label="a < b & $5 to $10"),
            Points(t, kept, label="_now"),
            Rule(x=t),
            y_scale="log",
            x_label="time",
            y_label="share kept",
        ),
        values={"kept": kept, "rate": rate},
        claims={"The rod never heats up": kept <= 1},
    )


@illustration("marks", wide=Checkbox(label="Wide errors"))
def marks(wide):
    spread = 0.3 if wide else 0.1
    wave = np.where(abs(x - 0.6) < 0.04, np.nan, np.sin(6 * x))
    grid = np.linspace(-2, 2, 41)
    hill = np.exp(-(grid**2) - grid[:, None] ** 2) * grid
    names = ["Apples", "Pears and quinces", "Plums"]
    return View(
        Panel(
            Band(x, wave - spread, wave + spread, label="range"),
            Line(x, wave, label="wave"),
            ErrorBars([0.2, 0.5, 0.8], [0, -0.5, 0.5], spread, label="measured"),
            Text([0.26, 0.8], [1.1, -1.1], ["crest </text>", "trough"]),
            Rule(y=0),
            title="Lines, bands and words",
        ),
        Panel(
            Bars(names, [0.04, 25.7, -3], label="2025"),
            Bars(names, [1, 12, 2], label="2026"),
            y_scale=Symlog(0.01),
            y_label="tonnes",
            title="Bars",
        ),
        Panel(
            Heatmap(grid, grid, hill, label="height", colors="diverging"),
            Contour(grid, grid, hill, levels=[-0.3, -0.1, 0.1, 0.3]),
            equal=True,
            x_label="east",
            y_label="north",
        ),
        Panel(
            Line([1, 10, 100, 1000], [0, 0.5, 1e17, -1e17], label="diverges"),
            [
                Points([2**n, 3 * 2**n], [-0.5, -0.7], symbol=symbol, label=symbol)
                for n, symbol in enumerate(["circle", "square", "diamond", "triangle", "cross", "ring"], 1)
            ],
            x_scale="log",
            y_range=(-1, 1),
            x_label="steps (λ ≈ 10⁻³)",
        ),
        values={"spread": spread},
    )
