"""Finding the way through the chapter, and what stays in sight on the way."""

import pytest
from playwright.sync_api import expect
from support import settle, slide

DESK = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 640}


@pytest.fixture
def chapter(visit, chapter_site):
    def open_at(id, viewport):
        page = visit(f"{(chapter_site / 'chapter-13.html').as_uri()}#{id}", viewport=viewport)
        settle(page, id)
        return page

    return open_at


def painted(page):
    page.evaluate("async () => { for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame); }")


def choose(page, id, name):
    page.locator(f"#{id} .more").click()
    page.locator(f"#{id}").get_by_role("button", name=name).click()


def test_the_contents_follow_the_reader_and_back_returns_to_the_line(chapter):
    page = chapter("c13-d01", DESK)
    page.evaluate("scrollBy(0, 700)")
    left_at, here = page.evaluate("scrollY"), page.locator(".contents [aria-current=location]")
    expect(here).to_have_attribute("href", "#c13-d01")
    page.locator(".contents [href='#c13-d04']").click()
    expect(here).to_have_attribute("href", "#c13-d04")
    page.go_back()
    expect(here).to_have_attribute("href", "#c13-d01")
    painted(page)
    assert page.evaluate("scrollY") == left_at


def test_a_phone_opens_the_contents_at_any_illustration(chapter):
    page = chapter("c13-d05", PHONE)
    page.locator("#c13-d05").get_by_role("button", name="Contents").click()
    page.locator(".contents [href='#c13-d02']").click()
    expect(page.locator(".contents")).to_be_hidden()
    expect(page.locator("#c13-d02 h2")).to_be_in_viewport()


@pytest.mark.parametrize("viewport", [DESK, PHONE])
def test_the_slider_stays_by_the_readouts_which_do_not_bounce(chapter, viewport):
    page = chapter("c13-d04", viewport)
    readouts, slider = page.locator("#c13-d04 .readouts"), page.locator("#c13-d04 [type=range]")
    readouts.evaluate("readouts => readouts.scrollIntoView({block: 'center'})")
    expect(slider).to_be_in_viewport(ratio=1)
    gaps, lines = [], set()
    for stop in (0, 30, 80, 30, 0):
        slide(page, "c13-d04", slider.get_attribute("name"), stop)
        settle(page, "c13-d04")
        painted(page)
        gaps.append(readouts.bounding_box()["y"] - page.locator("#c13-d04 .figure").bounding_box()["y"])
        lines.add(page.locator("#c13-d04 .sentence p:visible").first.bounding_box()["height"])
    assert len(lines) > 1
    assert gaps[2:] == pytest.approx([max(gaps)] * 3, abs=0.1)
    held = page.locator("#c13-d04 .sentence").bounding_box()["height"]
    page.set_viewport_size({"width": 600, "height": 800} if viewport is PHONE else PHONE)
    painted(page)
    assert page.locator("#c13-d04 .sentence").bounding_box()["height"] != held


def test_a_phone_on_its_side_presents_controls_and_both_plots(chapter):
    page = chapter("c13-d05", {"width": 640, "height": 360})
    choose(page, "c13-d05", "Present")
    foot = page.locator(".presentation > nav").bounding_box()["y"]
    expect(page.locator("#c13-d05 .controls")).to_be_in_viewport(ratio=1)
    boxes = [plot.bounding_box() for plot in page.locator("#c13-d05 .plot").all()]
    assert [box["y"] + box["height"] <= foot for box in boxes] == [True, True]


def test_a_presented_readout_plot_leaves_the_figure_on_the_screen(chapter):
    page = chapter("c13-d01", DESK)
    choose(page, "c13-d01", "Present")
    page.locator(".presentation .glance-button").first.click()
    expect(page.locator(".glance-area")).to_be_focused()
    for part in (".glance-area", ".panels"):
        expect(page.locator(f"#c13-d01 {part}")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("id", ["c13-d01", "c13-d02", "c13-d07"])
def test_a_presentation_with_a_pin_and_a_readouts_plot_fits_a_projector(chapter, id):
    page = chapter(id, {"width": 1024, "height": 768})
    choose(page, id, "Present")
    for button, added in ((".pin", ".pinned-value"), (".glance-button", ".glance-area")):
        page.locator(f".presentation {button}").first.click()
        expect(page.locator(added).first).to_be_visible()
        page.wait_for_function(
            "all => all.scrollHeight <= all.clientHeight", arg=page.query_selector(".presentation")
        )
        assert page.locator(".presentation .plot").first.bounding_box()["height"] > 140


@pytest.mark.parametrize(("width", "height"), [(640, 360), (568, 320)])
def test_the_widest_controls_fit_a_phone_on_its_side_with_their_figure(chapter, width, height):
    page = chapter("c13-d07", {"width": width, "height": height})
    controls, plot = (
        page.locator(f"#c13-d07 {part}").first.bounding_box() for part in (".controls", ".plot")
    )
    assert plot["y"] + plot["height"] - controls["y"] <= height


def test_an_open_answer_offers_to_hide_itself(chapter):
    summary = chapter("c13-d01", DESK).locator("#c13-d01 .question summary").first
    expect(summary).to_have_text("Show the answer", use_inner_text=True)
    summary.click()
    expect(summary).to_have_text("Hide the answer", use_inner_text=True)


def test_the_table_of_points_opens_at_a_mark_with_a_name(chapter):
    page = chapter("c13-d05", DESK)
    choose(page, "c13-d05", "Table of points")
    expect(page.locator(".points caption")).to_contain_text("all modes")
