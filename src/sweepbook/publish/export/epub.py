"""The book as EPUB 3."""

import posixpath
import uuid
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from markupsafe import escape
from selectolax.lexbor import LexborNode

from sweepbook.book import Book
from sweepbook.errors import BookError
from sweepbook.prose import Medium
from sweepbook.prose.normalize_html import normalized_html
from sweepbook.publish.export.cover import cover_png
from sweepbook.publish.export.print_book import Chapter, Entry, PrintBook, escaped_id
from sweepbook.publish.export.printer import PrintFigure
from sweepbook.publish.export.revision_date import revision_date
from sweepbook.publish.output import Files, save_files
from sweepbook.publish.rendering import file_stem
from sweepbook.publish.writer import Output, Writer
from sweepbook.sweep.memo import memo

MEDIA_TYPES = {
    ".css": "text/css",
    ".gif": "image/gif",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        # A reader knows the format by this entry, which must come first and uncompressed.
        for name, content in {"mimetype": b"application/epub+zip", **files}.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(
                entry, content, zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            )
    return file.getvalue()


class EpubBook(PrintBook):
    """A file to each chapter, which ends with its answers."""

    medium = Medium("epub", mathml_only=True, xhtml=True, template_folder="print")
    states_across = 3
    dpi = 200

    def figure_widths(self, figure: PrintFigure) -> Sequence[str]:
        """An e-book's page is narrow, so a figure takes the least that fits."""
        is_small = len(figure.states) == 1 and len(figure.ill.sweep.panels) <= 2
        return ["90mm", "120mm", "150mm"] if is_small else ["120mm", "150mm"]

    def element_id(self, url: str, fragment: str) -> str:
        return escaped_id(fragment)

    def address(self, url: str, fragment: str) -> str:
        return self.file_name(url) + (f"#{escaped_id(fragment)}" if fragment else "")

    def serialized(self, body: LexborNode) -> str:
        return normalized_html(body.inner_html or "", strict=True)

    def with_answers(self, chapters: list[Chapter]) -> list[Chapter]:
        word = self.printer.words["answers"]
        for position, chapter in enumerate(chapters):
            if (page := chapter.page) and self.printer.answers[page.url]:
                chapter.entry.children.append(
                    Entry(word, escape(word), self.address(page.url, "_answers"), [])
                )
                chapters[position] = chapter._replace(html=chapter.html + self.answers(page, word))
        return chapters


def _sources(book: Book, epub: EpubBook) -> Iterator[Path]:
    """The files whose change is a revision. Others in the book's folder may be logs or earlier outputs."""
    root = book.root
    yield root / "pyproject.toml"
    yield from (root / page.source for page in book.manuscript.pages)
    yield from (root / name for name in book.manuscript.bibliographies)
    images = {name for page in epub.pages for name in page.images}.difference(book.manuscript.made)
    yield from (root / "content" / name for name in images)
    yield from (root / "templates").rglob("*")
    yield from root.glob("*.py")
    for package in {target.partition(":")[0].partition(".")[0] for target in book.targets} - {""}:
        yield from (root / package).rglob("*.py")


def make_epub(book: Book, grey: bool = False) -> tuple[bytes, list[BookError]]:
    """The file, and the warnings that making it gave."""
    settings = book.settings
    epub = EpubBook(book, grey)
    with memo(book.store, "cover") as covers:
        files = {"cover.png": cover_png(book, covers), **epub.files}
    resources = [(name, MEDIA_TYPES[posixpath.splitext(name)[1]]) for name in files]
    # Every revision has one identifier, by which a reader's app knows the book. Each edition has its own.
    identity = [settings.url or "\n".join([settings.title, *settings.authors]), settings.language]
    files["package.opf"] = epub.render(
        "package.opf",
        identifier=uuid.uuid5(uuid.NAMESPACE_URL, "\n".join([*identity, *settings.profile])).urn,
        modified=revision_date(book.root, _sources(book, epub)),
        resources=resources,
        has_maths=epub.has_maths,
        described=all('alt=""' not in chapter.html for chapter in epub.chapters),
    )
    files["cover.xhtml"] = epub.render("cover.xhtml")
    files["title.xhtml"] = epub.render("title.xhtml")
    files["nav.xhtml"] = epub.render("nav.xhtml", contents=epub.contents())
    for chapter in epub.chapters:
        files[chapter.name] = epub.render("chapter.xhtml", chapter=chapter)
    container = {"META-INF/container.xml": epub.render("container.xml")}
    return _zipped(container | {f"book/{name}": content for name, content in files.items()}), epub.warnings


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {"book/package.opf", "book/title.xhtml", "book/chapter-1.xhtml"} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


@dataclass(frozen=True)
class EpubWriter(Writer):
    """With no `name`, the file is named after the book."""

    name: str = ""
    grey: bool = False

    default_folder = "exports"

    def make(self, book: Book) -> Output:
        content, warnings = make_epub(book, self.grey)
        return Output({self.name or f"{file_stem(book)}{'_grey' * self.grey}.epub": content}, tuple(warnings))

    def save(self, book: Book, folder: Path, files: Files) -> None:
        save_files(folder, files, is_ours=lambda name: _is_ours(folder / name))
