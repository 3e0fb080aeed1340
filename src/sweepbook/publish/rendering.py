"""Rendering a book's prose for one medium, which every writer starts with."""

import re
from collections.abc import Callable

from jinja2 import Environment

from sweepbook.book import Book
from sweepbook.prose import Medium, RenderedPage, Typesetter, render_book
from sweepbook.publish.labels import add_labels
from sweepbook.sweep.memo import memo

HOME = "index.html"


def file_stem(book: Book) -> str:
    """The name of the book's EPUB or PDF, less its suffix."""
    return re.sub(r"\W+", "-", book.settings.title.lower()).strip("-") or "book"


def render_pages(
    book: Book,
    env: Environment,
    medium: Medium,
    link: Callable[[str, str, str], str] | None = None,
    on_page: Callable[[RenderedPage], object] = lambda page: None,
) -> tuple[RenderedPage, ...]:
    """Every page. Links may also lead to the files that the build adds to the site."""
    settings = book.settings
    added = [HOME, *settings.downloads, *(f"tables/{id}.json" for id in book.drawings)]
    added += [f"{file_stem(book)}.epub"] if settings.epub else []
    with memo(book.store, "formulas") as formulas:
        typesetter = Typesetter(settings.macros, formulas)
        add_labels(env, book, typesetter, medium)
        # Print's templates and links take note of what they show, so only the web's pages are kept.
        store = book.store if medium.interactive else None
        return render_book(
            book.manuscript, book.targets, env, typesetter, medium, link, added, store, on_page
        )
