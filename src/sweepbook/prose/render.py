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
from sweepbook.prose.label_index import LabelIndex
from sweepbook.prose.live import Scope
from sweepbook.prose.manuscript import Manuscript
from sweepbook.prose.markup import element, ids_in
from sweepbook.prose.mathml import width_of
from sweepbook.prose.normalize_html import normalized_html, without_control_characters
from sweepbook.prose.renderer import BookContext, Link, Medium, PageRenderer, RenderedPage
from sweepbook.prose.syntax.nodes import Node

if TYPE_CHECKING:
    from jinja2 import Environment

    from sweepbook.sweep.result import Sweep

SHORT_FORMULA = 14
_IN_A_LINE = ("em", "strong", "s", "code", "mark", "span")


def _element(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    html = element(node.name, renderer.attributes(node), renderer.html(node.children, scope))
    return html if node.name in _IN_A_LINE else html + "\n"


def _paragraph(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    content, attributes = renderer.html(node.children, scope), renderer.attributes(node)
    if node in renderer.sentences:
        attributes["class"] = f"sentence {attributes.get('class', '')}".strip()
    if not content.strip() and "id" not in attributes:
        return ""
    return element("p", attributes, content) + "\n" if node.name or attributes else content


def _heading(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    content, attributes = renderer.html(node.children, scope), renderer.attributes(node)
    if node in renderer.outermost:
        renderer.level = int(node.name[1])
        renderer.add_heading(renderer.level, attributes["id"], content)
    return element(node.name, attributes, content) + "\n"


def _attached(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    """Keeps a formula on one line with its punctuation, and a short formula whole."""
    html = renderer.html(node.children, scope)
    if renderer.medium != "epub" and "katex-base" not in html:
        return html
    if html.count("katex-base") > 1 and "data-html" not in html and width_of(html) <= SHORT_FORMULA:
        return element("span", {"class": "attached short"}, html)
    return element("span", {"class": "attached"}, html) if len(node.children) > 1 else html


def _table(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    return renderer.fill("_table", scope, body=_element(renderer, node, scope))


def _figure(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    content, caption = node.children
    parts = caption.children
    if len(parts) == 1 and parts[0].kind == "paragraph":
        parts = parts[0].children
    words = renderer.html(parts, scope) if parts else renderer.inline(caption.text, caption.line, scope)
    label_index = renderer.book.label_index
    return renderer.fill(
        "_picture",
        scope,
        id=label_index.ids.get(node, ""),
        number=escape(label_index.numbers.get(node, ("",))[0]),
        body=renderer.html([content], scope),
        caption=Markup(words),
    )


_KINDS = {
    "text": lambda renderer, node, scope: escape(node.text, quote=False),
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


def _page_html(renderer: PageRenderer) -> str:
    html = renderer.html(renderer.page.tree.children, None)
    notes = footnotes.gathered(renderer)
    parts = [html, citations.listed(renderer), notes]
    if renderer.medium == "epub":
        return without_control_characters("".join(normalized_html(part, strict=True) for part in parts))
    return "".join(normalized_html(part, strict=False) if renderer.has_raw_html else part for part in parts)


def _check_anchors(renderers: Iterable[PageRenderer], pages: Mapping[str, str]) -> None:
    """Warn of anchors that the label_index did not see, unless a template has since made them."""
    made: dict[str, dict[str, None]] = {}
    for renderer in renderers:
        for url, fragment, line in renderer.unseen_anchors:
            if url not in made:
                made[url] = dict.fromkeys(ids_in(pages[url]))
            if fragment not in made[url]:
                page = "This page" if url == renderer.page.url else f"The page {url}"
                renderer.warn(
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
) -> tuple[RenderedPage, ...]:
    """Write every page. `link(from_url, to_url, fragment)` gives the address of any page or file."""
    label_index = LabelIndex(manuscript.pages, {target: sweep.id for target, sweep in sweeps.items()})
    book = BookContext(
        settings=manuscript.settings,
        env=env,
        typesetter=typesetter,
        link=link or links.relative,
        targets=sweeps,
        sweeps={sweep.id: sweep for sweep in sweeps.values()},
        label_index=label_index,
        addresses=links.addresses(manuscript, extra_files),
        catalogue=blocks.Catalogue(env),
        bibliography=Bibliography(
            manuscript.root, manuscript.bibliographies, citations.keys_in(label_index.citations)
        ),
        kinds=_KINDS,
    )
    macros = dict(typesetter.macros)
    renderers = [PageRenderer(book, page, medium, macros) for page in manuscript.pages]
    pages = {renderer.page.url: _page_html(renderer) for renderer in renderers}
    _check_anchors(renderers, pages)
    return tuple(
        RenderedPage(
            page=renderer.page,
            chapter=label_index.chapters[renderer.page.url],
            html=Markup(pages[renderer.page.url]),
            headings=tuple(renderer.headings),
            illustrations=tuple(renderer.illustrations),
            has_maths=renderer.has_maths,
            has_code=renderer.has_code,
            warnings=(*label_index.warnings[renderer.page.url], *renderer.warnings),
            images=tuple(renderer.images),
        )
        for renderer in renderers
    )
