"""The tree that a page is parsed into."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False, slots=True)
class Node:
    """One piece of a page. `name` is an element's tag, a block's name, or the form of a formula.

    A block keeps its argument in `text`, its options in `attrs`, and their lines in `lines`.
    A heading keeps its Markdown in `text`. `data` is for whatever else a kind of node needs.
    """

    kind: str
    line: int
    name: str = ""
    text: str = ""
    attrs: dict[str, str] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)
    data: Any = None

    def is_block(self, *names: str) -> bool:
        return self.kind == "block" and self.name in names

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in reading order."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            if node.children:
                waiting.extend(reversed(node.children))

    def blocks(self, *names: str) -> list["Node"]:
        return [node for node in self.walk() if node.kind == "block" and node.name in names]

    def line_of(self, option: str) -> int:
        return self.lines.get(option, self.line)


def as_data(node: Node) -> list[Any]:
    """A tree as lists, for JSON."""
    fields = [node.kind, node.line, node.name, node.text]
    if not (node.attrs or node.children or node.lines) and node.data is None:
        return fields
    return [*fields, node.attrs, [as_data(child) for child in node.children], node.lines, node.data]


def from_data(data: list[Any]) -> Node:
    node = Node(*data)
    if node.children:
        node.children = [from_data(child) for child in data[5]]
    return node


def warning(line: int, message: str) -> Node:
    """A node that shows nothing, and warns if it is rendered. So what is cut from a page warns of nothing."""
    return Node("warning", line, text=message)
