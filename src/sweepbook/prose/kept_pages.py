"""Rendered pages kept between builds, so that an edit renders only the pages that it can change."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.prose.renderer import BookContext, Heading, RenderedPage
from sweepbook.sweep.cache.fingerprints import Fingerprinter, digest

if TYPE_CHECKING:
    from sweepbook.prose.page import Page
    from sweepbook.prose.renderer import PageRenderer
    from sweepbook.sweep.cache.store import Store


def _files_key(book: BookContext) -> str:
    fingerprint = Fingerprinter(book.bibliography.root, portable=True)
    return digest(fingerprint("tree:templates"), [fingerprint(f"file:{n}") for n in book.bibliography.files])


def _book_key(book: BookContext) -> str:
    """A digest of what any page may read in `book`, but for sweeps and other pages, which are recorded."""
    index = book.label_index
    # The templates' settings also have the title that a book takes from its first page.
    return digest(
        (book.env.globals["settings"], book.addresses, sorted(book.files), book.bibliography.files),
        (index.labels, index.equations, index.citations, index.macros),
    )


class KeptPages:
    """A file of the store for each page. It holds until that page changes, or one that it looked into.

    A page that reads a sweep, gives a warning or links to an anchor that no label names is never kept.
    """

    def __init__(self, store: Store | None, book: BookContext) -> None:
        self._store, self._book, self._index = store, book, book.label_index
        self._files_key, self._book_key = (_files_key(book), _book_key(book)) if store else ("", "")
        self._unsaved: dict[str, tuple[object, ...]] = {}

    def _name(self, page: Page) -> str:
        return f"page-{digest(page.url, self._book.settings.profile)}"

    def key(self, macros: dict[str, str]) -> str:
        """What a page depends on besides pages, given the definitions in force at its top."""
        return digest(self._files_key, self._book_key, macros)

    def find(self, page: Page, key: str) -> tuple[RenderedPage, dict[str, str]] | None:
        """The page as it was last rendered, if that still holds, and the definitions in force at its end."""
        if not (self._store and self._index.keys[page.url] and (kept := self._store.read(self._name(page)))):
            return None
        kept_key, page_keys, html, headings, has_maths, has_code, images, macros = kept
        if kept_key != key or any(self._index.keys.get(url) != seen for url, seen in page_keys.items()):
            return None
        rendered = RenderedPage(
            page=page,
            division=self._index.divisions[page.url],
            encoded=html,
            headings=tuple(Heading(level, id, text, Markup(markup)) for level, id, text, markup in headings),
            illustrations=(),
            has_maths=has_maths,
            has_code=has_code,
            warnings=(),
            images=images,
        )
        return rendered, macros

    def keep(self, page: RenderedPage, renderer: PageRenderer, key: str) -> None:
        page_keys = {url: self._index.keys[url] for url in renderer.pages_read}
        needs_rendering = renderer.reads_sweeps or renderer.unseen_anchors or page.warnings
        if not self._store or needs_rendering or not all(page_keys.values()):
            return
        headings = [(level, id, str(text), str(markup)) for level, id, text, markup in page.headings]
        facts = page.has_maths, page.has_code, page.images, dict(renderer.macros)
        self._unsaved[self._name(page.page)] = key, page_keys, page.encoded, headings, *facts

    def save(self) -> None:
        """Write the pages, unless a template or a bibliography was edited while they were rendered."""
        if self._store and self._unsaved and _files_key(self._book) == self._files_key:
            for name, record in self._unsaved.items():
                self._store.write(name, record)
            self._store.prune()
