"""A plain Plotly figure as a picture, which takes Kaleido and a browser."""

from importlib.util import find_spec
from io import BytesIO

import numpy as np
from PIL import Image

from sweepbook.draw import theme
from sweepbook.draw.scene import Scene
from sweepbook.draw.static.pen import Picture
from sweepbook.errors import BookError
from sweepbook.model.plotly_figure import whole_figure


def snapshot(scene: Scene, width: float, height: float, samples: float, grey: bool) -> Picture:
    """The figure at this size in Plotly's pixels. A BookError says why there is none."""
    if not find_spec("kaleido"):
        raise BookError("To draw it, install Kaleido: pip install kaleido")
    import kaleido

    figure = whole_figure(scene.layout.marks[0], scene.arrays[0])
    look = {
        "font": {
            "size": theme.FONT_SIZE,
            "color": theme.LIGHT["ink"],
            "family": "'Source Sans 3', sans-serif",
        },
        "colorway": [theme.LIGHT[color] for color in theme.CYCLE],
        "margin": {"l": 8, "r": 8, "b": 8, "t": 40 if figure["layout"].get("title") else 8},
        "scene": {"camera": {"eye": {"x": 1.7, "y": 1.7, "z": 1.3}}},
        "xaxis": {"automargin": True},
        "yaxis": {"automargin": True},
    }
    figure["layout"]["template"] = {"layout": look}
    options = {"format": "png", "width": round(width), "height": round(height), "scale": samples}
    try:
        # Left alone, Kaleido would fetch MathJax from the internet.
        png = kaleido.calc_fig_sync(figure, options, kopts={"mathjax": False})
    except Exception as error:
        raise BookError(f"Kaleido could not draw it: {' '.join(str(error).split())}") from None
    image = Image.open(BytesIO(png)).convert("LA" if grey else "RGBA").convert("RGBA")
    return Picture(np.asarray(image)[::-1])
