"""`[@key]`, `@key` and `\\cite{key}`, written as author and year, and the page's list of references."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from html import escape
from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.errors import suggest
from sweepbook.prose import references
from sweepbook.prose.bibliography import Work
from sweepbook.prose.live import Scope
from sweepbook.prose.markup import element
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.spans import CITATION_KEY, NOT_IN_A_WORD, UNSPACED

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

_CITED = rf"{NOT_IN_A_WORD}(-?)@({CITATION_KEY})"
_LATEX = re.compile(r"\\(\w+)\*?(?:\[([^\[\]]*)\])??(?:\[([^\[\]]*)\])?\{(.*)\}", re.DOTALL)


def _as_markdown(text: str) -> str:
    if not (found := _LATEX.fullmatch(text)):
        return text
    before, after = ((note or "").replace("~", "\u00a0") for note in (found[2], found[3]))
    keys = "; ".join(f"@{{{key.strip()}}}" for key in found[4].split(","))
    cited = f"{before} {keys}{', ' if after else ''}{after}".strip()
    return cited if found[1] in ("citet", "textcite") else f"[{cited}]"


def _readings(typed: str) -> list[str]:
    """What a key may be, longest first. Where words have no spaces between them, it may end at any."""
    if typed.startswith("{"):
        return [typed[1:-1]]
    ends = {place for letter in re.finditer(f"[{UNSPACED}]", typed[:60]) for place in letter.span()} - {0}
    return [typed[:end] for end in sorted({len(typed), *ends}, reverse=True)]


def keys_in(citations: Iterable[str]) -> Iterator[str]:
    cited = (found[2] for text in citations for found in re.finditer(_CITED, _as_markdown(text)))
    return (key for typed in cited for key in _readings(typed))


def _names(renderer: PageRenderer, work: Work) -> str:
    names, more = work.short
    return f" {renderer.word('and')} ".join(names) + (f" {renderer.word('et_al')}" if more else "")


def _year(renderer: PageRenderer, work: Work) -> str:
    return (work.year or renderer.word("no_date")) + work.letter


def _cite(renderer: PageRenderer, work: Work, form: str) -> str:
    renderer.cited[work.key] = work
    names, year = _names(renderer, work), _year(renderer, work)
    words = {"year": year, "brackets": f"{names} {year}", "text": f"{names} ({year})"}[form]
    href = renderer.address(renderer.page.url, f"ref-{work.key}")
    return element("a", {"class": "citation", "href": href, "role": "doc-biblioref"}, escape(words))


def citation(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    text, bibliography = _as_markdown(node.text), renderer.book.bibliography
    bracketed = text.startswith("[")
    parts = re.split(_CITED, text[1:-1] if bracketed else text)
    html, works, missed = [], 0, False
    for lead, hushed, typed in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        known = (
            key for key in _readings(typed) if bibliography.find(key) or references.exists(renderer, key)
        )
        key = next(known, _readings(typed)[0])
        work, is_label = bibliography.find(key), references.exists(renderer, key)
        html.append(_between(renderer, lead, node.line, scope))
        if (
            (is_label or not work)
            if references.PREFIX.match(key)
            else (is_label and not work and text == node.text)
        ):
            # In Quarto's [Fig. @fig-rod], the author's word stands for ours.
            is_renamed = (
                bracketed and len(parts) == 4 and re.fullmatch(r"[A-Z]\w*\.?\s+", lead) and lead != "See "
            )
            html.append(references.link(renderer, key, node.line, "ref" if hushed or is_renamed else "named"))
        elif work:
            html.append(_cite(renderer, work, "year" if hushed else "brackets" if bracketed else "text"))
            works += 1
        else:
            missed = True
            html.append(escape(f"{hushed}@{key}"))
            _warn(renderer, key, node.line, is_bare=node.text[0] == "@")
        html.append("" if typed.startswith("{") else escape(typed[len(key) :]))
    joined = "".join(html) + _between(renderer, parts[-1], node.line, scope)
    return joined if not bracketed else f"({joined})" if works else f"[{joined}]" if missed else joined


def _between(renderer: PageRenderer, text: str, line: int, scope: Scope | None) -> str:
    """The words around a key, with the spaces at their ends kept."""
    if not text.strip():
        return text
    return (
        " " * text[0].isspace() + str(renderer.inline(text.strip(), line, scope)) + " " * text[-1].isspace()
    )


def _warn(renderer: PageRenderer, key: str, line: int, is_bare: bool) -> None:
    """A bare @name is somebody's handle, unless it is nearly a key or has a year in it as keys do."""
    bibliography = renderer.book.bibliography
    if is_bare:
        keys = [name.casefold() for name in bibliography.entries] if bibliography.files else []
        if not (
            re.search(r"[^\W\d]\W?(?:1[6-9]|20)\d\d", key)
            or get_close_matches(key.casefold(), keys, cutoff=0.8)
        ):
            return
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


def reference_list(renderer: PageRenderer) -> str:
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
