"""`[@key]`, `@key` and `\\cite{key}`, written as author and year, and the page's list of references."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.errors import suggest
from sweepbook.prose import references
from sweepbook.prose.bibliography import Work
from sweepbook.prose.live import Scope
from sweepbook.prose.markup import element
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.spans import CITATION_KEY

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

_CITED = re.compile(rf"(?<![\w/])(-?)@({CITATION_KEY})")
_UNNUMBERED = re.compile(r"(?:tbl|lst|thm|lem|cor|prp|cnj|def|exm|exr)-")
_LATEX = re.compile(r"\\cite([pt]?)(?:\[(.*)\])?\{(.*)\}", re.DOTALL)


def _as_markdown(text: str) -> str:
    if not (found := _LATEX.fullmatch(text)):
        return text
    keys = "; ".join(f"@{key.strip()}" for key in found[3].split(","))
    note = f", {found[2].replace('~', chr(0xA0))}" if found[2] else ""
    return keys + note if found[1] == "t" else f"[{keys}{note}]"


def keys_in(citations: Iterable[str]) -> Iterator[str]:
    return (found[2] for text in citations for found in _CITED.finditer(_as_markdown(text)))


def _names(renderer: PageRenderer, work: Work) -> str:
    names, more = work.short
    return f" {renderer.word('and')} ".join(names) + (f" {renderer.word('et_al')}" if more else "")


def _year(renderer: PageRenderer, work: Work) -> str:
    return (work.year or renderer.word("no_date")) + work.letter


def citation(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    text, bibliography = _as_markdown(node.text), renderer.book.bibliography
    bracketed = text.startswith("[")
    parts = _CITED.split(text[1:-1] if bracketed else text)
    html, works, missed = [], 0, False
    for lead, hushed, key in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        html.append(_between(renderer, lead, node.line, scope))
        if references.PREFIX.match(key) and (references.exists(renderer, key) or not bibliography.find(key)):
            html.append(references.link(renderer, key, node.line, "ref" if hushed else "named"))
        elif work := bibliography.find(key):
            renderer.cited[work.key], works = work, works + 1
            names, year = _names(renderer, work), _year(renderer, work)
            words = year if hushed else f"{names} {year}" if bracketed else f"{names} ({year})"
            href = renderer.address(renderer.page.url, f"ref-{work.key}")
            html.append(
                element("a", {"class": "citation", "href": href, "role": "doc-biblioref"}, escape(words))
            )
        else:
            missed = True
            html.append(escape(f"{hushed}@{key}"))
            if _UNNUMBERED.match(key):
                advice = f"Link to it in words, as in [the text](#{key})."
                renderer.warn(
                    f"Only figures and equations are numbered, so '@{key}' stays as typed. {advice}",
                    node.line,
                )
            elif node.text[0] != "@":  # A bare @name that is no key is somebody's handle.
                _warn(renderer, key, node.line)
    joined = "".join(html) + _between(renderer, parts[-1], node.line, scope)
    return joined if not bracketed else f"({joined})" if works else f"[{joined}]" if missed else joined


def _between(renderer: PageRenderer, text: str, line: int, scope: Scope | None) -> str:
    """The words around a key, with the spaces at their ends kept."""
    if not text.strip():
        return text
    return (
        " " * text[0].isspace() + str(renderer.inline(text.strip(), line, scope)) + " " * text[-1].isspace()
    )


def _warn(renderer: PageRenderer, key: str, line: int) -> None:
    bibliography = renderer.book.bibliography
    if bibliography.files:
        renderer.warn(
            f"The bibliography has no entry '{key}'.", line, lambda: suggest(key, bibliography.entries)
        )
    else:
        renderer.warn(
            f"'{key}' is cited, but the book has no bibliography. Put a .bib file in content/.", line
        )


def _field(renderer: PageRenderer, parts: tuple[str, ...]) -> Markup:
    nodes = [Node("maths" if index % 2 else "text", 0, "inline", part) for index, part in enumerate(parts)]
    return Markup(renderer.html(nodes, None))


def listed(renderer: PageRenderer) -> str:
    """The works that this page cites."""
    works = [
        (work, _year(renderer, work), {name: _field(renderer, text) for name, text in work.fields.items()})
        for work in sorted(renderer.cited.values(), key=lambda work: (work.order, work.letter))
    ]
    if not works:
        return ""
    renderer.warnings += [warning for work, _, _ in works for warning in work.warnings]
    # Pandoc's authors end the page with a heading of their own for the list.
    last = next((node for node in reversed(renderer.page.tree.children) if node.kind != "footnote"), None)
    return renderer.fill("_references", None, works=works, headed=not (last and last.kind == "heading"))
