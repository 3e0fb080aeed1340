"""matplotlib and Plotly figures in a built book, judged by what the browser draws."""

import re
import sys
import zipfile
from io import BytesIO

import numpy as np
import plotly.offline
import pytest
from PIL import Image
from playwright.sync_api import expect
from support import axe_violations, files_of, served, slide, write_files

import sweepbook

MODELS = """
import matplotlib.pyplot as plt
import numpy as np
import plotly.graph_objects as go
from sweepbook import Line, Panel, Slider, View, illustration
from sweepbook.model.whole_figure import Figures, capture

x = np.linspace(0, 6, 80)
levels = np.ma.masked_equal([12.0, -500, 14, 13], -500)

@illustration("waves", k=Slider(1, 3, label="Waves"), count=Slider(0, 2, default=1))
def waves(k, count):
    figures = [plt.subplots(figsize=(6, 3))[1] for _ in range(count)]
    for axes in figures:
        for n in range(k):
            axes.plot(x, k * np.sin(x + n), label=f"wave {n}")
        axes.bar([1], [k], hatch="//", color="#ff0000")
        axes.set_title(f"k = {k}")
        axes.legend()
    return View(Panel(Figures(map(capture, figures)), alt=f"{k} waves"))

@illustration("either", k=Slider(0, 1))
def either(k):
    return View(Panel(Line(x, x) if k else plt.subplots()[1]))

@illustration("plain", k=Slider(1, 2))
def plain(k):
    return View(
        Panel(go.Figure(go.Scatter(x=np.arange(4), y=levels * k, showlegend=True)), alt="Levels"),
        Panel(go.Figure(go.Image(z=np.full((4, 4, 3), (255, 0, 255 * (k - 1)), "u1")))),
        Panel(go.Figure(go.Choropleth(locations=["BRA", "IND"], z=[1, k]))),
    )
"""
PHONE = {"width": 360, "height": 740}


def write_book(root):
    pages = {
        f"content/{name}.md": f"# {name}\n\n/// illustration | models:{name}\n///\n"
        for name in ("waves", "either", "plain")
    }
    return write_files(root, {"models.py": MODELS, **pages})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return sweepbook.build(write_book(tmp_path_factory.mktemp("book")), strict=True, cache=False).out


@pytest.fixture(scope="module")
def home(site):
    with served(site) as address:
        yield address


def pixels(png):
    return np.asarray(Image.open(BytesIO(png)).convert("RGB"), int)


def share_of(color, png):
    return (np.abs(pixels(png) - color).max(axis=2) < 12).mean()


def go_to(page, id, **stops):
    """Move sliders by their indices, and wait until the page shows that state."""
    for name, index in stops.items():
        slide(page, id, name, index)
    page.wait_for_function("() => window.sweepbook?.illustrations")
    page.evaluate("sweepbook.illustrations[0].ready()")


def picture(page):
    return pixels(page.locator(".whole-figures").first.screenshot())


def test_after_any_move_the_picture_is_that_of_a_fresh_load(visit, home):
    fetched = []
    page = visit(home + "waves.html", before=lambda page: page.on("request", lambda r: fetched.append(r.url)))
    first = picture(visit(home + "waves.html", java_script_enabled=False))
    seen = []
    for k, count in [(2, 1), (2, 2), (1, 2), (1, 0), (1, 1), (0, 1)]:
        go_to(page, "waves", k=k, count=count)
        expect(page.locator(".matplotlib-figure")).to_have_count(count)
        if count:
            fresh = visit(home + f"waves.html?waves.k={k + 1}&waves.count={count}")
            go_to(fresh, "waves")
            seen.append(picture(page))
            assert np.array_equal(seen[-1], picture(fresh))
    assert len({each.tobytes() for each in seen}) == 5
    small = [np.asarray(Image.fromarray(each.astype("u1")).resize((80, 30)), int) for each in (first, *seen)]
    assert np.abs(small[-1] - small[0]).max() < 25 < np.abs(small[-2] - small[0]).max()
    assert not [url for url in fetched if "plotly" in url]


