"""The picture that a page comes with. tests/browser/test_marks.py checks that Plotly draws the same."""

import base64
import io
import re
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser
from support import heat_book, write_files

from sweepbook import (
    Arrow,
    Band,
    Bars,
    ErrorBars,
    Heatmap,
    Image,
    Line,
    Panel,
    Points,
    View,
    build,
    illustration,
)
from sweepbook.draw import theme
from sweepbook.draw.box import OVERHANG, Box, thinned
from sweepbook.draw.colors import rgb
from sweepbook.draw.layout import Drawing
from sweepbook.draw.svg import SvgImage, SvgPath, SvgSymbols, elements
from sweepbook.sweep.run import sweep

UNIT = {"x_range": (0, 1), "y_range": (0, 1)}


def drawn(kind, *marks, **options):
    """The SVG elements of one kind that a panel of these marks has."""
    scene = Drawing(sweep(illustration("one")(lambda: View(Panel(*marks, **options))))).scene(0, ())
    box = Box(scene.layout, 330, 236)
    every = (e for n, shapes in enumerate(scene.layout.shapes) for e in elements(shapes, scene.named(n), box))
    return [element for element in every if isinstance(element, kind)]


def pieces(path):
    """Each piece of a path, as shares of the box from its lower left corner."""
    steps = [np.array(re.findall(r"-?\d+", piece), int).reshape(-1, 2) for piece in path.data.split("M")[1:]]
    return [each.cumsum(axis=0) / path.size * (1, -1) + (0, 1) for each in steps]


def bounds(path):
    return np.array([(*piece.min(axis=0), *piece.max(axis=0)) for piece in pieces(path)])


def picture(image):
    return np.asarray(PIL.Image.open(io.BytesIO(base64.b64decode(image.url.split(",")[1]))).convert("RGBA"))


def near(numbers):
    return pytest.approx(np.array(numbers), abs=1e-3)


def test_a_line_stands_where_its_data_do_and_breaks_at_nan():
    line = Line([1, 10, 20, 100, 1000], [0, 0.5, np.nan, 0.25, 1])
    first, second = pieces(*drawn(SvgPath, line, x_scale="log", y_range=(0, 1)))
    assert (first, second) == (near([(0, 0), (1 / 3, 0.5)]), near([(2 / 3, 0.25), (1, 1)]))


def test_a_point_between_two_gaps_is_a_dot():
    (path,) = drawn(SvgPath, Line([0.25, 0.5, 0.75], [0.5, None, 0.25], width=6), **UNIT)
    assert (bounds(path)[:, 2] - bounds(path)[:, 0]) * 330 == pytest.approx([6, 6], abs=0.2)
    assert [piece[0] for piece in pieces(path)] == [near((0.25, 0.5)), near((0.75, 0.25))]


def test_a_falling_range_reverses_its_axis():
    (path,) = drawn(SvgPath, Line([0, 1], [0, 0.25]), x_reversed=True, y_range=(1, 0))
    assert pieces(path)[0] == near([(1, 1), (0, 0.75)])


def test_a_wild_value_leaves_the_box_in_the_right_direction():
    (run,) = pieces(*drawn(SvgPath, Line([2e17, 0.2], [1e17, 0.3]), **UNIT))
    assert np.abs(run).max() < 2
    (x, y), _ = Box(None, 100, 100).cut(np.array([(2e19, 1e19), (20, 30)]))[-2:]
    assert (x, y) == pytest.approx((100 + OVERHANG, 30 + (80 + OVERHANG) / 2))


@given(st.lists(st.tuples(*[st.floats(-1e17, 1e17) | st.floats(0, 100)] * 2), min_size=1, max_size=12))
def test_cutting_keeps_what_is_inside_and_bounds_the_rest(points):
    box, points = Box(None, 100, 100), np.array(points)
    cut = box.cut(points)
    assert (np.abs(cut - 50) <= 50 + OVERHANG + 1e-9).all()
    assert cut[box.holds(cut)].tolist() == points[box.holds(points)].tolist()


@given(st.integers(0, 1000))
def test_thinning_keeps_the_gaps_and_the_reach_of_every_column(seed):
    random = np.random.default_rng(seed)
    points = np.column_stack([random.normal(0.01, 0.03, 3000).cumsum(), random.normal(0, 9, 3000)])
    points[random.integers(0, 3000, 5)] = np.nan
    kept = thinned(points, 1)

    def reach(rows):
        columns = np.floor(rows[:, 0])
        ys = [rows[columns == column, 1] for column in np.unique(columns[~np.isnan(columns)])]
        return np.isnan(columns).sum(), [(each.min(), each.max()) for each in ys]

    assert len(kept) < 1500
    assert reach(kept) == reach(points)


