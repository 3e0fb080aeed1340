"""The whole manuscript as HTML, for one medium."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sweepbook.errors import suggest
from sweepbook.prose import citations, elements, footnotes, formulas, links, listings, references
from sweepbook.prose.bibliography import Bibliography
from sweepbook.prose.blocks import admonitions
from sweepbook.prose.blocks.registry import BlockRegistry, render_block
from sweepbook.prose.katex import Typesetter
from sweepbook.prose.kept_pages import KeptPages
from sweepbook.prose.label_index import LabelIndex
from sweepbook.prose.manuscript import Manuscript
from sweepbook.prose.markup import ids_in
from sweepbook.prose.medium import Medium
from sweepbook.prose.normalize_html import normalized_html
from sweepbook.prose.page import Page
from sweepbook.prose.renderer import BookContext, Link, PageRenderer, RenderedPage
from sweepbook.sweep.memo import memo
from sweepbook.words import WORDS

if TYPE_CHECKING:
    from jinja2 import Environment

    from sweepbook.sweep.cache.store import Store
    from sweepbook.sweep.result import Sweep

_NODE_RENDERERS = {
    "text": elements.text,
    "element": elements.tag,
    "paragraph": elements.paragraph,
    "heading": elements.heading,
    "table": elements.table,
    "figure": elements.figure,
    "group": elements.group,
    "subequations": elements.group,
    "target": elements.group,
    "warning": elements.warning,
    "maths": formulas.maths,
    "attached": formulas.attached,
    "value": formulas.value,
    "block": render_block,
    "tabs": admonitions.tabs,
    "link": links.link,
    "image": links.image,
    "html": links.raw,
    "code": listings.listing,
    "reference": references.latex,
    "role_reference": references.role,
    "citation": citations.citation,
    "footnote": footnotes.definition,
    "footnote_mark": footnotes.mark,
    "inline_footnote": footnotes.inline,
}


def _page_html(renderer: PageRenderer) -> str:
    html = renderer.html(renderer.page.tree.children, None)
    notes = footnotes.footnote_list(renderer)
    parts, xhtml = [html, citations.reference_list(renderer), notes], renderer.medium.xhtml
    return "".join(normalized_html(part, xhtml) if xhtml or renderer.has_raw_html else part for part in parts)


def _check_anchors(renderers: Iterable[PageRenderer], pages: dict[str, RenderedPage]) -> None:
    """Warn of anchors that the label index did not see, unless a template has since made them."""
    made: dict[str, dict[str, None]] = {}
    for renderer in renderers:
        for url, fragment, line in renderer.unseen_anchors:
            if url not in made:
                made[url] = dict.fromkeys(ids_in(str(pages[url].html)))
            if fragment not in made[url]:
                page = "This page" if url == renderer.page.url else f"The page {url}"
                message = f"{page} has no anchor '#{fragment}'."
                renderer.warn(message, line, partial(suggest, fragment, made[url]))
        warnings = (*renderer.labels.warnings, *renderer.warnings)
        pages[renderer.page.url] = replace(pages[renderer.page.url], warnings=warnings)


def _prefetch(typesetter: Typesetter, index: LabelIndex, medium: Medium) -> None:
    macros = dict(typesetter.macros)
    found = (each for url in index.keys for each in formulas.fixed_formulas(index.of(url), macros))
    typesetter.prefetch(found, macros, mathml_only=medium.mathml_only)


def _rendered(renderer: PageRenderer, page: Page) -> RenderedPage:
    html = _page_html(renderer)
    return RenderedPage(
        page=page,
        division=renderer.book.label_index.divisions[page.url],
        encoded=html.encode(),
        headings=tuple(renderer.headings),
        illustrations=tuple(renderer.illustrations),
        has_maths=renderer.has_maths,
        has_code=renderer.has_code,
        warnings=(*renderer.labels.warnings, *renderer.warnings),
        images=tuple(renderer.images),
    )


def render_book(
    manuscript: Manuscript,
    sweeps: Mapping[str, Sweep],
    env: Environment,
    typesetter: Typesetter,
    medium: Medium,
    link: Link | None = None,
    extra_files: Iterable[str] = (),
    store: Store | None = None,
    on_page: Callable[[RenderedPage], object] = lambda page: None,
) -> tuple[RenderedPage, ...]:
    """Render every page. `link(from_url, to_url, fragment)` gives the address of any page or file.

    `store` keeps pages for the next call with it, which must have the same medium and `link`.
    `on_page` gets each page in turn, while the formulas of later ones are still being set.
    """
    words = WORDS | manuscript.settings.words
    blocks = BlockRegistry(env, manuscript.root, words)
    shown = [page.shown_in(medium.name) for page in manuscript.pages]
    with memo(store, "outlines") as outlines:
        index = LabelIndex(shown, {target: sweep.id for target, sweep in sweeps.items()}, blocks, outlines)
    typesetter.when_many_are_new(partial(_prefetch, typesetter, index, medium))
    book = BookContext(
        settings=manuscript.settings,
        words=words,
        env=env,
        typesetter=typesetter,
        link=link or links.relative,
        targets=sweeps,
        sweeps={sweep.id: sweep for sweep in sweeps.values()},
        label_index=index,
        addresses=links.addresses(manuscript, extra_files),
        files=frozenset((*manuscript.files, *manuscript.made)),
        blocks=blocks,
        bibliography=Bibliography(
            manuscript.root, manuscript.bibliographies, citations.keys_in(index.citations)
        ),
        node_renderers=_NODE_RENDERERS,
    )
    macros, kept = dict(typesetter.macros), KeptPages(store, book)
    renderers: list[PageRenderer] = []
    pages: dict[str, RenderedPage] = {}
    for page, in_medium in zip(manuscript.pages, shown, strict=True):
        key = kept.key(macros)
        if found := kept.find(page, key):
            pages[page.url], macros = found
        else:
            renderers.append(PageRenderer(book, in_medium, medium, macros))
            pages[page.url] = _rendered(renderers[-1], page)
            kept.keep(pages[page.url], renderers[-1], key)
        on_page(pages[page.url])
    kept.save()
    _check_anchors(renderers, pages)
    return tuple(pages.values())
