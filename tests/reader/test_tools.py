import csv
import json
import re

import numpy as np
import pytest
from drawn_lines import drawn_lines
from PIL import Image
from playwright.sync_api import expect
from support import settle, slide


@pytest.fixture
def page(reader):
    for id in ("odd", "wave"):
        reader.page.locator(f"#{id} .reset").dispatch_event("click")
    settle(reader.page, "wave")
    return reader.page


def height(page):
    return page.locator("#wave .readout [data-value=height]")


def wait_for_query(page, query):
    page.wait_for_function("query => location.search === query", arg=query)


def boxes(page, selector):
    """Where shapes lie on the page, less their strokes."""
    return page.locator(selector).evaluate_all("""all => all.map(shape => {
        const {x, y, width, height} = shape.getBBox(), m = shape.getScreenCTM();
        return [m.e + m.a * x + scrollX, m.f + m.d * y + scrollY, m.a * width, m.d * height];
    })""")


def rows_of(download):
    with download.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_pin_keeps_a_ghost_its_numbers_and_its_address(reader, page):
    reader.use(reader.button("wave", "Pin"))
    expect(page.locator("#wave .legend li")).to_have_text(["fixed", "now", "now (pinned)"])
    before = boxes(page, "#wave .js-line")[1]
    slide(page, "wave", "t", 20)
    expect(height(page)).to_have_text("−1.00")
    assert boxes(page, "#wave .ghosts path") == [pytest.approx(before, abs=1)]
    expect(page.locator("#wave .pinned-value")).to_have_text(["pinned 0.600", "pinned no", "pinned 39.8"])
    wait_for_query(page, "?wave--pin.t=0.2&wave--pin.k=1&wave.t=1&wave.k=1")
    reader.assert_accessible()
    reader.use(reader.button("wave", "Time: 0.2 · Mode: 1"))
    expect(height(page)).to_have_text("0.600")
    reader.use(reader.button("wave", "Pin"))
    expect(page.locator("#wave :is(.ghosts, .pinned-value, .pinned-note)")).to_have_count(0)
    expect(page.locator("#wave .legend li")).to_have_count(2)
    wait_for_query(page, "")


def test_a_move_does_not_touch_the_ghosts(reader, page):
    reader.use(reader.button("wave", "Pin"))
    page.wait_for_selector("#wave .ghosts path[d]", state="attached")
    page.evaluate("""() => {
        window.changes = 0;
        const watcher = new MutationObserver(found => changes += found.length);
        for (const node of document.querySelectorAll("#wave :is(.ghosts, .legend, .pinned-value)"))
            watcher.observe(node, {subtree: true, childList: true, attributes: true});
    }""")
    slide(page, "wave", "t", 10)
    expect(height(page)).to_have_text("0")
    assert page.evaluate("changes") == 0


def test_ghosts_lie_where_their_marks_were_drawn_until_the_axes_differ(reader, page):
    settle(page, "odd")
    reader.use(reader.button("odd", "Pin"))
    expect(page.locator("#odd .pinned-note")).to_be_visible()
    for panel in range(3):
        marks, ghosts = (
            np.array(boxes(page, f"#odd .panel >> nth={panel} >> {layer} path[d]"))
            for layer in (".scatterlayer", ".ghosts")
        )
        for corner, edge in ((lambda box: box[:, :2], np.min), (lambda box: box[:, :2] + box[:, 2:], np.max)):
            assert edge(corner(ghosts), axis=0) == pytest.approx(edge(corner(marks), axis=0), abs=2)
    page.locator("#odd").get_by_role("checkbox").check()
    expect(page.locator("#odd .pinned-panel .y-title")).to_have_text("m")
    expect(page.locator("#odd .panel").nth(1).locator(".ghosts path")).to_be_hidden()


