"""A square wave from its harmonics, and a resonant filter."""

import numpy as np

from sweepbook import Band, Bars, Line, Panel, Points, Rule, Slider, Text, Value, View, illustration

PHASE = np.linspace(0, 2 * np.pi, 801)
FREQUENCY = np.geomspace(0.1, 10, 201)
TIME = np.linspace(0, 30, 301)


@illustration(
    "harmonics",
    highest=Slider(1, 39, step=2, default=7, label="Highest harmonic"),
    overshoot=Value("Overshoot, as a share of the jump", format=".1%"),
    power=Value("Power captured", format=".1%"),
)
def harmonics(highest: int) -> View:
    k = np.arange(1, highest + 1, 2)
    heights = 4 / (np.pi * k)
    crest = np.pi / (highest + 1)
    peak = heights @ np.sin(k * crest)
    return View(
        Panel(
            Line(
                [0, 0, np.pi, np.pi, 2 * np.pi, 2 * np.pi], [0, 1, 1, -1, -1, 0], label="square", color="grey"
            ),
            Line(PHASE, heights @ np.sin(np.outer(k, PHASE)), label="sum", dash="solid"),
            Points(crest, peak),
            Text(crest, peak + 0.1, f"{peak:.2f}", anchor="right"),
            title="The wave",
            x_label="phase",
            x_ticks={0: "0", np.pi: "π", 2 * np.pi: "2π"},
        ),
        Panel(Bars(k, heights), title="Its spectrum", x_label="harmonic", y_label="amplitude"),
        values={"overshoot": (peak - 1) / 2, "power": heights @ heights / 2},
        claims={"The overshoot stays above 8.9% of the jump": (peak - 1) / 2 > 0.089},
    )


@illustration(
    "resonance",
    q=Slider(0.6, 10, log=True, default=2, label="Quality factor (Q)"),
    ring=Value("Frequency of the ringing"),
    gain=Value("Greatest gain"),
)
def resonance(q: float) -> View:
    response = 1 / (1 - FREQUENCY**2 + 1j * FREQUENCY / q)
    decay = 1 / (2 * q)
    ring = np.sqrt(1 - decay**2)
    envelope = np.exp(-decay * TIME) / ring
    step = 1 - envelope * np.cos(ring * TIME - np.arcsin(decay))
    return View(
        Panel(
            Line(FREQUENCY, abs(response)),
            Rule(y=1),
            title="Gain",
            x_label="frequency",
            x_scale="log",
            y_scale="log",
        ),
        Panel(
            Line(FREQUENCY, np.angle(response, deg=True)),
            Rule(x=1),
            title="Phase",
            x_label="frequency",
            x_scale="log",
            y_ticks={0: "0°", -90: "−90°", -180: "−180°"},
        ),
        Panel(
            Band(TIME, 1 - envelope, 1 + envelope, label="envelope", color="orange"),
            Line(TIME, step, label="output"),
            title="Response to a step",
            x_label="time",
            y_range=(-0.1, 2.1),
        ),
        Panel(
            Line(np.cos(PHASE), np.sin(PHASE), color="grey", dash="dot", width=1),
            Rule(x=0, dash="solid"),
            Points(-decay, [ring, -ring], symbol="cross", size=11),
            title="Poles",
            x_label="real part",
            y_label="imaginary part",
            equal=True,
        ),
        values={"ring": ring, "gain": q / ring if q**2 > 0.5 else 1.0},
        claims={"The output stays inside its envelope": np.all(abs(step - 1) <= envelope + 1e-12)},
    )
