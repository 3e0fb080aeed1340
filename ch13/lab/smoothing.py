"""A Fourier neural operator learns to smooth a periodic function, on one grid, and is run on others."""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from ch13.lab import training
from ch13.lab.networks import fno, new_fno
from ch13.lab.training import Weights
from ch13.maths import Array, fourier
from sweepbook import shared

RATE, STEPS, BATCH = 0.02, training.checkpoints(5000), 8
TRAINING_GRID, GRIDS = 64, (16, 32, 64, 128, 256)
K = np.arange(25)
KERNEL = 1 / (1 + (K / 3) ** 2)


class Run(NamedTuple):
    """By grid, then by checkpoint: the output for the first test input, and the error over all of them."""

    outputs: dict[int, Array]
    errors: dict[int, Array]


def spectra(rng: np.random.Generator, count: int) -> Array:
    """Random coefficients v̂(k) that fall as 1/k, as a square wave's do, and have no mean."""
    return np.asarray(rng.normal(size=(count, len(K), 2)) @ [1, 1j] * (K > 0) / np.maximum(4 * K, 1))


TESTS = spectra(np.random.default_rng(1305), 32)


def grid(points: int) -> Array:
    return np.arange(points) / points


def sampled(coefficients: Array, points: int) -> Array:
    return np.array([fourier.series(row, grid(points)) for row in coefficients])


def truncation_error(k_max: int) -> float:
    """The relative error over the test inputs of the exact kernel, cut off after k_max."""
    return float(np.linalg.norm((KERNEL * TESTS)[:, k_max + 1 :]) / np.linalg.norm(KERNEL * TESTS))


@shared
def run(k_max: int) -> Run:
    rng = np.random.default_rng(training.SEED)
    examples = spectra(rng, 512)
    inputs, outputs = (jnp.asarray(sampled(each, TRAINING_GRID)) for each in (examples, KERNEL * examples))

    def loss(weights: Weights, key: jax.Array) -> jax.Array:
        batch = jax.random.choice(key, len(inputs), (BATCH,))
        return jnp.mean((fno(weights, inputs[batch, :, None]) - outputs[batch]) ** 2)

    weights = new_fno(rng, inputs=1, width=6, k_max=k_max, depth=2)
    history = training.train(jax.grad(loss), weights, training.adam(RATE, STEPS[-1], steady=True), STEPS)
    result = Run({}, {})
    for points in GRIDS:
        found = training.at_each(history, partial(fno, a=sampled(TESTS, points)[..., None]))
        result.outputs[points] = found[:, 0]
        result.errors[points] = training.relative_error(found, sampled(KERNEL * TESTS, points))
    return result
