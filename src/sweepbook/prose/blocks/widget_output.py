"""What a notebook's widget prints or displays, which follows its controls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sweepbook.errors import BookError
from sweepbook.prose.blocks import Block
from sweepbook.prose.live import Scope
from sweepbook.prose.markup import element
from sweepbook.prose.syntax.nodes import Node
from sweepbook.sweep.column import Column

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer


def widget_output(renderer: PageRenderer, node: Node, scope: Scope) -> str:
    """The node's `data` is a column that holds each state's nodes."""
    if not isinstance(states := node.data, Column):
        raise BookError("Only a notebook's widget has a 'widget-output'. Quote a value instead: {{ name }}.")
    if not scope.slots:
        return element("div", {"class": "widget-output"}, renderer.html(states.at(scope.state), None))
    html = states.map(lambda nodes: renderer.html(nodes, None))
    attributes = {"class": "widget-output", "data-slot": str(scope.slots.place(html)), "data-html": ""}
    return element("div", attributes, html.at(scope.state))


BLOCKS = [Block("widget-output", widget_output, in_illustration=True)]
