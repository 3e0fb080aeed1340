"""The plain nodes of a page: text, paragraphs, headings, tables and captioned figures."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.prose.live import Scope
from sweepbook.prose.markup import element
from sweepbook.prose.syntax.nodes import Node

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

_IN_A_LINE = ("em", "strong", "s", "u", "code", "mark", "span", "sub", "sup", "kbd", "abbr")


def text(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    return escape(node.text, quote=False)


def tag(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    html = element(node.name, renderer.attributes(node), renderer.html(node.children, scope))
    return html if node.name in _IN_A_LINE else html + "\n"


def paragraph(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    content, attributes = renderer.html(node.children, scope), renderer.attributes(node)
    if node in renderer.sentences:
        attributes["class"] = f"sentence {attributes.get('class', '')}".strip()
    if not content.strip() and "id" not in attributes:
        return ""
    # A value that is a table cannot stand in a paragraph.
    name = "div" if '<div class="table value-table' in content else "p"
    return element(name, attributes, content) + "\n" if node.name or attributes else content


def heading(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    content, attributes = renderer.html(node.children, scope), renderer.attributes(node)
    if node in renderer.outermost:
        renderer.level = int(node.name[1])
        renderer.add_heading(renderer.level, attributes["id"], content)
    return element(node.name, attributes, content) + "\n"


def table(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    return renderer.fill("_table", scope, body=tag(renderer, node, scope))


def figure(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    content, caption = node.children
    parts = caption.children
    if len(parts) == 1 and parts[0].kind == "paragraph":
        parts = parts[0].children
    (number,) = renderer.labels.numbers.get(node, ("",))
    return renderer.fill(
        "_picture",
        scope,
        id=renderer.labels.ids.get(node, ""),
        number=number,
        name=f"{renderer.word(node.name)} {number}" if number else "",
        above=node.name in ("table", "listing") or content.kind == "table",
        body=renderer.html([content], scope),
        caption=Markup(renderer.html(parts, scope)) or renderer.inline(caption.text, caption.line, scope),
    )


def group(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    """Nodes that belong together, after an empty element with their id if they have one."""
    id = renderer.labels.ids.get(node)
    return (element("span", {"id": id}) if id else "") + renderer.html(node.children, scope)


def warning(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    """What the parser has to say of this place."""
    renderer.warn(node.text, node.line)
    return ""
