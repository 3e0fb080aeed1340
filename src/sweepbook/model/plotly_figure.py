"""A plain Plotly figure as parts: its JSON, its template, and each of its arrays of numbers.

In the JSON, `{"$array": "3"}` stands for the part of that name. assets/script/whole/plotly.js joins them.
"""

import base64
import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import orjson

from sweepbook.errors import BookError
from sweepbook.model.captured import CapturedFigure, Contents, StoredFigure
from sweepbook.model.plotly_masks import restore_masks
from sweepbook.model.scales import Floats

Json = dict[str, Any]
_LOOKS_ONLY = re.compile(r".*font|.*(bg|grid|line)color|margin|hoverlabel|autosize|uid")
_TILED = re.compile(r"(scatter|choropleth|density)map(box)?")


def is_plotly(thing: object) -> bool:
    return hasattr(thing, "to_plotly_json") or (isinstance(thing, dict) and "data" in thing)


def _rebuilt(node: Any, replace: Callable[[Any], Any]) -> Any:
    replaced = replace(node)
    if replaced is not None:
        return replaced
    if isinstance(node, dict):
        return {key: _rebuilt(child, replace) for key, child in node.items()}
    if isinstance(node, list | tuple | range) or (hasattr(node, "__len__") and np.ndim(node)):
        return [_rebuilt(child, replace) for child in node]
    if isinstance(node, np.datetime64):
        return None if np.isnat(node) else str(node)
    return None if node is np.ma.masked else node.item() if isinstance(node, np.generic) else node


def _numeric(node: Any) -> Floats | None:
    """An array of numbers, with NaN for a gap; or None for anything else."""
    if isinstance(node, dict) and "bdata" in node:
        shape = [int(length) for length in str(node.get("shape", -1)).split(",")]
        return np.frombuffer(base64.b64decode(node["bdata"]), node["dtype"]).reshape(shape).astype(float)
    if isinstance(node, dict | str) or not hasattr(node, "__len__"):
        return None
    try:
        array: Any = np.ma.asarray(node)
    except ValueError:  # Its rows differ in length.
        return None
    if array.dtype == object and all(item is None or type(item) in (int, float) for item in array.flat):
        array = array.astype(float)
    if array.dtype.kind in "fiu" and array.ndim and array.size:
        return np.asarray(array.astype(float).filled(np.nan))
    return None


