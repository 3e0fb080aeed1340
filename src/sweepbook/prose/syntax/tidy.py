"""Joins neighbours that belong together: tabs, a figure and its caption, a formula and its punctuation."""

import re
from dataclasses import replace

from sweepbook.prose.syntax.nodes import Node

_OPENING = "([“‘（"
_CLOSING = re.compile(r"’s\b|[.,;:!?)\]”’%，。、；：）]{1,3}")
_CAPTIONS = ("caption", "figure-caption", "table-caption")


def _lone_image(node: Node) -> Node | None:
    if node.kind == "paragraph" and len(node.children) == 1 and node.children[0].kind == "image":
        return node.children[0]
    return None


def _figure(content: Node, caption: Node, id: str) -> Node:
    """A node whose two children are what is shown and its caption. Only pictures are numbered."""
    if image := _lone_image(content):
        id = id or content.attrs.get("id") or image.attrs.get("id", "")
        content = replace(image, attrs={key: value for key, value in image.attrs.items() if key != "id"})
    pictured = caption.name == "figure-caption" or any(node.kind == "image" for node in content.walk())
    caption = replace(caption, kind="caption")
    return Node("figure", content.line, "numbered" if pictured else "", "", {"id": id}, [content, caption])


def attached(children: list[Node]) -> list[Node]:
    """Group each formula in a line with the brackets and punctuation that touch it."""
    nodes: list[Node] = []
    for node in children:
        last = nodes[-1] if nodes else None
        if node.kind == "maths" and node.name == "inline":
            group = [node]
            if last and last.kind == "text" and last.text.endswith(tuple(_OPENING)):
                nodes[-1], group = (
                    replace(last, text=last.text[:-1]),
                    [replace(last, text=last.text[-1]), node],
                )
            nodes.append(Node("attached", node.line, children=group))
        elif (
            last and last.kind == "attached" and node.kind == "text" and (marks := _CLOSING.match(node.text))
        ):
            last.children.append(replace(node, text=marks[0]))
            nodes.append(replace(node, text=node.text[marks.end() :]))
        else:
            nodes.append(node)
    return nodes


def tidied(children: list[Node]) -> list[Node]:
    nodes: list[Node] = []
    for index, node in enumerate(children):
        last = nodes[-1] if nodes else None
        captioned = index + 1 < len(children) and children[index + 1].is_block(*_CAPTIONS)
        image = _lone_image(node)
        if node.kind == "dropped":
            continue
        if node.kind == "paragraph" and not node.children:
            # All that it held was kramdown's line of attributes for the block above.
            if last and last.kind in ("paragraph", "heading", "element", "table"):
                last.attrs.update(node.attrs)
        elif node.is_block("html", "define"):
            tag, *classes = re.sub(r"\[.*|#[\w-]*", "", node.text).split(".")
            name = tag if node.name == "html" and tag.isalnum() else "div"
            given = {"class": " ".join(classes), "id": node.attrs.get("id", "")}
            attributes = {key: value for key, value in given.items() if value}
            nodes.append(Node("element", node.line, name, "", attributes, node.children))
        elif node.is_block("tab") and not (last and last.kind == "tabs" and "new" not in node.attrs):
            nodes.append(Node("tabs", node.line, children=[replace(node, kind="tab")]))
        elif node.is_block("tab") and last:
            last.children.append(replace(node, kind="tab"))
        elif node.is_block(*_CAPTIONS) and last:
            id = re.search(r"(?:#|\bid: *)([\w:.-]+)", f"{node.text} {node.attrs.get('attrs', '')}")
            nodes[-1] = _figure(last, node, id[1] if id else node.attrs.get("id", ""))
        elif (
            image
            and not captioned
            and (image.attrs.get("title") or image.attrs.get("id", "").startswith("fig"))
        ):
            title = image.attrs.pop("title", "")
            caption = Node("caption", image.line, text=title, children=[] if title else image.children)
            nodes.append(_figure(node, caption, ""))
        else:
            nodes.append(node)
    return nodes
