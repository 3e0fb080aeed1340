"""One element of a page, cut out to stand alone with its notes, its references and its pictures."""

import base64
import mimetypes
import posixpath
from urllib.parse import quote, unquote, urljoin, urlsplit

from markupsafe import Markup
from selectolax.lexbor import LexborNode

from sweepbook.book import Book
from sweepbook.errors import BookError
from sweepbook.prose import PlacedIllustration, RenderedPage
from sweepbook.prose.markup import parse_html
from sweepbook.publish.html_tree import attribute


def data_url(name: str, content: bytes) -> str:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


class Excerpt:
    """`notes` holds each footnote with its number, and `works` each entry of the references."""

    def __init__(self, book: Book, page: RenderedPage, placed: PlacedIllustration) -> None:
        self._book, self._url, self._placed = book, page.page.url, placed
        self.warnings: list[BookError] = []
        elements = {attribute(node, "id"): node for node in parse_html(page.html).css("[id]")}
        wanted = [placed.id]
        for id in wanted:
            for link in elements[id].css('a[href^="#fn:"], a[href^="#ref-"]'):
                if (target := unquote(attribute(link, "href")[1:])) in elements and target not in wanted:
                    wanted.append(target)
        self._ids = {attribute(node, "id") for id in wanted for node in elements[id].css("[id]")}
        parts = {id: self._detached(element) for id, element in elements.items() if id in wanted}
        self.html = parts.pop(placed.id)
        self.notes = [(id.removeprefix("fn:"), part) for id, part in parts.items() if id.startswith("fn:")]
        self.works = [part for id, part in parts.items() if id.startswith("ref-")]

    def _detached(self, element: LexborNode) -> Markup:
        for node in element.css("[src]"):
            self._embed(node)
        for link in element.css("a[href]:not([data-state])"):
            self._redirect(link)
        return Markup(element.html)

    def _file(self, source: str) -> str:
        """The file of the site that an address means, or ""."""
        url = urlsplit(source)
        name = posixpath.normpath(posixpath.join(posixpath.dirname(self._url), unquote(url.path))).lstrip("/")
        return "" if url.scheme or url.netloc else name

    def with_outputs(self, text: str) -> str:
        """What a slot shows in one state, with the images and sounds that a widget made put inside."""
        if ' src="' not in text:
            return text
        body = parse_html(text)
        made = [
            node
            for node in body.css("[src]")
            if self._file(attribute(node, "src")) in self._book.manuscript.made
        ]
        for node in made:
            self._embed(node)
        return (body.inner_html or "") if made else text

    def _embed(self, node: LexborNode) -> None:
        name = self._file(source := attribute(node, "src"))
        if (content := self._book.read_file(name)) is not None:
            node.attrs["src"] = data_url(name, content)
        elif not source.startswith("data:"):
            message = f"'{source}' is not in content/, so {self._placed.id}.html does not hold it."
            self.warnings.append(BookError(message, self._placed.where))

    def _redirect(self, link: LexborNode) -> None:
        href, site = attribute(link, "href"), self._book.settings.url
        if href[:1] == "#" and unquote(href[1:]) in self._ids:
            return
        if urlsplit(href).scheme or site:
            link.attrs["href"] = urljoin(site + quote(self._url), href)
            link.attrs["target"], link.attrs["rel"] = "_blank", "noopener"
        else:
            # With no address for the book, a link to the rest of it has nowhere to lead.
            for key in link.attributes.keys() & {"href", "role", "aria-label"}:
                del link.attrs[key]
