"""The three architectures. Each has a function that draws its first weights, and one that runs it."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import ArrayLike
from numpy.random import Generator

from ch13.lab.training import Weights


def new_mlp(rng: Generator, sizes: Sequence[int]) -> Weights:
    return [(rng.normal(size=(m, n)) / np.sqrt(m), np.zeros(n)) for m, n in pairwise(sizes)]


def mlp(layers: Weights, v: ArrayLike, σ: Callable[[jax.Array], jax.Array] = jnp.tanh) -> jax.Array:
    """v ← σ(vW + b) in each layer, with no σ in the last."""
    for w, b in layers[:-1]:
        v = σ(jnp.dot(v, w) + b)
    w, b = layers[-1]
    return jnp.add(jnp.dot(v, w), b)


def new_deeponet(rng: Generator, sensors: int, p: int, width: int) -> Weights:
    trunk = new_mlp(rng, [1, width, width, p])
    # Each of the trunk's first units starts as a soft step, somewhere along the interval.
    slopes = 10 * trunk[0][0]
    trunk[0] = slopes, -slopes[0] * rng.uniform(size=width)
    return {"branch": new_mlp(rng, [sensors, width, width, p]), "trunk": trunk}


def trunk(weights: Weights, y: ArrayLike) -> jax.Array:
    """The shapes t_k(y), as columns."""
    return mlp(weights["trunk"], jnp.asarray(y)[:, None])


def deeponet(weights: Weights, a: ArrayLike, y: ArrayLike) -> jax.Array:
    """G(a)(y) = Σ b_k(a) t_k(y), for each row of sensor readings in a."""
    return mlp(weights["branch"], a) @ trunk(weights, y).T


def new_fno(rng: Generator, inputs: int, width: int, k_max: int, depth: int) -> Weights:
    layers = [
        {"W": new_mlp(rng, [width, width]), "R": rng.normal(size=(2, k_max + 1, width, width)) / width**2}
        for _ in range(depth)
    ]
    return {"P": new_mlp(rng, [inputs, width]), "layers": layers, "Q": new_mlp(rng, [width, 1])}


def convolve(r: jax.Array, v: jax.Array) -> jax.Array:
    """Kv = F⁻¹(R · Fv), where R is a complex matrix for each frequency up to k_max, and zero beyond."""
    points = v.shape[1]
    v_hat = jnp.fft.rfft(v, axis=1)[:, : r.shape[1]]
    multiplier = (r[0] + 1j * r[1])[: v_hat.shape[1]]
    return jnp.fft.irfft(jnp.einsum("bki,kij->bkj", v_hat, multiplier), points, axis=1)


def fno(weights: Weights, a: ArrayLike) -> jax.Array:
    """Lift by P, repeat v ← σ(Wv + Kv), and project by Q. The axes of a are input, point and channel."""
    v = mlp(weights["P"], a)
    for layer in weights["layers"]:
        v = jax.nn.silu(mlp(layer["W"], v) + convolve(layer["R"], v))
    return mlp(weights["Q"], v)[..., 0]
