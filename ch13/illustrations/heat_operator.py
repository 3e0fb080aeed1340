"""C13-D03: an operator takes a whole function, and a grid only picks where to look."""

import numpy as np

from ch13.maths import heat
from sweepbook import Choice, Claim, Line, Panel, Points, Rule, Slider, Value, View, illustration

X = np.linspace(0, 1, 121)
TIMES = np.linspace(0, 0.3, 121)
INPUT, PROBE = (1, 1), 0.25
ONE_PERCENT_TIME = np.log(100) / (2 * np.pi) ** 2


@illustration(
    "c13-d03",
    Claim(
        "The grid never changes the output at 0.25", lambda table: table.change("output_quarter", "grid") == 0
    ),
    t=Slider(0, 0.3, step=0.005, default=0.05, label="Time (t)"),
    grid=Choice([11, 21, 41], label="Grid points"),
    mode1=Value("Weight of mode 1"),
    mode2=Value("Weight of mode 2"),
    output_quarter=Value("Output at 0.25"),
    points=Value("Points sampled"),
)
def heat_operator(t: float, grid: int) -> View:
    """The heat operator on two sine modes, sampled on a grid."""
    b = heat.evolve(INPUT, t)
    y = np.arange(grid) / (grid - 1)
    dots, quarter = heat.sine_series(b, y), float(heat.sine_series(b, PROBE))
    joined = float(np.interp(PROBE, y, dots))
    dot_agrees = bool(np.isclose(joined, quarter, rtol=1e-12)) if PROBE in y else None
    return View(
        Panel(
            Line(X, heat.sine_series(INPUT, X), label="input", color="grey", dash="dash"),
            Line(X, heat.sine_series(b, X), label="output", color="blue", dash="solid"),
            Points(y, dots, label="grid", color="blue", symbol="circle", size=6),
            Points(PROBE, quarter, label="at 0.25", color="orange", symbol="diamond", size=10),
            title="A curve in, a curve out",
            x_label="position y",
            y_label="temperature",
        ),
        Panel(
            Rule(x=t, label="now", color="grey", dash="dot"),
            Line(TIMES, heat.decay(1, TIMES), label="mode 1", color="green", dash="solid"),
            Line(TIMES, heat.decay(2, TIMES), label="mode 2", color="purple", dash="dash"),
            Points([t, t], b, color="ink", symbol="circle"),
            title="Each mode fades at its own rate",
            x_label="time t",
            y_label="weight b",
        ),
        values={
            "mode1": b[0],
            "mode2": b[1],
            "output_quarter": quarter,
            "points": grid,
            "shape1_quarter": float(heat.sine_series([1], PROBE)),
            "joined_quarter": joined,
            "probe": "on_grid" if PROBE in y else "between",
            "dot_agrees": bool(dot_agrees),
            "one_percent_time": ONE_PERCENT_TIME,
            "mode1_then": float(heat.decay(1, ONE_PERCENT_TIME)),
        },
        claims={
            "Where the grid has a dot at 0.25, it agrees with the formula": dot_agrees,
            "Mode 2 fades at four times the rate of mode 1": np.isclose(b[1], b[0] ** 4, rtol=1e-12, atol=0),
        },
    )
