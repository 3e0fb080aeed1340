"""Plain data as bytes and back, so that reading it runs no code and no user of it can change it."""

import json
import sys
from dataclasses import fields, is_dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from sweepbook.errors import BookError
from sweepbook.model.values import Tex

_SCALARS = frozenset({type(None), bool, int, float, str})


def _is_named_tuple(kind: type) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")


def _attributes(item: Any) -> dict[str, Any]:
    declared = {field.name: getattr(item, field.name) for field in fields(item) if hasattr(item, field.name)}
    return declared | getattr(item, "__dict__", {})


def _instance(kind: type, attributes: dict[str, Any]) -> Any:
    item: Any = object.__new__(kind)
    for name, value in attributes.items():
        object.__setattr__(item, name, value)
    return item


def serialize(value: Any, classes: dict[str, type] | None = None) -> bytes:
    """A line of JSON, then the buffers that it refers to. The classes that it names are put in `classes`."""
    buffers: list[bytes] = []
    met = {} if classes is None else classes

    def buffer(data: bytes) -> int:
        buffers.append(data)
        return len(buffers) - 1

    def named(kind: type) -> str:
        met[name := f"{kind.__module__}:{kind.__qualname__}"] = kind
        return name

    def row(items: Any) -> list[Any]:
        """Long rows of floats or of strings go into a buffer, since JSON is slow to write them."""
        kinds = set(map(type, items))
        kind = next(iter(kinds)) if len(kinds) == 1 and len(items) > 8 else object
        if kind is float:
            return ["floats", buffer(np.array(list(items), "<f8").tobytes())]
        if kind is str and (lines := "\0".join(items)).count("\0") == len(items) - 1:
            return ["texts", buffer(lines.encode("utf-8", "surrogatepass"))]
        return ["scalars", list(items)] if kinds <= _SCALARS else ["nodes", list(map(node, items))]

    def node(item: Any) -> Any:
        kind = type(item)
        if kind in _SCALARS:
            return item
        if kind in (list, tuple):
            return [kind.__name__, row(item)]
        if kind is dict:
            return ["dict", row(item), row(item.values())]
        if kind in (np.ndarray, np.memmap) and not item.dtype.hasobject:
            layout = np.lib.format.dtype_to_descr(item.dtype) if item.dtype.names else item.dtype.str
            return ["array", node(layout), item.shape, buffer(item.tobytes())]
        if isinstance(item, np.generic):
            return ["numpy", node(np.asarray(item))]
        if kind is Tex:
            return ["tex", str(item)]
        if kind is complex:
            return ["complex", item.real, item.imag]
        if kind is bytes:
            return ["bytes", buffer(item)]
        if _is_named_tuple(kind):
            return ["named", named(kind), row(item)]
        if is_dataclass(kind):
            return ["dataclass", named(kind), node(_attributes(item))]
        what = "an array of objects" if kind is np.ndarray else f"an object of type {kind.__name__}"
        raise BookError(
            f"{what}, which cannot be kept. Use arrays, numbers and strings, and tuples, lists, dicts, "
            "named tuples and dataclasses of them."
        )

    head = json.dumps([node(value), [len(buffer) for buffer in buffers]], separators=(",", ":"))
    return b"".join([head.encode(), b"\n", *buffers])


def _loaded_class(name: str) -> Any:
    """Nothing is imported, and `vars` sets off no lazy attribute."""
    module, _, path = name.partition(":")
    found: Any = sys.modules[module]
    for part in path.split("."):
        found = vars(found)[part]
    return found


def deserialize(data: bytes, classes: dict[str, type] | None = None) -> Any:
    """The value again, with read-only arrays. Damaged data raises whatever it trips over."""
    tree, lengths = json.loads(data[: (start := data.index(b"\n") + 1)])
    buffers = [data[first:last] for first, last in pairwise(accumulate(lengths, initial=start))]

    def row(how: str, items: Any) -> Any:
        if how == "floats":
            return np.frombuffer(buffers[items], "<f8").tolist()
        if how == "texts":
            return buffers[items].decode("utf-8", "surrogatepass").split("\0")
        return items if how == "scalars" else map(value, items)

    def kind(name: str, is_plain: Any) -> Any:
        found = (classes or {}).get(name) or _loaded_class(name)
        if not (isinstance(found, type) and is_plain(found)):
            raise TypeError(name)
        return found

    def value(node: Any) -> Any:
        if type(node) is not list:
            return node
        tag = node[0]
        if tag == "tuple":
            return tuple(row(*node[1]))
        if tag == "list":
            return list(row(*node[1]))
        if tag == "dict":
            return dict(zip(row(*node[1]), row(*node[2]), strict=True))
        if tag == "array":
            dtype = np.lib.format.descr_to_dtype(value(node[1]))
            return np.frombuffer(buffers[node[3]], dtype).reshape(node[2])
        if tag == "numpy":
            return value(node[1])[()]
        if tag == "tex":
            return Tex(node[1])
        if tag == "complex":
            return complex(node[1], node[2])
        if tag == "bytes":
            return buffers[node[1]]
        if tag == "named":
            return tuple.__new__(kind(node[1], _is_named_tuple), row(*node[2]))
        if tag == "dataclass":
            return _instance(kind(node[1], is_dataclass), value(node[2]))
        raise ValueError(tag)

    return value(tree)


def copied(item: Any) -> Any:
    """A deserialized value in containers of its own. The arrays' data is shared, being read-only."""
    kind = type(item)
    if kind is np.ndarray:
        return item.view()
    if kind is dict:
        return {key: copied(child) for key, child in item.items()}
    if isinstance(item, list | tuple):
        children = item if set(map(type, item)) <= _SCALARS else map(copied, item)
        return list(children) if kind is list else tuple.__new__(kind, children)
    if kind in _SCALARS or not is_dataclass(kind):
        return item
    return _instance(kind, copied(_attributes(item)))
