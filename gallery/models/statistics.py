"""Confidence intervals, and the two-dimensional normal distribution."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from sweepbook import (
    Arrow,
    Checkbox,
    Choice,
    Claim,
    Contour,
    ErrorBars,
    Heatmap,
    Panel,
    Points,
    Rule,
    Slider,
    Value,
    View,
    illustration,
)

STUDIES = np.arange(1, 31)
# RandomState gives the same numbers in every version of numpy, so the approved tables last.
DRAWS = np.random.RandomState(3).standard_normal((len(STUDIES), 100))
GRID = np.linspace(-3, 3, 41)


@illustration(
    "intervals",
    Claim("A larger sample never widens an interval", lambda table: table.change("reach", along="n") <= 0),
    n=Slider([4, 9, 16, 25, 36, 49, 64, 81, 100], default=16, label="Sample size (n)"),
    level=Choice({0.5: "50%", 0.8: "80%", 0.95: "95%"}, default=0.8, label="Confidence"),
    reach=Value("Half-width"),
    missed=Value("Intervals that miss"),
)
def intervals(n: int, level: float) -> View:
    means = DRAWS[:, :n].mean(axis=1)
    reach = NormalDist().inv_cdf((1 + level) / 2) / np.sqrt(n)
    misses = abs(means) > reach
    return View(
        Panel(
            Rule(y=0, label="true mean"),
            ErrorBars(STUDIES[~misses], means[~misses], reach, label="holds it"),
            ErrorBars(STUDIES[misses], means[misses], reach, label="misses it"),
            x_label="study",
            y_label="estimate",
        ),
        values={"reach": reach, "missed": misses.sum(), "expected": round(len(STUDIES) * (1 - level), 1)},
    )


def density(rho: float) -> NDArray[np.float64]:
    x, y = np.meshgrid(GRID, GRID)
    spread = 1 - rho**2
    return np.asarray(np.exp(-(x**2 - 2 * rho * x * y + y**2) / (2 * spread)) / (2 * np.pi * np.sqrt(spread)))


@illustration(
    "correlation",
    rho=Slider(-0.8, 0.8, step=0.1, default=0.6, label="Correlation (ρ)"),
    sample=Checkbox(default=True, label="Show a sample"),
    explained=Value("Variance of y that x explains", format=".0%"),
    peak=Value("Peak density"),
)
def correlation(rho: float, sample: bool) -> View:
    first, second = DRAWS[0, :60], DRAWS[1, :60]
    lengths = 2 * np.sqrt([(1 + rho) / 2, (1 - rho) / 2])
    return View(
        Panel(
            Heatmap(GRID, GRID, density(rho), label="density"),
            title="Density as colour",
            x_label="x",
            y_label="y",
            equal=True,
        ),
        Panel(
            Contour(GRID, GRID, density(rho), levels=[0.01, 0.05, 0.15], label="density"),
            Points(first, rho * first + np.sqrt(1 - rho**2) * second, label="sample", size=4)
            if sample
            else None,
            Arrow(0, 0, lengths * [1, -1], lengths, label="principal axes"),
            title="Density as level lines",
            x_label="x",
            y_label="y",
            x_range=(-3, 3),
            y_range=(-3, 3),
            equal=True,
        ),
        values={"explained": rho**2, "peak": density(rho).max()},
        claims={"The density sums to 1, within 1%": abs(density(rho).sum() * 0.15**2 - 1) < 0.01},
    )


@illustration("bell", rho=Slider(-0.8, 0.8, step=0.2, default=0.6, label="Correlation (ρ)"))
def bell(rho: float) -> View:
    import plotly.graph_objects as go

    figure = go.Figure(go.Surface(x=GRID, y=GRID, z=density(rho), colorscale="Viridis", showscale=False))
    figure.update_scenes(
        zaxis={"range": [0, 0.27], "title": "density"},
        aspectratio={"x": 1.2, "y": 1.2, "z": 0.7},
        camera_eye={"x": 1.1, "y": -1.9, "z": 0.9},
    )
    return View(
        Panel(figure, alt="A bell-shaped surface, which narrows to a ridge as the correlation grows."),
        values={"peak": density(rho).max()},
    )
