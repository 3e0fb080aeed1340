import gzip
import math

import pytest
from drawn_lines import DRAWN_CODE, STEPS, STEPS_PROSE, drawn_code, drawn_lines
from playwright.sync_api import expect
from support import COOLING, HEAT, heat_book, served, settle, slide

from sweepbook import build

MODELS = """
from sweepbook import Checkbox, Choice, Line, Panel, Text, View, illustration

WILD = "a < b & c </script><b>%{x}"

@illustration("odd", kind=Choice({"nan": "A gap", "inf": WILD}), on=Checkbox(), many=Choice(range(9)))
def odd(kind, on, many):
    line = Line([0, 1, 2, 3, 4], [1, 2, float(kind), 2, many], label=WILD)
    panel = Panel(line, Text(1, 1, WILD) if on else None, title=WILD, x_label=WILD)
    return View(panel, values={"v": float(kind), "wild": WILD * (1 + on)})
"""
PAGE = (
    "# Cases\n"
    + COOLING * 2
    + STEPS_PROSE
    + "\n/// illustration | models:odd\nIt is {{ v }}, and {{ wild }}.\n///\n"
    + "\n/// fold | Closed\n"
    + COOLING
    + "///\n"
)
FILLER = "A paragraph.\n\n" * 30
LONG = f"""# Long

{FILLER}
/// illustration | heat:cooling
    title: Far below its title

{FILLER}
/// controls
///

It keeps {{{{ kept:.1% }}}}.
///

{FILLER}"""
WILD = "a < b & c </script><b>%{x}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {"models.py": MODELS, "steps.py": STEPS, "content/deep/a.md": PAGE, "content/deep/b.md": LONG}
    book = heat_book(tmp_path_factory.mktemp("page"), **files)
    return build(book, out=book / "my-repo").out


@pytest.fixture(scope="module")
def url(site):
    with served(site) as address:
        yield address + "deep/a.html"


def value(page, id, name):
    return page.locator(f"#{id} [data-value={name}]").first


def peak(page, id):
    """How far the middle of the curve is drawn above its start, in pixels."""
    ((start, middle, _),) = [line["heights"] for line in drawn_lines(page, id)]
    return middle - start


def assert_cube_shows(page, a, b, c):
    settle(page, "cube")
    code = a * 10000 + b * 100 + c
    assert value(page, "cube", "code").text_content() == str(code)
    assert drawn_code(page) == code
    assert page.locator("#cube .legend").text_content().strip() == f"code {code}"
    assert f"code {code}" in page.locator("#cube .panels").get_attribute("aria-label")
    page.wait_for_function(
        "query => location.search === query", arg=f"?cube.a={a}&cube.b={b / 10:g}&cube.c={c}"
    )


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_everything_follows_a_drag_and_resets(visit, site, url, scheme):
    page = visit(url if scheme == "http" else (site / "deep/a.html").as_uri())
    settle(page, "cooling")
    before = peak(page, "cooling")
    slide(page, "cooling", "t", 20)
    settle(page, "cooling")
    kept = math.exp(-(math.pi**2) * 0.1)
    assert page.locator("#cooling [data-value=kept]").all_text_contents() == [f"{kept:.1%}", f"{kept:.3}"]
    assert f"{kept:.3}" in page.locator("#cooling math").text_content()
    assert peak(page, "cooling") == pytest.approx(before * kept / math.exp(-(math.pi**2) * 0.2), rel=0.03)
    expect(value(page, "cooling-2", "kept")).to_have_text("13.9%")
    page.locator("#cooling").get_by_role("button", name="Reset").click()
    expect(value(page, "cooling", "kept")).to_have_text("13.9%")
    page.wait_for_function("() => location.search === ''")


def test_fast_moves_never_mix_two_states(visit, url):
    page = visit(url)
    settle(page, "cube")
    mixed = page.evaluate(
        """async (drawnCode) => {
        const root = document.getElementById("cube"), inputs = [...root.querySelectorAll("[type=range]")];
        let mixed = 0;
        for (let move = 0; move < 80; move++) {
            const input = inputs[move % 3];
            input.value = (move * 7) % 10;
            input.dispatchEvent(new Event("input", {bubbles: true}));
            input.dispatchEvent(new Event("change", {bubbles: true}));
            if (move % 4 === 0) await new Promise(requestAnimationFrame);
            const text = Number(root.querySelector("[data-value]").textContent);
            const asked = inputs.reduce((code, each) => code * 100 + Number(each.value), 0);
            mixed += ![text, null].includes(eval(drawnCode)(root));
            mixed += root.getAttribute("aria-busy") !== "true" && text !== asked;
        }
        return mixed;
    }""",
        DRAWN_CODE,
    )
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


@pytest.mark.parametrize("viewport", [(1280, 720), (360, 640)])
@pytest.mark.parametrize("fragment", ["", "#cooling"])
def test_a_link_brings_its_figure_and_its_pin_into_view(visit, url, viewport, fragment):
    address = url.replace("a.html", "b.html?cooling.t=0.1&cooling--pin.t=0.3" + fragment)
    page = visit(address, viewport=dict(zip(("width", "height"), viewport, strict=True)))
    for part in (".pinned-note", ".plot", ".controls"):
        expect(page.locator(f"#cooling {part}")).to_be_in_viewport(ratio=0.99)


