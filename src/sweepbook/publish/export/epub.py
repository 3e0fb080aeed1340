"""The book as EPUB 3."""

import posixpath
import uuid
import zipfile
from io import BytesIO

from sweepbook.book import Book
from sweepbook.errors import BookError
from sweepbook.publish.export.cover import cover_png
from sweepbook.publish.export.edition import Edition
from sweepbook.publish.templating import template_errors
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


def make_epub(book: Book, grey: bool = False) -> tuple[bytes, list[BookError]]:
    """The file, and the warnings that making it gave."""
    settings = book.settings
    with template_errors(book.root), memo(book.root, "cover", cache=book.options.cache) as covers:
        edition = Edition(book, "epub", grey)
        files = {"cover.png": cover_png(book, covers), **edition.files}
        resources = [(name, MEDIA_TYPES[posixpath.splitext(name)[1]]) for name in files]
        name = settings.url or "\n".join([settings.title, *settings.authors])
        files["package.opf"] = edition.render(
            "package.opf",
            identifier=uuid.uuid5(uuid.NAMESPACE_URL, f"{name}\n{settings.language}").urn,
            resources=resources,
            has_maths=any(page.has_maths for page in edition.pages),
            described=all('alt=""' not in chapter.html for chapter in edition.chapters),
        )
        files["cover.xhtml"] = edition.render("cover.xhtml")
        files["title.xhtml"] = edition.render("title.xhtml")
        files["nav.xhtml"] = edition.render("nav.xhtml", contents=edition.contents())
        for chapter in edition.chapters:
            files[chapter.name] = edition.render("chapter.xhtml", chapter=chapter)
        container = {"META-INF/container.xml": edition.render("container.xml")}
    return _zipped(container | {f"book/{name}": content for name, content in files.items()}), edition.warnings
