"""Footnotes, numbered as they are first met and gathered at the end of the page."""

from __future__ import annotations

import re
from html import escape
from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.errors import BookError, suggest
from sweepbook.prose.live import Scope
from sweepbook.prose.syntax.nodes import Node

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer


class Footnotes:
    """A page's footnotes by name, and those that have been marked so far."""

    def __init__(self, tree: Node) -> None:
        nodes = [node for node in tree.walk() if node.kind in ("footnote", "footnote_mark")]
        self.defined = [node for node in nodes if node.kind == "footnote"]
        self.notes = {node.name.casefold(): node for node in reversed(self.defined)}
        self.marked = {node.text[2:-1].casefold() for node in nodes if node.kind == "footnote_mark"}
        self.numbers: dict[Node, int] = {}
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
        # On a page with no footnotes, [^abc] or [^a-z] is more likely a regular expression.
        if notes.notes or re.search(r"^\d+$|\w{4}|[a-z]\d$", name):
            renderer.warn(
                f"The footnote {node.text} has no text.", node.line, lambda: suggest(name, notes.notes)
            )
        return escape(node.text)
    return _mark(renderer, notes.notes[name], scope)


def inline(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    """A footnote whose text stands at its mark."""
    return definition(renderer, node, scope) + _mark(renderer, node, scope)


def _mark(renderer: PageRenderer, note: Node, scope: Scope | None) -> str:
    notes = renderer.footnotes
    if is_first := note not in notes.numbers:
        notes.order.append(note)
        notes.numbers[note] = len(notes.order)
    href = renderer.address(renderer.page.url, f"fn:{notes.numbers[note]}")
    return renderer.fill("_footnote_mark", scope, number=notes.numbers[note], href=href, is_first=is_first)


def _warn_of_lost_notes(renderer: PageRenderer) -> None:
    notes = renderer.footnotes
    for node in notes.defined:
        name = node.name.casefold()
        if notes.notes[name] is not node:
            renderer.warn(
                f"The footnote [^{node.name}] has a text already, so this one is left out.", node.line
            )
        elif name not in notes.marked and node not in notes.numbers:
            renderer.warn(f"Nothing marks the footnote [^{node.name}], so it is left out.", node.line)


def footnote_list(renderer: PageRenderer) -> str:
    notes = []
    # The list grows under the loop when one footnote marks another.
    for number, node in enumerate(renderer.footnotes.order, 1):
        notes.append(
            (
                Markup(renderer.html(node.children, None)),
                renderer.address(renderer.page.url, f"fnref:{number}"),
            )
        )
    _warn_of_lost_notes(renderer)
    return renderer.fill("_footnotes", None, notes=notes) if notes else ""
