"""C13-D07: with constant permeability, the Darcy operator only divides by it."""

from functools import cache

import numpy as np

from ch13.maths import Array, darcy
from sweepbook import Choice, Claim, Line, Panel, Points, Slider, Value, View, illustration

X = np.linspace(0, 1, 101)
PERMEABILITIES = np.linspace(0.5, 2.5, 41)
FORCINGS: dict[str, darcy.Field] = {
    "uniform": np.ones_like,
    "ramp": lambda x: x,
    "sine": lambda x: np.sin(np.pi * x),
}
PEAK_X = {"uniform": 0.5, "ramp": 1 / np.sqrt(3), "sine": 0.5}
ROUND_OFF = 1e-12


@cache
def peak_at(a0: float, forcing: str) -> float:
    return float(darcy.green(FORCINGS[forcing], [PEAK_X[forcing]], a0)[0])


@cache
def reference(forcing: str) -> Array:
    return darcy.green(FORCINGS[forcing], X)


@illustration(
    "c13-d07",
    Claim(
        "The peak falls as the permeability rises", lambda table: np.all(np.diff(table["peak"], axis=0) < 0)
    ),
    a0=Slider(0.5, 2.5, step=0.05, label="Permeability (a₀)"),
    forcing=Choice(
        {"uniform": "Uniform, f = 1", "ramp": "Ramp, f = x", "sine": "Sine, f = sin πx"}, label="Source"
    ),
    peak=Value("Peak pressure"),
    peak_x=Value("Position of the peak"),
    grid_gap=Value("Largest gap, grid to formula", zero=ROUND_OFF),
    peak_relative=Value("Peak ÷ peak at a₀ = 1"),
)
def darcy_flow(a0: float, forcing: str) -> View:
    """The pressure by the Green formula, beside an independent finite-difference solve."""
    f = FORCINGS[forcing]
    pressure, peak = darcy.green(f, X, a0), peak_at(a0, forcing)
    nodes, on_grid = darcy.finite_difference(f, a0)
    gap = np.abs(on_grid - darcy.green(f, nodes, a0)).max()
    return View(
        Panel(
            Line(X, reference(forcing), label="a₀ = 1", color="grey", dash="dash"),
            Line(X, pressure, label="formula", color="blue", dash="solid", width=7, opacity=0.45),
            Points(nodes, on_grid, label="grid", color="orange", symbol="circle", size=2.6),
            Points(PEAK_X[forcing], peak, color="ink", symbol="diamond", size=9),
            title="Pressure along the channel",
            x_label="position x",
            y_label="pressure u",
            y_range=(0, 0.27),
        ),
        Panel(
            Line(
                PERMEABILITIES,
                [peak_at(a, forcing) for a in PERMEABILITIES],
                label="peak pressure",
                color="blue",
                dash="solid",
            ),
            Points(a0, peak, label="now", color="ink", symbol="diamond", size=9),
            title="Easier flow, lower peak",
            x_label="permeability a₀",
            y_label="peak pressure",
            y_range=(0, 0.27),
        ),
        values={
            "peak": peak,
            "peak_x": PEAK_X[forcing],
            "grid_gap": gap,
            "peak_relative": peak / peak_at(1, forcing),
            "doubled_peak": float(darcy.green(lambda x: np.multiply(2, f(x)), [PEAK_X[forcing]], a0)[0]),
            "stencil": "exact" if gap < ROUND_OFF else "approximate",
            "cut_to_third": bool(np.isclose(3 * peak, peak_at(0.5, forcing))),
        },
        claims={
            "The whole curve is the a₀ = 1 curve divided by a₀": np.allclose(
                a0 * pressure, reference(forcing), atol=ROUND_OFF, rtol=0
            ),
            "No point of the curve lies above the stated peak": pressure.max() <= peak + ROUND_OFF,
            "The grid agrees with the formula to 0.1% of the peak": gap < 1e-3 * peak,
            "Only the sine source leaves a gap beyond round-off": (gap > ROUND_OFF) == (forcing == "sine"),
        },
    )
