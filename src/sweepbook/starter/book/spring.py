"""A weight on a spring, pulled aside and let go."""

import numpy as np
from numpy.typing import NDArray

from sweepbook import Band, Line, Panel, Points, Slider, Value, View, illustration

t = np.linspace(0, 20, 401)
CLOSE = 0.05


def motion(damping: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Position and velocity for x'' + 2 * damping * x' + x = 0, from rest at x = 1."""
    frequency = np.emath.sqrt(1 - damping**2)
    sine = t * np.sinc(frequency * t / np.pi)  # sin(frequency * t) / frequency, also where that is 0 / 0
    decay = np.exp(-damping * t)
    return np.real(decay * (np.cos(frequency * t) + damping * sine)), np.real(-decay * sine)


@illustration(
    "spring",
    damping=Slider(0.15, 2, step=0.05, default=0.2, label="Damping (ζ)"),
    overshoot=Value("Overshoot", format=".1%"),
    settled=Value("Time to settle", format=".1f", unit="s"),
)
def spring(damping: float) -> View:
    x, v = motion(damping)
    last = np.flatnonzero(abs(x) > CLOSE)[-1]
    return View(
        Panel(
            Band(t, -CLOSE, CLOSE, label="within 5% of rest", color="grey"),
            Line(t, x, label="the weight"),
            Points(t[last], x[last], label="settled"),
            title="Its path in time",
            x_label="time (s)",
            y_label="position",
        ),
        Panel(
            Line(x, v),
            Points(x[last], v[last]),
            title="The same path, with its velocity",
            x_label="position",
            y_label="velocity",
        ),
        values={"overshoot": max(0.0, -x.min()), "settled": t[last], "swings": damping < 1},
        claims={"The spring never gains energy": np.all(np.diff(x**2 + v**2) <= 1e-12)},
    )
