import math

import pytest
from playwright.sync_api import expect
from support import COOLING, heat_book, plotted, served, settle, slide

from sweepbook import build

MODELS = """
import numpy as np
from sweepbook import Checkbox, Choice, Line, Panel, Slider, Text, View, illustration

x = np.linspace(0, 1, 300)
WILD = "a < b & c </script><b>%{x}"

@illustration("cube", a=Slider(0, 11), b=Slider(0, 1, step=0.1), c=Slider(0, 9))
def cube(a, b, c):
    code = a * 10000 + round(b * 10) * 100 + c
    y = np.append(code, code + np.sin((a + 1) * x[1:] + b + c))
    return View(Panel(Line(x, y, label=f"code {code}"), title=f"a is {a}"), values={"code": code})

@illustration("odd", kind=Choice({"nan": "A gap", "inf": WILD}), on=Checkbox(), many=Choice(range(9)))
def odd(kind, on, many):
    line = Line([0, 1, 2, 3, 4], [1, 2, float(kind), 2, many], label=WILD)
    panel = Panel(line, Text(1, 1, WILD) if on else None, title=WILD, x_label=WILD)
    return View(panel, values={"v": float(kind), "wild": WILD * (1 + on)})
"""
PAGE = (
    "# Cases\n"
    + COOLING * 2
    + "\n/// illustration | models:cube\nThe code is {{ code }}.\n///\n"
    + "\n/// illustration | models:odd\nIt is {{ v }}, and {{ wild }}.\n///\n"
    + "\n/// fold | Closed\n"
    + COOLING
    + "///\n"
)
WILD = "a < b & c </script><b>%{x}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    book = heat_book(tmp_path_factory.mktemp("page"), **{"models.py": MODELS, "content/deep/a.md": PAGE})
    return build(book, out=book / "my-repo").out


@pytest.fixture(scope="module")
def url(site):
    with served(site) as address:
        yield address + "deep/a.html"


def value(page, id, name):
    return page.locator(f"#{id} [data-value={name}]").first


def assert_cube_shows(page, a, b, c):
    settle(page, "cube")
    code = a * 10000 + b * 100 + c
    assert value(page, "cube", "code").text_content() == str(code)
    assert plotted(page, "cube")[0]["y"][0] == pytest.approx(code, abs=1e-3)
    assert page.locator("#cube .legend").text_content().strip() == f"code {code}"
    assert f"code {code}" in page.locator("#cube .panels").get_attribute("aria-label")
    page.wait_for_function(
        "query => location.search === query", arg=f"?cube.a={a}&cube.b={b / 10:g}&cube.c={c}"
    )


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_everything_follows_a_drag_and_resets(visit, site, url, scheme):
    page = visit(url if scheme == "http" else (site / "deep/a.html").as_uri())
    settle(page, "cooling")
    path = page.locator("#cooling .js-line").get_attribute("d")
    slide(page, "cooling", "t", 20)
    settle(page, "cooling")
    kept = math.exp(-(math.pi**2) * 0.1)
    assert page.locator("#cooling [data-value=kept]").all_text_contents() == [f"{kept:.1%}", f"{kept:.3}"]
    assert f"{kept:.3}" in page.locator("#cooling math").text_content()
    assert max(plotted(page, "cooling")[0]["y"]) == pytest.approx(kept, abs=1e-4)
    assert page.locator("#cooling .js-line").get_attribute("d") != path
    expect(value(page, "cooling-2", "kept")).to_have_text("13.9%")
    page.locator("#cooling").get_by_role("button", name="Reset").click()
    expect(value(page, "cooling", "kept")).to_have_text("13.9%")
    page.wait_for_function("() => location.search === ''")


def test_fast_moves_never_mix_two_states(visit, url):
    page = visit(url)
    settle(page, "cube")
    mixed = page.evaluate("""async () => {
        const root = document.getElementById("cube"), inputs = [...root.querySelectorAll("[type=range]")];
        let mixed = 0;
        for (let move = 0; move < 200; move++) {
            const input = inputs[move % 3];
            input.value = (move * 7) % 10;
            input.dispatchEvent(new Event("input", {bubbles: true}));
            input.dispatchEvent(new Event("change", {bubbles: true}));
            if (move % 4 === 0) await new Promise(requestAnimationFrame);
            const text = Number(root.querySelector("[data-value]").textContent);
            const asked = inputs.reduce((code, each) => code * 100 + Number(each.value), 0);
            mixed += Math.round(root.querySelector(".js-plotly-plot").data[0].y[0]) !== text;
            mixed += root.getAttribute("aria-busy") !== "true" && text !== asked;
        }
        return mixed;
    }""")
    assert mixed == 0
    assert_cube_shows(page, 6, 3, 9)