def test_play_shows_every_stop_in_silence_and_pauses(reader, page):
    slide(page, "wave", "t", 14)
    expect(page.locator("#wave .announcer")).to_contain_text("At time 0.7 ")
    slide(page, "wave", "k", 4)
    expect(page.locator("#wave .announcer")).to_contain_text("−0.0800")
    page.evaluate("""() => {
        const root = document.getElementById("wave"), region = root.querySelector(".announcer");
        Object.assign(window, {seen: [], heard: []});
        root.addEventListener("shown", () => seen.push(Number(root.querySelector("[name=k]").value)));
        new MutationObserver(() => heard.push(region.textContent)).observe(region, {childList: true});
    }""")
    reader.use(reader.button("wave", "Play"))
    page.wait_for_function("() => heard.length")
    assert page.evaluate("[seen, heard]") == [[5, 6, 7], ["At time 0.7 the height is −0.0500."]]
    reader.use(reader.button("wave", "Play"))
    page.wait_for_function("() => seen.includes(0)")
    reader.leave(page.locator("#wave .plot"))
    expect(reader.button("wave", "Play")).to_be_visible()
    page.wait_for_function("() => heard.length === 2")
    assert page.evaluate("seen.at(-1)") < 7


def test_a_readout_opens_its_sweep_which_leads_to_any_stop(reader, page):
    reader.use(reader.button("wave", "Height: see the whole sweep"))
    glance = page.locator("#wave .glance")
    glance.get_by_role("combobox").select_option(label="Time")
    plot = glance.get_by_role("slider", name="Height across Time")
    expect(glance.locator(".glance-y span")).to_have_text(["−1.00", "1.00"])
    expect(glance.locator(".glance-x span")).to_have_text(["0", "0.2", "0.4", "0.6", "0.8", "1"])
    if reader.touch:
        plot.tap(position={"x": plot.bounding_box()["width"] / 4, "y": 20})
    else:
        plot.press("ArrowRight")
    expect(height(page)).to_have_text("0.500")
    expect(plot).to_have_attribute("aria-valuetext", "At 0.25: 0.500")
    slide(page, "wave", "k", 3)
    expect(glance.locator(".glance-y span")).to_have_text(["−0.250", "0.250"])
    reader.assert_accessible()
    reader.use(reader.button("wave", "gap: see the whole sweep"))
    expect(glance).to_contain_text("log scale", use_inner_text=True)
    assert glance.locator(".glance-line").get_attribute("d").count("L") == 19
    reader.use(reader.button("wave", "below: see the whole sweep"))
    expect(glance.locator(".glance-y span")).to_have_text(["no", "yes"])
    reader.leave(glance.get_by_role("button", name="Close"))
    expect(glance).to_have_count(0)


def test_a_prediction_is_answered_once_and_shown(reader, page):
    expect(page.get_by_text("It reaches")).to_be_hidden()
    reader.use(reader.button("wave", "Yes" if reader.touch else "No"))
    verdict = "You predicted it" if reader.touch else "Not this time. The answer: Yes"
    expect(page.get_by_text("It reaches −0.500")).to_be_in_viewport()
    expect(height(page)).to_have_text("−0.500")
    reader.button("wave", "No" if reader.touch else "Yes").dispatch_event("click")
    expect(page.locator(".verdict")).to_contain_text(verdict)
    assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0
    reader.assert_accessible()


def test_the_menu_and_the_link(reader, page):
    reader.use(reader.button("wave", "More"))
    reader.assert_accessible()
    page.keyboard.press("ArrowDown")
    expect(reader.button("wave", "Present")).to_be_focused()
    reader.leave(page.locator("#wave figcaption").locator(".figure-number"))
    expect(reader.button("wave", "Present")).to_be_hidden()
    page.locator("#odd").get_by_role("checkbox").check()
    reader.use(reader.button("wave", "Pin"))
    slide(page, "wave", "k", 2)
    reader.choose("wave", "Copy link")
    expect(page.locator("#wave .tool-note")).to_have_text("Link copied.")
    query = "?wave.t=0.2&wave.k=3&wave--pin.t=0.2&wave--pin.k=1#wave"
    assert page.evaluate("navigator.clipboard.readText()") == page.url.split("?")[0] + query


