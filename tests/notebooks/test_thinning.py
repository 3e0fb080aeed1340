"""The stops of a widget's controls."""

import math

import ipywidgets as w
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sweepbook.errors import BookError
from sweepbook.notebooks.controls import bind_controls
from sweepbook.notebooks.thinning import spread, stop_counts


@given(st.lists(st.tuples(st.integers(1, 10**6), st.booleans()), max_size=6), st.integers(1, 2000))
def test_counts_fill_the_limit_and_pass_it_only_at_their_fewest(controls, limit):
    lengths, whole = [n % 7 + 1 if keep else n for n, keep in controls], [keep for _, keep in controls]
    fewest = [n if keep else min(n, 3) for n, keep in zip(lengths, whole, strict=True)]
    counts = stop_counts(lengths, whole, limit)
    assert all(low <= count <= high for low, count, high in zip(fewest, counts, lengths, strict=True))
    assert math.prod(counts) <= limit or counts == fewest
    assert counts == lengths or math.prod(counts) > limit * 3 / 4


@given(st.integers(1, 10**9), st.integers(3, 700), st.floats(0, 1))
def test_spread_keeps_the_ends_and_the_default(length, count, share):
    default = round(share * (length - 1))
    kept = spread(length, count, default)
    assert {0, default, length - 1} <= set(kept)
    assert kept == sorted(set(kept))
    assert min(3, length) <= len(kept) <= count


def stops(widget, given=None, limit=600):
    (bound,) = bind_controls({"x": widget}, {} if given is None else {"x": given}, limit)
    for index in range(len(bound.settings)):
        bound.set(index)
        assert bound.is_at(index)
    return list(bound.control.stops), bound.control.stops[bound.control.default]


@pytest.mark.parametrize(
    ("widget", "expected"),
    [
        (w.FloatSlider(0, min=-0.3, max=0.2), ([-0.3, -0.2, -0.1, 0, 0.1, 0.2], 0)),
        (w.FloatSlider(1 / 3, max=1.2, step=0.5), ([0, 0.3333, 0.5, 1, 1.2], 0.3333)),
        (w.FloatLogSlider(10, min=-1, max=1, step=0.5), ([0.1, 0.3162, 1, 3.162, 10], 10)),
        (w.IntSlider(2, min=2, max=2), ([2], 2)),
        (w.Play(min=0, max=4, step=2), ([0, 2, 4], 0)),
        (w.Dropdown(options=[("sine", math.sin), ("cosine", math.cos)]), (["sine", "cosine"], "sine")),
        (w.RadioButtons(options={"one": 10, "two": 20}, value=20), ([10, 20], 20)),
        (w.Dropdown(options=["a"], value=None), (["", "a"], "")),
        (w.RadioButtons(options=[None, "a"]), (["None", "a"], "None")),
        (w.SelectionSlider(options=[("front", 0), ("side", 90)]), (["front", "side"], "front")),
        (w.ToggleButton(True), ([False, True], True)),
    ],
)
def test_a_widget_gives_its_own_settings(widget, expected):
    assert stops(widget) == expected


def test_thinning_prefers_round_steps_and_spares_options():
    assert stops(w.FloatSlider(5, max=10), limit=6)[0] == [0, 2, 5, 6, 8, 10]
    assert stops(w.IntSlider(50, max=10**15), limit=4)[0][:2] == [0, 50]
    assert len(stops(w.Dropdown(options=range(40)), limit=3)[0]) == 40


def test_the_author_sets_the_stops():
    assert stops(w.FloatSlider(1), ["1e-3", 5], limit=2) == ([0.001, 1, 5], 1)
    assert stops(w.IntSlider(), 5) == ([0, 25, 50, 75, 100], 0)
    with pytest.raises(BookError, match=r"runs from 0 to 100, and cannot stop at 1\.5"):
        stops(w.IntSlider(), [1.5])
    with pytest.raises(BookError, match=r"no option 'cc'\. Did you mean 'c'"):
        stops(w.Dropdown(options=["a", "c"]), ["cc"])


def test_a_readout_format_is_kept_where_it_tells_the_stops_apart():
    sliders = {spec: w.FloatSlider(0.1, max=1, readout_format=spec) for spec in (".0%", ".0f")}
    assert [bound.control.text(1) for bound in bind_controls(sliders, {}, 600)] == ["10%", "0.1"]


def test_a_grid_that_would_take_days_is_refused():
    with pytest.raises(BookError, match="531,441 states"):
        bind_controls({f"x{n}": w.IntSlider() for n in range(12)}, {}, 600)
