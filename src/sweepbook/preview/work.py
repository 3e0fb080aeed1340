"""What a building process does with an order: a whole build the first time, and drafts after that."""

import os
import sys
import traceback
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sweepbook.book import Book, read_book
from sweepbook.errors import BookError
from sweepbook.preview.messages import Farewell, Order, Outcome
from sweepbook.prose import read_manuscript
from sweepbook.publish.downloads import Download, downloads
from sweepbook.publish.site import make_site
from sweepbook.publish.templating import template_errors
from sweepbook.sweep.batch import Options

EARLY = {"sweepbook", "numpy", "scipy", "pandas", "sympy", "plotly", "matplotlib", "pybtex", "pygments"}
"""Safe to import before the book does. Others, such as JAX, read settings that a model may make first."""


def _outcome(book: Book, order: Order, offered: list[Download]) -> Outcome:
    site = make_site(book, offered)
    return Outcome(
        {
            name: None if name in order.held and isinstance(content, bytes) else content
            for name, content in site.files.items()
        },
        warnings=tuple(map(str, site.warnings)),
        notes=site.notes,
        downloads=tuple(offered),
        modules=tuple(name for name in sys.modules if name.partition(".")[0] in EARLY),
    )


class Work:
    def __init__(self) -> None:
        self.book: Book | None = None
        self.written: set[str] = set()
        sys.addaudithook(self._note_writing)

    def _note_writing(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(args[0], int):
            self.written.add(os.path.realpath(os.fsdecode(args[0])))
        elif event == "os.rename":
            self.written.add(os.path.realpath(os.fsdecode(args[1])))

    def _whole(self, order: Order, earlier: list[Download]) -> Iterator[Outcome]:
        """The pages come first, with the last build's downloads, since an EPUB takes far longer."""
        self.book = book = read_book(order.root, Options(jobs=order.jobs, scheduler=order.scheduler))
        names = [name for name, _ in earlier[book.settings.epub :]]
        if hurried := bool(earlier) and names == list(book.settings.downloads):
            yield _outcome(book, order, earlier)
        with template_errors(book.root):
            fresh, _ = downloads(book)
        if not hurried or fresh != earlier:
            yield _outcome(book, order, fresh)

    @staticmethod
    def _draft(book: Book, order: Order, earlier: list[Download]) -> Iterator[Outcome]:
        """New prose around the sweeps in hand, unless it needs others or retitles the book."""
        manuscript = read_manuscript(book.root, book.settings)
        targets = {placement.target for page in manuscript.pages for placement in page.placements}
        if targets == book.targets.keys() and manuscript.pages[0].title == book.manuscript.pages[0].title:
            yield _outcome(replace(book, manuscript=manuscript), order, earlier)

    def answers(self, order: Order) -> Iterator[Outcome | Farewell]:
        earlier = [Download(*download) for download in order.downloads]
        self.written.clear()
        try:
            yield from self._draft(self.book, order, earlier) if self.book else self._whole(order, earlier)
        except BookError as error:
            yield Outcome(error=str(error))
        except Exception:
            yield Outcome(error=traceback.format_exc())
        yield Farewell(frozenset(self.written), can_draft=self.book is not None)
