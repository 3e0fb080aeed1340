"""A report's plots, as SVG images that travel inside the page."""

import base64
import io
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from ch13.skill.report import Plot

_COLOURS = ("#1f5fa8", "#c2571a", "#2d7d46")
# Where curves agree they coincide, so dashes lie over paler lines, and lines over points.
_STYLES: dict[str, dict[str, Any]] = {
    "points": {"linestyle": "", "marker": "o", "markersize": 3.5, "zorder": 2},
    "line": {"linewidth": 3, "alpha": 0.45, "zorder": 3},
    "dashed": {"linestyle": (0, (4, 4)), "linewidth": 1.4, "zorder": 4},
}


def svg_address(plot: Plot) -> str:
    with matplotlib.rc_context({"svg.hashsalt": "ch13", "text.parse_math": False, "font.size": 10}):
        figure = Figure(figsize=(4.6, 3.4), layout="constrained")
        axes = figure.subplots()
        drawn, hue = {}, -1
        for series in plot.series:
            # A dashed curve takes the colour of the one before it, to which it belongs.
            hue += series.style != "dashed"
            every = len(series.x) // (150 if series.style == "points" else 3000) + 1
            x, y = series.x[::every], series.y[::every]
            y = np.where(np.abs(y) < 1e300, y, np.nan)
            if plot.log:
                with np.errstate(all="ignore"):
                    y = np.where(y > 0, np.log10(y), np.nan)
            style: dict[str, Any] = {"color": _COLOURS[hue % len(_COLOURS)]} | _STYLES[series.style]
            (drawn[series.label],) = axes.plot(x, y, **style)
        axes.set(xlabel=plot.x_label, ylabel=f"log₁₀ of {plot.y_label}" if plot.log else plot.y_label)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.2)
        figure.legend(
            list(drawn.values()), list(drawn), loc="outside upper center", ncols=3, frameon=False, fontsize=8
        )
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
