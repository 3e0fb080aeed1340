"""A photograph moves as a small picture, and its exact pixels come when the controls rest."""

import io
import shutil

import numpy as np
import pytest
from drawn_panels import differing, move, pixels, wait_for_state
from PIL import Image
from playwright.sync_api import expect
from support import served, write_files

from sweepbook import build, export_html

MODELS = """
import numpy as np
from sweepbook import *

def scene(k):
    row, column = np.indices((600, 800))
    waves = [np.sin(column / 40 + k * n) * np.cos(row / (30 + 9 * n) + k) + row / 600 for n in range(3)]
    grain = np.random.default_rng(k).normal(0, 1.5, (600, 800, 3))
    return np.rint(90 + 70 * np.dstack(waves) + grain).astype(np.uint8)

VIEWS = {"whole": {}, "cut": {"x_range": (70.2, 790), "y_reversed": False}, "near": {"x_range": (0, 30)}}

@illustration("photo", k=Slider(0, 5))
def photo(k):
    if k == 5:
        return View(Panel(Heatmap([0, 1], [0, 1], [[0, 1], [2, 3]])))
    drawn = scene(0)[:1].repeat(600, 0) // 128 * 255 if k == 4 else scene(k)
    view = VIEWS[["whole", "whole", "cut", "near", "whole"][k]]
    return View(Panel(Image(drawn, opacity=0.8), Points(20, 100), **view))
"""
SHOWS_JPEG = """(within) =>
    document.querySelector(`${within ?? ""} .plot-area image`).href.baseVal.startsWith("data:image/jpeg")"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = {"models.py": MODELS, "content/index.md": "# Photo\n\n/// illustration | models:photo\n///\n"}
    return write_files(tmp_path_factory.mktemp("photographs"), files)


@pytest.fixture(scope="module")
def site(root):
    return build(root).out


def scene(k):
    exec(MODELS, names := {})
    return names["scene"](k)


def test_a_picture_looks_as_the_exact_pixels_do_and_stands_only_for_a_photograph(
    root, site, visit, tmp_path, monkeypatch
):
    monkeypatch.setattr("sweepbook.publish.photographs.FEWEST_PIXELS", np.inf)
    plain = build(root, out=tmp_path / "plain", cache=False).out
    rough = shutil.copytree(site, tmp_path / "rough", ignore=shutil.ignore_patterns("*-pixels"))
    quick, exact = (visit((each / "index.html").as_uri(), allow_errors=True) for each in (rough, plain))
    for k, is_picture in [(1, True), (2, True), (3, False), (0, True), (5, False), (4, False)]:
        for page in (quick, exact):
            move(page, "photo", "k", k)
            wait_for_state(page, "photo", [k], plotly=False)
        assert quick.evaluate(SHOWS_JPEG) == is_picture
        one, other = (np.asarray(pixels(page, ".plot-area"), int) for page in (quick, exact))
        assert np.abs(one - other).mean() < 1.5
        assert differing(*(pixels(page, ".panels") for page in (quick, exact))) == 0


def test_at_rest_every_pixel_is_exact(root, site, visit, tmp_path, monkeypatch):
    monkeypatch.setattr("sweepbook.publish.photographs.FEWEST_PIXELS", np.inf)
    plain = build(root, out=tmp_path / "plain", cache=False).out
    quick, exact = (visit((each / "index.html").as_uri()) for each in (site, plain))
    for k in (1, 2, 1):
        for page in (quick, exact):
            move(page, "photo", "k", k)
            wait_for_state(page, "photo", [k])
        quick.wait_for_function(f"!({SHOWS_JPEG})()")
        assert pixels(quick, ".plot-area").tobytes() == pixels(exact, ".plot-area").tobytes()


@pytest.mark.parametrize("alone", [False, True])
def test_hover_and_the_table_give_the_exact_pixels(root, site, visit, tmp_path, alone):
    file = export_html(root, out=tmp_path / "alone").out / "photo.html" if alone else site / "index.html"
    page = visit(file.as_uri())
    for k in (1, 0):
        move(page, "photo", "k", k)
        wait_for_state(page, "photo", [k], plotly=False)
    page.locator(".plot-area").hover(position={"x": 200, "y": 150})
    tip = page.locator(".hovertext", has_not_text="…").text_content()
    column, row, *color = map(int, tip.replace(":", ",").split(","))
    assert color == scene(0)[row, column].tolist()
    page.click("#photo .more")
    move(page, "photo", "k", 1)
    page.click("#photo [data-tool='download.table']")
    cells = page.locator("dialog tbody tr").nth(7).locator("td")
    cells.first.wait_for()
    assert list(map(int, cells.all_text_contents()[:5])) == [7, 0, *scene(1)[0, 7]]


def test_a_saved_image_has_the_picture(site, visit):
    page = visit((site / "index.html").as_uri())
    move(page, "photo", "k", 2)
    wait_for_state(page, "photo", [2], plotly=False)
    shown = pixels(page, ".panels")
    page.click("#photo .more")
    with page.expect_download() as download:
        page.click("#photo [data-tool='download.image']")
    saved = Image.open(io.BytesIO(download.value.path().read_bytes())).convert("RGB")
    box = np.array([18, 48, 18 + shown.width, 48 + shown.height]) * saved.width / (shown.width + 36)
    assert differing(saved.resize(shown.size, box=tuple(box)), shown) <= 12


def test_a_pinned_photograph_is_exact_too(site, visit):
    page = visit((site / "index.html").as_uri() + "?photo--pin.k=1")
    page.wait_for_function(f"document.querySelector('.pinned-panel') && !({SHOWS_JPEG})('.pinned-panel')")
    page.locator(".pinned-panel .plot-area").hover(position={"x": 100, "y": 80})
    column, row, *color = map(int, page.locator(".hovertext").text_content().replace(":", ",").split(","))
    assert color == scene(1)[row, column].tolist()


def test_a_move_gives_up_the_last_states_pixels_and_a_slow_table_says_that_it_loads(site, visit):
    with served(site) as home:
        held = []
        page = visit(home, before=lambda page: page.route("**/*-pixels/*", lambda route: held.append(route)))
        with page.expect_request("**/*-pixels/*"):
            wait_for_state(page, "photo", [0], plotly=False)
        with page.expect_event("requestfailed", timeout=3000), page.expect_request("**/*-pixels/*"):
            move(page, "photo", "k", 1)
        page.click("#photo .more")
        page.click("#photo [data-tool='download.table']")
        expect(page.locator(".tool-note")).to_contain_text("Loading")
        assert len(held) == 2
        held[1].continue_()
        page.locator("dialog tbody tr").first.wait_for()
        expect(page.locator(".tool-note")).to_be_empty()


@pytest.mark.parametrize("is_exact", [False, True])
def test_a_line_one_pixel_wide_shows_wherever_it_lies(tmp_path, visit, is_exact):
    model = """
import numpy as np
from sweepbook import *

@illustration("line", k=Slider(0, 7))
def line(k):
    drawn = np.random.default_rng(0).integers(40, 50, (1300, 900, 3), np.uint8)
    drawn[500 + k] = 0, 255, 0
    return View(Panel(Image(drawn)))
"""
    files = {"models.py": model, "content/index.md": "# Line\n\n/// illustration | models:line\n///\n"}
    site = build(write_files(tmp_path, files)).out
    if not is_exact:
        shutil.rmtree(site / "frames/line-pixels")
    page = visit((site / "index.html").as_uri(), allow_errors=True)
    for k in range(7, -1, -1):
        move(page, "line", "k", k)
        wait_for_state(page, "line", [k], plotly=is_exact)
        page.wait_for_function(f"({SHOWS_JPEG})() === {str(not is_exact).lower()}")
        rows = np.asarray(pixels(page, ".plot-area"), float)[20:-20, 50:-50].mean(axis=1)
        assert (rows[:, 1] - rows[:, 0]).max() > 20