def test_the_image_has_the_titles_the_curves_and_the_legend(reader, page):
    page.evaluate("""() => {
        window.lettered = [];
        const pen = CanvasRenderingContext2D.prototype, fill = pen.fillText;
        pen.fillText = function (text, ...rest) { lettered.push(text); fill.call(this, text, ...rest); };
    }""")
    download = reader.download("wave", "Save image")
    assert download.suggested_filename == "wave_t=0.2_k=1.png"
    lettered = page.evaluate("lettered")
    words = " ".join(" ".join(lettered).split())
    for part in (": A plucked string", "The string", "position", "fixed now", "Time: 0.2 · Mode: 1"):
        assert part in words
    with Image.open(download.path()) as image:
        counts = {"rgb({}, {}, {})".format(*color): n for n, color in image.getcolors(10**6)}
        assert image.width >= 1200
    assert [counts[line["color"]] > 2000 for line in drawn_lines(page, "wave")] == [True, True]


def test_the_table_of_points(reader, page):
    reader.choose("wave", "Table of points")
    sheet = page.get_by_role("dialog", name="Table of points")
    sheet.get_by_role("combobox").select_option(label="The string: now")
    expect(sheet.locator("th")).to_have_text(["position", "lift", "position, rounded to", "lift, rounded to"])
    expect(sheet.locator("tbody tr").nth(300).locator("td:nth-child(-n+2)")).to_have_text(["0.5", "0.6"])
    reader.use(sheet.get_by_role("button", name="Show more rows (500 of 601"))
    expect(sheet.locator("tbody tr")).to_have_count(601)
    reader.leave(sheet.get_by_role("button", name="Close"))
    expect(reader.button("wave", "More")).to_be_focused()
    reader.choose("odd", "Table of points")
    expect(sheet.locator("td")).to_have_text(["@a", "4", "b", "−1.5"])
    reader.assert_accessible()
    reader.leave(sheet.get_by_role("button", name="Close"))


def test_in_a_csv_text_is_no_formula_and_numbers_are_numbers(reader, page, reader_site):
    header, *points = rows_of(reader.download("odd", "Download points (CSV)"))
    assert header[:8] == ["panel", "mark", "kind", "x_label", "y_label", "x", "y", "z"]
    assert [[row[1], *row[5:7]] for row in points[:6]] == [
        *(["'=left", "'@a", "4"], ["'=left", "b", "-1.5"], ["<b>right", "'@a", "1"], ["<b>right", "b", "4"]),
        *(["dots", "1", "4"], ["dots", "2", "40"]),
    ]
    assert len(points) == 6 + 30 * 30
    assert [float(cell) for cell in points[6 + 29][5:8]] == pytest.approx([1, 0, 4], abs=2e-4)
    header, *values = rows_of(reader.download("odd", "Download all values (CSV)"))
    assert header == ["name", "on", "echo", "signed", "secret"]
    assert [row[2:4] for row in values[::2]] == [
        ["'=1+1", "-1.33333333"],
        ["'-2+3", "-1.66666667"],
        ['a,"é"', "-2.33333333"],
    ]
    _, *values = rows_of(reader.download("wave", "Download all values (CSV)"))
    table = json.loads((reader_site / "tables/wave.json").read_bytes())
    assert [float(row[2]) for row in values] == table["values"]["height"]["data"]
    assert values[-1] == ["1", "8", "-0.125", "true", "inf"]


def test_the_source_is_offered_only_where_it_is_turned_on(reader, page):
    reader.choose("wave", "Python source")
    sheet = page.get_by_role("dialog", name="Python source")
    expect(sheet).to_contain_text("height = (1 - 2 * t) / k")
    reader.assert_accessible()
    reader.leave(sheet.get_by_role("button", name="Close"))
    assert page.locator("#odd [data-tool='download.code']").count() == 0


