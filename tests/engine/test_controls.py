from decimal import Decimal
from itertools import product
from urllib.parse import parse_qsl

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sweepbook import BookError, Checkbox, Choice, Slider, View, illustration
from sweepbook.model.grid import Grid
from sweepbook.model.values import format_in_full, format_value


def test_tenths_are_exact():
    control = Slider(0, 1, step=0.1).resolve("a")
    assert len(control.stops) == 11
    assert (control.stops[3], control.slugs[3], control.text(3)) == (0.3, "0.3", "0.3")


@pytest.mark.parametrize(
    ("slider", "stops"),
    [
        (Slider(1, 4), (1, 2, 3, 4)),
        (Slider(0.0, 2.0, step=1.0), (0, 1, 2)),
        (Slider(0, 1, step=0.4), (0.0, 0.4, 0.8)),
        (Slider(np.arange(-0.3, 0.25, 0.1)), (-0.3, -0.2, -0.1, 0.0, 0.1, 0.2)),
        (Slider(np.float32([0.1, 0.2])), (0.1, 0.2)),
        (Slider(0.1, 10, log=True, per_decade=3), (0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0)),
    ],
)
def test_stops_and_their_types(slider, stops):
    assert repr(slider.resolve("a").stops) == repr(stops)


def test_a_step_that_is_no_decimal_keeps_its_ends_and_its_zero():
    stops = Slider(-np.pi, np.pi, step=np.pi / 12).resolve("a").stops
    assert (len(stops), stops[12], stops[-1]) == (25, 0, pytest.approx(np.pi))


@given(st.integers(-999, 999), st.integers(1, 99), st.integers(1, 60), st.integers(-9, 3))
def test_every_stop_is_the_exact_decimal_and_is_found_again(start, step, steps, exponent):
    exact = [Decimal(start + index * step).scaleb(exponent) for index in range(steps + 1)]
    control = Slider(float(exact[0]), float(exact[-1]), step=float(exact[1] - exact[0])).resolve("a")
    assert [Decimal(slug) for slug in control.slugs] == exact
    assert [control.find(stop) for stop in control.stops] == list(range(steps + 1))


@given(st.lists(st.integers(1, 4), max_size=4))
def test_states_are_row_major_and_read_back(shape):
    grid = Grid(tuple(Slider([n / 10 for n in range(size)]).resolve(f"c{i}") for i, size in enumerate(shape)))
    states = [grid.state(position) for position in range(grid.size)]
    assert states == list(product(*map(range, shape)))
    for state in states if shape else []:
        assert grid.parse(grid.describe(state)) == state
        assert grid.find({key[2:]: text for key, text in parse_qsl(grid.query("x", state))}) == state


@pytest.mark.parametrize(
    ("control", "words"),
    [
        (Choice([1, "1"]), "cannot be told apart"),
        (Choice([1, 1.0]), "cannot be told apart"),
        (Choice([]), "no stops"),
        (Choice("abc"), "as a list"),
        (Choice(["ramp", "sine"], default="sin"), "Did you mean 'sine'"),
        (Slider([1, 2, 2]), "cannot be told apart"),
        (Slider([]), "no stops"),
        (Slider([1, np.nan]), "finite"),
        (Slider(0, 1, step=0), "greater than 0"),
        (Slider(0, 1, step=0.1, default=0.25), "0.2 and 0.3"),
        (Slider(1, 0, step=0.1), "greater than its start"),
        (Slider(0, 0.5), "needs a step"),
        (Slider(0, 1, step=1e-12), "the limit"),
        (Slider(0, 1, log=True), "above 0"),
        ([1, 2], "must be a Slider"),
    ],
)
def test_a_bad_control_is_named(control, words):
    with pytest.raises(BookError, match=f"'demo', control 'gain'.*{words}"):
        illustration("demo", gain=control)


def test_controls_and_parameters_must_match():
    with pytest.raises(BookError, match="'rate' has no control"):
        illustration("demo")(lambda rate: View())
    with pytest.raises(BookError, match="Did you mean 'rate'"):
        illustration("demo", rat=Checkbox())(lambda rate: View())


def test_the_function_stays_callable():
    @illustration("demo", n=Slider(1, 3))
    def double(n):
        """Twice n."""
        return View(values={"twice": 2 * n})

    assert (double(7).values, double.__name__, double.__doc__) == ({"twice": 14}, "double", "Twice n.")


@pytest.mark.parametrize(
    ("value", "spec", "text"),
    [
        (1.0, "", "1.00"),
        (1000, "", "1000"),
        (140.2, "", "140"),
        (999.9, "", "1.00 × 10³"),
        (-0.00001391, "", "−1.39 × 10⁻⁵"),
        (-0.0, "", "0"),
        (-0.0001, ".2f", "0.00"),
        (0.2034, "%", "20.3%"),
        (0.139, ".1%", "13.9%"),
        (26185.2, ",d", "26,185"),
        (1500.0, ".1e", "1.5 × 10³"),
        (float("nan"), ".2f", "undefined"),
        (-float("inf"), "", "−∞"),
        (True, "", "yes"),
    ],
)
def test_how_values_are_written(value, spec, text):
    assert format_value(value, spec).replace("\u00a0", " ") == text


def test_stops_are_written_in_full():
    assert [format_in_full(n).replace("\u00a0", " ") for n in (1000.0, 0.005, 2.5e-9, 1e-19)] == [
        "1000",
        "0.005",
        "2.5 × 10⁻⁹",
        "1 × 10⁻¹⁹",
    ]
