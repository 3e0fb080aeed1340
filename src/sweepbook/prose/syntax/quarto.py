"""Quarto's divs in which a heading is a title: callouts and tab sets."""

from dataclasses import replace

from sweepbook.prose.syntax.nodes import Node


def _tabs(div: Node) -> Node:
    tabs: list[Node] = []
    for node in div.children:
        if node.kind == "heading" and node.name == div.children[0].name:
            tabs.append(Node("tab", node.line, "tab", node.text))
        else:
            tabs[-1].children.append(node)
    return Node("tabs", div.line, children=tabs)


def with_titles(div: Node) -> Node:
    """A closed `:::` div, with its headings put to the use that Quarto gives them."""
    if not div.children or div.children[0].kind != "heading":
        return div
    if div.is_block("admonition", "details") and not div.text:
        return replace(div, text=div.children[0].text, children=div.children[1:])
    return _tabs(div) if div.is_block("html") and "panel-tabset" in div.text.split(".") else div