def test_a_link_in_a_frame_does_not_scroll_its_host(visit, site, url):
    frame = (
        '<p style="height: 3000px"></p><iframe src="b.html?cooling.t=0.1" width="600" height="500"></iframe>'
    )
    (site / "deep/host.html").write_text(f'<!doctype html><link rel="icon" href="data:,">{frame}')
    page = visit(url.replace("a.html", "host.html"))
    expect(page.frame_locator("iframe").locator("[data-value=kept]").first).to_have_text("37.3%")
    assert page.frames[1].evaluate("scrollY") > 500
    assert page.evaluate("scrollY") == 0


def test_values_that_are_not_finite_and_an_authors_text_are_shown_as_they_are(visit, url):
    page = visit(url)
    settle(page, "odd")
    assert value(page, "odd", "v").text_content() == "undefined"
    page.locator("#odd").get_by_label(WILD, exact=True).check()
    page.locator("#odd input[name=on]").check()
    page.locator("#odd select").select_option("7")
    expect(value(page, "odd", "wild")).to_have_text(WILD * 2)
    assert value(page, "odd", "v").text_content() == "∞"
    for place in (".panel-title", ".legend li"):
        assert page.locator(f"#odd {place}").text_content() == WILD
    # The axis's label and the text mark.
    expect(page.locator("#odd .plot").get_by_text(WILD, exact=True).locator("visible=true")).to_have_count(2)


def test_a_figure_in_a_closed_fold_has_its_size_once_shown(visit, url):
    page = visit(url)
    page.get_by_text("Closed").click()
    settle(page, "cooling-3")
    assert peak(page, "cooling-3") == pytest.approx(peak(page, "cooling"), rel=0.3)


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
    light = drawn_lines(page, "cooling")[0]["color"]
    page.locator(".theme-switch").click()
    dark = drawn_lines(page, "cooling")[0]["color"]
    page.reload()
    settle(page, "cooling")
    assert light != dark == drawn_lines(page, "cooling")[0]["color"]


def test_a_page_in_hebrew_runs_right_to_left_but_its_numbers_and_sliders_do_not(visit, tmp_path):
    model = HEAT.replace("Slider(0, 0.5, step=0.005, default=0.2,", "Slider([-0.5, 0, 0.5],")
    files = {
        "pyproject.toml": '[tool.sweepbook]\nlanguage = "he"',
        "heat.py": model.replace("kept <= 1", "True"),
        "content/a.md": "# חום\n\n/// illustration | heat:cooling\nבזמן {{ t }} המוט חם.\n"
        "/// readouts | kept\n///\n///\n",
    }
    page = visit((build(heat_book(tmp_path, **files)).out / "a.html").as_uri() + "?cooling--pin.t=-0.5")
    assert page.locator(".book-title").bounding_box()["x"] > page.locator(".theme-switch").bounding_box()["x"]
    first, last = (end.bounding_box()["x"] for end in page.locator(".end").all())
    assert first < last
    expect(page.locator(".readout :is(.glance-button, .pinned-value)")).to_have_count(2)
    for place in ("[data-value=t]", ".reading", ".pinned-note button"):
        assert page.locator(place).evaluate("""(element) => {
            const text = document.createNodeIterator(element, NodeFilter.SHOW_TEXT).nextNode();
            const [sign, digit] = [0, 1].map((step) => {
                const range = new Range(), at = text.data.indexOf("−") + step;
                range.setStart(text, at);
                range.setEnd(text, at + 1);
                return range.getBoundingClientRect().x;
            });
            return sign < digit;
        }""")


def test_the_script_that_every_page_loads_stays_small(site):
    (script,) = site.glob("assets/page.*.js")
    assert len(gzip.compress(script.read_bytes(), 6)) <= 7600


def test_a_controls_tex_is_set_and_is_plain_where_markup_cannot_stand(visit, tmp_path):
    model = HEAT.replace('"Time (t)"', r'r"Time $\tau$"').replace(
        "Choice([1, 2, 4],", r'Choice({1: r"$\pi$", 2: r"$2\pi$"},'
    )
    page = visit((build(heat_book(tmp_path, **{"heat.py": model}), strict=True).out / "index.html").as_uri())
    expect(page.locator(".controls .katex-html")).to_have_text(["τ", "π", "2π"])
    page.locator("[name=mode]").last.check()
    page.locator(".pin").click()
    expect(page.locator(".pinned-note button")).to_have_text("Time τ: 0.2 · Sine mode: 2π")


def test_a_presented_figure_without_a_title_starts_at_the_top(visit, url):
    page = visit(url)
    page.locator("#cooling .more").click()
    page.locator("#cooling").get_by_role("button", name="Present").click()
    plot, controls, sentence = (
        page.locator(f".presentation {part}").bounding_box() for part in (".plot", ".controls", ".sentence")
    )
    assert plot["y"] < 60 < 600 < plot["height"]
    assert controls["y"] < sentence["y"]
