"""An illustration's panels as the columns that assets/script/figure reads. Its types.d.ts has their forms."""

from collections.abc import MutableMapping
from functools import lru_cache
from operator import itemgetter
from typing import Any

import orjson

from sweepbook.book import Book
from sweepbook.draw import theme
from sweepbook.draw.colors import css
from sweepbook.draw.computed import computed_columns
from sweepbook.draw.dragging import handles
from sweepbook.draw.labels import has_tex, without_tex
from sweepbook.draw.layout import Drawing
from sweepbook.draw.scene import UNIT_AXIS, Axis, Layout
from sweepbook.draw.svg import colormap_stops
from sweepbook.draw.web_axes import plot_attributes, web_ticks
from sweepbook.model.arrays import DATE
from sweepbook.model.marks import KINDS
from sweepbook.model.shapes import Path, Raster, Shape, Symbols
from sweepbook.model.views import Words
from sweepbook.publish.assets import Assets
from sweepbook.publish.first_picture import color_bar_url, has_axes
from sweepbook.publish.frames import add_store, data_script
from sweepbook.publish.labels import Labels, labels_of
from sweepbook.publish.photographs import photograph_columns
from sweepbook.publish.whole_figures import figure_columns
from sweepbook.sweep.column import Column
from sweepbook.sweep.memo import memo

Json = dict[str, Any]


def _axis(axis: Axis, name: str, label: Labels) -> Json:
    (start, end), (scale, threshold) = axis.ends, axis.scale
    ticks = [(share, label(text)) for share, text in web_ticks(axis, name)]
    meaning = {"label": without_tex(axis.label), "unit": axis.unit, "categories": axis.categories}
    shown = {"ticks": ticks, "title": label(axis.label)}
    return {"scale": scale, "threshold": threshold, "start": start, "end": end, **shown, **meaning}


def _text(data: object) -> str:
    return orjson.dumps(data).decode()


def _layout_columns(layouts: Column[Layout], label: Labels) -> dict[str, Column[str]]:
    """Each axis has a column of its own, since it may follow other controls than the rest."""

    @lru_cache(maxsize=256)
    def axis(own: Axis, name: str) -> str:
        return _text(_axis(own, name, label))

    @lru_cache(maxsize=256)
    def colors(layout: Layout) -> str:
        if not (bar := layout.colors):
            return "null"
        more = {"stops": colormap_stops(layout), "mark": bar.mark, "bar": color_bar_url(layout)}
        return _text(_axis(bar.axis, "z", label) | more)

    def parts(layout: Layout) -> tuple[str, ...]:
        z = colors(layout._replace(x=UNIT_AXIS, y=UNIT_AXIS))
        return axis(layout.x, "x"), axis(layout.y, "y"), z, _text(tuple(plot_attributes(layout)))

    together = layouts.map(parts)
    return {name: together.map(itemgetter(n)) for n, name in enumerate(("x", "y", "z", "attributes"))}


def _shape(shape: Shape) -> Json:
    data = {"type": type(shape).__name__.lower(), **shape._asdict()}
    if not isinstance(shape, Raster):
        data["color"] = css(shape.color)
    if isinstance(shape, Path):
        data |= {"dash": theme.DASH_PATTERNS[shape.dash], "tile": theme.HATCH_TILES.get(shape.fill)}
    if isinstance(shape, Symbols):
        data["outline"] = theme.SYMBOL_OUTLINES.get(shape.symbol)
        stroked = shape.symbol in theme.STROKED_SYMBOLS
        data["width"] = shape.width if stroked else 0
        data["edge"] = (css(shape.edge), theme.SYMBOL_EDGE) if shape.edge and not stroked else None
        data["palette"] = list(map(css, shape.palette))
    return data


