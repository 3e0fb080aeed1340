"""The files that a plain Plotly figure needs: plotly.py's own plotly.js, and the outlines of its maps."""

from importlib.resources import files
from pathlib import Path
from typing import Any

_ON_A_MAP = ("choropleth", "scattergeo")


def plotly_script() -> bytes:
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()


def map_folder() -> Path:
    return Path(__file__).parents[1] / "vendor" / "plotly-maps"


def map_names(figure: dict[str, Any]) -> set[str]:
    """The outlines that Plotly will ask for, such as "world_110m"."""
    names = set()
    for trace in figure["data"]:
        if trace.get("type") in _ON_A_MAP:
            view = figure["layout"].get(trace.get("geo", "geo"), {})
            scope = view.get("scope", "world")
            if view.get("projection", {}).get("type") == "albers usa":
                scope = "usa"
            names.add(f"{scope.replace(' ', '-')}_{view.get('resolution', 110)}m")
    return names
