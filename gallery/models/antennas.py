"""A row of antennas, drawn with matplotlib."""

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike, NDArray

from sweepbook import Panel, Slider, Value, View, illustration

ANGLES = np.radians(np.linspace(-90, 90, 721))


def pattern(angles: ArrayLike, count: int, aim: float) -> NDArray[np.float64]:
    """The far field's strength, as a share of its peak, for antennas half a wavelength apart."""
    lag = np.pi * (np.sin(angles) - np.sin(np.radians(aim)))
    return np.asarray(np.abs(np.exp(1j * np.multiply.outer(lag, np.arange(count))).mean(axis=-1)))


@illustration(
    "beam",
    count=Slider(4, 12, step=2, default=4, label="Antennas (N)"),
    aim=Slider(0, 45, step=15, default=15, unit="°", label="Aim"),
    lag=Value("Lag between neighbours", unit="°"),
    width=Value("Width of the beam", format=".0f", unit="°"),
)
def beam(count: int, aim: float) -> View:
    strength = pattern(ANGLES, count, aim)
    # Off the grid of angles, so that round-off decides no edge of the beam.
    strong = strength**2 > 0.5 + 1e-9
    lag = 180 * np.sin(np.radians(aim))

    figure, axes = plt.subplots(
        figsize=(5.6, 4.4), subplot_kw={"projection": "polar", "theta_offset": np.pi / 2}
    )
    axes.plot(-ANGLES, strength, label=r"$\frac{1}{N}\,|\sum_n e^{in\psi}|$")
    axes.fill_between(-ANGLES, strength, where=strong.tolist(), alpha=0.25, label="over half the peak power")
    axes.set_xticks(np.radians(np.arange(-90, 91, 30)), [f"{abs(n)}°" for n in range(-90, 91, 30)])
    axes.set(xlim=(-np.pi / 2, np.pi / 2), ylim=(0, 1.05), yticks=[0.5, 1])
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0.18), ncols=2, frameon=False)
    return View(
        Panel(figure, alt=f"A main lobe that points {aim}° to the right, with smaller lobes beside it."),
        values={"lag": lag, "width": np.degrees(np.ptp(ANGLES[strong]))},
        claims={
            "The field is strongest where it is aimed": np.isclose(pattern(np.radians(aim), count, aim), 1)
        },
    )
