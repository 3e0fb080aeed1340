"""The whole manuscript as HTML, for one medium."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from html import escape
from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.errors import suggest
from sweepbook.prose import blocks, citations, footnotes, formulas, links, listings, references
from sweepbook.prose.bibliography import Bibliography
from sweepbook.prose.katex import Typesetter
from sweepbook.prose.live import Scope
from sweepbook.prose.manuscript import Manuscript
from sweepbook.prose.markup import element, ids_in
from sweepbook.prose.mathml import width_of
from sweepbook.prose.mending import mended, without_control_characters
from sweepbook.prose.survey import Survey
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.writer import Link, Medium, Rendered, Shared, Writer

if TYPE_CHECKING:
    from jinja2 import Environment

    from sweepbook.sweep.result import Sweep

SHORT_FORMULA = 14
_IN_A_LINE = ("em", "strong", "s", "code", "mark", "span")


def _element(writer: Writer, node: Node, scope: Scope | None) -> str:
    html = element(node.name, writer.attributes(node), writer.html(node.children, scope))
    return html if node.name in _IN_A_LINE else html + "\n"


def _paragraph(writer: Writer, node: Node, scope: Scope | None) -> str:
    content, attributes = writer.html(node.children, scope), writer.attributes(node)
    if node in writer.sentences:
        attributes["class"] = f"sentence {attributes.get('class', '')}".strip()
    if not content.strip() and "id" not in attributes:
        return ""
    return element("p", attributes, content) + "\n" if node.name or attributes else content


def _heading(writer: Writer, node: Node, scope: Scope | None) -> str:
    content, attributes = writer.html(node.children, scope), writer.attributes(node)
    if node in writer.outermost:
        writer.level = int(node.name[1])
        writer.add_heading(writer.level, attributes["id"], content)
    return element(node.name, attributes, content) + "\n"


def _attached(writer: Writer, node: Node, scope: Scope | None) -> str:
    """Keeps a formula on one line with its punctuation, and a short formula whole."""
    html = writer.html(node.children, scope)
    if writer.medium != "epub" and "katex-base" not in html:
        return html
    if html.count("katex-base") > 1 and "data-html" not in html and width_of(html) <= SHORT_FORMULA:
        return element("span", {"class": "attached short"}, html)
    return element("span", {"class": "attached"}, html) if len(node.children) > 1 else html


def _table(writer: Writer, node: Node, scope: Scope | None) -> str:
    return writer.fill("_table", scope, body=_element(writer, node, scope))


def _figure(writer: Writer, node: Node, scope: Scope | None) -> str:
    content, caption = node.children
    parts = caption.children
    if len(parts) == 1 and parts[0].kind == "paragraph":
        parts = parts[0].children
    words = writer.html(parts, scope) if parts else writer.inline(caption.text, caption.line, scope)
    survey = writer.book.survey
    return writer.fill(
        "_picture",
        scope,
        id=survey.ids.get(node, ""),
        number=escape(survey.numbers.get(node, ("",))[0]),
        body=writer.html([content], scope),
        caption=Markup(words),
    )


_KINDS = {
    "text": lambda writer, node, scope: escape(node.text, quote=False),
    "element": _element,
    "paragraph": _paragraph,
    "heading": _heading,
    "table": _table,
    "figure": _figure,
    "maths": formulas.maths,
    "attached": _attached,
    "value": formulas.value,
    "block": blocks.block,
    "tabs": blocks.tabs,
    "link": links.link,
    "image": links.image,
    "html": links.raw,
    "code": listings.listing,
    "reference": references.latex,
    "citation": citations.citation,
    "footnote": footnotes.definition,
    "footnote_mark": footnotes.mark,
}


def _page_html(writer: Writer) -> str:
    html = writer.html(writer.page.tree.children, None)
    notes = footnotes.gathered(writer)
    parts = [html, citations.listed(writer), notes]
    if writer.medium == "epub":
        return without_control_characters("".join(mended(part, strict=True) for part in parts))
    return "".join(mended(part, strict=False) if writer.has_raw_html else part for part in parts)


def _check_anchors(writers: Iterable[Writer], pages: Mapping[str, str]) -> None:
    """Warn of anchors that the survey did not see, unless a template has since made them."""
    made: dict[str, dict[str, None]] = {}
    for writer in writers:
        for url, fragment, line in writer.unseen_anchors:
            if url not in made:
                made[url] = dict.fromkeys(ids_in(pages[url]))
            if fragment not in made[url]:
                page = "This page" if url == writer.page.url else f"The page {url}"
                writer.warn(
                    f"{page} has no anchor '#{fragment}'.", line, partial(suggest, fragment, made[url])
                )


def render_book(
    manuscript: Manuscript,
    sweeps: Mapping[str, Sweep],
    env: Environment,
    typesetter: Typesetter,
    medium: Medium,
    link: Link | None = None,
    extra_files: Iterable[str] = (),
) -> tuple[Rendered, ...]:
    """Write every page. `link(from_url, to_url, fragment)` gives the address of any page or file."""
    survey = Survey(manuscript.pages, {target: sweep.id for target, sweep in sweeps.items()})
    book = Shared(
        settings=manuscript.settings,
        env=env,
        typesetter=typesetter,
        link=link or links.relative,
        targets=sweeps,
        sweeps={sweep.id: sweep for sweep in sweeps.values()},
        survey=survey,
        addresses=links.addresses(manuscript, extra_files),
        catalogue=blocks.Catalogue(env),
        bibliography=Bibliography(
            manuscript.root, manuscript.bibliographies, citations.keys_in(survey.citations)
        ),
        kinds=_KINDS,
    )
    macros = dict(typesetter.macros)
    writers = [Writer(book, page, medium, macros) for page in manuscript.pages]
    pages = {writer.page.url: _page_html(writer) for writer in writers}
    _check_anchors(writers, pages)
    return tuple(
        Rendered(
            page=writer.page,
            chapter=survey.chapters[writer.page.url],
            html=Markup(pages[writer.page.url]),
            headings=tuple(writer.headings),
            illustrations=tuple(writer.illustrations),
            has_maths=writer.has_maths,
            has_code=writer.has_code,
            warnings=(*survey.warnings[writer.page.url], *writer.warnings),
            images=tuple(writer.images),
        )
        for writer in writers
    )
