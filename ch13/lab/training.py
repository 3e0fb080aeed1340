"""Gradient descent with checkpoints, and the measure of error that the whole lab uses."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import jax
import numpy as np
import optax

from ch13.maths import Array

# Training magnifies round-off. From double precision it stays too small to matter.
jax.config.update("jax_enable_x64", True)  # type: ignore[no-untyped-call]

SEED = 0

Weights = Any
"""A network's arrays, in nested lists and dicts."""


def checkpoints(last: int) -> list[int]:
    """0, then round numbers of steps that are about evenly spaced on a log scale, up to `last`."""
    steps = [m * 10**e for e in range(6) for m in (1, 2, 3, 5, 7)]
    return [0, *(step for step in steps if step < last), last]


def adam(rate: float, steps: int, steady: bool = False) -> optax.GradientTransformation:
    """Adam, with a learning rate that falls from `rate` to nothing along a cosine.

    `steady` lengthens its averages. In most of our runs, round-off otherwise grows until it shows.
    """
    b1, b2 = (0.98, 0.9999) if steady else (0.9, 0.99)
    return optax.adam(optax.cosine_decay_schedule(rate, steps), b1, b2)


def train(
    gradient: Callable[[Weights, jax.Array], Weights],
    weights: Weights,
    optimiser: optax.GradientTransformation,
    steps: Sequence[int],
) -> list[Weights]:
    """The weights after each number of `steps`, which begin with 0. `gradient` draws a batch from its key."""

    def descend(step: jax.Array, carried: tuple[Weights, Any]) -> tuple[Weights, Any]:
        weights, state = carried
        key = jax.random.fold_in(jax.random.key(SEED), step)
        change, state = optimiser.update(gradient(weights, key), state)
        return optax.apply_updates(weights, change), state

    advance = jax.jit(lambda carried, first, last: jax.lax.fori_loop(first, last, descend, carried))
    history = [(weights, optimiser.init(weights))]
    for first, last in pairwise(steps):
        history.append(advance(history[-1], first, last))
    return [weights for weights, _ in history]


def at_each(history: Sequence[Weights], measure: Callable[[Weights], jax.Array]) -> Array:
    """A measurement of the network, with a row for each checkpoint."""
    compiled = jax.jit(measure)
    return np.array([compiled(weights) for weights in history])


def relative_error(outputs: Array, truth: Array) -> Array:
    """‖output − truth‖ / ‖truth‖ over all points and inputs, for each checkpoint's row of `outputs`."""
    misses = (outputs - truth).reshape(len(outputs), -1)
    return np.asarray(np.linalg.norm(misses, axis=1) / np.linalg.norm(np.ravel(truth)))
