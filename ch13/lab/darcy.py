"""Two networks learn the pressure u from the permeability a in −(a u')' = 1, with u(0) = u(1) = 0."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from ch13.lab import training
from ch13.lab.networks import deeponet, fno, new_deeponet, new_fno
from ch13.lab.training import Weights
from ch13.maths import Array, darcy
from sweepbook import shared

RATES, STEPS, BATCH = {"fno": 0.01, "deeponet": 0.005}, training.checkpoints(5000), {"fno": 8, "deeponet": 64}
X = np.arange(1, 65) / 65
FAMILIES = ("training", "rough", "layered", "contrast")
PEAK = 1 / 8
"""The highest pressure when a = 1, which sets the scale of the networks' outputs."""


class Run(NamedTuple):
    """By family, then by checkpoint: the output for its first input, and the error over all of them."""

    outputs: dict[str, Array]
    errors: dict[str, Array]
    weights: int


def permeability(rng: np.random.Generator, family: str) -> darcy.Field:
    """A random a(x). Its logarithm is a sum of cosines, or else is constant in each of five layers."""
    if family == "layered":
        levels = 0.4 * rng.normal(size=5)
        return lambda x: np.exp(levels[(5 * x).astype(int)])
    k = np.arange(24 if family == "rough" else 6)
    sizes = (0.9 if family == "contrast" else 0.3) * rng.normal(size=len(k)) / np.sqrt(1 + k)
    return lambda x: np.exp(np.cos(np.pi * np.multiply.outer(x, k)) @ sizes)


def examples(rng: np.random.Generator, family: str, count: int) -> tuple[Array, Array]:
    """Permeabilities on the grid, and their pressures from the finite-difference solver."""
    fields = [permeability(rng, family) for _ in range(count)]
    pressures = [darcy.finite_difference(lambda x: 1.0, a, len(X))[1] for a in fields]
    return np.array([a(X) for a in fields]), np.array(pressures)


TESTS = {family: examples(np.random.default_rng([1307, n]), family, 64) for n, family in enumerate(FAMILIES)}


def pressure(network: str, weights: Weights, a: Array | jax.Array) -> jax.Array:
    if network == "deeponet":
        return PEAK * deeponet(weights, jnp.log(a), X)
    # The rod is not periodic, so the FNO is also told where each point lies.
    return PEAK * fno(weights, jnp.stack(jnp.broadcast_arrays(jnp.log(a), 2 * X - 1), axis=-1))


@shared
def run(network: str) -> Run:
    rng = np.random.default_rng(training.SEED)
    inputs, outputs = map(jnp.asarray, examples(rng, "training", 1000))

    def loss(weights: Weights, key: jax.Array) -> jax.Array:
        batch = jax.random.choice(key, len(inputs), (BATCH[network],))
        return jnp.mean((pressure(network, weights, inputs[batch]) - outputs[batch]) ** 2) / PEAK**2

    if network == "deeponet":
        weights = new_deeponet(rng, len(X), p=12, width=48)
    else:
        weights = new_fno(rng, inputs=2, width=12, k_max=8, depth=3)
    optimiser = training.adam(RATES[network], STEPS[-1], steady=network == "deeponet")
    history = training.train(jax.grad(loss), weights, optimiser, STEPS)
    tests = np.array([a for a, _ in TESTS.values()])
    found = training.at_each(
        history, lambda weights: jax.vmap(lambda a: pressure(network, weights, a))(tests)
    )
    return Run(
        {family: found[:, n, 0] for n, family in enumerate(FAMILIES)},
        {family: training.relative_error(found[:, n], TESTS[family][1]) for n, family in enumerate(FAMILIES)},
        sum(array.size for array in jax.tree.leaves(weights)),
    )
