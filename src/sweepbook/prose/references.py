"""References to figures, equations and sections: `\\ref`, `\\eqref`, `@fig-name` and `[](#name)`."""

from __future__ import annotations

import re
from html import escape
from typing import TYPE_CHECKING

from sweepbook.errors import suggest
from sweepbook.prose.label_index import Label
from sweepbook.prose.live import Scope
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.tex import roughly

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

PREFIX = re.compile(r"(?:fig|eq|sec)[-:]", re.IGNORECASE)


def _places(renderer: PageRenderer, name: str) -> dict[str, Label]:
    labels = renderer.book.label_index.labels
    prefix = PREFIX.match(name)
    names = (name, name[0].lower() + name[1:], name[prefix.end() :]) if prefix else (name,)
    return next((labels[each] for each in names if each in labels), {})


def _names_like(renderer: PageRenderer, name: str) -> list[str]:
    """Every label as it would be written with this name's prefix."""
    prefix = found[0] if (found := PREFIX.match(name)) else ""
    return [label if PREFIX.match(label) else prefix + label for label in renderer.book.label_index.labels]


def exists(renderer: PageRenderer, name: str) -> bool:
    return bool(_places(renderer, name))


def find(renderer: PageRenderer, name: str, line: int) -> Label | None:
    """The label on this page, or else on the one page that has it. A miss is a warning."""
    places = _places(renderer, name)
    if renderer.page.url in places:
        return places[renderer.page.url]
    if not places:
        renderer.warn(
            f"Nothing is labelled '{name}'.", line, lambda: suggest(name, _names_like(renderer, name))
        )
    elif len(places) > 1 and len({label.id for label in places.values()} & set(renderer.book.sweeps)) == 0:
        pages = " and ".join(list(places)[:2])
        renderer.warn(f"The label '{name}' is on several pages ({pages}). Rename all but one.", line)
    return next(iter(places.values()), None)


def plain_number(number: str) -> str:
    return roughly(number).replace("$", "")


def number_html(renderer: PageRenderer, number: str, line: int) -> str:
    """An equation's number, which an author's `\\tag` may have given in TeX."""
    if not re.search(r"[$\\]", number):
        return escape(number)
    # MathJax lets a tag hold maths with no dollar signs.
    tex = rf"\text{{{number}}}" if "$" in number else number
    return renderer.html([Node("maths", line, "inline", tex)], None)


def link(renderer: PageRenderer, name: str, line: int, form: str = "named") -> str:
    """`form` is "ref" for the number alone, "eqref" for it in brackets, or "named" for "Figure 2.1"."""
    if not (label := find(renderer, name, line)):
        return "(??)" if form == "eqref" else "??"
    text = number_html(renderer, label.text, line) if label.kind == "equation" else escape(label.text)
    if form == "eqref" or (form == "named" and label.kind == "equation"):
        text = f"({text})"
    if form == "named" and label.kind != "section":
        text = f"{escape(renderer.word(label.kind))}\u00a0{text}"
    href, names_section = renderer.address(label.url, label.id), label.kind == "section"
    return renderer.fill("_reference", None, href=href, body=text, names_section=names_section)


def latex(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    command, _, names = node.text[1:-1].partition("{")
    form = command.strip() if command.strip() in ("ref", "eqref") else "named"
    parts = [names] if exists(renderer, names) else names.split(",")
    return ", ".join(link(renderer, name.strip(), node.line, form) for name in parts)
