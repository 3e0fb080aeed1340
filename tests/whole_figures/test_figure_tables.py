"""What `diff` sees of a matplotlib or Plotly figure, and what a sweep leaves behind."""

import json

import matplotlib.pyplot as plt
import numpy as np
import plotly.graph_objects as go
import pytest
from matplotlib_examples import EXAMPLES, FIELD, U, V, X

from sweepbook import Line, Panel, Slider, View, illustration
from sweepbook.errors import BookError
from sweepbook.model.whole_figure import Figures, capture
from sweepbook.sweep.compare import compare
from sweepbook.sweep.run import sweep
from sweepbook.sweep.tables import table_text


def swept(model, last=1):
    return sweep(illustration("demo", n=Slider(list(range(last + 1))))(model))


def table(make):
    return json.loads(table_text(swept(lambda n: View(Panel(make())), last=0)))


def drawn(draw, **options):
    def make():
        figure, axes = plt.subplots(subplot_kw=options)
        draw(axes)
        return figure

    return table(make)


@pytest.mark.parametrize(
    ("draw", "old", "new"),
    [
        (lambda axes, k: axes.plot(X, np.sin(k * X)), 1, 1.01),
        (lambda axes, k: axes.plot(X, X, label=k), "up", "down"),
        (lambda axes, k: [axes.plot([0, n + k * (n == 19)]) for n in range(20)], 0, 1),
        (lambda axes, k: axes.bar(["a", "b"], [1, k]), 2, 3),
        (lambda axes, k: axes.bar(["a", k], [1, 2]), "b", "c"),
        (lambda axes, k: axes.scatter([1, 2], [1, 2], c=[0, k]), 1, 2),
        (lambda axes, k: axes.fill_between(X, k * X), 1, 2),
        (lambda axes, k: axes.imshow(FIELD[:, ::k]), 1, -1),
        (lambda axes, k: axes.pcolormesh(FIELD, vmax=k), 1, 2),
        (lambda axes, k: axes.contour(FIELD, [0, k]), 0.5, 0.6),
        (lambda axes, k: axes.quiver(U, V, k * U, V), 1, -1),
        (lambda axes, k: axes.annotate("here", (k, 0.5)), 0.2, 0.3),
        (lambda axes, k: axes.set_title(k), "Warm", "Cold"),
        (lambda axes, k: axes.set_xlim(0, k), 1, 2),
        (lambda axes, k: axes.set_yscale(k), "linear", "log"),
    ],
)
def test_a_change_of_a_matplotlib_figures_meaning_is_reported(draw, old, new):
    assert compare(drawn(lambda axes: draw(axes, old)), drawn(lambda axes: draw(axes, new)))


def test_a_surface_is_guarded():
    tables = [drawn(lambda a, z=z: a.plot_surface(U, V, z), projection="3d") for z in (FIELD, FIELD**3)]
    assert compare(*tables)


@pytest.mark.parametrize("example", [each for each in EXAMPLES if each.__name__ != "photograph"])
def test_fonts_and_resolution_change_no_table(example):
    before = table(example)
    with plt.rc_context({"font.family": "serif", "figure.dpi": 60, "lines.linewidth": 3}):
        assert compare(before, table(example)) == []


def test_round_off_on_a_log_axis_is_no_change():
    tables = [drawn(lambda axes, k=k: axes.semilogy(X, k * np.exp(-X))) for k in (1, 1 + 1e-14)]
    assert compare(*tables) == []


def plotly_table(kind=go.Bar, x=("a", "b"), name="sales", level=1.5, **layout):
    return table(lambda: go.Figure(kind(x=x, y=[1, 2], name=name), layout).add_hline(level))


@pytest.mark.parametrize(
    "change",
    [{"kind": go.Scatter}, {"x": ("b", "a")}, {"name": "costs"}, {"level": 1.6}, {"yaxis": {"type": "log"}}],
)
def test_a_change_of_a_plotly_figures_meaning_is_reported(change):
    assert compare(plotly_table(), plotly_table(**change))


@pytest.mark.parametrize("change", [{"level": 1.5 + 1e-15}, {"font": {"size": 30}}, {"template": "ggplot2"}])
def test_a_plotly_figures_looks_and_round_off_are_not(change):
    assert compare(plotly_table(), plotly_table(**change)) == []


def test_a_state_closes_its_figures_and_no_others():
    mine, counts = plt.figure(), []

    def model(n):
        counts.append(len(plt.get_fignums()))
        plt.figure()
        return View(Panel(plt.subplots()[1]))

    before = plt.get_fignums()
    swept(model, last=2)
    assert set(counts) == {len(before)}
    assert plt.get_fignums() == before
    plt.close(mine)


def test_a_part_that_holds_still_is_stored_once_and_the_box_holds_still():
    def model(n):
        axes = plt.subplots()[1]
        axes.plot(X, np.sin(X + n))
        axes.set(ylim=(-1, 1), title="tall\n" * n)
        return View(Panel(axes))

    parts = swept(model, last=2).panels[0].figures.parts
    moving = {name for (_, name), part in parts.items() if len(part.pool) > 1}
    assert moving == {"axes1/line2d1", "axes1/text1"}


def test_the_number_of_figures_may_change():
    result = swept(lambda n: View(Panel(Figures(capture(plt.subplots()[0]) for _ in range(n)))), last=2)
    assert [len(result.panels[0].figures.at((n,))) for n in range(3)] == [0, 1, 2]


def test_a_figure_shares_its_panel_with_no_mark():
    with pytest.raises(BookError, match="fills its panel"):
        Panel(go.Figure(), Line([1], [1]))


def test_the_alt_text_is_the_figures_own_words_unless_given():
    axes = plt.subplots()[1]
    axes.set(title="Cooling", xlabel="time $t$", ylabel="heat")
    assert Panel(axes).words.alt == "Cooling. heat – time t."
    assert Panel(axes, alt="It cools.").words.alt == "It cools."
