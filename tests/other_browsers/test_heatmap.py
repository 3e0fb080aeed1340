"""Firefox and WebKit read the bitmap that a heatmap is handed over as."""

import pytest
from support import served, write_files

from sweepbook import build

MODELS = """
import numpy as np
from sweepbook import *

@illustration("spot", k=Slider(0, 14))
def spot(k):
    z = (np.arange(15) == k).reshape(3, 5) * 1.0
    return View(Panel(Heatmap(np.arange(5), np.arange(3), z, colors="grey")))
"""
# The red of each dot, from the top row down, once Plotly has drawn them.
REDS = """async () => {
    while (!document.querySelector(".imagelayer image")) await new Promise(requestAnimationFrame);
    const image = Object.assign(new Image(), {src: document.querySelector(".imagelayer image").href.baseVal});
    await image.decode();
    const pen = document.createElement("canvas").getContext("2d");
    pen.drawImage(image, 0, 0);
    return [...pen.getImageData(0, 0, 5, 3).data].filter((_, at) => at % 4 === 0);
}"""


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_a_heatmaps_cells_are_where_they_belong(name, request, tmp_path):
    files = {"models.py": MODELS, "content/index.md": "# Spot\n\n/// illustration | models:spot\n///\n"}
    browser = request.getfixturevalue(name)
    with served(build(write_files(tmp_path / "book", files)).out) as home:
        browser.open(f"{home}?spot.k=1")
        assert [red > 127 for red in browser.call(REDS)] == [dot == 11 for dot in range(15)]
