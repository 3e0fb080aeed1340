"""A small network, trained once for each width and shown at its checkpoints."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sweepbook import Choice, Contour, Heatmap, Line, Panel, Points, Slider, Value, View, illustration, shared

Array = NDArray[np.float64]

CHECKPOINTS = [1, 2, 5, 10, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000]
RATE = 0.5
AXIS = np.linspace(-2, 2, 33)
PLANE = np.stack(np.meshgrid(AXIS, AXIS), axis=-1)


def two_rings() -> tuple[Array, Array]:
    random = np.random.RandomState(0)
    inner = np.arange(80) % 2
    angle, radius = random.uniform(0, 2 * np.pi, 80), 1.4 - 0.9 * inner + random.normal(0, 0.12, 80)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]), inner.astype(float)


PLACES, INNER = two_rings()


class Network(NamedTuple):
    weights: Array
    biases: Array
    readout: Array
    offset: Array

    def hidden(self, places: Array) -> Array:
        return np.asarray(np.tanh(places @ self.weights + self.biases))

    def chance(self, places: Array) -> Array:
        return np.asarray(1 / (1 + np.exp(-(self.hidden(places) @ self.readout + self.offset))))

    def improved(self) -> "Network":
        """One step of gradient descent on the cross-entropy."""
        hidden, error = self.hidden(PLACES), (self.chance(PLACES) - INNER) / len(INNER)
        back = np.outer(error, self.readout) * (1 - hidden**2)
        slopes = PLACES.T @ back, back.sum(axis=0), hidden.T @ error, error.sum()
        return Network(*(part - RATE * slope for part, slope in zip(self, slopes, strict=True)))


@shared
def train(width: int) -> tuple[list[Network], Array]:
    """The network at each checkpoint, and its loss there."""
    normal = np.random.RandomState(1).standard_normal
    network = Network(normal((2, width)), normal(width) / 2, normal(width) / width, np.zeros(1))
    kept = []
    for step in range(1, CHECKPOINTS[-1] + 1):
        network = network.improved()
        if step in CHECKPOINTS:
            kept.append(network)
    return kept, np.array([-np.log(abs(1 - INNER - each.chance(PLACES))).mean() for each in kept])


@illustration(
    "training",
    step=Slider(CHECKPOINTS, default=200, label="Training step"),
    width=Choice([2, 3, 8], default=3, label="Hidden units"),
    loss=Value("Loss"),
    right=Value("Points on the right side", format=".0%"),
)
def training(step: int, width: int) -> View:
    networks, losses = train(width)
    at = CHECKPOINTS.index(step)
    chance = networks[at].chance(PLANE)
    right = np.mean((networks[at].chance(PLACES) > 0.5) == INNER)
    return View(
        Panel(
            Heatmap(AXIS, AXIS, chance, label="chance of “inner”", colors="diverging"),
            Contour(AXIS, AXIS, chance, levels=[0.5]),
            Points(*PLACES[INNER == 1].T, label="inner", color="ink", size=5),
            Points(*PLACES[INNER == 0].T, label="outer", color="ink", symbol="ring", size=5),
            title="What it believes",
            z_range=(0, 1),
            equal=True,
        ),
        Panel(
            Line(CHECKPOINTS, losses),
            Points(step, losses[at], label="this step"),
            title="How wrong it is",
            x_label="step",
            y_label="loss",
            x_scale="log",
            y_scale="log",
        ),
        values={"loss": losses[at], "right": right, "imperfect": right < 1},
        claims={"Two hidden units never separate the rings": right < 1 if width == 2 else None},
    )
