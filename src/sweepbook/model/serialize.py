"""Plain data as bytes and back, so that reading it runs no code and no user of it can change it."""

import json
import sys
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

import numpy as np

from sweepbook.errors import BookError
from sweepbook.model.values import Tex

_SCALARS = frozenset({type(None), bool, int, float, str})


class Frozen(NamedTuple):
    """`tree` is JSON. Its arrays index `buffers`, and its dataclasses and named tuples are in `classes`."""

    tree: Any
    buffers: list[bytes]
    classes: dict[str, type]

    def to_bytes(self) -> bytes:
        head = json.dumps([self.tree, [len(buffer) for buffer in self.buffers]], separators=(",", ":"))
        return b"".join([head.encode(), b"\n", *self.buffers])

    @staticmethod
    def from_bytes(data: bytes) -> "Frozen":
        start = data.index(b"\n") + 1
        tree, lengths = json.loads(data[:start])
        buffers = []
        for length in lengths:
            buffers.append(data[start : start + length])
            start += length
        return Frozen(tree, buffers, {})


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


def freeze(value: Any) -> Frozen:
    """A snapshot of `value`. What is not plain data is refused."""
    buffers: list[bytes] = []
    classes: dict[str, type] = {}

    def buffer(data: bytes) -> int:
        buffers.append(data)
        return len(buffers) - 1

    def named(kind: type) -> str:
        classes[name := f"{kind.__module__}:{kind.__qualname__}"] = kind
        return name

    def row(items: Any) -> list[Any]:
        """Long rows of floats or of strings go round JSON, which is slow to write them."""
        kinds = set(map(type, items))
        if kinds == {float} and len(items) > 8:
            return ["floats", buffer(np.array(list(items), "<f8").tobytes())]
        if kinds == {str} and len(items) > 8:
            lines = "\0".join(items).encode("utf-8", "surrogatepass")
            if lines.count(0) == len(items) - 1:
                return ["texts", buffer(lines)]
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

    return Frozen(node(value), buffers, classes)


def _loaded_class(name: str) -> type:
    """Nothing is imported, and `vars` sets off no lazy attribute."""
    module, _, path = name.partition(":")
    found: Any = sys.modules[module]
    for part in path.split("."):
        found = vars(found)[part]
    if not isinstance(found, type):
        raise TypeError(name)
    return found


def thaw(frozen: Frozen) -> Any:
    """The value again, with read-only arrays. A damaged tree raises whatever it trips over."""

    def row(how: str, items: Any) -> Any:
        if how == "floats":
            return np.frombuffer(frozen.buffers[items], "<f8").tolist()
        if how == "texts":
            return frozen.buffers[items].decode("utf-8", "surrogatepass").split("\0")
        return items if how == "scalars" else map(value, items)

    def kind(name: str) -> type:
        return frozen.classes.get(name) or frozen.classes.setdefault(name, _loaded_class(name))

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
            return np.frombuffer(frozen.buffers[node[3]], dtype).reshape(node[2])
        if tag == "numpy":
            return value(node[1])[()]
        if tag == "tex":
            return Tex(node[1])
        if tag == "complex":
            return complex(node[1], node[2])
        if tag == "bytes":
            return frozen.buffers[node[1]]
        if tag == "named" and _is_named_tuple(kind(node[1])):
            return tuple.__new__(kind(node[1]), row(*node[2]))
        if tag == "dataclass" and is_dataclass(kind(node[1])):
            return _instance(kind(node[1]), value(node[2]))
        raise ValueError(tag)

    return value(frozen.tree)


def copied(item: Any) -> Any:
    """A thawed value in containers of its own. The arrays' data is shared, being read-only."""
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
