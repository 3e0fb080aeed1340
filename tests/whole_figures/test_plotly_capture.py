"""A plain Plotly figure keeps its numbers, its gaps and its author's template."""

import numpy as np
import plotly.express as px
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from support import write_files

from sweepbook import BookError, build
from sweepbook.model.plotly_figure import plotly_json
from sweepbook.model.whole_figure import capture

LEVELS = np.ma.masked_equal([12.0, -500, 14, 13], -500)


def trace(figure):
    return plotly_json(capture(figure).stored)["data"][0]


@given(arrays(float, array_shapes(max_dims=3), elements=st.floats(allow_infinity=False)))
def test_every_bit_and_every_dimension_is_kept(array):
    kept = trace({"data": [{"type": "heatmap", "z": array}]})["z"]
    np.testing.assert_array_equal(np.array(kept, float), array)


def test_timestamps_dates_and_pixels_are_kept():
    assert trace(go.Scatter(x=np.array([1_700_000_000_001, 1_700_000_000_002])))["x"][1] == 1_700_000_000_002
    assert trace(go.Figure(go.Scatter(x=np.array(["2020-01-02"], "M8[ns]"))))["x"][0].startswith("2020-01-02")
    rgb = np.arange(12, dtype="u1").reshape(2, 2, 3)
    assert trace(go.Figure(go.Image(z=rgb)))["z"] == rgb.tolist()


def test_what_is_masked_is_a_gap():
    assert trace({"data": [{"y": LEVELS}]})["y"] == [12, None, 14, 13]
    assert trace(go.Figure(go.Scatter(y=2 * LEVELS)))["y"] == [24, None, 28, 26]
    assert trace(go.Figure(go.Scatter(x=np.arange(4), y=LEVELS / 2)))["y"] == [6, None, 7, 6.5]
    field = np.ma.masked_greater([[1, 2], [99, 4]], 9)
    assert trace(go.Figure(go.Heatmap(z=field)))["z"] == [[1, 2], [None, 4]]


def test_a_mask_is_found_in_a_transposed_result():
    raw = np.array([[1.0, 2, 3], [-999, 5, 6]])
    field = np.ma.masked_equal(raw, -999)
    figure = go.Figure(go.Heatmap(z=(field * 2).T))
    assert trace(figure)["z"] == [[2, None], [4, 10], [6, 12]]
    assert capture(figure).warnings == ()


def test_numbers_that_may_be_meant_are_kept_with_a_warning():
    raw = np.array([1.0, 7, 3])
    masked = np.ma.masked_greater(raw, 5)
    figure = go.Figure([go.Scatter(y=raw), go.Scatter(y=masked)])
    assert trace(figure)["y"] == [1, 7, 3]
    assert "array.filled(np.nan)" in capture(figure).warnings[0]
    assert capture(go.Figure(go.Scatter(y=np.exp(masked / 9)))).warnings


def test_a_mask_that_no_variable_holds_is_warned_of():
    figure = go.Figure(go.Scatter(y=np.ma.masked_greater([1.0, 7, 3], 5)))
    assert "array.filled(np.nan)" in capture(figure).warnings[0]


def test_a_mask_that_the_author_has_seen_to_gives_no_warning():
    raw = np.array([1.0, 7, 3])
    masked = np.ma.masked_greater(raw, 5)
    assert (
        capture(go.Figure([go.Scatter(y=raw.tolist()), go.Scatter(y=masked.filled(np.nan))])).warnings == ()
    )


@pytest.mark.parametrize(
    ("figure", "host"),
    [
        (go.Figure(go.Scattermap(lat=[1], lon=[2])), "map tiles"),
        (go.Figure(go.Choropleth(geojson="https://example.org/a.json")), "example.org"),
        (go.Figure().add_layout_image(source="https://example.org/a.png"), "example.org"),
    ],
)
def test_a_figure_that_needs_another_host_is_warned_of(figure, host):
    (warning,) = capture(figure).warnings
    assert host in warning


def test_only_plotlys_default_template_gives_way_to_the_books():
    def template(figure):
        return plotly_json(capture(figure).stored)["template"]

    assert template(px.imshow([[1, 2]]))["themed"]
    assert (
        template(go.Figure(layout={"template": "plotly_dark"}))["layout"]["paper_bgcolor"] == "rgb(17,17,17)"
    )
    assert not template(go.Figure(layout={"plot_bgcolor": "white"}))["themed"]


def test_such_a_warning_fails_a_strict_build(tmp_path):
    model = """
        from sweepbook import View, illustration
        tiles = illustration("tiles")(lambda: View({"data": [{"type": "scattermap"}]}))
    """
    files = {"m.py": model, "content/index.md": "/// illustration | m:tiles\n///"}
    with pytest.raises(BookError, match="map tiles"):
        build(write_files(tmp_path, files), strict=True, cache=False)