def test_a_presentation_moves_turns_and_ends(reader, page):
    ordinary = page.locator("#wave .x-tick").first.bounding_box()["height"]
    reader.choose("wave", "Present")
    expect(page.locator(".masthead")).to_be_hidden()
    expect(page.locator("#odd")).to_be_hidden()
    if reader.touch:
        slide(page, "wave", "k", 1)
    else:
        for key in ("ArrowRight", "ArrowLeft", "ArrowDown", "ArrowRight"):
            page.keyboard.press(key)
        assert page.locator("#wave .x-tick").first.bounding_box()["height"] > 1.3 * ordinary
    expect(height(page)).to_have_text("0.300")
    title, tick = (page.locator(f"#wave {part}").first.bounding_box() for part in (".x-title", ".x-tick"))
    assert title["y"] > tick["y"]
    reader.assert_accessible()
    page.get_by_role("button", name="Next").tap() if reader.touch else page.keyboard.press("PageDown")
    expect(page.locator(".presentation .place")).to_have_text("2 of 2")
    expect(page.locator("#wave")).to_be_hidden()
    assert page.url.endswith("#odd")
    settle(page, "odd")
    reader.leave(page.get_by_role("button", name="End the presentation"))
    expect(page.locator("#_main .illustration")).to_have_count(2)
    expect(page.locator("#odd .figure")).to_be_in_viewport()
    expect(reader.button("odd", "More")).to_be_focused()


def test_no_tool_is_fetched_before_it_is_used(visit, home):
    fetched = []
    page = visit(
        home + "deep/tools.html", before=lambda page: page.on("request", lambda r: fetched.append(r.url))
    )
    settle(page, "wave")
    slide(page, "wave", "t", 10)
    expect(height(page)).to_have_text("0")
    names = {found[1] for url in fetched if (found := re.search(r"/([a-z][\w-]*)\.\w{12}\.js$", url))}
    assert {name for name in names if not re.search("-text|-figure|plotly", name)} == {
        "page",
        "figure",
    }


def test_a_stale_pin_in_a_link_opens_at_the_nearest_state(visit, home):
    page = visit(home + "deep/tools.html?wave--pin.t=0.76&wave--pin.gone=1&wave--pin.k=2")
    expect(page.locator("#wave .pinned-value").first).to_have_text("pinned −0.250")
    expect(height(page)).to_have_text("0.600")
    expect(page.locator("#wave .notice")).to_have_text(re.compile("Time = 0.76.*gone"))
    wait_for_query(page, "?wave--pin.t=0.75&wave--pin.k=2")


def test_what_fails_to_load_is_admitted_and_comes_later(visit, home):
    lost = re.compile(r"/frames/\w+/[1-9]\d*\.js|/play\.|-values\.")
    page = visit(
        home + "deep/tools.html?wave--pin.t=1&wave--pin.k=8",
        allow_errors=True,
        before=lambda page: page.route(lost, lambda route: route.abort()),
    )
    expect(page.locator("#wave .notice")).to_contain_text("The pinned state did not load")
    slide(page, "wave", "t", 0)
    expect(height(page)).to_have_text("1.00")
    expect(page.locator("#wave .notice")).to_contain_text("The pinned state did not load")
    assert page.locator(".pinned-value, .ghosts").count() == 0
    page.locator("#wave .play").click()
    expect(page.locator("#wave .tool-note")).to_contain_text("did not load")
    page.unroute(lost)
    expect(page.locator("#wave .pinned-value").first).to_have_text("pinned −0.125")
    expect(page.locator("#wave .notice")).to_be_empty()
    page.locator("#wave .play").click()
    expect(height(page)).not_to_have_text("1.00")


def test_without_a_clipboard_the_link_is_shown(visit, home):
    closed = "Object.defineProperty(navigator, 'clipboard', {value: undefined})"
    page = visit(home + "deep/tools.html", before=lambda page: page.add_init_script(closed))
    page.locator("#wave .more").click()
    page.locator("#wave").get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("textbox")).to_have_value(home + "deep/tools.html?wave.t=0.2&wave.k=1#wave")
