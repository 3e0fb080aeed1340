"""Small steps on parsed HTML, which selectolax leaves to its user."""

from collections.abc import Mapping

from selectolax.lexbor import LexborNode


def attribute(node: LexborNode, name: str) -> str:
    return node.attrs.get(name) or ""


def new_element(near: LexborNode, name: str, attributes: Mapping[str, str], text: str = "") -> LexborNode:
    """An element for the document that `near` is in."""
    element = near.parser.create_node(name)
    for key, value in attributes.items():
        element.attrs[key] = value
    if text:
        element.insert_child(text)
    return element


def rename(node: LexborNode, name: str, attributes: Mapping[str, str]) -> None:
    """Put another element around what this one holds."""
    element = new_element(node, name, attributes)
    while child := node.first_child:
        element.insert_child(child, move=True)
    node.replace_with(element, move=True)
