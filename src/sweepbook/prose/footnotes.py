"""Footnotes, numbered as they are first met and gathered at the end of the page."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.errors import BookError, suggest
from sweepbook.prose.live import Scope
from sweepbook.prose.syntax.nodes import Node

if TYPE_CHECKING:
    from sweepbook.prose.writer import Writer


class Footnotes:
    def __init__(self, tree: Node) -> None:
        self.notes = {node.name.casefold(): node for node in tree.walk() if node.kind == "footnote"}
        self.numbers: dict[str, int] = {}
        self.order: list[Node] = []


def definition(writer: Writer, node: Node, scope: Scope | None) -> str:
    for part in node.walk() if scope else ():
        if part.kind == "value" and "@" not in part.text:
            raise BookError(
                "A footnote stands away from the controls, so its values need an id and a state, "
                "as in '{{ cooling.kept @ default }}'.",
                writer.where(part.line),
            )
    return ""


def mark(writer: Writer, node: Node, scope: Scope | None) -> str:
    name, notes = node.text[2:-1].casefold(), writer.footnotes
    if name not in notes.notes:
        # On a page with no footnotes, [^abc] is more likely a regular expression.
        if notes.notes or name.isdigit():
            writer.warn(
                f"The footnote {node.text} has no text.", node.line, lambda: suggest(name, notes.notes)
            )
        return escape(node.text)
    if is_first := name not in notes.numbers:
        notes.order.append(notes.notes[name])
        notes.numbers[name] = len(notes.order)
    number = notes.numbers[name]
    href = writer.address(writer.page.url, f"fn:{number}")
    return writer.fill("_footnote_mark", scope, number=number, href=href, is_first=is_first)


def gathered(writer: Writer) -> str:
    notes = []
    # The list grows under the loop when one footnote marks another.
    for number, node in enumerate(writer.footnotes.order, 1):
        notes.append(
            (Markup(writer.html(node.children, None)), writer.address(writer.page.url, f"fnref:{number}"))
        )
    return writer.fill("_footnotes", None, notes=notes) if notes else ""