def test_a_pin_stands_beside_the_live_state_and_is_saved_with_it(visit, home):
    page = visit(home + "waves.html", color_scheme="dark")
    page.get_by_role("button", name="Pin").click()
    expect(page.locator(".whole-pinned")).to_contain_text("Waves: 1")
    live, pinned = page.locator(".matplotlib-figure").all()
    before = pixels(pinned.screenshot())
    go_to(page, "waves", k=2)
    assert np.array_equal(pixels(pinned.screenshot()), before)
    assert share_of((44, 160, 44), live.screenshot()) > share_of((44, 160, 44), pinned.screenshot()) == 0
    assert live.bounding_box()["y"] == pinned.bounding_box()["y"]
    assert share_of((255, 255, 255), live.screenshot()) > 0.5
    assert axe_violations(page) == []
    page.locator(".more").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save image").click()
    red = (np.abs(pixels(download.value.path().read_bytes()) - (255, 0, 0)).max(axis=2) < 12).any(axis=0)
    assert red[: len(red) // 2].any()
    assert red[len(red) // 2 :].any()
    page.get_by_role("button", name="Pin", exact=True).click()
    expect(page.locator(".matplotlib-figure")).to_have_count(1)


def test_on_a_phone_it_can_be_enlarged_while_its_controls_work(visit, home):
    page = visit(home + "waves.html", viewport=PHONE)
    drawing = page.locator(".matplotlib-figure svg")
    page.get_by_role("button", name="Enlarge").click()
    go_to(page, "waves", k=1)
    assert drawing.bounding_box()["width"] > 500
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator(".matplotlib-figure").click()
    assert drawing.bounding_box()["width"] < 360
    page.set_viewport_size({"width": 1280, "height": 900})
    expect(page.get_by_role("button", name="Enlarge")).to_be_hidden()


def test_a_panel_may_hold_marks_in_some_states(visit, home):
    page = visit(home + "either.html")
    for k in (1, 0):
        go_to(page, "either", k=k)
        expect(page.locator(".plot")).to_be_visible(visible=bool(k))
        expect(page.locator(".matplotlib-figure")).to_be_visible(visible=not k)


def test_plotly_figures_are_drawn_by_their_own_plotly_from_this_host_alone(visit, home):
    page = visit(home + "plain.html")
    curve, image, world = page.locator(".plotly-figure").all()
    for k, color in ((1, (255, 0, 255)), (0, (255, 0, 0))):
        go_to(page, "plain", k=k)
        expect(image.locator("image")).to_have_attribute("href", re.compile("data:"))
        expect(world.locator(".choroplethlocation")).to_have_count(2)
        assert share_of(color, image.screenshot()) > 0.2
        expect(curve.locator(".scatterlayer .point")).to_have_count(3)
        assert "−" not in curve.locator(".yaxislayer-above").text_content()
    expect(curve.locator(".legendtext")).to_be_visible()
    assert page.evaluate("Plotly.version") == plotly.offline.get_plotlyjs_version()


def test_a_second_build_has_the_same_bytes(site, tmp_path):
    assert files_of(sweepbook.build(write_book(tmp_path), cache=False).out) == files_of(site)


def test_in_an_epub_a_matplotlib_figure_is_vector(tmp_path):
    page = "# Waves\n\n/// illustration | models:waves\n    print: k=1; k=3, count=2; count=0\n///\n"
    files = {"models.py": MODELS, "content/index.md": page, "pyproject.toml": "[tool.sweepbook]\nepub = true"}
    site = sweepbook.build(write_files(tmp_path, files), cache=False).out
    with zipfile.ZipFile(next(site.glob("*.epub"))) as epub:
        figures = [epub.read(name) for name in epub.namelist() if "figure-" in name]
    assert len(figures) == 2
    assert all(b"#ff0000" in svg and b"<image" not in svg for svg in figures)


def plotly_illustration(trace):
    @sweepbook.illustration("printed")
    def printed():
        return sweepbook.View(sweepbook.Panel({"data": [trace]}, alt="One red country."))

    return printed


BRAZIL = {"type": "choropleth", "locations": ["BRA"], "z": [1], "colorscale": [[0, "red"], [1, "red"]]}


def test_kaleido_prints_a_map_with_the_books_outlines():
    sweepbook.figure(plotly_illustration(BRAZIL | {"showscale": False})).savefig(png := BytesIO(), dpi=100)
    assert share_of((255, 0, 0), png.getvalue()) > 0.002


def test_without_kaleido_a_plotly_figure_is_its_alt_text(monkeypatch):
    monkeypatch.setitem(sys.modules, "kaleido", None)
    with pytest.warns(UserWarning, match="install Kaleido"):
        sheet = sweepbook.figure(plotly_illustration(BRAZIL))
    assert "One red country." in [text.get_text() for axes in sheet.axes for text in axes.texts]
