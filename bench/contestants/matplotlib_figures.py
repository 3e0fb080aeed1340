"""The figures of the matplotlib race. Each takes two controls, which have ten stops each."""

import numpy as np
from matplotlib.figure import Figure

STOPS = {"a": [round(0.5 + 0.25 * n, 2) for n in range(10)], "b": [round(0.05 * n, 2) for n in range(10)]}
T = np.linspace(0, 10, 400)
SAMPLE = np.random.default_rng(0).normal(size=2000)


def curves(a, b):
    figure = Figure()
    axes = figure.subplots()
    axes.plot(T, np.exp(-b * T) * np.sin(a * T), label=r"$e^{-bt} \sin at$")
    axes.plot(T, np.exp(-b * T), "--", label="envelope")
    axes.set(xlabel="time", ylabel="height", ylim=(-1.1, 1.1), title=f"a = {a}, b = {b}")
    axes.legend(loc="lower right")
    axes.grid()
    return figure


def histogram(a, b):
    figure = Figure((8, 3.6))
    left, right = figure.subplots(1, 2)
    values = a * SAMPLE + b * SAMPLE**2
    left.hist(values, 30, density=True)
    left.set(xlabel="value", ylabel="density")
    right.scatter(SAMPLE[:200], values[:200] + SAMPLE[200:400], s=12)
    right.set(xlabel="draw", title=f"mean {values.mean():.3f}")
    return figure


FIGURES = {"curves": curves, "histogram": histogram}
