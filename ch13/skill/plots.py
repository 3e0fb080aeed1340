"""A report's plots, as SVG images that travel inside the page."""

import base64
import io

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from ch13.skill.report import Plot

_COLOURS = ("#1f5fa8", "#c2571a", "#2d7d46")
_LINES = {"line": "-", "dashed": "--", "points": "o"}


def svg_address(plot: Plot) -> str:
    with matplotlib.rc_context({"svg.hashsalt": "ch13", "text.parse_math": False, "font.size": 10}):
        figure = Figure(figsize=(4.6, 3.4), layout="constrained")
        axes = figure.subplots()
        drawn, hue = [], -1
        for series in plot.series:
            # A dashed curve is there to be compared with the one before it, and shares its colour.
            hue += series.style != "dashed"
            every = len(series.x) // (150 if series.style == "points" else 3000) + 1
            x, y = series.x[::every], series.y[::every]
            y = np.where(np.abs(y) < 1e300, y, np.nan)
            if plot.log:
                with np.errstate(all="ignore"):
                    y = np.where(y > 0, np.log10(y), np.nan)
            drawn += axes.plot(
                x, y, _LINES[series.style], color=_COLOURS[hue % len(_COLOURS)], markersize=3.5
            )
        axes.set(xlabel=plot.x_label, ylabel=f"log₁₀ of {plot.y_label}" if plot.log else plot.y_label)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.2)
        labels = [series.label for series in plot.series]
        figure.legend(drawn, labels, loc="outside upper center", ncols=3, frameon=False, fontsize=8)
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
