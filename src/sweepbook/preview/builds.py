"""What a building process does with a request: a whole build the first time, then the prose alone."""

import os
import sys
import traceback
from collections.abc import Iterator
from typing import Any

from sweepbook.book import Book, read_book, with_new_prose
from sweepbook.commands.pipeline import make_output
from sweepbook.errors import BookError
from sweepbook.preview.messages import BuildFinished, BuildRequest, BuildResult
from sweepbook.preview.page_ids import PageFacts
from sweepbook.publish.assets import content_hash
from sweepbook.publish.downloads import Download, downloads
from sweepbook.publish.site import SiteWriter
from sweepbook.publish.templating import template_errors
from sweepbook.sweep.batch import Options
from sweepbook.sweep.cache.results import written_files

EARLY = {"sweepbook", "numpy", "scipy", "pandas", "sympy", "plotly", "matplotlib", "pybtex", "pygments"}
"""Safe to import before the book does. Others, such as JAX, read settings that a model may make first."""


def _result(book: Book, request: BuildRequest, offered: list[Download]) -> BuildResult:
    site = make_output(book, SiteWriter(offered))
    return BuildResult(
        {
            name: None if name in request.held and isinstance(content, bytes) else content
            for name, content in site.files.items()
        },
        pages=tuple(
            PageFacts(page.url, page.title, content_hash((book.root / page.source).read_bytes()))
            for page in book.manuscript.pages
            if (book.root / page.source).is_file()
        ),
        warnings=tuple(map(str, site.warnings)),
        notes=site.notes,
        downloads=tuple(offered),
        is_complete=book.is_complete,
        modules=tuple(name for name in sys.modules if name.partition(".")[0] in EARLY),
    )


class Builds:
    def __init__(self) -> None:
        self.book: Book | None = None
        self.written: set[str] = set()
        sys.addaudithook(self._note_writing)

    def _note_writing(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(args[0], int):
            self.written.add(os.path.realpath(os.fsdecode(args[0])))
        elif event == "os.rename":
            self.written.add(os.path.realpath(os.fsdecode(args[1])))

    def _read(self, request: BuildRequest, *, sweep_widgets: bool) -> Book:
        options = Options(jobs=request.jobs, scheduler=request.scheduler)
        book = read_book(request.root, options, request.profile, sweep_widgets=sweep_widgets)
        self.written.update(map(os.path.realpath, book.written))
        return book

    def _whole(self, request: BuildRequest, earlier: list[Download]) -> Iterator[BuildResult]:
        """The pages come first. Widgets' sweeps and the downloads, such as an EPUB, take far longer."""
        book = self._read(request, sweep_widgets=False)
        if not book.is_complete:
            yield _result(book, request, earlier)
            book = self._read(request, sweep_widgets=True)
        self.book = book
        names = [name for name, _ in earlier[book.settings.epub :]]
        if pages_first := bool(earlier) and names == list(book.settings.downloads):
            yield _result(book, request, earlier)
        with template_errors(book.root):
            fresh, _ = downloads(book)
        if not pages_first or fresh != earlier:
            yield _result(book, request, fresh)

    @staticmethod
    def _prose_only(book: Book, request: BuildRequest, earlier: list[Download]) -> Iterator[BuildResult]:
        if new := with_new_prose(book):
            yield _result(new, request, earlier)

    def answers(self, request: BuildRequest) -> Iterator[BuildResult | BuildFinished]:
        earlier = [Download(*download) for download in request.downloads]
        self.written.clear()
        try:
            yield from (
                self._prose_only(self.book, request, earlier) if self.book else self._whole(request, earlier)
            )
        except BookError as error:
            yield BuildResult(error=str(error))
        except Exception:
            yield BuildResult(error=traceback.format_exc())
        self.written.update(map(os.path.realpath, written_files(request.root)))
        yield BuildFinished(frozenset(self.written), holds_sweeps=self.book is not None)
