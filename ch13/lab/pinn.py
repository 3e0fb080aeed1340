"""A physics-informed network for the cooling rod: u_t = u_xx, u = 0 at both ends, u(x, 0) = sin πx."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax.flatten_util import ravel_pytree

from ch13.lab import training
from ch13.lab.networks import mlp, new_mlp
from ch13.lab.training import Weights
from ch13.maths import Array, heat
from sweepbook import shared

END = 0.5
RATE, STEPS, BATCH, DAMPING = 0.2, training.checkpoints(500), 48, 1e-7
# Training draws its points at random, so it never meets this grid.
X, T = np.linspace(0, 1, 41), np.linspace(0, END, 41)
EXACT = np.outer(heat.decay(1, T), heat.sine_series([1], X))


class Run(NamedTuple):
    """By checkpoint: u[t, x], its relative error, and the losses of the equation, the ends and the start."""

    fields: Array
    errors: Array
    losses: Array


def u(weights: Weights, x: jax.Array, t: jax.Array) -> jax.Array:
    return mlp(weights, jnp.stack([2 * x - 1, 2 * t / END - 1], axis=-1))[..., 0]


def derivative(f: Callable[[jax.Array], jax.Array]) -> Callable[[jax.Array], jax.Array]:
    """f′ at each point, exactly, by automatic differentiation."""
    return lambda s: jax.jvp(f, (s,), (jnp.ones_like(s),))[1]


def residuals(weights: Weights, x: jax.Array, t: jax.Array) -> jax.Array:
    """Those of the equation at (x, t), of the nearer end at t, and of the start at x."""
    u_t = derivative(lambda t: u(weights, x, t))(t)
    u_xx = derivative(derivative(lambda x: u(weights, x, t)))(x)
    return jnp.stack([u_t - u_xx, u(weights, jnp.round(x), t), u(weights, x, 0 * t) - jnp.sin(jnp.pi * x)])


def gauss_newton(weights: Weights, key: jax.Array, w0: float) -> Weights:
    """Jᵀ(JJᵀ + μI)⁻¹r, where ‖r‖² is the loss on a fresh batch and J holds its entries' gradients."""
    x, s = jax.random.uniform(key, (2, BATCH))
    # Squaring puts more of the points early, when the rod changes fastest.
    t = END * s**2
    θ, unflatten = ravel_pytree(weights)

    def weighted(θ: jax.Array, x: jax.Array, t: jax.Array) -> jax.Array:
        return residuals(unflatten(θ), x, t) * jnp.sqrt(jnp.array([1, 1, w0]) / BATCH)

    r = jax.vmap(weighted, (None, 0, 0))(θ, x, t).ravel()
    j = jax.vmap(jax.jacrev(weighted), (None, 0, 0))(θ, x, t).reshape(len(r), len(θ))
    μ = r @ r + DAMPING
    return unflatten(j.T @ jnp.linalg.solve(j @ j.T + μ * jnp.eye(len(r)), r))


@shared
def run(w0: float) -> Run:
    weights = new_mlp(np.random.default_rng(training.SEED), [2, 16, 16, 1])
    history = training.train(partial(gauss_newton, w0=w0), weights, optax.sgd(RATE), STEPS)
    x, t = map(jnp.asarray, np.meshgrid(X, T))
    fields = training.at_each(history, lambda weights: u(weights, x, t))
    squares = training.at_each(history, lambda weights: residuals(weights, x, t) ** 2)
    return Run(fields, training.relative_error(fields, EXACT), squares.mean(axis=(2, 3)))
