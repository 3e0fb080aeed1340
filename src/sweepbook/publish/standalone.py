"""An illustration as one HTML file that asks for nothing else. assets/script/page/load.js unpacks it."""

import base64
import gzip
import json
import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from markupsafe import Markup

from sweepbook.book import Book
from sweepbook.errors import BookError, suggest
from sweepbook.prose import PlacedIllustration, RenderedPage
from sweepbook.publish.excerpt import Excerpt, data_url
from sweepbook.publish.site import Pages
from sweepbook.publish.templating import template_errors

_NAMED = re.compile(rb'"((?:assets|frames|tables)/[^"]+)"')
_CSS_URL = re.compile(r"""url\(["']?([^"')]+)["']?\)""")


@lru_cache(maxsize=16)
def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


class Embedder:
    """Gives the template the content of the files that a page of the site would link to."""

    def __init__(self, pages: Pages) -> None:
        self.assets, self.book = pages.assets, pages.book

    def style(self, url: str) -> Markup:
        def inside(found: re.Match[str]) -> str:
            name = posixpath.normpath(posixpath.join(posixpath.dirname(url), found[1]))
            if name in self.book.manuscript.files:
                return f"url({data_url(name, (self.book.root / 'content' / name).read_bytes())})"
            content = self.assets.files.get(name)
            return found[0] if content is None else f"url({data_url(name, content)})"

        return Markup(_CSS_URL.sub(inside, self.assets.files[url].decode()).replace("</", "<\\/"))

    def script(self, url: str) -> Markup:
        return Markup(re.sub(r"(?i)<(?=/script|!--)", r"\\x3c", self.assets.files[url].decode()))

    def files(self, settings: object) -> dict[str, str]:
        """Each file that the script's settings name, and each folder of tiles that those files name."""
        found: dict[str, str] = {}
        waiting = [json.dumps(settings).encode()]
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
    pages: Pages, page: RenderedPage, placed: PlacedIllustration, *, in_cell: bool = False
) -> tuple[bytes, list[BookError]]:
    """The file for one placed illustration, and what it could not hold."""
    excerpt = Excerpt(pages.book, page, placed)
    texts = [excerpt.html, *excerpt.works, *(note for _, note in excerpt.notes)]
    has_maths = any("katex" in text for text in texts)
    alone = replace(page, html=excerpt.html, illustrations=(placed,), has_maths=has_maths)
    more = {"base": "", "excerpt": excerpt, "embed": Embedder(pages), "in_cell": in_cell}
    return pages.render("standalone.html", page.page.url, alone, None, **more), excerpt.warnings


def standalone_files(book: Book, only: Sequence[str] = ()) -> tuple[dict[str, bytes], list[BookError]]:
    """`<id>.html` for each illustration, with the prose of the place where the book first shows it."""
    for id in only:
        if id not in book.sweeps:
            raise BookError(f"The book has no illustration '{id}'. {suggest(id, book.sweeps)}")
    if not book.sweeps:
        raise BookError("No page of this book has an illustration, so there is nothing to export.")
    files: dict[str, bytes] = {}
    with template_errors(book.root):
        pages = Pages(book)
        warnings = list(book.warnings)
        for page in pages.rendered:
            for placed in page.illustrations:
                if (name := f"{placed.sweep.id}.html") not in files and (not only or placed.sweep.id in only):
                    files[name], lacking = one_file(pages, page, placed)
                    warnings += lacking
    return files, warnings
