"""The book as a PDF, printed by Chromium."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from io import BytesIO
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import Destination, Fit

from sweepbook.book import Book
from sweepbook.errors import BookError, suggest
from sweepbook.publish.assets import PACKAGE, VENDOR
from sweepbook.publish.export.chromium import DOCUMENT, Files, find_chromium, opened
from sweepbook.publish.export.edition import Edition, Entry
from sweepbook.publish.templating import template_errors

# Each paper's width and height, the text block's width, and the margins over and under it, in millimetres.
PAPERS = {"A4": (210, 297), "Letter": (215.9, 279.4)}
TEXT_WIDTH, HEAD, FOOT = 150, 25, 26
MOST_PASSES = 4


def paper_named(name: str) -> str:
    for paper in PAPERS:
        if paper.lower() == name.lower():
            return paper
    raise BookError(f"There is no paper '{name}'. {suggest(name, PAPERS)}")


def _script(name: str) -> str:
    return (PACKAGE / "assets" / "print" / f"{name}.js").read_text(encoding="utf-8")


def _css_string(text: str) -> str:
    return '"' + "".join(letter if letter.isalnum() else f"\\{ord(letter):06x}" for letter in text) + '"'


def _places(pdf: PdfReader) -> dict[str, tuple[int, Destination]]:
    """The page, from 0, of every element that is linked to, by its address."""
    pages = {page.indirect_reference: number for number, page in enumerate(pdf.pages)}
    found = pdf.named_destinations.items()
    return {f"#{name.lstrip('/')}": (pages[place.raw_get("/Page")], place) for name, place in found}


def _printed(executable: str | None, files: Future[Files], text_height: float) -> PdfReader:
    """Chromium cannot refer to a page by its number, so we print, look the numbers up, and print again."""
    with opened(executable, files) as page:
        page.evaluate(_script("fit"))
        page.evaluate(_script("float"), text_height)
        numbers: dict[str, int] = {}
        for _ in range(MOST_PASSES):
            pdf = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True, print_background=True, tagged=True)))
            found = {address: number + 1 for address, (number, _) in _places(pdf).items()}
            if found == numbers:
                break
            page.evaluate(_script("number"), numbers := found)
        return pdf


def _bound(pdf: PdfReader, book: Book, contents: list[Entry]) -> bytes:
    """With bookmarks, and with the book's own particulars in place of Chromium's name and the time."""
    # pypdf would warn on stderr whenever its copy has more objects than the original, which does no harm.
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    writer, places = PdfWriter(clone_from=pdf), _places(pdf)

    def mark(entries: list[Entry], parent: Any) -> None:
        for entry in entries:
            if entry.address in places:
                number, place = places[entry.address]
                item = writer.add_outline_item(
                    title=entry.text, page_number=number, parent=parent, fit=Fit.xyz(0, place.top)
                )
                mark(entry.children, item)

    mark(contents, None)
    writer.pdf_header = pdf.pdf_header
    writer.page_mode = "/UseOutlines"
    settings = book.settings
    particulars = {
        "/Title": settings.title,
        "/Author": ", ".join(settings.authors),
        "/Subject": settings.description,
    }
    writer.metadata = {key: text for key, text in particulars.items() if text} | {"/Creator": "Sweepbook"}
    writer.write(file := BytesIO())
    return file.getvalue()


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
    return _bound(pdf.result(), book, edition.contents()), edition.warnings
