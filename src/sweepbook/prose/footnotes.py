"""Footnotes, numbered as they are first met and gathered at the end of the page."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.errors import BookError, suggest
from sweepbook.prose.live import Scope
from sweepbook.prose.syntax.nodes import Node

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer


class Footnotes:
    def __init__(self, tree: Node) -> None:
        self.notes = {node.name.casefold(): node for node in tree.walk() if node.kind == "footnote"}
        self.numbers: dict[str, int] = {}
        self.order: list[Node] = []


def definition(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    for part in node.walk() if scope else ():
        if part.kind == "value" and "@" not in part.text:
            raise BookError(
                "A footnote stands away from the controls, so its values need an id and a state, "
                "as in '{{ cooling.kept @ default }}'.",
                renderer.where(part.line),
            )
    return ""


def mark(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    name, notes = node.text[2:-1].casefold(), renderer.footnotes
    if name not in notes.notes:
        # On a page with no footnotes, [^abc] is more likely a regular expression.
        if notes.notes or name.isdigit():
            renderer.warn(
                f"The footnote {node.text} has no text.", node.line, lambda: suggest(name, notes.notes)
            )
        return escape(node.text)
    if is_first := name not in notes.numbers:
        notes.order.append(notes.notes[name])
        notes.numbers[name] = len(notes.order)
    number = notes.numbers[name]
    href = renderer.address(renderer.page.url, f"fn:{number}")
    return renderer.fill("_footnote_mark", scope, number=number, href=href, is_first=is_first)


def gathered(renderer: PageRenderer) -> str:
    notes = []
    # The list grows under the loop when one footnote marks another.
    for number, node in enumerate(renderer.footnotes.order, 1):
        notes.append(
            (
                Markup(renderer.html(node.children, None)),
                renderer.address(renderer.page.url, f"fnref:{number}"),
            )
        )
    return renderer.fill("_footnotes", None, notes=notes) if notes else ""