def _array_text(array: Floats) -> str:
    is_whole = (np.abs(array) < 2**53).all() and (array == np.rint(array)).all()
    exact = np.ascontiguousarray(array, np.int64 if is_whole else float)
    return orjson.dumps(exact, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def _text(node: Any) -> str:
    # Plotly's own encoder knows dates, decimals and pictures. Its import is slow, and few books need it.
    from plotly.utils import PlotlyJSONEncoder

    return json.dumps(node, cls=PlotlyJSONEncoder, sort_keys=True, separators=(",", ":"))


@cache
def _named_template(name: str) -> Json:
    from plotly.io import templates

    if name not in templates:
        raise BookError(f"Plotly has no template '{name}'.")
    return dict(templates[name].to_plotly_json())


def _template(given: Any, layout: Json, types: set[str]) -> Json:
    """Under Plotly's default template the book chooses the background, unless the author chose one."""
    template = _named_template(given or "plotly") if not given or isinstance(given, str) else given
    template = template.to_plotly_json() if hasattr(template, "to_plotly_json") else template
    data = {kind: traces for kind, traces in template.get("data", {}).items() if kind in types}
    default = _named_template("plotly")["layout"]
    if template.get("layout") != default or {"paper_bgcolor", "plot_bgcolor"} & layout.keys():
        return {"data": data, "layout": template.get("layout", {}), "themed": False}
    # The defaults of these types are only colours that suit Plotly's own background.
    data = {k: traces for k, traces in data.items() if k not in ("bar", "barpolar", "carpet", "table")}
    return {
        "data": data,
        "layout": {key: default[key] for key in ("colorscale", "coloraxis")},
        "themed": True,
    }


def _without(node: Any, names: re.Pattern[str]) -> Any:
    if isinstance(node, dict):
        return {key: _without(child, names) for key, child in node.items() if not names.fullmatch(key)}
    return [_without(child, names) for child in node] if isinstance(node, list) else node


def _statements(shell: Json) -> dict[str, str]:
    """All that the figure says beside its arrays: types, names, categories, titles, shapes and the rest."""
    meant = _without(shell, _LOOKS_ONLY)
    pieces = {f"trace {n}": {"type": "scatter", **trace} for n, trace in enumerate(meant["data"], 1)}
    pieces["layout"] = {key: item for key, item in meant["layout"].items() if key not in ("width", "height")}
    pieces["animation"] = {"frames": meant["frames"]} if "frames" in meant else {}
    return {
        f"{owner} {key}": item if isinstance(item, str) else _text(item)
        for owner, piece in pieces.items()
        for key, item in sorted(piece.items())
        if item != {}
    }


def _addresses(node: Any, key: str = "") -> Iterator[str]:
    if isinstance(node, dict):
        for name, child in node.items():
            yield from _addresses(child, name)
    elif isinstance(node, list):
        for child in node:
            yield from _addresses(child, key)
    elif key in ("source", "geojson", "style") and str(node).startswith(("http:", "https:", "//")):
        yield urlsplit(node).netloc


def _other_hosts(shell: Json, types: set[str]) -> list[str]:
    hosts = list(dict.fromkeys(_addresses(shell)))
    styles = [
        view.get("style") for key, view in shell["layout"].items() if re.fullmatch(r"map(box)?\d*", key)
    ]
    if any(map(_TILED.fullmatch, types)) and set(map(str, styles)) != {"white-bg"}:
        hosts.append("a host of map tiles")
    return [
        f"a Plotly figure has each reader's browser ask {host} for a part of it, which fails offline. "
        "Give the figure the data itself; go.Scattergeo and go.Choropleth draw maps that the book carries."
        for host in hosts
    ]


def _title(part: Any) -> str:
    title = part.get("title") or ""
    return re.sub(r"<[^>]*>", " ", str(title.get("text", "") if isinstance(title, dict) else title)).strip()


def capture_plotly(figure: Any) -> CapturedFigure:
    """From a figure, one trace, or the dict of a figure."""
    whole = figure if isinstance(figure, dict) else figure.to_plotly_json()
    arrays: list[Floats] = []
    unmasked: list[int] = []

    def take(node: Any) -> Any:
        if hasattr(node, "to_plotly_json"):
            return _rebuilt(node.to_plotly_json(), take)
        if (array := _numeric(node)) is None:
            return None
        if not isinstance(node, list | tuple | np.ma.MaskedArray):
            unmasked.append(len(arrays))
        arrays.append(array)
        return {"$array": str(len(arrays))}

    layout = whole.get("layout", {})
    layout = dict(layout.to_plotly_json() if hasattr(layout, "to_plotly_json") else layout)
    given = layout.pop("template", None)
    traces = whole.get("data", [whole])
    shell = {"data": [_rebuilt(trace, take) for trace in traces], "layout": _rebuilt(layout, take)}
    if whole.get("frames"):
        shell["frames"] = _rebuilt(whole["frames"], take)
    types = {trace.get("type", "scatter") for trace in shell["data"]}
    warnings = (*_other_hosts(shell, types), *restore_masks(arrays, unmasked))
    parts = (
        ("figure", _text(shell)),
        ("template", _text(_template(given, layout, types))),
        *((str(number), _array_text(array)) for number, array in enumerate(arrays, 1)),
    )
    contents = Contents(
        {"kind": "plotly", "label": "", **_statements(shell)},
        {f"array {number}": array for number, array in enumerate(arrays, 1)},
    )
    return CapturedFigure(
        StoredFigure("plotly", parts), {"mark 1": contents}, _title(shell["layout"]), warnings
    )


def plotly_json(figure: StoredFigure) -> Json:
    """The figure's dict again, with its arrays put back, and its template beside its data and layout."""
    parts = dict(figure.parts)

    def put(node: Any) -> Any:
        return json.loads(parts[node["$array"]]) if isinstance(node, dict) and "$array" in node else None

    return {**_rebuilt(json.loads(parts["figure"]), put), "template": json.loads(parts["template"])}
