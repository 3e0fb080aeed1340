"""Reading a page's curves off the screen, whichever renderer drew them."""

# Each visible line that is not grey, in the order drawn: its colour, and its heights at shares of its width.
LINES = """(root, shares) => [...root.querySelectorAll(".plot path:not(.ghosts *)")].flatMap((path) => {
    const {stroke, fill} = getComputedStyle(path), box = path.getBoundingClientRect();
    const channels = stroke.match(/[\\d.]+/g)?.slice(0, 3) ?? [];
    if (fill !== "none" || Math.max(...channels) - Math.min(...channels) < 60 || box.width < 50) return [];
    if (!path.checkVisibility({visibilityProperty: true})) return [];
    const matrix = path.getScreenCTM(), length = path.getTotalLength();
    const at = (distance) => path.getPointAtLength(distance).matrixTransform(matrix);
    const [left, right] = [at(0).x, at(length).x];
    const heights = shares.map((share) => {
        let [low, high] = [0, length];
        for (let step = 0; step < 16; step++) {
            if (at((low + high) / 2).x < left + share * (right - left)) low = (low + high) / 2;
            else high = (low + high) / 2;
        }
        return -at(low).y;
    });
    return [{color: stroke, heights}];
})"""

# A model whose picture spells its state: a ruler from 0 to 12, and three steps as high as the three stops.
STEPS = """
import numpy as np
from sweepbook import Line, Panel, Slider, View, illustration

x = np.linspace(0, 1, 300)

@illustration("cube", a=Slider(0, 11), b=Slider(0, 1, step=0.1), c=Slider(0, 9))
def cube(a, b, c):
    code = a * 10000 + round(b * 10) * 100 + c
    y = np.repeat([a, b * 10, c], 100) + 0.1 * np.sin((a + 1) * x + b + c)
    marks = Line([0, 1], [0, 12]), Line(x, y, label=f"code {code}")
    return View(Panel(*marks, title=f"a is {a}"), values={"code": code})
"""
STEPS_PROSE = "\n/// illustration | steps:cube\nThe code is {{ code }}.\n///\n"
# The code that its picture spells, or null if no picture is in sight.
DRAWN_CODE = """(root) => {
    const [ruler, steps] = (LINES)(root, [0, 1 / 6, 1 / 2, 5 / 6, 1]).map((line) => line.heights);
    const level = (height) => Math.round((12 * (height - ruler[0])) / (ruler[4] - ruler[0]));
    return steps ? steps.slice(1, 4).reduce((code, height) => 100 * code + level(height), 0) : null;
}""".replace("LINES", LINES)


def drawn_lines(page, id, shares=(0, 0.5, 1)):
    return page.locator(f"[id='{id}']").evaluate(LINES, list(shares))


def drawn_code(page):
    return page.locator("#cube").evaluate(DRAWN_CODE)
