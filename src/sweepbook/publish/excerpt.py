"""One element of a page, cut out to stand alone with its notes, its references and its pictures."""

import base64
import mimetypes
import posixpath
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit

from markupsafe import Markup

from sweepbook.book import Book
from sweepbook.errors import BookError
from sweepbook.prose import PlacedIllustration, RenderedPage
from sweepbook.prose.markup import PIECE, attributes_of, ids_in, start_tag


def data_url(name: str, content: bytes) -> str:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _element(html: str, id: str) -> str:
    """The element with this id, from its start tag to its end tag."""
    start, name, depth = 0, "", 0
    for piece in PIECE.finditer(html):
        if not name and piece["tag"] and id in ids_in(piece[0]):
            start, name = piece.start(), piece["tag"]
        if name and piece["tag"] == name and not (depth := depth + (-1 if piece["closing"] else 1)):
            return html[start : piece.end()]
    return ""


def _retagged(html: str, change: Callable[[str, dict[str, str]], dict[str, str]]) -> str:
    """With `change` applied to the attributes of every tag that holds an address."""
    pieces = []
    for piece in PIECE.finditer(html):
        given = attributes_of(piece["attributes"]) if piece["tag"] else {}
        new = change(piece["tag"].lower(), given) if given.keys() & {"href", "src"} else given
        pieces.append(piece[0] if new == given else start_tag(piece["tag"], new))
    return "".join(pieces)


class Excerpt:
    """`notes` holds each footnote with its number, and `works` each entry of the references."""

    def __init__(self, book: Book, page: RenderedPage, placed: PlacedIllustration) -> None:
        self._book, self._url, self._placed = book, page.page.url, placed
        self.warnings: list[BookError] = []
        html = str(page.html)
        parts = {placed.id: _element(html, placed.id)}
        waiting = [placed.id]
        while waiting:
            for piece in PIECE.finditer(parts[waiting.pop()]):
                href = attributes_of(piece["attributes"]).get("href", "") if piece["tag"] == "a" else ""
                if href.startswith(("#fn:", "#ref-")) and (id := unquote(href[1:])) not in parts:
                    parts[id] = _element(html, id)
                    waiting.append(id)
        self._ids = {id for part in parts.values() for id in ids_in(part)}
        order = [id for id in ids_in(html) if id in parts and id != placed.id]
        mended = {id: Markup(_retagged(part, self._readdressed)) for id, part in parts.items()}
        self.html = mended[placed.id]
        self.notes = [(id.removeprefix("fn:"), mended[id]) for id in order if id.startswith("fn:")]
        self.works = [mended[id] for id in order if id.startswith("ref-")]

    def _file(self, address: str) -> Path | None:
        url = urlsplit(address)
        name = posixpath.normpath(posixpath.join(posixpath.dirname(self._url), unquote(url.path))).lstrip("/")
        is_ours = not url.scheme and not url.netloc and name in self._book.manuscript.files
        return self._book.root / "content" / name if is_ours else None

    def _readdressed(self, tag: str, attributes: dict[str, str]) -> dict[str, str]:
        if (source := attributes.get("src")) is not None:
            if file := self._file(source):
                return attributes | {"src": data_url(file.name, file.read_bytes())}
            if not source.startswith("data:"):
                message = f"'{source}' is not in content/, so {self._placed.id}.html does not hold it."
                self.warnings.append(BookError(message, self._placed.where))
            return attributes
        href, site = attributes["href"], self._book.settings.url
        if tag != "a" or "data-state" in attributes or (href[:1] == "#" and unquote(href[1:]) in self._ids):
            return attributes
        if urlsplit(href).scheme or site:
            away = urljoin(site + quote(self._url), href)
            return attributes | {"href": away, "target": "_blank", "rel": "noopener"}
        # With no address for the book, a link to the rest of it has nowhere to lead.
        return {key: value for key, value in attributes.items() if key not in ("href", "role", "aria-label")}
