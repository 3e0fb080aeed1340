import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sweepbook import (
    Bars,
    BookError,
    Choice,
    Claim,
    Follow,
    Heatmap,
    Line,
    Panel,
    Points,
    Slider,
    Value,
    View,
    illustration,
)
from sweepbook.draw.layout import Drawing
from sweepbook.sweep.assemble import assemble, undefined_values
from sweepbook.sweep.record import record
from sweepbook.sweep.run import sweep
from sweepbook.sweep.tables import table_text

X = np.linspace(0, 1, 50)


def swept(function, *claims, **declared):
    return sweep(illustration("demo", *claims, **{"n": Slider(0, 3), **declared})(function))


def test_a_table_stores_each_value_over_the_controls_that_move_it():
    def model(n, k):
        odd = [np.nan, np.inf, -np.inf, 1 / 3][n]
        return View(
            values={"both": n * k, "k2": 2 * k, "one": "a<b", "odd": odd, "big": n > 1, "tiny": 1e-13 * n}
        )

    result = swept(model, k=Choice([1, 10], default=10), tiny=Value(zero=2.5e-13))
    table = json.loads(table_text(result), parse_constant=pytest.fail)
    assert table["controls"][1] == {"name": "k", "values": [1, 10], "default": 10}
    assert table["values"] == {
        "both": {"over": ["n", "k"], "data": [0, 0, 1, 10, 2, 20, 3, 30]},
        "k2": {"over": ["k"], "data": [2, 20]},
        "one": {"over": [], "data": ["a<b"]},
        "odd": {"over": ["n"], "data": ["nan", "inf", "-inf", 0.333333333]},
        "big": {"over": ["n"], "data": [False, False, True, True]},
        "tiny": {"over": ["n"], "data": [0, 0, 0, 3e-13]},
    }
    assert "'odd' is NaN in 2 of 8 states, such as n=0, k=1" in undefined_values(result)[0]


def test_the_table_is_the_same_wherever_the_sweep_was_cut():
    def model(n, k):
        return View(Panel([Line(X, np.sin(n * X + i)) for i in range(k)]), values={"v": n / k})

    made = illustration("demo", n=Slider(0, 6), k=Slider(1, 3))(model)
    blocks = [block for start, stop in [(0, 1), (1, 8), (8, 21)] for block in record(made, start, stop)]
    assert table_text(assemble(made, blocks)) == table_text(sweep(made))


def test_claims_count_the_states_in_which_they_apply():
    rising = Claim("It rises", lambda table: table.change("v", "n") >= 0)
    result = swept(lambda n: View(values={"v": n}, claims={"Positive": n > 0 if n else None}), rising)
    assert result.claims == (("Positive", 3), ("It rises", 4))


def test_a_false_claim_about_the_table_names_the_state():
    with pytest.raises(BookError, match=r'at n=3: the claim "It rises" is false'):
        swept(
            lambda n: View(values={"v": n % 3}), Claim("It rises", lambda table: table.change("v", "n") >= 0)
        )


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (lambda n: View(claims={"Small": n < 2}), 'at n=2: the claim "Small" is false'),
        (lambda n: View(claims={"Never": None}), "never applies"),
        (lambda n: View(claims={"Odd": np.nan}), "must be True, False or None"),
        (lambda n: View(values={"v": 1} if n != 2 else {}), "at n=2: the value 'v' is missing"),
        (lambda n: View(values={"v": X}), "'v' is ndarray"),
        (lambda n: View(values={"n": n}), "a value and a control named 'n'"),
        (lambda n: View(values={"v": 1 / (n - 1)}), "at n=1: ZeroDivisionError"),
        (lambda n: None, "returned NoneType"),
        (lambda n: View(Line(X, X)), "A View holds panels"),
        (lambda n: View(*[Panel()] * (1 + n)), "at n=1: the number of panels"),
        (lambda n: View(Panel(Line(X, X[1:]))), "x has 50 and y has 49"),
        (lambda n: View(Panel(Line(X, X * 1j))), "y holds complex numbers"),
        (lambda n: View(Panel(Line(X[:4], [10, 1000, "n/a", 3]))), "the word 'n/a', at index 2"),
        (lambda n: View(Panel(Line(X[:4], np.array([10, 1000, "n/a", 3])))), "such as '10', beside 'n/a'"),
        (lambda n: View(Panel(Points(X[:3], pd.Series(["1.5", "--", "2"])))), "such as '1.5', beside '--'"),
        (lambda n: View(Panel(Heatmap(X, X[:3], np.zeros((50, 3))))), "Transpose"),
        (lambda n: View(Panel(y_range=(0, 1), y_scale="log")), "above 0"),
    ],
)
def test_a_mistake_names_the_illustration_and_the_authors_file(model, words):
    with pytest.raises(BookError, match=r"test_sweep\.py:\d+: Illustration 'demo'") as caught:
        swept(model)
    assert words in str(caught.value)


def smallness(n):
    return {
        "Never negative": n >= 0,
        f"{n} is small": n < 3,  # second
    }


def claiming(n):
    return View(
        claims={
            "Whole": n % 1 == 0,
            "Not two": n != 2,  # first
        }
    )


@pytest.mark.parametrize(
    ("model", "mark"), [(claiming, "# first"), (lambda n: View(claims=smallness(n)), "# second")]
)
def test_a_false_claim_names_its_own_line(model, mark):
    with pytest.raises(BookError) as caught:
        swept(model)
    assert Path(__file__).read_text().splitlines()[caught.value.where.line - 1].endswith(mark)


def test_a_missing_value_from_pandas_is_undefined():
    column = pd.array([3, None, 1, 2], dtype="Int64")
    result = swept(lambda n: View(values={"v": column[n]}))
    np.testing.assert_array_equal(result.values["v"].items(), [3, np.nan, 1, 2])


def test_lists_columns_and_words_are_all_data():
    frame = pd.DataFrame({"name": ["b", "a"], "count": pd.array([3, None], dtype="Int64")}, index=[7, 2])
    drawing = Drawing(
        swept(lambda n: View(Panel(Bars(frame["name"], frame["count"]), Points(["a", "c"], n))))
    )
    (scene,) = drawing.scenes((2,))
    assert scene.layout.x.categories == ("b", "a", "c")
    np.testing.assert_array_equal(scene.arrays, [[[0, 1], [3, np.nan]], [[1, 2], [2, 2]]])


@pytest.mark.parametrize(("y_range", "distinct"), [(None, 1), (Follow("k"), 2), (Follow(), 8), ((0, 5), 1)])
def test_an_axis_holds_still_unless_it_is_asked_to_follow(y_range, distinct):
    drawing = Drawing(
        swept(lambda n, k: View(Panel(Line(X, X * 2**n * k), y_range=y_range)), k=Choice([1, 100]))
    )
    assert len(drawing.layouts[0].pool) == distinct
    assert drawing.layouts[0].at((3, 1)).y.high >= (5 if y_range == (0, 5) else 800)


def test_an_axis_that_flattens_most_states_is_reported():
    (warning,) = Drawing(swept(lambda n: View(Panel(Line(X, X * 100.0**n))))).warnings()
    assert "3 of 4 states" in warning.message
    assert Drawing(swept(lambda n: View(Panel(Points(n, n))))).warnings() == []


def test_curves_differ_by_more_than_colour():
    (scene,) = Drawing(swept(lambda n: View(Panel([Line(X, X + i) for i in range(6)])))).scenes((0,))
    assert (
        len({mark.color for mark in scene.layout.marks})
        == len({mark.pattern for mark in scene.layout.marks})
        == 6
    )
