"""A plain Plotly figure as one opaque mark: its JSON, with the numeric arrays taken out."""

import base64
import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from sweepbook.model.marks import Mark, Style
from sweepbook.model.scales import Floats


def is_figure(thing: object) -> bool:
    return hasattr(thing, "to_plotly_json") or (isinstance(thing, dict) and "data" in thing)


def _rebuilt(node: Any, replace: Callable[[Any], Any]) -> Any:
    replaced = replace(node)
    if replaced is not None:
        return replaced
    if isinstance(node, dict):
        return {key: _rebuilt(child, replace) for key, child in node.items()}
    if isinstance(node, list | tuple | range) or np.ndim(node):
        return [_rebuilt(child, replace) for child in node]
    return node.item() if isinstance(node, np.number | np.bool_) else node


def _numeric(node: Any) -> Floats | None:
    if isinstance(node, dict) and "bdata" in node:
        shape = [int(length) for length in str(node.get("shape", -1)).split(",")]
        return np.frombuffer(base64.b64decode(node["bdata"]), node["dtype"]).reshape(shape).astype(float)
    if isinstance(node, dict | str) or not hasattr(node, "__len__"):
        return None
    try:
        array = np.asarray(node)
        if array.dtype == object and all(
            item is None or isinstance(item, int | float) for item in array.flat
        ):
            array = array.astype(float)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "fiu" and array.ndim in (1, 2) and array.size else None


class PlotlyFigure(Mark):
    """In the JSON, `{"$array": n, "rows": r}` stands for the mark's n-th array; `rows` is 0 if it is flat."""

    __slots__ = ()

    def __init__(self, figure: Any) -> None:
        whole = figure if isinstance(figure, dict) else figure.to_plotly_json()
        arrays: list[bytes] = []

        def take(node: Any) -> dict[str, int] | None:
            if hasattr(node, "to_plotly_json"):
                return _rebuilt(node.to_plotly_json(), take)  # type: ignore[no-any-return]
            if (array := _numeric(node)) is None:
                return None
            arrays.append(array.tobytes())
            return {"$array": len(arrays) - 1, "rows": len(array) if array.ndim == 2 else 0}

        # The book's own theme stands in for Plotly's template, so that the figure follows light and dark.
        layout = {key: item for key, item in whole.get("layout", {}).items() if key != "template"}
        shell = {
            "data": [_rebuilt(trace, take) for trace in whole.get("data", [whole])],
            "layout": _rebuilt(layout, take),
        }
        self.style = Style("plotly", form=json.dumps(shell, default=str, sort_keys=True))
        self.label, self.texts, self.data = "", (), tuple(arrays)


def whole_figure(style: Style, arrays: Sequence[Floats]) -> dict[str, Any]:
    """The figure's dict again, with its arrays put back."""

    def put(node: Any) -> Floats | None:
        if not (isinstance(node, dict) and "$array" in node):
            return None
        array = arrays[node["$array"]]
        return array.reshape(node["rows"], -1) if node["rows"] else array

    figure: dict[str, Any] = _rebuilt(json.loads(style.form), put)
    return figure
