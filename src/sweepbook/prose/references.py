"""References to what is labelled: `\\ref`, `\\eqref`, `@fig-name`, `[](#name)` and MyST's roles."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING

from sweepbook.dollars import tex_as_text
from sweepbook.errors import suggest
from sweepbook.prose.live import Scope
from sweepbook.prose.page_labels import Label
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.quarto import LABEL_PREFIXES

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

PREFIX = re.compile(rf"(?:eq|sec|tab|{'|'.join(LABEL_PREFIXES)})[-:]", re.IGNORECASE)


def _places(renderer: PageRenderer, name: str, form: str = "") -> tuple[list[str], str, bool]:
    """The pages with the label that a name means, the label's own name, and whether it is an equation's."""
    index, prefix, url = renderer.book.label_index, PREFIX.match(name), renderer.page.url
    for typed in (name, name[prefix.end() :]) if prefix else (name,):
        for each in (typed, index.names.get(typed.casefold(), "")):
            equations, others = index.equations.get(each, []), index.labels.get(each, [])
            is_nearer = url in equations and url not in others and form != "named"
            if equations and (not others or is_nearer or form == "eqref"):
                return equations, each, True
            if others:
                return others, each, False
    return [], name, False


def _names_like(renderer: PageRenderer, name: str) -> list[str]:
    """Every label as it would be written with this name's prefix."""
    prefix = found[0] if (found := PREFIX.match(name)) else ""
    return [
        label if PREFIX.match(label) else prefix + label for label in renderer.book.label_index.names.values()
    ]


def exists(renderer: PageRenderer, name: str) -> bool:
    return bool(_places(renderer, name)[0])


def find(renderer: PageRenderer, name: str, line: int, form: str = "") -> Label | None:
    """The label on this page, or else on the one page that has it. A miss is a warning."""
    urls, exact, is_equation = _places(renderer, name, form)
    pages = filter(None, map(renderer.labels_on, [renderer.page.url] if renderer.page.url in urls else urls))
    places = {each.page.url: (each.equations if is_equation else each.labels)[exact] for each in pages}
    if not places:
        renderer.warn(
            f"Nothing is labelled '{name}'.", line, lambda: suggest(name, _names_like(renderer, name))
        )
    elif len(places) > 1 and not any(label.id in renderer.sweeps for label in places.values()):
        named = " and ".join(urls[:2])
        renderer.warn(f"The label '{name}' is on several pages ({named}). Rename all but one.", line)
    return next(iter(places.values()), None)


def plain_number(number: str) -> str:
    return tex_as_text(number).replace("$", "")


def number_html(renderer: PageRenderer, number: str, line: int) -> str:
    """A number, which an author's `\\tag` may have given in TeX."""
    if not re.search(r"[$\\]", number):
        return escape(number)
    # MathJax lets a tag hold maths with no dollar signs.
    tex = rf"\text{{{number}}}" if "$" in number else number
    return renderer.html([Node("maths", line, "inline", tex)], None)


def _quotable(nodes: Iterable[Node], line: int) -> Iterator[Node]:
    """A title's words, formulas and emphasis, with nothing that would be a second link, id or footnote."""
    for node in nodes:
        if node.kind in ("text", "maths"):
            yield replace(node, line=line)
        elif node.kind in ("element", "attached"):
            yield replace(node, attrs={}, children=list(_quotable(node.children, line)))
        elif node.kind == "link":
            yield from _quotable(node.children, line)
        elif node.kind in ("value", "citation"):
            yield Node("text", line, text=node.text)


def quoted_title(renderer: PageRenderer, nodes: Iterable[Node], line: int) -> str:
    """A title from anywhere in the book, as it is set there."""
    quotable, in_force = list(_quotable(nodes, line)), renderer.macros
    if any(part.kind == "maths" for node in quotable for part in node.walk()):
        renderer.macros = renderer.book.label_index.macros | in_force
    html, renderer.macros = renderer.html(quotable, None), in_force
    return html.strip()


def _title(renderer: PageRenderer, label: Label, line: int) -> str:
    """What a reference says of something that has no number."""
    node = label.node
    if node.kind == "block" and (labels := renderer.labels_on(label.url)):
        nodes = labels.page.parser.inline(node.text, line)
        return quoted_title(renderer, nodes, line) or escape(renderer.book.blocks.word(label.kind))
    is_titled = node.kind == "heading" or node.name in ("dt", "span")
    return quoted_title(renderer, node.children, line) if is_titled else escape(label.id)


def _anchor(renderer: PageRenderer, label: Label, text: str) -> str:
    href = renderer.address(label.url, label.id)
    return renderer.fill("_reference", None, href=href, body=text, names_section=not label.number)


def link(renderer: PageRenderer, name: str, line: int, form: str = "named") -> str:
    """`form` is "ref" for the number alone, "eqref" for it in brackets, or "named" for "Figure 2.1"."""
    if not (label := find(renderer, name, line, form)):
        return "(??)" if form == "eqref" else "??"
    if not label.number:
        return _anchor(renderer, label, _title(renderer, label, line))
    text = number_html(renderer, label.number, line)
    if form == "eqref" or (form == "named" and label.kind == "equation"):
        text = f"({text})"
    if form == "named":
        text = f"{escape(renderer.book.blocks.word(label.kind))}\u00a0{text}"
    return _anchor(renderer, label, text)


def latex(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    """`\\ref{a}`, `\\eqref{a}`, or `\\cref{a,b}` and its like."""
    command, _, names = node.text[1:-1].partition("{")
    form = command.strip() if command.strip() in ("ref", "eqref") else "named"
    parts = [names] if exists(renderer, names) else names.split(",")
    return ", ".join(link(renderer, name.strip(), node.line, form) for name in parts)


def role(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    """A MyST reference. In the author's own words, `%s` or `{number}` stands for the number."""
    if not (words := node.attrs.get("words")):
        return link(renderer, node.text, node.line, node.name)
    if label := find(renderer, node.text, node.line, node.name):
        words = re.sub(r"%s|\{number\}", lambda _: plain_number(label.number), words)
    html = quoted_title(renderer, renderer.page.parser.inline(words, node.line), node.line)
    if label and "{name}" in html:
        html = html.replace("{name}", _title(renderer, label, node.line))
    return _anchor(renderer, label, html) if label else html
