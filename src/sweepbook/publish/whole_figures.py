"""A panel's whole figures on the web: their first picture, and the columns that the script `whole` reads."""

import json
from typing import Any

import numpy as np
from markupsafe import Markup

from sweepbook.draw.plotly_files import map_folder, map_names, plotly_script
from sweepbook.draw.plotly_theme import book_template
from sweepbook.model.captured import StoredFigure
from sweepbook.model.grid import State
from sweepbook.model.matplotlib_svg import figure_svg, frame_of
from sweepbook.publish.assets import Assets
from sweepbook.publish.frames import data_script
from sweepbook.sweep.column import Column
from sweepbook.sweep.whole_figures import SweptFigures


def _plotly_needs(figures: SweptFigures, assets: Assets) -> dict[str, Any]:
    """The addresses of Plotly and of the maps that any state shows, and the book's template."""
    shells = [
        text for (_, name), part in figures.parts.items() if name == "figure" for text in part.pool if text
    ]
    maps = [map_folder() / f"{name}.json" for text in shells for name in map_names(json.loads(text))]
    return {
        "script": assets.add("plotly-full.js", plotly_script() + b";document.currentScript.data=Plotly"),
        "maps": {
            file.stem: assets.add(f"map-{file.stem}.js", data_script(json.loads(file.read_bytes())))
            for file in sorted(set(maps))
            if file.is_file()
        },
        "template": book_template(lambda name: f"var(--{name})", "var(--sans)"),
    }


def _first_picture(figure: StoredFigure, prefix: str) -> dict[str, Any]:
    if figure.kind == "plotly":
        return {"kind": "plotly", "height": json.loads(dict(figure.parts)["figure"])["layout"].get("height")}
    width, height = frame_of(figure).points
    return {"kind": "matplotlib", "width": width, "height": height, "svg": Markup(figure_svg(figure, prefix))}


def first_figures(figures: SweptFigures, state: State, element: str, assets: Assets, alt: str = "") -> Markup:
    """The element that shows the figures, in one state. `element` is a prefix for the ids in it.

    `alt` stands where a Plotly figure will be.
    """
    return Markup(
        assets.env.get_template("parts/whole_figures.html").render(
            prefix=element,
            alt=alt,
            enlargeable="matplotlib" in figures.kinds,
            figures=[_first_picture(f, f"{element}-{n}-") for n, f in enumerate(figures.at(state) or ())],
            holds_marks=figures.at(state) is None,
            plotly=_plotly_needs(figures, assets) if "plotly" in figures.kinds else None,
        )
    )


def figure_columns(figures: SweptFigures, number: int) -> dict[str, Column[Any]]:
    """The columns of the panel at this place."""
    everywhere = np.zeros([1] * figures.outlines.codes.ndim, int)
    return {
        f"{number}.figures": figures.outlines,
        f"{number}.glyphs": Column(["".join(figures.glyphs)], everywhere),
        **{f"{number}.figure.{place}.{name}": part for (place, name), part in figures.parts.items()},
    }
