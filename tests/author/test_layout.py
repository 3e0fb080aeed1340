import re

import numpy as np
import pint
import pytest

from sweepbook import (
    Arrow,
    Bars,
    BookError,
    Checkbox,
    Contour,
    ErrorBars,
    Heatmap,
    Image,
    Line,
    Panel,
    Points,
    Slider,
    Steps,
    View,
    illustration,
)
from sweepbook.draw.colors import LUMINANCE, css, rgb
from sweepbook.draw.computed import computed_columns
from sweepbook.draw.layout import Drawing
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


def test_bars_with_their_arguments_swapped_are_refused():
    with pytest.raises(BookError, match=r"Bars\(names, heights\)"):
        Bars([1, 2], ["a", "b"])


def advice(*marks, **options):
    drawing = Drawing(sweep(illustration("a", n=Slider(1, 2))(lambda n: View(Panel(*marks, **options)))))
    return " ".join(map(str, drawing.warnings()))


def test_a_log_axis_with_nothing_to_show_is_noted():
    assert "no number above zero" in advice(Line(X, [-1, -2]), y_scale="log")
    assert not advice(Line([0, 1, 2], [-1, 2, 3]), y_scale="log")


@pytest.mark.parametrize(
    ("given", "color"),
    [
        ("red", "red"),
        ("Gray", "grey"),
        ("r", "red"),
        ("tab:green", "green"),
        ("C1", "orange"),
        ("#ABC", "#aabbcc"),
        ("navy", "#000080"),
        ("rgb(1, 2, 3)", "#010203"),
    ],
)
def test_any_colour_is_taken(given, color):
    assert Line(X, X, color=given).style.color == color


def test_a_dark_colour_is_lightened_only_in_the_dark_theme():
    assert css("#ffcc00") == "#ffcc00"
    light, dark = re.fullmatch(r"light-dark\((.*),(.*)\)", css("#000080")).groups()
    assert (light, rgb(dark) @ LUMINANCE) == ("#000080", pytest.approx(110, abs=1))


