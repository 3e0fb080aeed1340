"""The models that every contestant builds."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np


class Curves(NamedTuple):
    """`curves` gives, for one state, a list of curves over `x` for each panel."""

    x: np.ndarray
    stops: dict[str, list[float]]
    curves: Callable


class Field(NamedTuple):
    """For one state, `heights` gives a heatmap over `x` and `x`, and `point` a place on it."""

    x: np.ndarray
    stops: dict[str, list[float]]
    heights: Callable
    point: Callable | None = None


def steps(start, step, count):
    return [round(start + step * index, 6) for index in range(count)]


ROD, TIME, BAND = np.linspace(0, 1, 201), np.linspace(0, 12, 400), np.linspace(0.05, 3, 300)


def heat(t):
    modes = np.arange(1, 40, 2)[:, None] * np.pi
    return [[(4 / modes * np.exp(-(modes**2) * t) * np.sin(modes * ROD)).sum(axis=0)]]


def resonance(damping, natural):
    response = 1 / (natural**2 - BAND**2 + 2j * damping * natural * BAND)
    return [[np.abs(response)], [np.angle(response)]]


def ringing(frequency, decay, phase):
    envelope, angle = np.exp(-decay * TIME), frequency * TIME + phase
    position = envelope * np.cos(angle)
    return [[position, envelope], [-decay * position - frequency * envelope * np.sin(angle)]]


def mixture(apart, width, share):
    def bell(centre, spread):
        return np.exp(-0.5 * ((BAND - centre) / spread) ** 2) / spread

    first, second = share * bell(1.5 - apart / 2, 0.2), (1 - share) * bell(1.5 + apart / 2, width)
    return [[first + second], [first / (first + second)]]


SIDE = np.linspace(-1, 1, 128)
EAST, NORTH = np.meshgrid(SIDE, SIDE)
SOURCES = [(-0.41, 0.13), (0.35, -0.27)]


def ripples(t):
    """Waves from two sources, placed so that no symmetry helps a compressor."""
    return sum(np.cos(8 * np.hypot(EAST - x, NORTH - y) - t) for x, y in SOURCES) / 2


@cache
def still_ripples():
    return ripples(0)


def spiral(t):
    return t / 7 * np.cos(2 * t), t / 7 * np.sin(2 * t)


@cache
def reaction():
    """Fifty moments of a Gray–Scott pattern that has filled its square with sharp stripes."""
    chance = np.random.default_rng(0)
    v = np.kron(chance.random((32, 32)) < 0.15, np.full((4, 4), 0.5)) + 0.02 * chance.random((128, 128))
    u, moments = 1 - v, []

    def spread(z):
        return np.roll(z, 1, 0) + np.roll(z, -1, 0) + np.roll(z, 1, 1) + np.roll(z, -1, 1) - 4 * z

    for step in range(2000):
        made = u * v * v
        u, v = u + 0.16 * spread(u) - made + 0.035 * (1 - u), v + 0.08 * spread(v) + made - 0.095 * v
        moments += [v] if step >= 1000 and step % 20 == 0 else []
    return moments


@cache
def wide_waves():
    side = np.linspace(-1, 1, 256)
    return sum(np.exp(8j * np.hypot(side - x, side[:, None] - y)) for x, y in SOURCES) / 2


def wide_ripples(t):
    """`ripples` on 256 × 256 points, at so little cost that a build's time is its own."""
    return np.cos(t) * wide_waves().real + np.sin(t) * wide_waves().imag


@cache
def scenery(width, height):
    """Colours with a photograph's spectrum and grain, as bytes."""
    chance = np.random.default_rng(0)
    frequency = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width)) + 1 / width
    noise = np.fft.rfft2(chance.standard_normal((3, height, width), np.float32))
    layers = np.fft.irfft2(noise / frequency.astype(np.float32) ** np.float32([[[1.3]], [[1.8]], [[1.8]]]))
    layers /= layers.std(axis=(1, 2), keepdims=True)
    colors = np.moveaxis(layers, 0, 2) @ np.float32([[45, 45, 45], [20, -10, 0], [0, -5, 25]])
    return (128 + colors + chance.standard_normal(colors.shape, np.float32)).clip(0, 255).astype(np.uint8)


def photograph(n, width, height):
    """The scenery under the nth of fifty gamma curves."""
    curve = np.rint(255 * np.linspace(0, 1, 256) ** (0.5 + n / 40)).astype(np.uint8)
    return curve[scenery(width, height)]


MODELS = {
    "heat-50": Curves(ROD, {"t": steps(0.002, 0.004, 50)}, heat),
    "resonance-250": Curves(
        BAND, {"damping": steps(0.1, 0.02, 25), "natural": steps(0.8, 0.1, 10)}, resonance
    ),
    "ringing-10000": Curves(
        TIME,
        {"frequency": steps(1, 0.1, 25), "decay": steps(0, 0.02, 20), "phase": steps(0, 0.1, 20)},
        ringing,
    ),
    "mixture-10000": Curves(
        BAND,
        {"apart": steps(0, 0.08, 25), "width": steps(0.1, 0.02, 20), "share": steps(0.03, 0.045, 20)},
        mixture,
    ),
    "point-over-field-50": Field(SIDE, {"t": steps(0, 0.125, 50)}, lambda t: still_ripples(), spiral),
    "field-50": Field(SIDE, {"t": steps(0, 0.125, 50)}, ripples),
    "sharp-field-50": Field(SIDE, {"t": steps(0, 1, 50)}, lambda t: reaction()[round(t)]),
    "ringing-100000": Curves(
        TIME,
        {"frequency": steps(1, 0.05, 50), "decay": steps(0, 0.008, 50), "phase": steps(0, 0.05, 40)},
        ringing,
    ),
}
