"""The book as a PDF, printed by Chromium."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import segno
from markupsafe import Markup, escape
from pikepdf import PasswordError, Pdf, PdfError
from selectolax.lexbor import LexborNode

from sweepbook.book import Book
from sweepbook.draw.theme import SMALLEST_TYPE
from sweepbook.errors import BookError, Where, suggest
from sweepbook.prose import Medium
from sweepbook.publish.assets import VENDOR
from sweepbook.publish.export.batches import TABS, PrintJob, Shrunk, print_batches
from sweepbook.publish.export.chromium import find_chromium
from sweepbook.publish.export.merge_pdf import CREATOR, merged
from sweepbook.publish.export.print_book import Chapter, Entry, PrintBook, escaped_id
from sweepbook.publish.export.printer import PrintFigure
from sweepbook.publish.export.static_html import spell_addresses
from sweepbook.publish.html_tree import attribute
from sweepbook.publish.output import Files, save_files
from sweepbook.publish.rendering import file_stem
from sweepbook.publish.writer import Output, Writer

# Each paper's width and height, the text block's width, and the margins over and under it, in millimetres.
PAPERS = {"A4": (210, 297), "Letter": (215.9, 279.4)}
TEXT_WIDTH, HEAD, FOOT = 150, 25, 26
BATCH_TAGS = 30_000
"""A batch takes chapters until it has about this many tags."""


class PdfBook(PrintBook):
    """One document, whose ids therefore name their chapter."""

    medium = Medium("pdf", paged=True, template_folder="print")
    states_across = 4
    dpi = 300

    def __init__(self, book: Book, grey: bool = False) -> None:
        self.linked: set[str] = set()
        super().__init__(book, grey)

    def figure_widths(self, figure: PrintFigure) -> Sequence[str]:
        return [f"{TEXT_WIDTH}mm"]

    def element_id(self, url: str, fragment: str) -> str:
        return f"p{self.positions[url]}.{escaped_id(fragment)}"

    def address(self, url: str, fragment: str) -> str:
        return f"#{self.element_id(url, fragment)}"

    def serialized(self, body: LexborNode) -> str:
        spell_addresses(body)
        self.linked.update(attribute(link, "href") for link in body.css('a[href^="#"]'))
        # The MathML is for screen readers. It would double what Chromium lays out, and never show.
        for tex in body.css(".equation-body annotation"):
            holder = tex
            while holder.parent and attribute(holder, "class") != "equation-body":
                holder = holder.parent
            holder.attrs["data-tex"] = tex.text()
        for hidden in body.css(".katex-mathml"):
            hidden.decompose(recursive=False)
        return body.inner_html or ""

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


def _css_string(text: str) -> str:
    return '"' + "".join(letter if letter.isalnum() else f"\\{ord(letter):06x}" for letter in text) + '"'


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


def _in_batches(printed: PdfBook) -> list[list[Chapter]]:
    """The first batch also holds the title page and the contents, so it may have no chapter."""
    batches: list[list[Chapter]] = [[]]
    filled = 8 * sum(1 for chapter in printed.chapters for _ in chapter.entry.walk())
    for chapter in printed.chapters:
        if filled + (size := chapter.html.count("<")) > BATCH_TAGS:
            batches.append([])
            filled = 0
        batches[-1].append(chapter)
        filled += size
    return batches


def _job(printed: PdfBook, paper: str) -> PrintJob:
    margins = HEAD, round((PAPERS[paper][0] - TEXT_WIDTH) / 2 - 0.1, 2), FOOT
    files = {
        **printed.files,
        **{name: _qr_code(link) for link, name in printed.printer.qr_codes.items()},
        **{f"assets/{font.name}": font.read_bytes() for font in (VENDOR / "figures").glob("*.ttf")},
        "pages.css": printed.render("pages.css", paper=paper, margins=margins, quoted=_css_string),
    }
    batches, contents = _in_batches(printed), printed.contents()
    # A tab takes about as long to open as a batch to print.
    tabs = min(TABS, (len(batches) + 1) // 2)
    order = {chapter.id: number for number, chapter in enumerate(printed.chapters, 1)}
    documents = [
        printed.render("book.html", batches=batches[tab::tabs], contents=[] if tab else contents, order=order)
        for tab in range(tabs)
    ]
    listed = (entry.address for top in contents for entry in top.walk())
    return PrintJob(documents, files, sorted({*printed.linked, *listed}), PAPERS[paper][1] - HEAD - FOOT)


def make_pdf(book: Book, paper: str = "", grey: bool = False) -> tuple[bytes, list[BookError]]:
    """The file, and the warnings that making it gave."""
    paper = paper_named(paper or book.settings.paper)
    executable = find_chromium(book.root, book.settings.chromium)
    job: Future[PrintJob] = Future()
    # Playwright also needs a thread of its own where the caller's runs an event loop, as a notebook's does.
    with ThreadPoolExecutor(1) as thread:
        try:
            printing = thread.submit(asyncio.run, print_batches(executable, job))
            job.set_result(_job(printed := PdfBook(book, grey), paper))
        finally:
            job.cancel()
    pdfs, shrunk = printing.result()
    return merged(pdfs, book.settings, printed.contents()), printed.warnings + _too_small(shrunk, printed)


def _is_ours(path: Path) -> bool:
    try:
        with Pdf.open(path) as pdf:
            return str(pdf.docinfo.get("/Creator")) == CREATOR
    except (OSError, PdfError, PasswordError):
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

    def save(self, book: Book, folder: Path, files: Files) -> None:
        save_files(folder, files, is_ours=lambda name: _is_ours(folder / name))
