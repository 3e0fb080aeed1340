import pandas as pd
import pytest

from sweepbook import Bars, BookError, Checkbox, Heatmap, Line, Panel, Points, Slider, View, illustration
from sweepbook.draw.layout import Drawing
from sweepbook.model.opaque import whole_figure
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
