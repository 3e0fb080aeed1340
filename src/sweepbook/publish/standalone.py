"""An illustration as one HTML file that asks for nothing else. assets/script/page/load.js unpacks it."""

import base64
import gzip
import json
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from html import unescape
from pathlib import Path

from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser

from sweepbook.book import Book
from sweepbook.errors import BookError, UsageError, suggest
from sweepbook.prose import PlacedIllustration, RenderedPage
from sweepbook.publish.excerpt import Excerpt, data_url
from sweepbook.publish.output import Files, save_files
from sweepbook.publish.pages import WebPages
from sweepbook.publish.writer import Output, Writer

_EDITION = "meta[name=sweepbook-profile]"
_NAMED = re.compile(rb'"((?:assets|frames|tables)/[^"]+)"')
_CSS_URL = re.compile(r"""url\(["']?([^"')]+)["']?\)""")


@lru_cache(maxsize=16)
def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


class Embedder:
    """Gives the template the content of the files that a page of the site would link to."""

    def __init__(self, pages: WebPages) -> None:
        self.assets, self.book = pages.assets, pages.book

    def style(self, url: str) -> Markup:
        def inside(found: re.Match[str]) -> str:
            name = posixpath.normpath(posixpath.join(posixpath.dirname(url), found[1]))
            content = self.assets.files.get(name) or self.book.read_file(name)
            return found[0] if content is None else f"url({data_url(name, content)})"

        return Markup(_CSS_URL.sub(inside, self.assets.files[url].decode()).replace("</", "<\\/"))

    def script(self, url: str) -> Markup:
        return Markup(re.sub(r"(?i)<(?=/script|!--)", r"\\x3c", self.assets.files[url].decode()))

    def files(self, settings: object, html: str) -> dict[str, str]:
        """Each file that the script's settings or the HTML name, and each folder of tiles that those name."""
        found: dict[str, str] = {}
        waiting = [json.dumps(settings).encode(), unescape(html).encode()]
        while waiting:
            for name in dict.fromkeys(map(bytes.decode, _NAMED.findall(waiting.pop()))):
                urls = [url for url in self.assets.files if url == name or url.startswith(f"{name}/")]
                for url in urls:
                    if url not in found and url != self.assets.scripts["page"]:
                        found[url] = _packed(self.assets.files[url])
                        if url == name and not url.startswith("assets/"):
                            waiting.append(self.assets.files[url])
        return found


def one_file(
    pages: WebPages, page: RenderedPage, placed: PlacedIllustration, *, in_cell: bool = False
) -> tuple[bytes, list[BookError]]:
    """The file for one placed illustration, and what it could not hold."""
    excerpt = Excerpt(pages.book, page, placed)
    texts = [excerpt.html, *excerpt.works, *(note for _, note in excerpt.notes)]
    has_maths = any("katex" in text for text in texts)
    inlined = replace(placed, slots=tuple(slot.map(excerpt.with_outputs) for slot in placed.slots))
    alone = replace(page, encoded=excerpt.html.encode(), illustrations=(inlined,), has_maths=has_maths)
    more = {"base": "", "excerpt": excerpt, "embed": Embedder(pages), "in_cell": in_cell, "first_files": []}
    return pages.render("standalone.html", page.page.url, alone, None, **more), excerpt.warnings


def _edition_of(path: Path) -> str | None:
    """The profiles of a one-file page that an export wrote, or None for any other file."""
    content = path.read_bytes() if path.is_file() else b""
    body = LexborHTMLParser(content).css_first("body.alone:has(script.page-settings)")
    return (
        None if body is None else "".join(meta.attrs["content"] or "" for meta in body.parser.css(_EDITION))
    )


@dataclass(frozen=True)
class StandaloneWriter(Writer):
    """`<id>.html` for each illustration, with the prose of the place where the book first shows it."""

    only: Sequence[str] = ()

    default_folder = "exports/html"

    def make(self, book: Book) -> Output:
        for id in self.only:
            if id not in book.sweeps:
                raise UsageError(f"The book has no illustration '{id}'. {suggest(id, book.sweeps)}")
        if not book.sweeps:
            raise BookError("No page of this book has an illustration, so there is nothing to export.")
        files: dict[str, bytes] = {}
        pages = WebPages(book)
        warnings = [warning for page in pages.rendered for warning in page.warnings]
        for page in pages.rendered:
            for placed in page.illustrations:
                id = placed.sweep.id
                if f"{id}.html" not in files and (not self.only or id in self.only):
                    files[f"{id}.html"], lacking = one_file(pages, page, placed)
                    warnings += lacking
        return Output(files, tuple(warnings))

    def save(self, book: Book, folder: Path, files: Files) -> None:
        """Files of another edition are removed, so that the folder can be handed out."""
        editions = {path.name: _edition_of(path) for path in folder.glob("*.html")}
        ours = {name: edition for name, edition in editions.items() if edition is not None}
        stale = {name for name, edition in ours.items() if edition != ",".join(book.settings.profile)}
        save_files(folder, files, is_ours=ours.__contains__, stale=stale.difference(files))
