"""Joins neighbours that belong together: tabs, a figure and its caption, a formula and its punctuation."""

import re
from dataclasses import replace

from sweepbook.prose.syntax.conditions import conditions_of
from sweepbook.prose.syntax.nodes import Node, warning

_OPENING = tuple("([“‘（")
_CLOSING = re.compile(r"’s\b|[.,;:!?)\]”’%，。、；：）]{1,3}")
_CAPTIONS = ("caption", "figure-caption", "table-caption")


def _lone_image(node: Node) -> Node | None:
    if node.kind == "paragraph" and len(node.children) == 1 and node.children[0].kind == "image":
        return node.children[0]
    return None


def figure(content: Node, caption: Node, id: str, counter: str = "figure") -> Node:
    """A node whose two children are what is shown and its caption. With no counter, it has no number."""
    if content.kind == "group" and len(content.children) == 1:
        content = content.children[0]
    if image := _lone_image(content):
        id = id or content.attrs.get("id") or image.attrs.get("id", "")
        attributes = conditions_of(content.attrs) | image.attrs
        content = replace(image, attrs={key: value for key, value in attributes.items() if key != "id"})
    return Node("figure", content.line, counter, "", {"id": id}, [content, replace(caption, kind="caption")])


def _with_caption_block(content: Node, caption: Node) -> Node:
    named = re.search(r"(?:#|\bid: *)([\w:.-]+)", f"{caption.text} {caption.attrs.get('attrs', '')}")
    id = named[1] if named else caption.attrs.get("label") or caption.attrs.get("id", "")
    if caption.name != "caption":
        return figure(content, caption, id, caption.name.removesuffix("-caption"))
    pictured = any(node.kind == "image" for node in content.walk())
    return figure(content, caption, id, "table" if content.kind == "table" else "figure" if pictured else "")


def _with_table_caption(table: Node, caption: Node) -> Node:
    """As in Quarto, such a table is numbered if it has a label."""
    id = caption.attrs.pop("id", "")
    joined = figure(table, replace(caption, attrs={}), id, "table" if id else "")
    joined.attrs |= conditions_of(caption.attrs)
    return joined


def _as_element(block: Node) -> Node:
    """`/// html | tag.class` and `/// define`."""
    tag, *classes = re.sub(r"\[.*|#[\w-]*", "", block.text).split(".")
    name = tag if block.name == "html" and tag.isalnum() else "div"
    given = {"class": " ".join(classes), "id": block.attrs.get("id") or block.attrs.get("label", "")}
    attributes = conditions_of(block.attrs) | {key: value for key, value in given.items() if value}
    return Node("element", block.line, name, "", attributes, block.children)


def _as_figure(paragraph: Node, alt_is_caption: bool) -> Node:
    """An image alone in its paragraph is a figure if it has a title or a figure's label."""
    if not (image := _lone_image(paragraph)):
        return paragraph
    title = image.attrs.pop("title", "")
    is_numbered = bool(title) or image.attrs.get("id", "").startswith("fig")
    if not is_numbered and not (alt_is_caption and image.children):
        return paragraph
    caption = Node("caption", image.line, text=title, children=[] if title else image.children)
    return figure(paragraph, caption, "", "figure" if is_numbered else "")


def attached(children: list[Node]) -> list[Node]:
    """Group each formula in a line with the brackets and punctuation that touch it."""
    nodes: list[Node] = []
    for node in children:
        last = nodes[-1] if nodes else None
        if node.kind == "maths" and node.name == "inline":
            group = [node]
            if last and last.kind == "text" and last.text.endswith(_OPENING):
                group.insert(0, Node("text", last.line, text=last.text[-1]))
                last.text = last.text[:-1]
            nodes.append(Node("attached", node.line, children=group))
        elif (
            last and last.kind == "attached" and node.kind == "text" and (marks := _CLOSING.match(node.text))
        ):
            last.children.append(Node("text", node.line, text=marks[0]))
            nodes.append(Node("text", node.line, text=node.text[marks.end() :]))
        else:
            nodes.append(node)
    return nodes


def _joined(children: list[Node], alt_is_caption: bool) -> list[Node]:
    nodes: list[Node] = []
    for node, following in zip(children, [*children[1:], None], strict=True):
        last = nodes[-1] if nodes else None
        if node.kind == "paragraph" and not node.children:
            # All that it held was kramdown's line of attributes for the block above.
            if last and last.kind in ("paragraph", "heading", "element", "table"):
                last.attrs.update(node.attrs)
        elif node.kind == "paragraph":
            is_captioned = following and following.is_block(*_CAPTIONS)
            nodes.append(node if is_captioned else _as_figure(node, alt_is_caption))
        elif node.kind == "table_caption" and last and last.kind == "table":
            nodes[-1] = _with_table_caption(last, node)
        elif node.kind == "table" and last and last.kind == "table_caption":
            nodes[-1] = _with_table_caption(node, last)
        elif node.kind == "table_caption" and not (following and following.kind == "table"):
            nodes += [
                replace(node, kind="paragraph"),
                warning(node.line, "This caption is next to no table."),
            ]
        elif node.kind != "block":
            nodes += [] if node.kind == "dropped" else [node]
        elif node.name in ("html", "define"):
            nodes.append(_as_element(node))
        elif node.name == "tab" and last and last.kind == "tabs" and "new" not in node.attrs:
            last.children.append(replace(node, kind="tab"))
        elif node.name == "tab":
            nodes.append(Node("tabs", node.line, children=[replace(node, kind="tab")]))
        elif node.name in _CAPTIONS and last:
            nodes[-1] = _with_caption_block(last, node)
        else:
            nodes.append(node)
    return nodes


def tidy(root: Node, alt_is_caption: bool) -> None:
    """Join neighbours throughout a tree. In Quarto, the alt text of an image on its own is its caption."""
    for node in root.walk():
        if node.kind == "figure":
            # What a figure shows has its caption already, and is one node.
            node.children[0] = (_joined(node.children[:1], False) or node.children)[0]
        elif node.children and node.kind not in ("paragraph", "heading"):
            node.children[:] = _joined(node.children, alt_is_caption)
