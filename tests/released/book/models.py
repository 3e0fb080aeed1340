import numpy as np
import plotly.graph_objects as go

from sweepbook import (
    Arrow,
    Band,
    Bars,
    Checkbox,
    Choice,
    Claim,
    Contour,
    ErrorBars,
    Follow,
    Heatmap,
    Line,
    Panel,
    Points,
    Rule,
    Slider,
    Symlog,
    Tex,
    Text,
    Value,
    View,
    illustration,
    shared,
)

x = np.linspace(0, 4, 81)


@shared
def decay(rate):
    return np.exp(-rate * x)


@illustration(
    "decay",
    Claim("A higher rate leaves less", lambda table: table.change("left", along="rate") <= 0),
    rate=Slider(0.5, 1.5, step=0.5, default=1, label="Rate", unit="1/s"),
    scale=Choice({"linear": "Linear", "log": "Logarithmic"}),
    band=Checkbox(label="Show the band"),
    left=Value("Left at the end", format=".2%"),
)
def cooling(rate, scale, band):
    y = decay(rate)
    return View(
        Panel(
            Band(x, y / 2, y * 2, label="range") if band else None,
            Line(x, y, label=f"rate {rate}", dash="--", color="green"),
            Points(x[::20], y[::20], symbol="ring", size=9),
            ErrorBars(x[10::40], y[10::40], y[10::40] / 4),
            Rule(y=0.5),
            Rule(x=1 / rate),
            Text(1, y[20], "one second"),
            x_label="time",
            y_scale=scale,
            x_ticks={0: "start", 4: "end"},
        ),
        Panel(
            Bars(["first", "last"], [y[0], y[-1]]),
            Arrow(0, y[0], 1, y[-1]),
            y_scale=Symlog(0.01),
            y_range=Follow("rate"),
        ),
        values={
            "left": y[-1],
            "fast": rate > 1,
            "law": Tex(f"e^{{-{rate}t}}"),
            "steps": int(2 * rate),
            "none": np.inf,
        },
        claims={"Nothing grows": y <= 1},
    )


@illustration("field", k=Choice([1, 2]), tolerance=Slider([0.1, 1]))
def field(k, tolerance):
    z = np.sin(k * x[::8]) * x[::10, None] + tolerance
    return View(
        Panel(
            Heatmap(x[::8], x[::10], z, colors="diverging", label="height"),
            Contour(x[::8], x[::10], z, levels=[0, 1]),
        ),
        Panel(go.Figure(go.Bar(x=["a", "b"], y=[k, tolerance], name="plain")), alt="Two bars."),
    )
