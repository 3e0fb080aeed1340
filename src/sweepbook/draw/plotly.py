"""Layouts as Plotly's JSON, less the numbers, which the page's script fills in for each state.

Colours stay CSS variables; the script looks them up, so that a figure follows light and dark.
"""

import json
from html import escape
from itertools import pairwise
from typing import Any

from sweepbook.draw import theme
from sweepbook.draw.layout import places
from sweepbook.draw.scene import Axis, Layout
from sweepbook.model.marks import CHANNELS, Style

Json = dict[str, Any]

BUNDLES = {
    "basic": {"scatter", "bar", "pie"},
    "cartesian": {"scatter", "bar", "pie", "box", "contour", "heatmap", "histogram", "image", "violin"}
    | {"histogram2d", "histogram2dcontour", "scatterternary"},
}
"""The trace types in each of Plotly's partial bundles, smallest first."""

_SYMBOLS = {"triangle": "triangle-up", "cross": "x", "ring": "circle-open"}
_ANCHORS = {"above": "top center", "below": "bottom center", "left": "middle left", "right": "middle right"}
_HALO = ", ".join(f"{x}px {y}px 1px var(--paper)" for x in (-1, 1) for y in (-1, 1))
_BASE = {
    "font": {"color": "var(--muted)", "size": theme.FONT_SIZE, "family": "var(--sans)"},
    "paper_bgcolor": "rgba(0,0,0,0)",
    "plot_bgcolor": "rgba(0,0,0,0)",
    "hoverlabel": {"bgcolor": "var(--paper)", "bordercolor": "var(--grey)", "font": {"color": "var(--ink)"}},
}


def _var(color: str) -> str:
    return f"var(--{color})"


def _ticks(axis: Axis) -> Json:
    spots = [place for place, _ in axis.ticks]
    return {
        "tickvals": axis.scale.forward(spots).tolist() if axis.scale.kind == "symlog" else spots,
        "ticktext": [escape(text, quote=False) for _, text in axis.ticks],
        "ticks": "",
        "ticklabeloverflow": "allow",
    }


def _axis(axis: Axis) -> Json:
    """Plotly has no symlog scale, so that one is a linear axis in drawn coordinates."""
    return {
        "type": "log" if axis.scale.kind == "log" else "linear",
        "range": axis.scale.forward([axis.low, axis.high]).tolist(),
        "title": {"text": escape(axis.label, quote=False), "font": {"size": theme.FONT_SIZE}, "standoff": 8},
        **_ticks(axis),
        "showgrid": not axis.categories,
        "gridcolor": _var("grid"),
        "showline": True,
        "linecolor": _var("grey"),
        "zeroline": False,
        "fixedrange": True,
        "ticklabelstandoff": 3,
    }


def _opaque_layout() -> Json:
    """Our theme as a Plotly template, which the figure's own settings override."""
    axis = {
        "gridcolor": _var("grid"),
        "linecolor": _var("grey"),
        "zerolinecolor": _var("grid"),
        "automargin": True,
    }
    wall = {"gridcolor": _var("grey"), "showbackground": False}
    # From Plotly's own viewpoint a small panel cuts off the nearest corner.
    camera = {"eye": {"x": 1.5, "y": 1.3, "z": 0.8}, "center": {"x": 0, "y": 0, "z": -0.2}}
    layout = {
        **_BASE,
        "colorway": list(map(_var, theme.CYCLE)),
        "margin": {"t": 30, "r": 10, "b": 30, "l": 30},
        "xaxis": axis,
        "yaxis": axis,
        "scene": {"xaxis": wall, "yaxis": wall, "zaxis": wall, "camera": camera},
    }
    return {"template": {"layout": layout}, "uirevision": "kept"}


def layout_json(layout: Layout) -> Json:
    """`plotly` is for Plotly itself; `scales` tells the script how to read each axis's arrays."""
    if layout.opaque:
        return {"plotly": _opaque_layout()}
    x, y = _axis(layout.x), _axis(layout.y)
    if layout.equal:
        x["constrain"], y["constrain"], y["scaleanchor"] = "domain", "domain", "x"
    bars = [mark.size for mark in layout.marks if mark.kind == "bars"]
    plotly = {
        **_BASE,
        "margin": dict(zip("trbl", layout.margins, strict=True)),
        "xaxis": x,
        "yaxis": y,
        "bargap": round(1 - min(bars[0], 1), 6) if bars else 0,
        "showlegend": False,
        "dragmode": False,
        "hovermode": "closest",
    }
    scales = {
        name: {"kind": "category" if axis.categories else axis.scale.kind, "threshold": axis.scale.threshold}
        for name, axis in (("x", layout.x), ("y", layout.y))
    }
    return {"plotly": plotly, "scales": scales}


def _line(mark: Style) -> Json:
    dash = ",".join(f"{length}px" for length in theme.DASH_PATTERNS.get(mark.form, ())) or "solid"
    return {"color": _var(mark.color), "width": mark.size, "dash": dash}


