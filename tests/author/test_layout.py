import pandas as pd
import pytest

from sweepbook import (
    Bars,
    BookError,
    Checkbox,
    Contour,
    Heatmap,
    Line,
    Panel,
    Points,
    Slider,
    View,
    illustration,
)
from sweepbook.draw.layout import Drawing
from sweepbook.draw.plotly import marks_json
from sweepbook.model.plotly_figure import whole_figure
from sweepbook.sweep.run import sweep

X = [0, 1]


def scenes(function, **controls):
    drawing = Drawing(sweep(illustration("a", **controls)(function)))
    return [drawing.scenes(drawing.sweep.grid.state(n))[0] for n in range(drawing.sweep.grid.size)]


def test_a_mark_that_comes_and_goes_moves_no_other_colour_and_no_axis():
    def view(on):
        return View(Panel(Line(X, X) if on else None, Points(X, X) if on else None, Line(X, X)))

    without, with_all = (scene.layout for scene in scenes(view, on=Checkbox()))
    assert without.marks == with_all.marks[2:]
    assert (without.x, without.y) == (with_all.x, with_all.y)


def test_a_list_that_grows_leaves_the_colour_of_what_follows_it():
    found = scenes(lambda n: View([Panel((Line(X, X) for _ in range(n)), Line(X, X))]), n=Slider(0, 2))
    assert [[mark.color for mark in scene.layout.marks] for scene in found] == [
        ["green"],
        ["blue", "green"],
        ["blue", "orange", "green"],
    ]


def test_named_rows_are_read_from_the_top():
    (scene,) = scenes(lambda: View(Panel(Heatmap(["a", "b"], ["top", "bottom"], [[1, 2], [3, 4]]))))
    assert scene.layout.y.ticks == ((0, "bottom"), (1, "top"))
    assert [array.tolist() for array in scene.arrays[0]] == [[0, 1], [1, 0], [1, 2, 3, 4]]


def test_a_plotly_dict_may_hold_pandas_columns_of_words():
    figure = {"data": [{"type": "bar", "x": pd.Series(["a", "b"]), "y": pd.Series([1, 2])}]}
    (scene,) = scenes(lambda: View(figure))
    (bars,) = whole_figure(scene.layout.marks[0], scene.arrays[0])["data"]
    assert (bars["x"], bars["y"].tolist()) == (["a", "b"], [1, 2])


def test_bars_with_their_arguments_swapped_are_refused():
    with pytest.raises(BookError, match=r"Bars\(names, heights\)"):
        Bars([1, 2], ["a", "b"])


def advice(*marks, **options):
    drawing = Drawing(sweep(illustration("a", n=Slider(1, 2))(lambda n: View(Panel(*marks, **options)))))
    return " ".join(map(str, drawing.warnings()))


def test_a_log_axis_with_nothing_to_show_is_noted():
    assert "no number above zero" in advice(Line(X, [-1, -2]), y_scale="log")
    assert not advice(Line([0, 1, 2], [-1, 2, 3]), y_scale="log")


def test_tex_in_a_label_is_noted_and_money_is_not():
    assert "'$1/R_0$' is shown as typed" in advice(Line(X, X, label="$1/R_0$"))
    assert "plain text" in advice(Line(X, X), x_label=r"angle $\theta$")
    assert not advice(Line(X, X, label="from $5 to $10"), y_label="cost_1 ($) or cost_2 ($)")


def test_red_is_not_mistaken_for_grey():
    with pytest.raises(BookError, match=r"The nearest is 'orange'\. Choose from"):
        Line(X, X, color="red")


def test_a_contours_edge_does_not_strike_out_its_labels():
    z = [[0, 1], [1, 2]]
    scene, _ = scenes(lambda n: View(Panel(Heatmap(X, X, z), Contour(X, X, z))), n=Slider(0, 1))
    edge, line = (trace["contours"] for trace in marks_json(scene.layout)[1]["traces"])
    assert edge["showlabels"]
    assert "var(--paper)" in line["labelfont"]["shadow"]
