"""The book as a PDF, printed by Chromium."""

from concurrent.futures import Future, ThreadPoolExecutor
from io import BytesIO
from itertools import pairwise
from typing import Any, NamedTuple

from playwright.sync_api import Page
from pypdf import PdfReader

from sweepbook.book import Book
from sweepbook.draw.theme import SMALLEST_TYPE
from sweepbook.errors import BookError, Where, suggest
from sweepbook.publish.assets import PACKAGE, VENDOR
from sweepbook.publish.export.binding import bound, places
from sweepbook.publish.export.chromium import DOCUMENT, Files, find_chromium, opened
from sweepbook.publish.export.edition import Edition
from sweepbook.publish.templating import template_errors

# Each paper's width and height, the text block's width, and the margins over and under it, in millimetres.
PAPERS = {"A4": (210, 297), "Letter": (215.9, 279.4)}
TEXT_WIDTH, HEAD, FOOT = 150, 25, 26
MOST_PASSES = 4
QUIRE_ELEMENTS = 20_000
FRONT_PARTS = 2
"""The title page and the contents."""
PRINTING: dict[str, Any] = {"prefer_css_page_size": True, "print_background": True, "tagged": True}


class Shrunk(NamedTuple):
    chapter: str
    words: str
    points: float


def paper_named(name: str) -> str:
    for paper in PAPERS:
        if paper.lower() == name.lower():
            return paper
    raise BookError(f"There is no paper '{name}'. {suggest(name, PAPERS)}")


def _script(name: str) -> str:
    return (PACKAGE / "assets" / "print" / f"{name}.js").read_text(encoding="utf-8")


def _css_string(text: str) -> str:
    return '"' + "".join(letter if letter.isalnum() else f"\\{ord(letter):06x}" for letter in text) + '"'


def _quires(page: Page) -> list[range]:
    """Runs of chapters to print at a time: for each page Chromium looks through all that is on show."""
    sizes = page.evaluate("[...document.body.children].map((part) => part.querySelectorAll('*').length)")
    starts, filled = [0], 0
    for index, size in enumerate(sizes):
        if filled + size > QUIRE_ELEMENTS and index > FRONT_PARTS:
            starts.append(index)
            filled = 0
        filled += size
    return [range(*ends) for ends in pairwise([*starts, len(sizes)])]


def _printed(
    executable: str | None, files: Future[Files], text_height: float
) -> tuple[list[PdfReader], list[Shrunk]]:
    """Chromium cannot refer to a page by its number, so we print, look the numbers up, and print again."""
    with opened(executable, files) as page:
        shrunk = [Shrunk(*each) for each in page.evaluate(_script("fit"))]
        page.evaluate(_script("float"), text_height)
        quires, numbers = _quires(page), dict[str, int]()
        done: dict[tuple[range, int, str], PdfReader] = {}
        for _ in range(MOST_PASSES):
            printed: list[PdfReader] = []
            for quire in quires:
                blanks = sum(len(pdf.pages) for pdf in printed)
                shown = {"start": quire.start, "stop": quire.stop, "blanks": blanks, "pages": numbers}
                if (key := (quire, blanks, page.evaluate(_script("quire"), shown))) not in done:
                    done[key] = PdfReader(BytesIO(page.pdf(page_ranges=f"{blanks + 1}-", **PRINTING)))
                printed.append(done[key])
            found = {address: place.page + 1 for address, place in places(printed).items()}
            if found == numbers:
                break
            numbers = found
        return printed, shrunk


def _too_small(shrunk: list[Shrunk], edition: Edition) -> list[BookError]:
    pages = zip(edition.chapters, edition.pages, strict=False)
    sources = {chapter.id: Where(rendered.page.source) for chapter, rendered in pages}
    return [
        BookError(
            f"The formula or table that starts '{' '.join(words.split())[:40]}' fits the page only at "
            f"{points:.1f} pt. Break it into lines, or into narrower tables.",
            sources.get(chapter),
        )
        for chapter, words, points in shrunk
        if points < SMALLEST_TYPE
    ]


def _files(edition: Edition, paper: str) -> Files:
    margins = HEAD, round((PAPERS[paper][0] - TEXT_WIDTH) / 2 - 0.1, 2), FOOT
    return {
        **edition.files,
        **{f"assets/{font.name}": font.read_bytes() for font in (VENDOR / "figures").glob("*.ttf")},
        "pages.css": edition.render("pages.css", paper=paper, margins=margins, quoted=_css_string),
        DOCUMENT: edition.render(DOCUMENT, contents=edition.contents()),
    }


def make_pdf(book: Book, paper: str = "", grey: bool = False) -> tuple[bytes, list[BookError]]:
    """The file, and the warnings that making it gave."""
    paper = paper_named(paper or book.settings.paper)
    executable = find_chromium(book.root, book.settings.chromium)
    files: Future[Files] = Future()
    # Playwright also needs a thread of its own where the caller's runs an event loop, as a notebook's does.
    with ThreadPoolExecutor(1) as thread, template_errors(book.root):
        try:
            pdf = thread.submit(_printed, executable, files, PAPERS[paper][1] - HEAD - FOOT)
            files.set_result(_files(edition := Edition(book, "pdf", grey), paper))
        finally:
            files.cancel()
    quires, shrunk = pdf.result()
    return bound(quires, book.settings, edition.contents()), edition.warnings + _too_small(shrunk, edition)
