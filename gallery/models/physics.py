"""A pendulum in its phase plane, and a cluster of invented stars."""

import numpy as np
from numpy.typing import NDArray

from sweepbook import Arrow, Contour, Line, Panel, Points, Slider, Value, View, illustration

Array = NDArray[np.float64]

FRICTION, STEP, STEPS = 0.25, 0.1, 250
ANGLES, SPEEDS = np.linspace(-4, 10.5, 88), np.linspace(-3.5, 3.5, 43)
ARROWS = np.stack(np.meshgrid(np.linspace(-3.5, 10, 19), np.linspace(-3, 3, 9)))


def flow(state: Array) -> Array:
    angle, speed = state
    return np.array([speed, -np.sin(angle) - FRICTION * speed])


def energy(angle: Array, speed: Array) -> Array:
    return np.asarray(speed**2 / 2 + 1 - np.cos(angle))


def swing(start: Array) -> Array:
    """The angle and the speed at each step, by the midpoint rule."""
    states = [start]
    for _ in range(STEPS):
        states.append(states[-1] + STEP * flow(states[-1] + STEP / 2 * flow(states[-1])))
    return np.array(states).T


@illustration(
    "pendulum",
    angle=Slider(-3, 3, step=0.25, default=-1.5, label=r"Starting angle $\theta_0$", format=".2f"),
    speed=Slider(-1, 3, step=0.25, default=2.5, label=r"Starting speed $\dot\theta_0$", format=".2f"),
    turns=Value("Turns over the top"),
)
def pendulum(angle: float, speed: float) -> View:
    path = swing(np.array([angle, speed], float))
    energies = energy(*path)
    x, y = ARROWS
    to_x, to_y = ARROWS + 0.35 * flow(ARROWS) / np.hypot(*flow(ARROWS))
    return View(
        Panel(
            Contour(
                ANGLES, SPEEDS, energy(ANGLES, SPEEDS[:, None]), filled=True, opacity=0.45, label="energy $E$"
            ),
            Arrow(x, y, to_x, to_y, width=1, opacity=0.6),
            Line(*path, color="red"),
            Points(angle, speed, color="red", size=9, drag=("angle", "speed")),
            x_label=r"angle $\theta$",
            y_label=r"speed $\dot\theta$",
            x_range=(-4, 10.5),
            y_range=(-3.5, 3.5),
            x_ticks={-np.pi: r"$-\pi$", 0: "0", np.pi: r"$\pi$", 2 * np.pi: r"$2\pi$", 3 * np.pi: r"$3\pi$"},
        ),
        values={"turns": abs(round(path[0, -1] / (2 * np.pi)))},
        claims={"Friction takes energy away": energies[-1] <= energies[0]},
    )


# RandomState gives the same numbers in every version of numpy, so the approved tables last.
_RANDOM = np.random.RandomState(2)
MASSES = 0.5 * 30 ** _RANDOM.uniform(size=150) ** 1.5
SCATTER = np.exp(_RANDOM.normal(0, 0.04, 150))


@illustration(
    "stars",
    age=Slider(10, 5000, log=True, per_decade=3, default=100, label="Age, in millions of years"),
    heaviest=Value("Heaviest star left, in suns", format=".1f"),
)
def stars(age: int) -> View:
    alive = age < 10_000 * MASSES**-2.5
    mass = MASSES[alive]
    return View(
        Panel(
            Points(
                5800 * mass**0.5 * SCATTER[alive],
                mass**3.5,
                color=mass,
                size=6 * mass**0.4,
                opacity=0.8,
                label=r"mass $M/M_\odot$",
            ),
            x_label="temperature (K)",
            y_label=r"luminosity $L/L_\odot$",
            x_scale="log",
            y_scale="log",
            z_scale="log",
            x_reversed=True,
        ),
        values={"heaviest": mass.max()},
    )
