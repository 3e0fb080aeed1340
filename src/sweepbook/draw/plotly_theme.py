"""The book's colours and type as a Plotly template, for a plain Plotly figure whose author chose none."""

from collections.abc import Callable
from typing import Any

from sweepbook.draw import theme

_CLEAR = "rgba(0,0,0,0)"


def book_template(color: Callable[[str], str], family: str) -> dict[str, Any]:
    """A template's layout. `color` gives the value for one of the theme's names."""
    lines = {"gridcolor": color("grid"), "linecolor": color("grey")}
    axis = {**lines, "zerolinecolor": color("grid"), "automargin": True, "title": {"standoff": 8}}
    wall = {"gridcolor": color("grey"), "showbackground": False}
    return {
        "font": {"color": color("muted"), "size": theme.FONT_SIZE, "family": family},
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
        "hoverlabel": {
            "bgcolor": color("paper"),
            "bordercolor": color("grey"),
            "font": {"color": color("ink")},
        },
        "colorway": list(map(color, theme.CYCLE)),
        "margin": {"t": 40, "r": 10, "b": 30, "l": 30},
        "xaxis": axis,
        "yaxis": axis,
        "scene": {"xaxis": wall, "yaxis": wall, "zaxis": wall},
        "polar": {"bgcolor": _CLEAR, "angularaxis": lines, "radialaxis": lines},
        "ternary": {"bgcolor": _CLEAR, "aaxis": lines, "baxis": lines, "caxis": lines},
        "geo": {"bgcolor": _CLEAR, "coastlinecolor": color("grey"), "framecolor": color("grey")},
        "shapedefaults": {"line": {"color": color("ink")}},
        "annotationdefaults": {"arrowcolor": color("ink")},
    }
