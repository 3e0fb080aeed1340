"""C13-D05: a convolution that keeps only the low Fourier modes, and the error of doing so."""

from functools import cache

import numpy as np

from ch13.maths import Array, fourier
from sweepbook import Band, Choice, Claim, Line, Panel, Points, Slider, Value, View, illustration

X = np.linspace(0, 1, 501)
FIRST_QUARTER = np.linspace(0, 0.25, 2001)
CUTS = np.arange(1, 26)
KERNELS: dict[str, fourier.Spectrum] = {
    "smoothing": lambda k: 1 / (1 + (k / 3) ** 2),
    "identity": np.ones_like,
}
COLORS = {"smoothing": "blue", "identity": "orange"}


def stronger_smoothing(k: Array) -> Array:
    return 1 / (1 + k**2)


def full_output(kernel: str, x: Array) -> Array:
    """Kv with no mode dropped. The smoothing kernel solves u − u''/(6π)² = v, which has a closed form."""
    wave = np.sign(np.sin(2 * np.pi * x).round(12))
    if kernel == "identity":
        return np.asarray(wave)
    return np.asarray(wave * (1 - np.cosh(6 * np.pi * (x % 0.5 - 0.25)) / np.cosh(1.5 * np.pi)))


@cache
def errors(multiplier: fourier.Spectrum) -> Array:
    return np.array([fourier.l2_error(multiplier, fourier.square_wave, cut) for cut in CUTS.tolist()])


@illustration(
    "c13-d05",
    Claim(
        "Keeping more modes never raises the error", lambda table: table.change("l2_error", "k_max") <= 1e-9
    ),
    Claim(
        "An even cut-off adds nothing",
        lambda table: np.allclose(table.change("l2_error", "k_max")[table["k_max"] % 2 == 0], 0),
    ),
    k_max=Slider(1, 25, default=3, label="Highest frequency kept"),
    kernel=Choice({"smoothing": "Smoothing", "identity": "Identity (no smoothing)"}, label="Kernel"),
    modes_kept=Value("Modes kept"),
    l2_error=Value("Error (L2)"),
    tail_bound=Value("Bound on the error"),
    first_dropped=Value("First frequency dropped"),
)
def low_modes(k_max: int, kernel: str) -> View:
    """A square wave through a kernel, with and without its high frequencies."""
    multiplier, here = KERNELS[kernel], k_max - 1
    full, cut = full_output(kernel, X), fourier.truncated(multiplier, fourier.square_wave, k_max, X)
    error, bound = errors(multiplier)[here], fourier.tail_bound(multiplier, fourier.square_wave, k_max)
    smooth, sharp = errors(KERNELS["smoothing"]), errors(KERNELS["identity"])
    dropped = k_max + 1 + k_max % 2 + np.array([0.0, 2.0])
    gain, size = np.asarray(multiplier(dropped)), np.abs(fourier.square_wave(dropped))
    peak = fourier.truncated(multiplier, fourier.square_wave, k_max, FIRST_QUARTER).max()
    return View(
        Panel(
            Band(X, full, cut, color=COLORS[kernel]),
            Line(X, full, label="all modes", color="grey", dash="dash"),
            Line(X, cut, label="low modes only", color=COLORS[kernel], dash="solid"),
            title="The output, whole and cut",
            x_label="position x",
            y_label="output",
        ),
        Panel(
            Line(CUTS, smooth, label="smoothing", color=COLORS["smoothing"], dash="solid"),
            Line(CUTS, sharp, label="identity", color=COLORS["identity"], dash="dashdot"),
            Points(k_max, error, label="now", color="ink", symbol="circle"),
            title="What the cut costs",
            x_label="highest frequency kept",
            y_label="error (log scale)",
            y_scale="log",
        ),
        values={
            "modes_kept": (k_max + 1) // 2,
            "l2_error": error,
            "tail_bound": bound,
            "first_dropped": int(dropped[0]),
            "first_gain": gain[0],
            "first_size": size[0],
            "first_term": gain[0] * size[0],
            "second_term": gain[1] * size[1],
            "peak": peak,
            "overshoots": bool(peak > full.max() and error > 0),
            "bound": "finite" if np.isfinite(bound) else "infinite",
            "stronger_gain": stronger_smoothing(dropped)[0],
            "stronger_error": errors(stronger_smoothing)[here],
        },
        claims={
            "Smoothing gives the smaller error": smooth[here] < sharp[here],
            "Where the bound is finite, neither the error nor any gap between the curves exceeds it": (
                max(error, np.abs(full - cut).max()) <= bound if np.isfinite(bound) else None
            ),
            "Without smoothing, the bound diverges and the cut wave overshoots": (
                np.isinf(bound) and peak > 1.17 if kernel == "identity" else None
            ),
        },
    )
