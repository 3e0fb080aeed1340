"""What the readers of notebooks share: a cell's node, and the expressions within sentences."""

from collections.abc import Mapping, Sequence
from typing import Any

from sweepbook.errors import Where
from sweepbook.prose.notebook import Cell, CellOptions
from sweepbook.prose.readers.cell_options import cell_options, split_options
from sweepbook.prose.syntax.nodes import Node

_EXPRESSION = "{python} "


def cell_node(
    source: str,
    where: Where,
    metadata: Mapping[str, Any],
    *,
    stored: Sequence[Mapping[str, Any]] = (),
    is_directive: bool = False,
) -> Node:
    """An empty node that stands for the cell whose `source` starts at `where`, until the notebook is run."""
    given, code = split_options(source, where, is_directive=is_directive)
    options = cell_options({**metadata, **given}, where)
    line = (where.line or 1) + source.count("\n") - code.count("\n")
    attrs = {"class": "cell", **options.conditions}
    return Node("element", line, "div", attrs=attrs, data=Cell(line, code.rstrip(), options, stored))


def _expression(node: Node) -> str:
    """The code of Quarto's `{python} x`, or of MyST's {eval}`x`."""
    if node.kind != "element" or node.name != "code" or len(node.children) != 1:
        return ""
    text = node.children[0].text
    is_expression = text.startswith(_EXPRESSION) or node.attrs.get("class") == "eval"
    return text.removeprefix(_EXPRESSION).strip() if is_expression else ""


def gather_cells(tree: Node) -> tuple[Cell, ...]:
    """Make a cell of each expression within a sentence, and return all cells in reading order."""
    for node in tree.walk():
        for place, child in enumerate(node.children):
            if code := _expression(child):
                cell = Cell(child.line, code, CellOptions(), inline=True)
                node.children[place] = Node(
                    "element", child.line, "span", children=[child.children[0]], data=cell
                )
    return tuple(node.data for node in tree.walk() if isinstance(node.data, Cell))
