"""The book as a PDF, printed by Chromium."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import segno
from markupsafe import Markup, escape
from playwright.sync_api import Page
from pypdf import PdfReader
from pypdf.errors import PyPdfError

from sweepbook.book import Book
from sweepbook.draw.theme import SMALLEST_TYPE
from sweepbook.errors import BookError, Where, suggest
from sweepbook.prose import Page as BookPage
from sweepbook.publish.assets import PACKAGE, VENDOR
from sweepbook.publish.export.chromium import DOCUMENT, Files, find_chromium, opened
from sweepbook.publish.export.merge_pdf import CREATOR, merged, places
from sweepbook.publish.export.print_book import Chapter, Entry, PrintBook, escaped_id
from sweepbook.publish.export.printer import PrintFigure
from sweepbook.publish.export.static_html import with_addresses
from sweepbook.publish.output import Files as OutputFiles
from sweepbook.publish.output import save_files
from sweepbook.publish.rendering import file_stem
from sweepbook.publish.writer import Output, Writer

# Each paper's width and height, the text block's width, and the margins over and under it, in millimetres.
PAPERS = {"A4": (210, 297), "Letter": (215.9, 279.4)}
TEXT_WIDTH, HEAD, FOOT = 150, 25, 26
MOST_PASSES = 4
BATCH_ELEMENTS = 20_000
FRONT_PARTS = 2
"""The title page and the contents."""
PRINTING: dict[str, Any] = {"prefer_css_page_size": True, "print_background": True, "tagged": True}


class Shrunk(NamedTuple):
    chapter: str
    words: str
    points: float


class PdfBook(PrintBook):
    """One document, whose ids therefore name their chapter."""

    medium = "pdf"
    states_across = 4
    dpi = 300

    def figure_widths(self, figure: PrintFigure) -> Sequence[str]:
        return [f"{TEXT_WIDTH}mm"]

    def element_id(self, url: str, fragment: str) -> str:
        return f"p{self.positions[url]}.{escaped_id(fragment)}"

    def address(self, url: str, fragment: str) -> str:
        return f"#{self.element_id(url, fragment)}"

    def static(self, page: BookPage, html: str) -> Markup:
        return Markup(with_addresses(super().static(page, html)))

    def with_answers(self, chapters: list[Chapter]) -> list[Chapter]:
        """All stand at the back, where none shows beside its question or is left alone on a page."""
        asking = [
            (each.page, each.title) for each in chapters if each.page and self.printer.answers[each.page.url]
        ]
        if not asking:
            return chapters
        word = self.printer.words["answers"]
        html = Markup("<h1>{}</h1>").format(word)
        html += Markup().join(self.answers(page, title if asking[1:] else "") for page, title in asking)
        return [*chapters, Chapter("", "answers", html, Entry(word, escape(word), "#answers", []))]


def paper_named(name: str) -> str:
    for paper in PAPERS:
        if paper.lower() == name.lower():
            return paper
    raise BookError(f"There is no paper '{name}'. {suggest(name, PAPERS)}")


def _script(name: str) -> str:
    return (PACKAGE / "assets" / "print" / f"{name}.js").read_text(encoding="utf-8")


def _css_string(text: str) -> str:
    return '"' + "".join(letter if letter.isalnum() else f"\\{ord(letter):06x}" for letter in text) + '"'


def _batches(page: Page) -> list[range]:
    """Runs of chapters to print at a time: for each page Chromium looks through all that is on show."""
    sizes = page.evaluate("[...document.body.children].map((part) => part.querySelectorAll('*').length)")
    starts, filled = [0], 0
    for index, size in enumerate(sizes):
        if filled + size > BATCH_ELEMENTS and index > FRONT_PARTS:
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
        batches, numbers = _batches(page), dict[str, int]()
        done: dict[tuple[range, int, str], PdfReader] = {}
        for _ in range(MOST_PASSES):
            printed: list[PdfReader] = []
            for batch in batches:
                blanks = sum(len(pdf.pages) for pdf in printed)
                shown = {"start": batch.start, "stop": batch.stop, "blanks": blanks, "pages": numbers}
                if (key := (batch, blanks, page.evaluate(_script("select_pages"), shown))) not in done:
                    done[key] = PdfReader(BytesIO(page.pdf(page_ranges=f"{blanks + 1}-", **PRINTING)))
                printed.append(done[key])
            found = {address: place.page + 1 for address, place in places(printed).items()}
            if found == numbers:
                break
            numbers = found
        return printed, shrunk


def _too_small(shrunk: list[Shrunk], printed: PdfBook) -> list[BookError]:
    sources = {chapter.id: Where(chapter.page.source) for chapter in printed.chapters if chapter.page}
    return [
        BookError(
            f"The formula or table that starts '{' '.join(words.split())[:40]}' fits the page only at "
            f"{points:.1f} pt. Break it into lines, or into narrower tables.",
            sources.get(chapter),
        )
        for chapter, words, points in shrunk
        if points < SMALLEST_TYPE
    ]


def _qr_code(link: str) -> bytes:
    segno.make_qr(link, error="m").save(svg := BytesIO(), "svg", border=0, omitsize=True)
    return svg.getvalue()


def _files(printed: PdfBook, paper: str) -> Files:
    margins = HEAD, round((PAPERS[paper][0] - TEXT_WIDTH) / 2 - 0.1, 2), FOOT
    return {
        **printed.files,
        **{name: _qr_code(link) for link, name in printed.printer.qr_codes.items()},
        **{f"assets/{font.name}": font.read_bytes() for font in (VENDOR / "figures").glob("*.ttf")},
        "pages.css": printed.render("pages.css", paper=paper, margins=margins, quoted=_css_string),
        DOCUMENT: printed.render(DOCUMENT, contents=printed.contents()),
    }


def make_pdf(book: Book, paper: str = "", grey: bool = False) -> tuple[bytes, list[BookError]]:
    """The file, and the warnings that making it gave."""
    paper = paper_named(paper or book.settings.paper)
    executable = find_chromium(book.root, book.settings.chromium)
    files: Future[Files] = Future()
    # Playwright also needs a thread of its own where the caller's runs an event loop, as a notebook's does.
    with ThreadPoolExecutor(1) as thread:
        try:
            pdf = thread.submit(_printed, executable, files, PAPERS[paper][1] - HEAD - FOOT)
            files.set_result(_files(printed := PdfBook(book, grey), paper))
        finally:
            files.cancel()
    batches, shrunk = pdf.result()
    return merged(batches, book.settings, printed.contents()), printed.warnings + _too_small(shrunk, printed)


def _is_ours(path: Path) -> bool:
    try:
        return getattr(PdfReader(path).metadata, "creator", "") == CREATOR
    except (OSError, PyPdfError):
        return False


@dataclass(frozen=True)
class PdfWriter(Writer):
    """With no `name`, the file is named after the book."""

    name: str = ""
    grey: bool = False
    paper: str = ""

    default_folder = "exports"

    def make(self, book: Book) -> Output:
        content, warnings = make_pdf(book, self.paper, self.grey)
        return Output({self.name or f"{file_stem(book)}{'_grey' * self.grey}.pdf": content}, tuple(warnings))

    def save(self, book: Book, folder: Path, files: OutputFiles) -> None:
        save_files(folder, files, is_ours=lambda name: _is_ours(folder / name))
