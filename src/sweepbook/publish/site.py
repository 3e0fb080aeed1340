"""The site's writer: the pages, what they load, the downloads, and the published files of content/."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from sweepbook.book import Book
from sweepbook.errors import BookError, Where
from sweepbook.prose.page import CONTENT
from sweepbook.prose.published import ContentFiles, content_files, included_files
from sweepbook.publish.downloads import Download, downloads
from sweepbook.publish.labels import labels_of
from sweepbook.publish.output import Files, save_site
from sweepbook.publish.pages import WebPages
from sweepbook.publish.writer import Output, Writer
from sweepbook.sweep.cache.results import written_files
from sweepbook.sweep.tables import table_text


def _for_hosts(pages: WebPages) -> Iterator[tuple[str, bytes]]:
    """Files that a static host looks for. One of the same name in content/ takes their place."""
    url = pages.book.settings.url
    yield ".nojekyll", b""
    yield "404.html", pages.env.get_template("404.html").render().encode()
    if url:
        addresses = [url, *(url + quote(page.page.url) for page in pages.chapters)]
        yield "sitemap.xml", pages.env.get_template("sitemap.xml").render(addresses=addresses).encode()


def _content_files(pages: WebPages, made: dict[str, bytes]) -> ContentFiles:
    book, content = pages.book, pages.book.root / CONTENT
    written = book.written.union(map(Path, written_files(book.root)))
    return content_files(
        book.root,
        [file for file in book.manuscript.files if file not in book.manuscript.made],
        pages={page.page.source.removeprefix(f"{CONTENT}/"): page.html for page in pages.rendered},
        withheld=book.manuscript.withheld,
        included=included_files([*book.manuscript.pages, *book.manuscript.other_editions]),
        generated={path.relative_to(content).as_posix() for path in written if path.is_relative_to(content)},
        site={url: content for url, content in made.items() if url.endswith(".html") or url == pages.style},
        site_url=book.settings.url,
    )


@dataclass(frozen=True)
class SiteWriter(Writer):
    """The downloads are made too, unless they are given as `offered`."""

    offered: Sequence[Download] | None = None

    default_folder = "site"
    fills_folder = True

    def make(self, book: Book) -> Output:
        offered, in_epub = downloads(book) if self.offered is None else (self.offered, [])
        pages = WebPages(book, offered, search=True)
        made = dict(pages) | pages.assets.files
        made |= {f"tables/{id}.json": table_text(sweep).encode() for id, sweep in book.sweeps.items()}
        for_hosts = dict(_for_hosts(pages))
        copied, kept_back = _content_files(pages, for_hosts | made)
        files: dict[str, bytes | Path] = dict(made)
        further: list[tuple[str, bytes | Path, str]] = [
            *((download.name, download.content, "pyproject.toml") for download in offered),
            *((name, content, f"{CONTENT}/{name}") for name, content in book.manuscript.made.items()),
            *((name, book.root / CONTENT / name, f"{CONTENT}/{name}") for name in copied),
        ]
        for name, content, source in further:
            if files.setdefault(name, content) is not content:
                raise BookError(
                    f"The site already has a file '{name}'. Give this one another name.", Where(source)
                )
        warnings = [warning for page in pages.rendered for warning in page.warnings]
        said = set(map(str, warnings))
        lacks = [f"In the EPUB: {text}" for text in dict.fromkeys(map(str, in_epub)) if text not in said]
        weights = tuple(pages.weights(made))
        return Output(
            for_hosts | files,
            tuple(warnings),
            (*book.notes, *labels_of(pages.env).notes, *kept_back, *lacks),
            weights,
        )

    def save(self, book: Book, folder: Path, files: Files) -> None:
        save_site(folder, files)
