import re

import pytest
from support import settle, slide, write_files

from sweepbook import build

MODELS = """
import numpy as np
from sweepbook import *

@illustration("marks", n=Slider(0, 5, default=2))
def marks(n):
    x = np.arange(1.0, n + 3)
    y = np.where((x == 2) & (n == 4), np.nan, x * (n + 1))
    every = [
        Band(x, y / 2, y * 2), Line(x, y, label=f"n = {n}"), Line([1, 2], [3, 4]), Points(x[:n], y[:n]),
        ErrorBars(x[:3], y[:3] + 1, n / 5), Arrow(x, 1, x, y), Rule(x=n + 1), Rule(y=n + 1),
        Text(x, y, [f"{v}" for v in y]),
    ]
    bars = [Bars(["a", "b"], [1, 2]), Bars(["a", "b"], [n - 2, 9 - n]), Line(["a", "b"], [n, 1])]
    still = [Heatmap([0, 1], [0, 1], [[1, 2], [3, 4]]), Bars([0, 1], [1, 2]), Points(n / 5, 0.5)]
    still.insert(1, Line([0, 1], [0, 1]))
    return View(Panel(every), Panel(every, x_scale="symlog", y_scale="log"), Panel(bars), Panel(still))
"""
PICTURES = """() => [...document.querySelectorAll(".js-plotly-plot")].map(graph => {
    const shapes = [...graph.querySelectorAll(".overplot :is(path, text, image)")]
        .filter(each => each.getAttribute("d") !== "");
    Plotly.Fx.hover(graph, [{curveNumber: 1, pointNumber: 0}]);
    return [
        shapes.map(each => ["d", "transform", "style"].map(name => each.getAttribute(name))
            + each.textContent),
        graph.querySelector(".hovertext").textContent,
    ];
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {"models.py": MODELS, "content/index.md": "# Marks\n\n/// illustration | models:marks\n///\n"}
    return build(write_files(tmp_path_factory.mktemp("marks"), files)).out


def pictures(page):
    page.evaluate("document.querySelectorAll('.js-plotly-plot').forEach(graph => Plotly.Fx.unhover(graph))")
    page.wait_for_timeout(120)  # Plotly throttles hovers.
    found = page.evaluate(PICTURES)
    return [
        ([sorted(re.split("[;,] ?", re.sub(r"url\(.*?\)", "hatch", shape))) for shape in shapes], hover)
        for shapes, hover in found
    ]


def test_a_move_draws_what_a_fresh_page_draws(visit, site):
    url = (site / "index.html").as_uri()
    page, seen = visit(url), []
    settle(page, "marks")
    for n in (3, 5, 4, 1, 0):
        slide(page, "marks", "n", n)
        settle(page, "marks")
        fresh = visit(f"{url}?marks.n={n}")
        settle(fresh, "marks")
        seen.append(pictures(page))
        assert seen[-1] == pictures(fresh), n
    assert all(before != after for before, after in zip(seen[0], seen[1], strict=True))


PLAIN = """
import plotly.graph_objects as go
from sweepbook import Slider, View, illustration

@illustration("plain", n=Slider(1, 3))
def plain(n):
    return View(go.Figure([go.Scatter(y=[0, n], name="rising"), go.Scatter(y=[n, 0], name="falling")]))
"""


def test_a_plain_plotly_figure_keeps_its_own_legend(visit, tmp_path):
    files = {"own.py": PLAIN, "content/index.md": "# Plain\n\n/// illustration | own:plain\n///\n"}
    page = visit((build(write_files(tmp_path, files)).out / "index.html").as_uri())
    for stop in (0, 2):
        slide(page, "plain", "n", stop)
        settle(page, "plain")
        assert page.locator("#plain .legendtext").all_text_contents() == ["rising", "falling"]