def test_bars_share_a_slot_only_if_they_have_a_place_in_common():
    first, second = drawn(SvgPath, Bars(["a", "b"], [1, 0.5]), Bars(["b"], [0.25]), y_range=(0, 1))
    assert bounds(first) == near([(0.05, 0, 0.25, 1), (0.55, 0, 0.75, 0.5)])
    assert bounds(second) == near([(0.75, 0, 0.95, 0.25)])
    first, second = drawn(SvgPath, Bars(["a"], [1]), Bars(["b"], [0.25]), y_range=(0, 1))
    assert (bounds(first), bounds(second)) == (near([(0.05, 0, 0.45, 1)]), near([(0.55, 0, 0.95, 0.25)]))


def test_thousands_of_bars_keep_their_width():
    assert np.ptp(bounds(*drawn(SvgPath, Bars(np.arange(300) / 3e3, 1)))[:, ::2], axis=1).max() < 0.003


def test_an_interval_that_reaches_zero_runs_to_the_foot_of_a_log_axis():
    marks = Band([0, 1], [0, -3], 10), ErrorBars(0.5, 4, 6), Band([0, 1], np.nan, 10)
    band, whisker = drawn(SvgPath, *marks, x_range=(0, 1), y_range=(1, 100), y_scale="log")
    assert (bounds(band), bounds(whisker)) == (near([(0, -0.02, 1, 0.5)]), near([(0.5, -0.02, 0.5, 0.5)]))


def test_an_arrow_of_no_length_has_no_head():
    (heads,) = drawn(SvgSymbols, Arrow([0.5, 0.1], 0.5, [0.5, 0.9], 0.5), **UNIT)
    assert [(head.x, head.tail) for head in heads.symbols] == [("90%", ("10%", "50%"))]


def test_a_heatmap_has_uneven_cells_and_holes():
    (image,) = drawn(SvgImage, Heatmap([0, 0.2, 1], [0, 1], [[0, 1, 0], [0, 0, np.nan]]), **UNIT)
    top, bottom = picture(image)[[0, -1]]
    light = np.flatnonzero(bottom[:, 0] > 200) / len(bottom)
    assert (light.min(), light.max()) == pytest.approx((0.1, 0.6), abs=0.01)
    assert (top[0, 3], top[-1, 3]) == (255, 0)


def test_a_heatmaps_columns_stand_at_their_x_in_any_order_and_on_a_log_colour_scale():
    (image,) = drawn(SvgImage, Heatmap([3, 1, 2], [0], [[100, 1, 10]]), z_scale="log")
    assert picture(image)[0, :, :3].tolist() == list(map(rgb, theme.COLORMAPS["sequential"][::3]))


@pytest.mark.parametrize("extent", [None, (0, 3, 10, 20)])
def test_an_image_is_the_right_way_up(extent):
    photo = np.random.default_rng(0).integers(0, 256, (4, 6, 3), np.uint8)
    assert picture(*drawn(SvgImage, Image(photo, extent=extent)))[..., :3].tolist() == photo.tolist()
    grey = picture(*drawn(SvgImage, Image([[0, 1], [1, 1]], extent=extent)))
    assert grey[..., 0].tolist() == [[0, 255], [255, 255]]


def test_long_curves_stay_small():
    x = np.linspace(0, 1, 100_000)
    line, band = drawn(SvgPath, Line(x, np.sin(9 * x)), Band(x, x - 1, np.sin(9 * x)))
    assert len(line.data) < 10_000
    assert len(band.data) < 20_000


def test_a_crowd_of_points_keeps_its_outliers():
    x, y = np.append(np.random.default_rng(0).normal(0.5, 0.05, (2, 100_000)), [[1], [1]], axis=1)
    (group,) = drawn(SvgSymbols, Points(x, y), **UNIT)
    assert len(group.symbols) < 3000
    assert group.symbols[-1][:2] == ("100%", "0%")


LABELLED = """
from sweepbook import *

@illustration("one")
def one():
    words = 'a < b & </span> $5 to $10'
    return View(Panel(Bars([words], [1], label=words), Text(words, 0.5, words), title=words, y_label=words))
"""


def test_labels_stay_text(tmp_path):
    files = {"m.py": LABELLED, "content/index.md": "# One\n\n/// illustration | m:one\n///\n"}
    page = LexborHTMLParser((build(write_files(tmp_path, files)).out / "index.html").read_bytes())
    parts = (".panel-title", ".x-tick", ".y-title", ".labels > span", ".legend li")
    assert {page.css_first(part).text() for part in parts} == {"a < b & </span> $5 to $10"}


def test_a_site_is_built_without_matplotlib(tmp_path):
    code = "import sys, sweepbook; sweepbook.build(sys.argv[1]); sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, heat_book(tmp_path)], check=False).returncode == 0
