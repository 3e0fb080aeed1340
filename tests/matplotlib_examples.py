"""matplotlib figures of many kinds, each made by a function of no arguments."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import patheffects
from matplotlib.patches import Circle, Wedge

plt.switch_backend("agg")
X = np.linspace(0, 10, 200)
U, V = np.meshgrid(np.linspace(-2, 2, 24), np.linspace(-2, 2, 18))
FIELD = np.sin(2 * U) * np.exp(-(V**2)) + U / 4


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


def curves():
    figure, axes = plt.subplots()
    axes.plot(X, np.sin(X), "--", label=r"$\frac{\sin x}{\sqrt{2\pi}}$")
    axes.plot(X[::10], np.ma.masked_less(np.cos(X[::10]), -0.8), "o-.", mfc="none", label="gaps, 80% B")
    axes.fill_between(X, np.sin(X), alpha=0.3)
    axes.errorbar([2, 5], [0.5, -0.5], 0.2, fmt="s", capsize=4)
    axes.annotate("peak", (1.57, 1), (4, 1.3), arrowprops={"arrowstyle": "->"}, rotation=20)
    axes.set(title="Waves", xlabel="time $t$", ylabel="height")
    axes.legend(loc="upper left", bbox_to_anchor=(1.02, 1))
    axes.secondary_xaxis("top", functions=(np.negative, np.negative))
    axes.grid()
    return figure


def bars_on_a_log_axis():
    figure, axes = plt.subplots(layout="constrained")
    axes.bar(
        ["a", "b", "c"], [1, 30, 900], hatch=["////", "ooo", "xxxx"], color=["gold", "none", "teal"], ec="k"
    )
    axes.set_yscale("log")
    axes.twinx().plot([3, 1, 2], "r", lw=4, solid_capstyle="round")
    return figure


def polar():
    figure, axes = plt.subplots(subplot_kw={"projection": "polar"})
    axes.plot(X, X)
    axes.bar([1, 2], [4, 12], alpha=0.5)
    axes.set_rmax(8)
    return figure


def surface():
    figure, axes = plt.subplots(subplot_kw={"projection": "3d"})
    figure.colorbar(axes.plot_surface(U, V, FIELD, cmap="viridis"), shrink=0.6)
    axes.scatter(*noise(3, 12), color="red")
    axes.plot(np.cos(X), np.sin(X), X / 5, "k")
    return figure


def images():
    figure, ((a, b), (c, d)) = plt.subplots(2, 2)
    figure.colorbar(a.imshow(np.ma.masked_greater(FIELD, 1), origin="lower", cmap="RdBu"))
    b.imshow(FIELD, interpolation="bicubic", alpha=0.6)
    c.imshow(np.dstack([U > 0, V > 1, FIELD > 0]) * 1.0).set_clip_path(
        Circle((12, 9), 8, transform=c.transData)
    )
    d.imshow(np.add.outer(np.arange(900), np.arange(1200) ** 1.1), extent=(3, 0, 0, 1), aspect="auto")
    return figure


def photograph():
    rows, columns = np.mgrid[:900, :1200]
    colors = np.dstack([rows / 900, columns / 1200, np.sin(rows * columns / 4e4) ** 2])
    figure, axes = plt.subplots()
    axes.imshow(np.clip(colors + noise(900, 1200, 3) / 30, 0, 1))
    return figure


def fields():
    figure, ((a, b), (c, d)) = plt.subplots(2, 2)
    a.contourf(U, V, FIELD)
    a.clabel(a.contour(U, V, FIELD, 3, colors="k"))
    b.pcolormesh(U, V, FIELD, shading="gouraud")
    c.pcolormesh(U, V, FIELD)
    c.quiver(U[::3, ::3], V[::3, ::3], -V[::3, ::3], U[::3, ::3])
    d.streamplot(U, V, -V, U, density=0.4)
    d.tripcolor(*noise(2, 9) / 2, noise(9), shading="gouraud")
    return figure


def crowds():
    figure, (a, b) = plt.subplots(1, 2)
    a.scatter(*noise(2, 60), c=noise(60), s=200 * noise(60) ** 2, alpha=0.6)
    b.plot(*noise(2, 8000), ".", alpha=0.2)
    b.inset_axes((0.6, 0.7, 0.35, 0.25)).hist(noise(300))
    return figure


def effects():
    with plt.style.context("dark_background"):
        figure = plt.figure(dpi=130, figsize=(5, 3))
        left, right = figure.subfigures(1, 2)
        left.subplots().pie([3, 2, 1], labels=["x", "y", "z"], shadow=True, explode=[0.1, 0, 0])
        axes = right.subplots()
        axes.add_patch(Wedge((0.5, 0.5), 0.4, 0, 270, width=0.2))
        axes.text(
            0.1, 0.8, "halo", size=24, path_effects=[patheffects.withStroke(linewidth=4, foreground="r")]
        )
        figure.suptitle("Dark")
    return figure


def from_pandas():
    table = pd.DataFrame(noise(30, 2).cumsum(0), pd.date_range("2020-01-01", periods=30), ["up", "down"])
    return table.plot(subplots=True)


def from_seaborn():
    table = pd.DataFrame({"x": noise(40), "y": noise(2, 40)[1], "group": ["a", "b"] * 20})
    with sns.axes_style("darkgrid"):
        return sns.jointplot(table, x="x", y="y", hue="group", height=4)


def seaborn_heatmap():
    return sns.heatmap(FIELD[::4, ::4], annot=True)


EXAMPLES = [
    curves,
    bars_on_a_log_axis,
    polar,
    surface,
    images,
    photograph,
    fields,
    crowds,
    effects,
    from_pandas,
    from_seaborn,
    seaborn_heatmap,
]
