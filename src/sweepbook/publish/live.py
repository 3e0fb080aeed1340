"""An illustration on the web: its first picture, and the frames that its controls look up."""

from collections.abc import MutableMapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import orjson
from markupsafe import Markup

from sweepbook.draw.layout import Drawing
from sweepbook.draw.painter import Paint
from sweepbook.draw.plotly import bundle, layout_json, marks_json, trace_types
from sweepbook.draw.scene import Layout, Scene
from sweepbook.model.grid import State
from sweepbook.model.marks import Style
from sweepbook.prose import PlacedIllustration
from sweepbook.publish.assets import Assets, digest
from sweepbook.publish.frames import add_store
from sweepbook.sweep.column import Column
from sweepbook.sweep.result import Sweep
from sweepbook.sweep.tables import flat_values

_PREFIX = "sweepbook-panel"


@dataclass(frozen=True)
class Picture:
    """A panel as the page first shows it."""

    scene: Scene
    svg: Markup


def _svg(scene: Scene, known: MutableMapping[str, str], paint: Paint) -> str:
    arrays = [array.tobytes() for mark in scene.arrays for array in mark]
    key = digest(repr((scene.layout, scene.words, list(map(len, arrays)))).encode(), *arrays)
    if key not in known:
        known[key] = paint(scene, _PREFIX)
    return known[key]


def pictures(
    drawing: Drawing, state: State, element: str, known: MutableMapping[str, str], paint: Paint
) -> list[Picture]:
    return [
        Picture(
            scene,
            Markup(
                "" if scene.layout.opaque else _svg(scene, known, paint).replace(_PREFIX, f"{element}--{n}")
            ),
        )
        for n, scene in enumerate(drawing.scenes(state))
    ]


def _distinct_marks(layouts: Column[Layout]) -> Column[Layout]:
    """The layouts, with one standing for all those whose marks are drawn alike."""
    first: dict[object, Layout] = {}
    return layouts.map(
        lambda each: first.setdefault((each.marks, each.z, each.x.categories, each.y.categories), each)
    )


def plotly_bundle(drawings: list[Drawing]) -> str:
    layouts = [
        each for drawing in drawings for column in drawing.layouts for each in _distinct_marks(column).pool
    ]
    return bundle({kind for layout in layouts for kind in trace_types(layout)})


def _layout(layout: Layout) -> str:
    """Plotly's layout, and what each axis means, for the table of points and to compare a pinned state."""
    whole = layout_json(layout)
    for name, axis in () if layout.opaque else (("x", layout.x), ("y", layout.y)):
        whole["scales"][name] |= {"label": axis.label, "categories": axis.categories}
    return orjson.dumps(whole).decode()


def add_figure_frames(drawing: Drawing, assets: Assets) -> str:
    """Layouts and marks go as JSON text, so that the script sees a change by comparing two strings."""

    @cache
    def swatch(mark: Style) -> str:
        return assets.env.get_template("parts/swatch.html").render(mark=mark).strip()

    def marks(layout: Layout) -> str:
        pairs = zip(marks_json(layout), layout.marks, strict=True)
        return orjson.dumps([{**mark, "swatch": swatch(style)} for mark, style in pairs]).decode()

    columns: dict[str, Column[Any]] = {}
    for number, (panel, layouts) in enumerate(zip(drawing.sweep.panels, drawing.layouts, strict=True)):
        columns[f"{number}.layout"] = layouts.map(_layout)
        columns[f"{number}.marks"] = _distinct_marks(layouts).map(marks)
        columns[f"{number}.words"] = panel.words.map(tuple)
        columns |= {
            f"{number}.{mark}.{array}": series.packed for (mark, array), series in panel.series.items()
        }
    return add_store(f"{drawing.sweep.id}-figure", columns, assets)


def add_text_frames(placed: PlacedIllustration, assets: Assets) -> str:
    controls = [
        {
            "name": control.name,
            "label": control.label,
            "slugs": control.slugs,
            "texts": [control.text(index) for index in range(len(control.stops))],
        }
        for control in placed.sweep.grid.controls
    ]
    columns = {str(number): slot for number, slot in enumerate(placed.slots)}
    return add_store(f"{placed.id}-text", columns, assets, controls=controls)


def add_values(sweep: Sweep, assets: Assets) -> str:
    """The numbers of tables/<id>.json, for a readout's plot and for the CSV."""
    columns = {name: sweep.column(name) for name in sweep.grid.names}
    columns |= flat_values(sweep)
    return add_store(f"{sweep.id}-values", columns, assets, names=list(columns), lengths=sweep.grid.shape)
