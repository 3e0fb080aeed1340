"""A DeepONet learns how a narrow bump of heat spreads along a rod whose ends are held at zero."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from ch13.lab import training
from ch13.lab.networks import deeponet, new_deeponet, trunk
from ch13.lab.training import Weights
from ch13.maths import Array, heat, pod
from sweepbook import shared

RATE, STEPS, BATCH = 0.003, training.checkpoints(20_000), 32
SENSORS, Y = np.linspace(0, 1, 33), np.linspace(0, 1, 65)
NARROW, WIDE = 0.05, 0.1
TIME = (WIDE**2 - NARROW**2) / 2
TEST_CENTRES = np.linspace(0.1, 0.9, 41)


class Run(NamedTuple):
    """By checkpoint: the trunk's shapes as columns, the outputs for the test inputs, and their error."""

    shapes: Array
    outputs: Array
    errors: Array


def heated(centres: Array, time: float, y: Array) -> Array:
    """The temperature at y, after a time, for a bump about each centre. At first it is 2 high."""
    k = np.pi * np.arange(1, 49)
    sines = 4 * np.sqrt(2 * np.pi) * NARROW * np.exp(-((k * NARROW) ** 2) / 2) * np.sin(np.outer(centres, k))
    return np.array([heat.sine_series(heat.evolve(row, time), y) for row in sines])


TRUTH = heated(TEST_CENTRES, TIME, Y)
POD_SHAPES, SIGMA = pod.decompose(TRUTH.T)


def best_error(p: int) -> float:
    """The least error over the test outputs that any p shapes allow."""
    return float(np.sqrt(pod.energy_left_out(SIGMA, p)))


@shared
def run(p: int) -> Run:
    rng = np.random.default_rng(training.SEED)
    centres = rng.uniform(0.09, 0.91, 400)
    inputs, outputs = jnp.asarray(heated(centres, 0, SENSORS)), jnp.asarray(heated(centres, TIME, Y))

    def loss(weights: Weights, key: jax.Array) -> jax.Array:
        batch = jax.random.choice(key, len(inputs), (BATCH,))
        return jnp.mean((deeponet(weights, inputs[batch], Y) - outputs[batch]) ** 2)

    weights = new_deeponet(rng, len(SENSORS), p, width=32)
    optimiser = training.adam(RATE, STEPS[-1], steady=True)
    history = training.train(jax.grad(loss), weights, optimiser, STEPS)
    found = training.at_each(history, lambda weights: deeponet(weights, heated(TEST_CENTRES, 0, SENSORS), Y))
    shapes = training.at_each(history, lambda weights: trunk(weights, Y))
    return Run(shapes, found, training.relative_error(found, TRUTH))
