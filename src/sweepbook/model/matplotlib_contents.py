"""The data and words of a matplotlib figure's artists. Nothing here depends on fonts, pixels or colours."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.quiver import Barbs, Quiver
from matplotlib.text import Annotation, Text
from matplotlib.ticker import FixedLocator

from sweepbook.model.captured import Contents

MOST_OF_A_KIND = 12
"""From this one on, the artists of a kind share one entry in the table."""
Arrays = dict[str, Any]


def _floats(data: Any) -> Any:
    return np.ma.filled(np.ma.array(data, dtype=float, copy=True), np.nan).ravel()


def _numbers(data: Any) -> Any:
    """Like `_floats`, but a photograph's bytes stay bytes."""
    is_bytes = getattr(data, "dtype", None) == np.uint8 and not np.ma.is_masked(data)
    return np.array(data).ravel() if is_bytes else _floats(data)


def _xy(vertices: Iterable[Any]) -> Arrays:
    points = np.concatenate([_floats(each) for each in vertices] or [[]])
    return {"x": points[0::2], "y": points[1::2]}


def _corners(path: Any) -> Any:
    """A path's vertices, less those that only close it and may hold anything."""
    return path.vertices if path.codes is None else path.vertices[path.codes != path.CLOSEPOLY]


def _line(line: Any) -> Arrays:
    if hasattr(line, "get_data_3d"):
        return dict(zip("xyz", line.get_data_3d(), strict=True))
    return _xy([line.get_xydata()])


def _colors(artist: Any) -> Arrays:
    if artist.get_array() is None:
        return {}
    return {
        "values": artist.get_array(),
        "colour range": [np.nan if e is None else e for e in artist.get_clim()],
    }


def _labels(collection: Any) -> list[Any]:
    """The texts that `clabel` wrote along a contour set's lines."""
    return list(collection.labelTexts) if isinstance(collection, ContourSet) else []


def _collection(collection: Any) -> Arrays:
    if isinstance(collection, Quiver):
        arrays = {**_xy([collection.get_offsets()]), "u": collection.U, "v": collection.V}
    elif isinstance(collection, Barbs):
        arrays = {**_xy([collection.get_offsets()]), "u": collection.u, "v": collection.v}
    elif isinstance(collection, PathCollection):
        arrays = {**_xy([collection.get_offsets()]), "size": collection.get_sizes()}
    elif isinstance(collection, QuadMesh):
        arrays = _xy([collection.get_coordinates()])
    elif _labels(collection):
        # Its lines have gaps as wide as their labels, which depend on the font.
        arrays = {"heights": [collection.zmin, collection.zmax]}
    else:
        arrays = _xy(map(_corners, collection.get_paths()))
        if np.any(collection.get_offsets()):
            arrays["offsets"] = collection.get_offsets()
    if isinstance(collection, ContourSet):
        arrays["levels"] = collection.levels
    if collection.axes.name == "3d":
        # Only projected points are public, and round-off can change the order of their depths.
        arrays = {name: np.sort(_floats(array)) for name, array in arrays.items()}
    return arrays | _colors(collection)


def _image(image: Any) -> Arrays:
    return {"extent": image.get_extent(), **_colors(image)}


def _patch(patch: Any) -> Arrays:
    if isinstance(patch, FancyArrowPatch):  # Its outline is made in pixels.
        return {}
    return _xy([patch.get_patch_transform().transform(_corners(patch.get_path()))])


def _text(text: Any) -> Arrays:
    x, y = text.xy if isinstance(text, Annotation) else text.get_position()
    return {"x": [text.convert_xunits(x)], "y": [text.convert_yunits(y)]}


def _label(artist: Any) -> str:
    label = str(artist.get_text() if isinstance(artist, Text) else artist.get_label() or "")
    return "" if label.startswith("_") else label


