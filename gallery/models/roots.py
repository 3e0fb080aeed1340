"""Newton's method for z³ = 1, in the complex plane."""

import numpy as np
import pandas as pd

from sweepbook import Line, Panel, Points, Slider, Value, View, illustration

ROOTS = np.exp(2j * np.pi * np.arange(3) / 3)
SHOWN, TAKEN = 8, 60


@illustration(
    "newton",
    angle=Slider(5, 355, step=10, default=45, label="Direction of the start", unit="°"),
    root=Value("Root that is reached", format=".3f"),
    steps=Value("Steps until the error is under 10⁻⁶"),
    iterates=Value("The first steps", format={"point $z$": ".4f", "$|z^3 - 1|$ there": ".1e"}, zero=1e-10),
)
def newton(angle: float) -> View:
    path = [1.5 * np.exp(1j * np.radians(angle))]
    for _ in range(TAKEN):
        z = path[-1]
        path.append(z - (z**3 - 1) / (3 * z**2))
    z = np.array(path)
    iterates = pd.DataFrame(
        {"step": range(SHOWN), "point $z$": z[:SHOWN], "$|z^3 - 1|$ there": abs(z**3 - 1)[:SHOWN]}
    )
    return View(
        Panel(
            Line(z.real[:12], z.imag[:12], color="blue"),
            Points(z.real[:12], z.imag[:12], label="steps", color="blue"),
            Points(ROOTS.real, ROOTS.imag, label="roots", symbol="ring", size=14),
            x_label="real part",
            y_label="imaginary part",
            x_range=(-2, 2),
            y_range=(-1.7, 1.7),
            equal=True,
        ),
        values={"root": z[-1], "steps": np.argmax(abs(z - z[-1]) < 1e-6), "iterates": iterates},
        claims={"The steps end at a cube root of 1": abs(z[-1] - ROOTS).min() < 1e-12},
    )