def test_a_link_a_reload_and_the_back_button_reopen_the_state(visit, url):
    page = visit(url + "?cube.a=11&cube.b=0.3&cube.c=4")
    assert_cube_shows(page, 11, 3, 4)
    page.locator("#cube input[name=c]").press("ArrowRight")
    assert_cube_shows(page, 11, 3, 5)
    page.reload()
    assert_cube_shows(page, 11, 3, 5)
    page.locator(".book-title").click()
    page.go_back()
    assert_cube_shows(page, 11, 3, 5)
    assert page.locator("#cube input[name=c]").input_value() == "5"


def test_a_stale_link_opens_the_nearest_state_and_says_so(visit, url):
    page = visit(url + "?cube.a=99&cube.b=0.33&cube.c=1.0&cube.<i>z=1")
    assert_cube_shows(page, 11, 3, 1)
    notice = page.locator("#cube .notice").text_content()
    assert all(words in notice for words in ("a = 99", "b = 0.33", "<i>z"))
    assert "c =" not in notice


@pytest.mark.parametrize("lost", ["**/frames/*/*.js", "**/plotly*.js", "**/frames/cube-text*"])
def test_a_failed_load_is_admitted_and_retried(visit, url, lost):
    page = visit(url, allow_errors=True, before=lambda page: page.route(lost, lambda route: route.abort()))
    slide(page, "cube", "a", 9)
    expect(page.locator("#cube .notice")).to_contain_text("did not load")
    expect(value(page, "cube", "code")).to_be_hidden()
    page.unroute(lost)
    assert_cube_shows(page, 9, 0, 0)
    expect(value(page, "cube", "code")).to_be_visible()
    expect(page.locator("#cube .notice")).to_be_empty()


def test_gaps_and_an_authors_text_are_shown_as_they_are(visit, url):
    page = visit(url)
    settle(page, "odd")
    assert value(page, "odd", "v").text_content() == "undefined"
    page.locator("#odd").get_by_label(WILD, exact=True).check()
    page.locator("#odd input[name=on]").check()
    page.locator("#odd select").select_option("7")
    expect(value(page, "odd", "wild")).to_have_text(WILD * 2)
    assert value(page, "odd", "v").text_content() == "∞"
    assert plotted(page, "odd")[0]["y"] == [1, 2, None, 2, 7]
    for place in (".panel-title", ".legend li", ".xtitle", ".textpoint"):
        assert page.locator(f"#odd {place}").text_content() == WILD
    page.evaluate(
        "Plotly.Fx.hover(document.querySelector('#odd .js-plotly-plot'), [{curveNumber: 0, pointNumber: 1}])"
    )
    expect(page.locator("#odd .hovertext")).to_contain_text(WILD)


def test_a_figure_in_a_closed_fold_has_its_size_once_shown(visit, url):
    page = visit(url)
    page.get_by_text("Closed").click()
    settle(page, "cooling-3")
    boxes = [page.locator(f"#cooling-3 {part}").first.bounding_box() for part in (".plot", ".main-svg")]
    assert boxes[1]["width"] == pytest.approx(boxes[0]["width"], abs=1)
    assert boxes[1]["width"] > 400


def test_a_swipe_over_a_figure_scrolls_the_page(visit, url):
    page = visit(url, viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    settle(page, "cooling")
    box, before = page.locator("#cooling .plot").bounding_box(), page.evaluate("scrollY")
    session, x, y = page.context.new_cdp_session(page), box["x"] + 200, box["y"] + 180
    for step, kind in enumerate(["touchStart", *["touchMove"] * 8, "touchEnd"]):
        points = [] if kind == "touchEnd" else [{"x": x, "y": y - 15 * step}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function("before => scrollY > before + 50", arg=before)


def test_the_sentence_is_announced_once_the_slider_settles(visit, url):
    page = visit(url)
    settle(page, "cooling")
    page.evaluate("""() => {
        window.heard = [];
        const region = document.querySelector("#cooling [aria-live]");
        new MutationObserver(() => heard.push(region.textContent)).observe(region, {childList: true});
        const input = document.querySelector("#cooling [name=t]");
        for (const stop of [41, 42, 43, 44]) {
            input.value = stop;
            input.dispatchEvent(new Event("input", {bubbles: true}));
        }
    }""")
    page.wait_for_function("() => heard.length")
    (heard,) = page.evaluate("heard")
    assert heard.startswith("At t = 0.22 every point keeps 11.4%")


def test_the_theme_switch_recolours_the_figure_and_is_remembered(visit, url):
    page = visit(url, color_scheme="light")
    settle(page, "cooling")
    light = plotted(page, "cooling")[0]["line"]["color"]
    page.locator(".theme-switch").click()
    dark = plotted(page, "cooling")[0]["line"]["color"]
    page.reload()
    settle(page, "cooling")
    assert light != dark == plotted(page, "cooling")[0]["line"]["color"]
