"""How the race works each kind of page: moving its sliders, and checking that it shows the model's state.

A move is `{"axis", "stop", "state", "expected"}`. `expected` samples each panel's first curve,
of the point or of the field, as (index, value, tolerance).
"""

import io
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from models import Field
from PIL import Image

RANGE_INPUT = """({axis, stop}) => {
    const input = document.querySelectorAll("input[type=range]")[axis];
    input.value = stop;
    input.dispatchEvent(new Event("input", {bubbles: true}));
}"""
HOLDS_EXPECTED = """({expected}) => {
    const held = (READ)();
    return expected.every((points, panel) =>
        points.every(([at, y, slack]) => Math.abs(held[panel][at] - y) <= slack));
}"""
# The heights on the screen of each panel's first coloured line, at shares of its width.
DRAWN_CURVES = """(shares) => [...document.querySelectorAll(".plot")].map((plot) => {
    const path = [...plot.querySelectorAll("path")].find((path) => {
        const channels = getComputedStyle(path).stroke.match(/\\d+/g) ?? [0];
        return Math.max(...channels) - Math.min(...channels) > 60
            && path.checkVisibility({visibilityProperty: true});
    });
    const [matrix, length] = [path.getScreenCTM(), path.getTotalLength()];
    const at = (distance) => path.getPointAtLength(distance).matrixTransform(matrix);
    const [left, right] = [at(0).x, at(length).x];
    return shares.map((share) => {
        let [low, high] = [0, length];
        for (let step = 0; step < 16; step++) {
            if (at((low + high) / 2).x < left + share * (right - left)) low = (low + high) / 2;
            else high = (low + high) / 2;
        }
        return -at(low).y;
    });
})"""


class Driver(NamedTuple):
    """JavaScript functions, but for `check`, which looks at the screen when the clock has stopped."""

    can_move: str
    move: str
    has_moved: str
    loaded: str
    check: Callable | None = None

    @property
    def whole_move(self):
        return f"""async (move) => {{
            ({self.move})(move);
            for (let frames = 0; !({self.has_moved})(move); frames++) {{
                if (frames > 6000) throw new Error("The page shows the wrong state");
                await new Promise(requestAnimationFrame);
            }}
        }}"""


def make_move(model, state, axis):
    values = [stops[index] for stops, index in zip(model.stops.values(), state, strict=True)]
    if not isinstance(model, Field):
        arrays = [curves[0] for curves in model.curves(*values)]
    else:
        arrays = [np.array(model.point(*values)[1:]) if model.point else model.heights(*values).ravel()]
    expected = [
        [(at, float(y[at]), 1e-4 * np.ptp(y) + 1e-9) for at in range(len(y) // 20, len(y), len(y) // 10 + 1)]
        for y in arrays
    ]
    return {"axis": axis, "stop": state[axis], "state": values, "expected": expected}


def check_screen(page, model, move):
    """Sweepbook's text is the model's, and its curves are too, to within the line's own width."""
    text = float(page.locator("[data-value=peak]").first.text_content().replace("−", "-"))
    if isinstance(model, Field):
        assert np.isclose(text, sum(move["state"]), rtol=0.01), f"Wrong text at {move['state']}"
        # No two states of a field look alike, and a state looks the same each time.
        picture = np.asarray(Image.open(io.BytesIO(page.locator(".plot").screenshot()))).tobytes()
        first = vars(page).setdefault("pictures", {}).setdefault(picture, move["state"])
        assert first == move["state"], f"The picture of {first} at {move['state']}"
        return
    panels = model.curves(*move["state"])
    assert np.isclose(text, panels[0][0].max(), rtol=0.01), f"Wrong text at {move['state']}"
    places = np.arange(7, len(model.x), 37)
    for heights, (y, *_) in zip(
        page.evaluate(DRAWN_CURVES, list(places / (len(model.x) - 1))), panels, strict=True
    ):
        scale, offset = np.polyfit(y[places], heights, 1)
        assert np.abs(scale * y[places] + offset - heights).max() < 3, f"Wrong curve at {move['state']}"


SWEEPBOOK = Driver(
    can_move="() => document.querySelector('input[type=range]')",
    move=RANGE_INPUT,
    has_moved="() => !document.querySelector('#race[aria-busy=true]')",
    loaded="() => document.querySelector('.js-plotly-plot')",
    check=check_screen,
)
_PLOTLY_READY = "() => document.querySelector('.js-line') && document.querySelector('input[type=range]')"
PLOTLY_FRAMES = Driver(
    can_move=_PLOTLY_READY,
    move=RANGE_INPUT,
    has_moved=HOLDS_EXPECTED.replace(
        "READ",
        """() => Object.values(Object.groupBy(document.querySelector(".js-plotly-plot").calcdata,
            (points) => points[0].trace.xaxis)).map(([points]) => points.map((point) => point.y))""",
    ),
    loaded=_PLOTLY_READY,
)
_BOKEH_READY = """() => window.Bokeh?.documents?.length
    && [...Bokeh.index.query((view) => view.model.type === "Figure")].some((view) => view.has_finished())"""
PANEL = Driver(
    can_move=_BOKEH_READY,
    move="""({axis, stop}) => {
        window.sliders ??= [...Bokeh.documents[0].all_models].filter((model) => model.type === "Slider");
        sliders[axis].value = stop;
    }""",
    has_moved=HOLDS_EXPECTED.replace(
        "READ",
        """() => (window.sources ??= [0, 1]
            .map((n) => Bokeh.documents[0].get_model_by_name(`source${n}`)).filter(Boolean))
            .map(({data: {y0}}) => (y0[0].length ? y0[0] : y0))""",
    ),
    loaded=_BOKEH_READY,
)
