"""The author's own HTML as a flat run of tags and text, since a tag may be closed many paragraphs later."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import NamedTuple

from sweepbook.prose.markup import VOID, parse_html
from sweepbook.prose.syntax.nodes import Node, warning

# A browser would carry these on to the end of the page.
_FORMATTING = {"font", "a", "b", "i", "u", "em", "strong", "small", "big"}
# People leave these open, and a browser copes. Any other tag that is never closed was meant as text.
_MAY_STAY_OPEN = {
    *VOID,
    *_FORMATTING,
    *(
        "p",
        "li",
        "dt",
        "dd",
        "td",
        "th",
        "tr",
        "thead",
        "tbody",
        "option",
        "colgroup",
        "html",
        "head",
        "body",
    ),
    *("div", "span", "center", "sub", "sup"),
    *("ul", "ol", "table", "details", "figure", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"),
}
_CLOSING_TAG = re.compile(r"</([A-Za-z][^\s<>/]*+)")


class HtmlToken(NamedTuple):
    """`kind` is "start", "empty" (for `<a/>`), "end", "text" or "comment". `source` is as typed."""

    kind: str
    name: str
    source: str


class _Tokenizer(HTMLParser):
    """Notes where each piece starts, so that it can be kept exactly as it was typed."""

    def __init__(self) -> None:
        super().__init__()
        self.starts: list[tuple[tuple[int, int], str, str]] = []

    def _note(self, kind: str, name: str = "") -> None:
        if not (kind == "text" and self.starts and self.starts[-1][1] == "text"):
            self.starts.append((self.getpos(), kind, name))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._note("start", tag)

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self._note("empty", tag)

    def handle_endtag(self, tag: str) -> None:
        self._note("end", tag)

    def handle_data(self, data: str) -> None:
        self._note("text")

    def handle_comment(self, data: str) -> None:
        self._note("comment")

    def handle_decl(self, decl: str) -> None:
        self._note("comment")

    def handle_pi(self, data: str) -> None:
        self._note("comment")

    def parse_marked_section(self, i: int, report: object = 1) -> int:
        """Browsers read `<![…]>` as a comment; the base class may raise."""
        self._note("comment")
        return self.rawdata.find(">", i) + 1 or len(self.rawdata)


def html_tokens(html: str) -> Iterator[HtmlToken]:
    tokenizer = _Tokenizer()
    # What follows the last bracket is text, and the parser would search it again for each tag begun there.
    html, rest = html[: (end := html.rfind(">") + 1)], html[end:]
    tokenizer.feed(html)
    tokenizer.close()
    line_starts = [0, *(found.end() for found in re.finditer("\n", html))]
    places = [line_starts[line - 1] + column for (line, column), _, _ in tokenizer.starts]
    for (_, kind, name), start, end in zip(tokenizer.starts, places, [*places[1:], len(html)], strict=False):
        yield HtmlToken(kind, name, html[start:end])
    if rest:
        yield HtmlToken("text", "", rest)


def closed_tags(text: str) -> set[str]:
    """The names of the elements that are closed anywhere in a page's text."""
    return {name.lower() for name in _CLOSING_TAG.findall(text)}


def missing_closers(nodes: Iterable[Node], closed_later: Iterable[str] = ()) -> list[Node]:
    """End tags for the bold, coloured or linked text that these nodes leave open."""
    tags = [node for node in nodes if node.kind == "html"]
    if not tags:
        return []
    opened = Counter(tag.name for tag in tags if tag.name in _FORMATTING.difference(closed_later))
    opened -= Counter(name.lower() for tag in tags for name in _CLOSING_TAG.findall(tag.text))
    return [Node("html", tags[-1].line, text=f"</{name}>") for name in opened.elements()]


def tag_nodes(token: HtmlToken, line: int, closed: set[str]) -> list[Node]:
    """A tag or a comment. The node of a start tag has its attributes as `data`."""
    if token.kind == "comment":
        return []
    if token.kind not in ("start", "empty"):
        return [Node("html", line, text=token.source)]
    if token.kind == "start" and token.name not in _MAY_STAY_OPEN and token.name not in closed:
        advice = f"Close it with </{token.name}>, or put it in backticks."
        message = f"The tag <{token.name}> is never closed, so it is shown as typed. {advice}"
        return [Node("text", line, text=token.source), warning(line, message)]
    # A span is allowed anywhere, which a `td` is not.
    span = parse_html("<span" + token.source[len(token.name) + 1 :]).child
    attributes = {key: value or "" for key, value in span.attributes.items()} if span else {}
    # A browser would take `<div/>` for `<div>`.
    closer = [Node("html", line, text=f"</{token.name}>")] * (
        token.kind == "empty" and token.name not in VOID
    )
    source = token.source.removesuffix("/>") + ">" if closer else token.source
    return [Node("html", line, token.name, source, data=attributes), *closer]
