"""Notes, folds and tabs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.prose.blocks import Block
from sweepbook.prose.live import Scope
from sweepbook.prose.syntax.containers import ADMONITIONS
from sweepbook.prose.syntax.nodes import Node

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

OPTIONS = ("type", "open", "titled", "attrs")


def admonition(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    if node.name in ADMONITIONS and renderer.book.blocks.has_own_template(node.name):
        return renderer.fill_block(node, scope)
    kinds = node.attrs.get("type") or (node.name if node.name in ADMONITIONS else "note")
    kind, title = kinds.split()[0], renderer.inline(node.text, node.line, scope)
    if not title and renderer.is_true(node, "titled", True):
        word = "details" if node.name == "details" and "type" not in node.attrs else kind
        title = Markup.escape(renderer.word(word) if word in (*ADMONITIONS, "details") else word.capitalize())
    folded, is_open = node.name == "details", renderer.is_true(node, "open")
    return renderer.fill_block(
        node, scope, "admonition", title=title, kind=kinds, folded=folded, open=is_open
    )


def fold(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    return renderer.fill_block(node, scope, open=renderer.is_true(node, "open"))


def tabs(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    selected = next((tab for tab in node.children if renderer.is_true(tab, "select")), node.children[0])
    written = [
        (
            renderer.inline(tab.text, tab.line, scope),
            Markup(renderer.html(tab.children, scope)),
            tab is selected,
        )
        for tab in node.children
    ]
    return renderer.fill("_tabs", scope, id=renderer.labels.ids[node], tabs=written)


BLOCKS = [
    # `/// example` is a numbered statement.
    *(
        Block(name, admonition, OPTIONS)
        for name in (*ADMONITIONS, "admonition", "details")
        if name != "example"
    ),
    Block("fold", fold, ("open",)),
]
