"""A network with one hidden layer learns three waves, beside the linear theory of the same network."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from ch13.lab import training
from ch13.lab.networks import mlp
from ch13.lab.training import Weights
from ch13.maths import Array
from sweepbook import shared

K = np.array([1, 4, 12])
WIDTH, STEPS = 256, training.checkpoints(20_000)
RATE = 1.0
"""The learning rate, times the kernel's largest eigenvalue. At 2 the descent would be unstable."""

X_TRAIN = (np.arange(256) + 0.5) / 256
X = np.arange(256) / 256


class Run(NamedTuple):
    """By checkpoint: the output, its error, and the share of each wave in it and in the theory's output.

    `rates` is how much of each wave the theory has the first step learn.
    """

    outputs: Array
    errors: Array
    learned: Array
    predicted: Array
    rates: Array


def waves(x: Array) -> Array:
    return np.sin(2 * np.pi * np.outer(K, x)) / len(K)


def shares(outputs: Array) -> Array:
    """How much of each wave of the target the outputs hold, on the training points."""
    return np.asarray(outputs @ waves(X_TRAIN).T / np.sum(waves(X_TRAIN) ** 2, axis=1))


def encode(x: Array, highest: int) -> Array:
    """The features cos 2πkx and sin 2πkx for k up to `highest`, or with none the position itself."""
    if not highest:
        return 2 * x[:, None] - 1
    angles = 2 * np.pi * np.outer(x, np.arange(1, highest + 1))
    return np.asarray(np.hstack([np.cos(angles), np.sin(angles)]) / np.sqrt(highest))


def network(weights: Weights, features: Array) -> jax.Array:
    return mlp(weights, features, jax.nn.relu)[:, 0] / jnp.sqrt(WIDTH)


def new_network(rng: np.random.Generator, inputs: int) -> Weights:
    """The hidden units come in pairs that cancel, so that the first output is zero, as the theory has it."""
    w, b, v = (rng.normal(size=(rows, WIDTH // 2)) for rows in (inputs, 1, 1))
    return [(np.hstack([w, w]), np.hstack([b, b])[0] / 2), (np.hstack([v, -v]).T, np.zeros(1))]


def tangent_kernel(weights: Weights, features: Array) -> Array:
    """K = JJᵀ/n, where row i of J is the gradient of output i with respect to every weight."""
    parts = jax.tree.leaves(jax.jit(jax.jacrev(network))(weights, features))
    jacobian = np.hstack([np.reshape(part, (len(features), -1)) for part in parts])
    return np.asarray(jacobian @ jacobian.T / len(features))


@shared
def run(highest: int) -> Run:
    features, target = encode(X_TRAIN, highest), waves(X_TRAIN).sum(axis=0)
    weights = new_network(np.random.default_rng(training.SEED), features.shape[1])
    kernel = tangent_kernel(weights, features)
    eigenvalues, modes = np.linalg.eigh(kernel)
    rate = RATE / eigenvalues[-1]

    def loss(weights: Weights, key: jax.Array) -> jax.Array:
        return jnp.mean((network(weights, features) - target) ** 2) / 2

    history = training.train(jax.grad(loss), weights, optax.sgd(rate), STEPS)
    outputs = training.at_each(history, lambda weights: network(weights, encode(X, highest)))
    fitted = training.at_each(history, lambda weights: network(weights, features))
    left = (1 - rate * eigenvalues) ** np.array(STEPS)[:, None]
    theory = ((1 - left) * (target @ modes)) @ modes.T
    errors = training.relative_error(outputs, waves(X).sum(axis=0))
    return Run(
        outputs, errors, shares(fitted), shares(theory), np.diag(shares(rate * waves(X_TRAIN) @ kernel))
    )