def _marker(mark: Style) -> Json:
    edge = {"color": _var(mark.color), "width": 1.5} if mark.form == "ring" else {"width": 0}
    return {
        "color": _var(mark.color),
        "size": mark.size,
        "symbol": _SYMBOLS.get(mark.form, mark.form),
        "line": edge,
    }


def _heatmap(mark: Style, z: Axis) -> Json:
    colors = theme.COLORMAPS[mark.form]
    title = {"side": "right", "font": {"size": theme.FONT_SIZE}}
    bar = {**_ticks(z), "thickness": 10, "outlinewidth": 0, "x": 1, "xpad": 8, "ypad": 0, "title": title}
    scale = [[index / (len(colors) - 1), color] for index, color in enumerate(colors)]
    return {"type": "heatmap", "colorscale": scale, "zmin": z.low, "zmax": z.high, "colorbar": bar}


def _contours(mark: Style, halo: bool = False) -> list[Json]:
    """Plotly knows only evenly spaced levels, so others take a trace each."""
    gaps = {round((b - a) / (mark.levels[-1] - mark.levels[0]), 9) for a, b in pairwise(mark.levels)}
    runs = [mark.levels] if len(gaps) == 1 else [(level,) for level in mark.levels]
    common = {"type": "contour", "showscale": False, "autocontour": False, "line": _line(mark)}
    font = {"size": 11, "color": _var(mark.color), **({"shadow": _HALO} if halo else {})}
    labels = {"coloring": "none", "showlabels": True, "labelfont": font}
    return [
        {
            **common,
            "contours": {
                **labels,
                "start": run[0],
                "end": run[-1],
                "size": run[1] - run[0] if run[1:] else 1,
            },
        }
        for run in runs
    ]


def _traces(mark: Style, layout: Layout) -> list[Json]:
    color = _var(mark.color)
    lines: Json = {"type": "scatter", "mode": "lines", "line": _line(mark)}
    points = {"type": "scatter", "mode": "markers", "marker": _marker(mark), "cliponaxis": False}
    match mark.kind:
        case "line":
            return [lines]
        case "points":
            return [points]
        case "errorbars":
            return [{**points, "error_y": {"symmetric": False, "color": color, "thickness": 1.5, "width": 4}}]
        case "bars":
            pattern = {
                "shape": mark.form,
                "fgcolor": _var("paper"),
                "bgcolor": color,
                "size": 7,
                "solidity": 0.2,
            }
            return [{"type": "bar", "marker": {"color": color, "line": {"width": 0}, "pattern": pattern}}]
        case "band":
            fill = {"fill": "toself", "fillcolor": color, "opacity": theme.BAND_OPACITY}
            return [{"type": "scatter", "mode": "lines", "line": {"width": 0}, **fill, "hoverinfo": "skip"}]
        case "arrow":
            head = {
                "color": color,
                "symbol": "arrow",
                "angleref": "previous",
                "line": {"width": 0},
                "opacity": 1,
            }
            return [{**lines, "mode": "lines+markers", "marker": head, "hoverinfo": "skip"}]
        case "text":
            # Plotly sets words off from their place by the size of a marker, so there is an unseen one.
            words = {"textposition": _ANCHORS.get(mark.form, "middle center"), "textfont": {"color": color}}
            unseen = {"mode": "markers+text", "marker": {"size": 8, "opacity": 0}}
            return [{**points, **unseen, **words, "hoverinfo": "skip"}]
        case "heatmap" if layout.z:
            return [_heatmap(mark, layout.z)]
        case "contour" if layout.z:
            # No one colour stands out from both ends of a colour map, so the line gets an edge.
            # The edge has labels too, so that it breaks where the line does.
            edges = _contours(mark._replace(color="paper", size=mark.size + 1.2))
            return [{**edge, "hoverinfo": "skip"} for edge in edges] + _contours(mark, halo=True)
        case "contour":
            return _contours(mark)
    return [{**lines, "hoverinfo": "skip"}]


def marks_json(layout: Layout) -> list[Json]:
    """For each mark its traces, its arrays' names and axes, and where its categories stand."""
    if layout.opaque:
        return [{"kind": "plotly", "figure": json.loads(layout.marks[0].form)}]
    return [
        {
            "kind": m.kind,
            "traces": _traces(m, layout),
            "arrays": CHANNELS[m.kind],
            "places": places(layout, m),
        }
        for m in layout.marks
    ]


def trace_types(layout: Layout) -> set[str]:
    traces = [
        t for mark in marks_json(layout) for t in mark.get("traces") or mark.get("figure", {}).get("data", [])
    ]
    return {trace.get("type", "scatter") for trace in traces}


def bundle(types: set[str]) -> str:
    """The smallest Plotly bundle that draws all these trace types."""
    return next((name for name, known in BUNDLES.items() if types <= known), "full")