POLAR = np.outer([1, 2], np.cos([0, 1, 2])), np.outer([1, 2], np.sin([0, 1, 2]))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Line(X, X, color="grean"), "Did you mean 'green'"),
        (lambda: Line(X, X, color=(1, 0, 0)), "A colour is a name or a code"),
        (lambda: Line(X, X, opacity=50), "opacity must be one number from 0 to 1"),
        (lambda: Line(X, X, width=[1, 2]), "must be one number"),
        (lambda: Line(X, np.ones((3, 2))), "Give each row a Line of its own"),
        (lambda: Line(range(5), [10, 1000, "n/a", 3, 20]), "'n/a', at index 2"),
        (lambda: Heatmap(*POLAR, np.ones((2, 3))), "needs a rectangular grid"),
        (lambda: Heatmap([1, 2, 3], X, np.ones((3, 2))), "Transpose z"),
        (lambda: Heatmap(X, X, [["a", "b"], ["c", "d"]]), "z must be numbers"),
        (lambda: Contour(X, X, np.eye(2), levels=10), "a list of the heights"),
        (lambda: Arrow(np.ones((2, 3)), 0, np.ones((3, 4)), 0), "must have one shape"),
        (lambda: Image(np.full((2, 2, 3), 200.0)), "Divide them by 255"),
        (lambda: Image(np.ones((3, 8, 8))), r"shape \(3, 8, 8\)"),
        (lambda: Points(X, X, color=["setosa", "virginica"]), "no colour 'setosa'"),
        (lambda: Points(X, X, size=[1, -1]), "from 0 to 500"),
        (lambda: Points(X, X, drag="a"), "a single point"),
        (lambda: Panel(aspect=30), "from 0.5 to 4"),
        (lambda: Panel(z_range=(1, 0)), "rising"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises(BookError, match=message):
        make()


@pytest.mark.parametrize(
    ("mark", "message"),
    [
        (lambda a, b: Points(a, 0, drag="aa"), "drags 'aa', which is no slider. Did you mean 'a'"),
        (lambda a, b: Points(a, 0, drag=("a", "b")), "drags 'b', but does not move with that slider"),
        (lambda a, b: Points("one", a, drag="a"), "needs numbers"),
    ],
)
def test_a_point_must_follow_the_sliders_that_it_drags(mark, message):
    with pytest.raises(BookError, match=message):
        scenes(lambda a, b: View(Panel(mark(a, b))), a=Slider(0, 1), b=Slider(0, 1))


def test_twelve_lines_differ_in_colour_and_thirty_six_in_colour_or_dash():
    (scene,) = scenes(lambda: View(Panel([Line(X, X) for _ in range(36)])))
    looks = [(mark.color, mark.pattern) for mark in scene.layout.marks]
    assert (len({color for color, _ in looks[:12]}), len(set(looks))) == (12, 36)


def test_over_a_heatmap_lines_and_contours_are_solid_and_have_a_pale_edge():
    z = np.eye(2)
    (scene,) = scenes(lambda: View(Panel(Heatmap(X, X, z), Contour(X, X, z), Line(X, X))))
    for edge, line, *_ in scene.layout.shapes[1:]:
        assert (edge.color, edge.corners, line.dash) == ("paper", line.corners, "solid")
        assert edge.width > line.width


def test_arrows_and_fields_take_a_meshgrid_of_either_indexing():
    x, y = np.meshgrid([1.0, 2, 3], [10.0, 20])
    assert Arrow(x, y, x + 1, 0).to_x.tolist() == [2, 3, 4, 2, 3, 4]
    assert Heatmap(x, y, x + y).data == Heatmap(x.T, y.T, (x + y).T).data


def test_steps_take_the_edges_of_a_histogram():
    (scene,) = scenes(lambda: View(Panel(Steps([0, 1, 3], [5, 7]))))
    arrays = scene.named(0)
    assert list(zip(arrays["start"], arrays["end"], arrays["y"], strict=True))[:2] == [(0, 1, 5), (1, 3, 7)]


@pytest.mark.parametrize(
    ("start", "end", "texts"),
    [
        ("1987", "2024", ["1990", "2000", "2010", "2020"]),
        ("2020-01-15", "2020-11-01", ["2020-03", "2020-05", "2020-07", "2020-09", "2020-11"]),
        ("2024-03-01", "2024-03-20", ["2024-03-04", "2024-03-11", "2024-03-18"]),
        (
            "2024-03-01T17:00",
            "2024-03-02T03:00",
            ["18:00\n2024-03-01", "20:00", "22:00", "00:00\n2024-03-02", "02:00"],
        ),
    ],
)
def test_dates_have_round_ticks(start, end, texts):
    dates = np.array([start, end], "M8[m]")
    (scene,) = scenes(lambda: View(Panel(Line(dates, X))))
    assert [text for _, text in scene.layout.x.ticks] == texts
    (scene,) = scenes(lambda: View(Panel(Points(dates[0], 0), x_range=tuple(dates.tolist()))))
    assert [text for _, text in scene.layout.x.ticks] == texts


def test_an_axis_of_dates_takes_nothing_else():
    line = Line(np.array(["2020", "2024"], "M8[D]"), X)
    for panel in (
        Panel(line, Points(2021, 1)),
        Panel(line, Points("2021", 1)),
        Panel(line, x_range=(2020, 2024)),
    ):
        with pytest.raises(BookError, match="x axis holds dates"):
            scenes(lambda panel=panel: View(panel))
    assert scenes(lambda: View(Panel(line, Points([], []))))[0].layout.x.ticks[0][1] == "2020"


def test_an_axis_is_headed_by_its_unit():
    units = pint.UnitRegistry()
    (scene,) = scenes(lambda: View(Panel(ErrorBars(X, X * units.m, 50 * units.cm))))
    assert (scene.layout.y.label, scene.named(0)["high"].tolist()) == ("meter", [0.5, 1.5])


def test_a_shape_that_is_the_authors_array_adds_no_column_and_bars_add_two_constant_ones():
    swept = sweep(illustration("a", n=Slider(1, 9))(lambda n: View(Panel(Line(X, [0, n]), Bars(X, [n, 1])))))
    line, bars = (computed_columns(swept.panels[0], Drawing(swept).layouts[0], mark, {}) for mark in (0, 1))
    assert (line, [column.over for column in bars]) == ([], [(), ()])


def test_kept_contours_are_those_that_would_be_traced():
    def traced(tilt, known):
        def view(n):
            return View(Panel(Contour(X, X, [[0, n], [tilt, 9]])))

        swept = sweep(illustration("a", n=Slider(1, 9))(view))
        return [
            each.items() for each in computed_columns(swept.panels[0], Drawing(swept).layouts[0], 0, known)
        ]

    known = {}
    assert traced(1, known) == traced(1, known) == traced(1, {}) != traced(2, known) == traced(2, {})
    assert len(known) == 2


def test_a_contour_of_another_field_leaves_the_colour_axis_alone():
    marks = Heatmap(X, X, [[1, 2], [3, 8]]), Contour(X, X, [[-270, 0], [0, 270]])
    for z_range, ends in ((None, (1, 8)), ((0, 10), (0, 10))):
        (scene,) = scenes(lambda z_range=z_range: View(Panel(marks, z_range=z_range)))
        assert (scene.layout.z.low, scene.layout.z.high) == ends
        assert scene.layout.shapes[1][-1].texts[::5] == ("−250", "0", "250")