def _entry(artists: list[Any], read: Any, logs: frozenset[str]) -> Contents:
    pieces = defaultdict(list)
    for artist in artists:
        for name, array in read(artist).items():
            pieces[name].append(_numbers(array))
    texts = {"label": "; ".join(filter(None, map(_label, artists)))}
    return Contents(texts, {name: np.concatenate(arrays) for name, arrays in pieces.items()}, logs)


def _title(axes: Any) -> str:
    sides = ("left", "center", "right") if isinstance(axes, Axes) else ()  # A secondary axis has no title.
    return " ".join(filter(None, (axes.get_title(side) for side in sides)))


def _legend(legends: Iterable[Any]) -> str:
    return "; ".join(text.get_text() for legend in legends if legend for text in legend.get_texts())


def _axes(axes: Any) -> Contents:
    texts = {"kind": axes.name, "title": _title(axes), "legend": _legend([axes.get_legend()])}
    texts["table"] = "; ".join(c.get_text().get_text() for t in axes.tables for c in t.get_celld().values())
    arrays = {}
    for name in "xyz" if axes.name == "3d" else "xy":
        axis = getattr(axes, f"{name}axis")
        texts[f"{name} label"] = axis.get_label_text()
        texts[f"{name} scale"] = axis.get_scale() + (" reversed" if axis.get_inverted() else "")
        if isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
            places = axis.get_majorticklocs()
            texts[f"{name} ticks"] = "; ".join(map(str, axis.get_major_formatter().format_ticks(places)))
        # A range that matplotlib chose follows from the data, and may depend on the layout.
        if not getattr(axes, f"get_autoscale{name}_on")():
            arrays[f"{name} range"] = _floats(axis.get_view_interval())
    if axes.name == "3d":
        arrays["view"] = _floats([axes.elev, axes.azim, axes.roll])
    return Contents({name: text for name, text in texts.items() if text}, arrays)


def _all_axes(axes: Iterable[Any]) -> Iterator[Any]:
    for each in axes:
        if each.get_visible():
            yield each
            yield from _all_axes(each.child_axes)


def _is_color_bar(axes: Any) -> bool:
    return bool(axes.get_label() == "<colorbar>")


def contents_of(figure: Figure) -> dict[str, Contents]:
    """By a name such as "axes 1, line 2". The figure must have been drawn."""
    words = {"text": "; ".join(text.get_text() for text in figure.texts), "legend": _legend(figure.legends)}
    found = {"figure": Contents(words, {})} if any(words.values()) else {}
    for number, axes in enumerate(_all_axes(figure.axes), 1):
        found[f"axes {number}"] = _axes(axes)
        if _is_color_bar(axes):
            continue
        logs = frozenset(name for name in "xy" if getattr(axes, f"get_{name}scale")() == "log")
        placed_by_font = {text for collection in axes.collections for text in _labels(collection)}
        for kind, every, read, most in (
            ("line", axes.lines, _line, MOST_OF_A_KIND),
            ("collection", axes.collections, _collection, MOST_OF_A_KIND),
            ("image", axes.images, _image, MOST_OF_A_KIND),
            ("patches", axes.patches, _patch, 1),
            ("texts", axes.texts, _text, 1),
        ):
            artists = [artist for artist in every if artist.get_visible() and artist not in placed_by_font]
            for place in range(min(len(artists), most)):
                name = f"axes {number}, {kind}" + (f" {place + 1}" if most > 1 else "")
                found[name] = _entry(artists[place : place + 1 if place + 1 < most else None], read, logs)
    return found


def alt_text(figure: Figure) -> str:
    """The figure's titles, and what each pair of axes plots against what."""
    phrases = [figure.get_suptitle()]
    for axes in figure.axes:
        if not _is_color_bar(axes):
            phrases += [_title(axes), " – ".join(filter(None, (axes.get_ylabel(), axes.get_xlabel())))]
    distinct = dict.fromkeys(" ".join(phrase.replace("$", "").split()) for phrase in phrases)
    return " ".join(f"{phrase.rstrip('.')}." for phrase in distinct if phrase)
