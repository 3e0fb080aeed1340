"""Chapter 13 in Firefox and WebKit: every control moves, and the page then shows what its link shows."""

import math

import pytest
from support import served

RIGHT = "\ue014"

SHOWN = """async id => {
    const root = document.getElementById(id);
    const panels = [...root.querySelectorAll(".panel")];
    root.querySelector(".panels").scrollIntoView({behavior: "instant"});
    const isStatic = panel => !panel.querySelector(".js-plotly-plot");
    const frame = () => new Promise(requestAnimationFrame);
    do await frame();
    while (root.getAttribute("aria-busy") === "true" || panels.some(isStatic));
    await frame();
    const outlines = panel => [...panel.querySelectorAll(".overplot path")]
        .map(path => path.getBoundingClientRect()).filter(box => box.width + box.height)
        .map(box => [box.width, box.height].map(Math.round));
    return {
        values: [...root.querySelectorAll(".readouts [data-value]")].map(each => each.textContent),
        settings: root.querySelector(".settings").textContent,
        drawn: panels.map(outlines),
        notice: root.querySelector(".notice").textContent,
    };
}"""
FOCUS = """(id, at) => {
    const control = document.querySelectorAll(`#${id} .control`)[at];
    (control?.querySelector(":checked, select") ?? control?.querySelector("input"))?.focus();
    return Boolean(control);
}"""
LINK = """async setting => {
    while (!location.search.includes(setting)) await new Promise(requestAnimationFrame);
    return location.href;
}"""


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_the_chapter_follows_the_keyboard(name, request, chapter_site):
    browser = request.getfixturevalue(name)
    with served(chapter_site) as home:
        browser.open(f"{home}chapter-13.html")
        browser.call("() => addEventListener('error', ({message}) => (window.failure = message))")
        moved = {}
        for id in (f"c13-d0{number}" for number in range(1, 9)):
            moved[id], at = browser.call(SHOWN, id), 0
            while browser.call(FOCUS, id, at):
                browser.press(RIGHT)
                before, moved[id], at = moved[id], browser.call(SHOWN, id), at + 1
                assert moved[id]["settings"] != before["settings"], (id, at)
            assert all(moved[id]["drawn"]), id
            assert not moved[id]["notice"]
        assert browser.call("() => window.failure ?? null") is None
        link = browser.call(LINK, "c13-d08.width=0.1")
        browser.open("about:blank")
        browser.open(link)
        assert {id: browser.call(SHOWN, id) for id in moved} == moved
        assert moved["c13-d01"]["values"][0] == f"{math.exp(-(math.pi**2) * 0.205):.3f}"
