"""What a page's panels draw: as pixels, and as the painted elements with their computed styles."""

import io

import numpy as np
from PIL import Image, ImageFilter

# Everything that is painted in each panel, in order, without the ids that differ from page to page.
_PAINTED = """(panels) => panels.map((panel) =>
    [...panel.querySelectorAll("path, image, circle, span, p, li")]
    .filter((each) => !each.closest("defs, pattern, .katex") && each.checkVisibility())
    .filter((each) => each.tagName !== "path" || !/^(M0,0Z)?$/.test(each.getAttribute("d") ?? ""))
    .map((each) => {
        const style = getComputedStyle(each);
        const group = getComputedStyle(each.parentNode.closest("g.trace") ?? each);
        const looks = ["fill", "stroke", "strokeWidth", "strokeDasharray", "opacity", "color", "left", "top"];
        const places = ["d", "transform", "x", "y", "width", "height"].map((name) => each.getAttribute(name));
        const contents = [each.href?.baseVal, each.textContent, group.opacity];
        return [...contents, ...places, ...looks.map((name) => style[name])]
            .join(" ").replace(/url\\(.*?\\)/g, "hatch");
    }))"""
_SHOWS = """([id, state]) => window.sweepbook?.illustrations.some((each) => each.id === id
    && String(each.shown) === String(state) && each.figure?.frame)"""
_TAKEN_OVER = """(id) => [...document.querySelectorAll(`[id="${id}"] .panel .plot-area`)]
    .every((area) => area.querySelector(".js-plotly-plot"))"""
_MOVE = """(root, [name, stop]) => {
    const inputs = root.querySelectorAll(`.controls [name="${name}"]`), [input] = inputs;
    if (input.type === "radio") inputs[stop].checked = true;
    else if (input.type === "checkbox") input.checked = stop === 1;
    else if (input.type === "range") input.value = stop;
    else input.selectedIndex = stop;
    input.dispatchEvent(new Event("input", {bubbles: true}));
}"""


def without_plotly(page):
    """Leave the request for Plotly unanswered, as a slow link does."""
    page.route("**/plotly-marks*", lambda route: None)


def wait_for_state(page, id, state, *, plotly=True):
    page.locator(f"[id='{id}'] .panels").evaluate("panels => panels.scrollIntoView({behavior: 'instant'})")
    page.wait_for_function(_SHOWS, arg=[id, list(state)])
    if plotly:
        page.wait_for_function(_TAKEN_OVER, arg=id)


def move(page, id, name, stop):
    """Set one control of any kind to the stop with this index."""
    page.locator(f"[id='{id}']").evaluate(_MOVE, [name, stop])


def painted(page, id):
    panels = page.locator(f"[id='{id}'] .panel").evaluate_all(_PAINTED)
    return [f"panel {number}: {part}" for number, parts in enumerate(panels) for part in parts]


def pixels(page, selector):
    """A screenshot, without what lies over the figure or only a script adds."""
    style = ".controls, .masthead { position: static !important } .handle, .contents-button { display: none }"
    return Image.open(io.BytesIO(page.locator(selector).screenshot(style=style))).convert("RGB")


def differing(one, other):
    """How many pixels of one picture have no like colour nearby in the other, counted both ways."""
    assert abs(one.width - other.width) <= 1 >= abs(one.height - other.height)
    box = (0, 0, min(one.width, other.width), min(one.height, other.height))
    one, other = (each.crop(box).filter(ImageFilter.GaussianBlur(1.2)) for each in (one, other))
    count = 0
    for a, b in ((one, other), (other, one)):
        least, most = (
            np.asarray(b.filter(f(3)), int) for f in (ImageFilter.MinFilter, ImageFilter.MaxFilter)
        )
        count += (np.maximum(least - np.asarray(a, int), np.asarray(a, int) - most).max(axis=2) > 40).sum()
    return int(count)