def _mark(layout: Layout, number: int) -> Json:
    mark = layout.marks[number]
    kind, arrays = KINDS[mark.kind], []
    for index, spec in enumerate(mark.arrays):
        names = list(map(without_tex, mark.categories[index] if mark.categories else ()))
        optional = {"categories": names, "places": layout.places(mark, index), "date": spec.unit == DATE}
        arrays.append({"name": spec.name, "axis": spec.axis} | {k: v for k, v in optional.items() if v})
    return {
        "kind": mark.kind,
        "arrays": arrays,
        "computed": [spec.name for spec in kind.computed(mark)],
        "shapes": list(map(_shape, layout.shapes[number])),
        "layer": kind.LAYER,
        "hover": kind.HOVER,
        "swatch": list(map(_shape, layout.swatch(number))),
        "sample": kind.SAMPLE,
    }


def _marks(layouts: Column[Layout]) -> Column[str]:
    """Written once for all the layouts that differ only in their ranges."""
    first: dict[object, Layout] = {}
    alike = layouts.map(
        lambda each: first.setdefault((each.marks, each.x.categories, each.y.categories), each)
    )
    return alike.map(lambda each: _text([_mark(each, n) for n in range(len(each.marks))]))


def _words(words: Words, label: Labels) -> tuple[Any, ...]:
    """With one more item if any holds TeX: pairs of such a text and its markup."""
    title, alt, labels, texts = words
    every = dict.fromkeys((title, *labels, *(text for own in texts for text in own)))
    typeset = tuple((text, str(label(text))) for text in every if has_tex(text))
    return (title, without_tex(alt), labels, texts, *([typeset] if typeset else []))


def _handles(drawing: Drawing, number: int, assets: Assets) -> str:
    """The URL of the places of a panel's draggable points, or "" if it has none."""
    data = [
        {
            "controls": list(map(drawing.sweep.grid.axis, dict.fromkeys(controls))),
            **{
                name: {"shape": p.shape, "data": p.ravel().tolist()}
                for name, p in zip("xy", places, strict=True)
            },
        }
        for controls, *places in handles(drawing.sweep.panels[number])
    ]
    return assets.add(f"{drawing.sweep.id}-handles.js", data_script(data), "frames") if data else ""


def _pixels_folder(drawing: Drawing) -> str:
    return f"frames/{drawing.sweep.id}-pixels"


def _panel_columns(
    drawing: Drawing, number: int, assets: Assets, known: MutableMapping[str, str]
) -> dict[str, Column[Any]]:
    """Layouts and marks go as JSON text, so that the script sees a change by comparing two strings."""
    panel, layouts = drawing.sweep.panels[number], drawing.layouts[number]
    label = labels_of(assets.env)
    columns: dict[str, Column[Any]] = {"words": panel.words.map(lambda words: _words(words, label))}
    if has_axes(panel):
        columns |= _layout_columns(layouts, label) | {"marks": _marks(layouts)}
    if url := _handles(drawing, number, assets):
        columns["handles"] = layouts.map(lambda _: url)
    columns |= {f"{mark}.{array}": series.packed for (mark, array), series in panel.series.items()}

    def add_pixels(packed: str) -> str:
        return assets.add("pixels.js", data_script(packed), _pixels_folder(drawing))

    for mark in sorted({mark for mark, _ in panel.series}):
        own = [series.packed for (owner, _), series in panel.series.items() if owner == mark]
        computed = computed_columns(panel, layouts, mark, known)
        more = {f"c{n}": each for n, each in enumerate(computed)}
        more |= photograph_columns(layouts, mark, (own, computed), known, add_pixels)
        columns |= {f"{mark}.{name}": column for name, column in more.items()}
    named = {f"{number}.{name}": column for name, column in columns.items()}
    return named | (figure_columns(panel.figures, number) if panel.figures else {})


def add_figure_frames(drawing: Drawing, assets: Assets, book: Book) -> str:
    """Write the frames of all an illustration's panels, and return the URL of their index."""
    columns: dict[str, Column[Any]] = {}
    with memo(book.store, f"shapes-{drawing.sweep.id}") as known:
        for number in range(len(drawing.layouts)):
            columns |= _panel_columns(drawing, number, assets, known)
    # A one-file page takes in the folders that the index names.
    has_pixels = any(name.endswith(".picture") for name in columns)
    extra = {"pixels": _pixels_folder(drawing)} if has_pixels else {}
    return add_store(f"{drawing.sweep.id}-figure", columns, assets, **extra)
