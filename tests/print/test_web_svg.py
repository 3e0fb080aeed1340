import base64
import io
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from sweepbook import Arrow, Band, Bars, Heatmap, Line, Panel, Points, View, illustration
from sweepbook.draw import theme
from sweepbook.draw.layout import Drawing
from sweepbook.draw.static.box import OVERHANG, Box
from sweepbook.draw.static.web import panel_svg
from sweepbook.model.marks import CHANNELS
from sweepbook.sweep.run import sweep

UNIT = {"x_range": (0, 1), "y_range": (0, 1)}


def scene_of(*marks, **options):
    return Drawing(sweep(illustration("one")(lambda: View(Panel(*marks, **options))))).scenes(())[0]


def strokes(scene, color="blue"):
    """Each run of the paths in one colour, as shares of the box from its lower left corner."""
    top, right, bottom, left = scene.layout.margins
    size = theme.WIDTH - left - right, top + bottom - theme.HEIGHT
    paths = ElementTree.fromstring(panel_svg(scene, "p")).iter("path")
    runs = "".join(path.get("d") for path in paths if f"--{color}" in path.get("style", "")).split("M")[1:]
    pixels = [np.array(re.findall(r"-?[\d.]+", run), float).reshape(-1, 2) for run in runs]
    return [(run - (left, theme.HEIGHT - bottom)) / size for run in pixels]


@pytest.fixture(scope="module")
def scenes(everything):
    return [s for d in everything.drawings.values() for s in d.scenes(d.sweep.grid.default)]


def test_every_kind_is_drawn_in_the_pages_colours_with_its_own_ids(scenes):
    assert {mark.kind for scene in scenes for mark in scene.layout.marks} == set(CHANNELS)
    for scene in scenes:
        svg = panel_svg(scene, "mine")
        root = ElementTree.fromstring(svg)
        assert root.get("viewBox") == "0 0 400 290"
        assert root.get("aria-hidden") == "true"
        assert not {"width", "height"} & set(root.attrib)
        assert not re.search(r"<style|<metadata|<\?xml|font-family|#[0-9a-f]{6}", svg)
        ids = re.findall(r' id="([^"]*)"', svg)
        assert all(id.startswith("mine-") for id in ids)
        assert sorted(ids) == sorted(set(re.findall(r'(?:url\(|href=")#([^")]*)', svg)))
        assert all(f"--{mark.color}" in svg for mark in scene.layout.marks if mark.kind != "heatmap")
        assert {text for _, text in scene.layout.y.ticks} <= {text.text for text in root.iter("text")}
        assert svg == panel_svg(scene, "mine")


def test_labels_stay_text():
    label = 'a < b & "$x$" </text> #0668ad 0.123456'
    root = ElementTree.fromstring(panel_svg(scene_of(Line([0, 1], [0, 1]), x_label=label), "p"))
    assert label in [text.text for text in root.iter("text")]


def test_a_line_stands_where_its_data_do_and_breaks_at_nan():
    line = Line([1, 10, 20, 100, 1000], [0, 0.5, np.nan, 0.25, 1])
    first, second = strokes(scene_of(line, x_scale="log", y_range=(0, 1)))
    assert first == pytest.approx(np.array([(0, 0), (1 / 3, 0.5)]), abs=1e-3)
    assert second == pytest.approx(np.array([(2 / 3, 0.25), (1, 1)]), abs=1e-3)


def test_a_wild_value_leaves_the_box_in_the_right_direction():
    (run,) = strokes(scene_of(Line([2e17, 0.2], [1e17, 0.3]), **UNIT))
    assert np.abs(run).max() < 2
    box = Box(scene_of(Line([0], [0]), **UNIT).layout, 100, 100)
    (x, y), _ = box.cut(np.array([(2e19, 1e19), (20, 30)]))[-2:]
    assert (x, y) == pytest.approx((100 + OVERHANG, 30 + (80 + OVERHANG) / 2))


@given(st.lists(st.tuples(*[st.floats(-1e17, 1e17) | st.floats(0, 100)] * 2), min_size=1, max_size=12))
def test_cutting_keeps_what_is_inside_and_bounds_the_rest(points):
    box, points = Box(None, 100, 100), np.array(points)
    cut = box.cut(points)
    assert (np.abs(cut - 50) <= 50 + OVERHANG + 1e-9).all()
    assert cut[box.holds(cut)].tolist() == points[box.holds(points)].tolist()


def test_bars_share_their_slot():
    scene = scene_of(Bars(["a", "b"], [1, 0.5]), Bars(["a", "b"], [0.25, 1]), y_range=(0, 1))
    first, second = strokes(scene)
    assert (*first.min(axis=0), *first.max(axis=0)) == pytest.approx((0.05, 0, 0.25, 1), abs=1e-3)
    assert (*second.min(axis=0), *second.max(axis=0)) == pytest.approx((0.55, 0, 0.75, 0.5), abs=1e-3)


def test_an_arrow_of_no_length_is_not_drawn():
    shaft, head = strokes(scene_of(Arrow([0.5, 0.1], 0.5, [0.5, 0.9], 0.5, color="blue"), **UNIT))
    assert shaft[0] == pytest.approx((0.1, 0.5), abs=1e-3)
    assert head[0] == pytest.approx((0.9, 0.5), abs=1e-3)


def test_equal_aspect_keeps_a_square_square():
    svg = panel_svg(scene_of(Line([0, 1], [0, 1]), equal=True, **UNIT), "p")
    box = ElementTree.fromstring(svg).find(".//clipPath/rect")
    assert float(box.get("width")) == pytest.approx(float(box.get("height")))


def test_a_heatmap_has_uneven_cells_and_holes():
    scene = scene_of(Heatmap([0, 0.2, 1], [0, 1], [[0, 1, 0], [0, 0, np.nan]]), **UNIT)
    data = re.findall(r'base64,([^"]*)', panel_svg(scene, "p"))[-1]
    bottom, top = np.asarray(Image.open(io.BytesIO(base64.b64decode(data))))[[0, -1]]
    light = np.flatnonzero(bottom[:, 0] > 200) / len(bottom)
    assert (light.min(), light.max()) == pytest.approx((0.1, 0.6), abs=0.01)
    assert (top[0, 3], top[-1, 3]) == (255, 0)


def test_long_curves_stay_small():
    x = np.linspace(0, 1, 100_000)
    assert len(panel_svg(scene_of(Line(x, np.sin(9 * x))), "p")) < 10_000
    assert len(panel_svg(scene_of(Band(x, x - 1, np.sin(9 * x))), "p")) < 80_000


def test_the_site_does_not_pay_for_matplotlibs_figures():
    code = "import sys, sweepbook.draw.static.web; sys.exit('matplotlib.figure' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_crowd_of_points_keeps_its_outliers():
    x, y = np.append(np.random.default_rng(0).normal(0.5, 0.05, (2, 100_000)), [[1], [1]], axis=1)
    symbols = ElementTree.fromstring(panel_svg(scene_of(Points(x, y), **UNIT), "p")).findall(".//use")
    assert len(symbols) < 3000
    assert (symbols[-1].get("x"), symbols[-1].get("y")) == ("386", "8")


def test_thousands_of_bars_keep_their_width():
    bars = strokes(scene_of(Bars(np.arange(6000) / 6e4, 1)))
    assert max(np.ptp(bar[:, 0]) for bar in bars) < 0.001
