"""A page's XHTML, made fit for print: nothing in it moves, folds, or is fetched from elsewhere."""

import re
from collections.abc import Callable
from html import escape, unescape
from typing import NamedTuple
from urllib.parse import unquote

from sweepbook.prose.markup import PIECE, attributes_of, plain_text, start_tag

# Only a live page can use these, or what they hold.
_DROPPED = frozenset(
    ["base", "button", "canvas", "dialog", "input", "link", "meta", "select", "source", "template", "track"]
)
_RENAMED = {
    "details": ("div", "fold"),
    "summary": ("div", "fold-title"),
    "form": ("div", ""),
    "noscript": ("span", ""),
    "label": ("span", ""),
    "picture": ("span", ""),
}
_MEDIA = {"video": "src", "audio": "src", "object": "data"}
_NAMES_IDS = ("id", "aria-labelledby", "aria-describedby", "headers")
_IDLE = re.compile(r"srcset|sizes|tabindex|target|download|contenteditable|data-(?:slot|html|case|state)")
_WEB_LINK = re.compile(r'<a\b[^>]* href="(https?://[^"]*)"[^>]*>(.*?)</a>', re.DOTALL)


class Addresses(NamedTuple):
    """How a medium writes a page's ids, links and images. "" stands for one that it cannot have."""

    id: Callable[[str], str]
    link: Callable[[str], str]
    image: Callable[[str], str]


def _rewritten(name: str, given: dict[str, str], addresses: Addresses) -> tuple[str, dict[str, str], str]:
    """An element's name and attributes, and any words that stand in for it."""
    attributes = {key: value for key, value in given.items() if not _IDLE.fullmatch(key)}
    for key in attributes.keys() & _NAMES_IDS:
        names = [attributes[key]] if key == "id" else attributes[key].split()
        attributes[key] = " ".join(map(addresses.id, names))
    plain = {key: value for key, value in attributes.items() if key in ("id", "class", "lang", "style")}
    if name in _RENAMED:
        name, kind = _RENAMED[name]
        return name, {"class": kind, **plain} if kind else plain, ""
    if name in _MEDIA:
        link = addresses.link(attributes.get(_MEDIA[name], ""))
        return ("a", plain | {"href": link}, f"{link} ") if link else ("span", plain, "")
    if name == "a" and "href" in attributes:
        link = addresses.link(attributes["href"])
        return ("a", attributes | {"href": link}, "") if link else ("span", plain, "")
    if name == "img":
        if source := addresses.image(attributes.get("src", "")):
            return name, attributes | {"src": source}, ""
        return "span", plain | {"class": "missing-image"}, attributes.get("alt", "")
    return name, attributes, ""


def static_html(xhtml: str, addresses: Addresses) -> str:
    """`xhtml` must be well formed. MathML and SVG pass through as they are."""
    out: list[str] = []
    ends: list[str] = []
    foreign = dropped = 0
    for piece in PIECE.finditer(xhtml):
        name, empty = piece["tag"], (piece["attributes"] or "").endswith("/")
        step = -1 if piece["closing"] else int(bool(name) and not empty)
        if dropped or (name in _DROPPED and not foreign):
            dropped += step
        elif foreign or name in ("svg", "math"):
            foreign += step
            out.append(piece[0])
        elif piece["closing"]:
            out.append(ends.pop())
        elif name:
            written, attributes, words = _rewritten(name, attributes_of(piece["attributes"]), addresses)
            out.append(start_tag(written, attributes) + escape(words))
            if not out[-1].endswith(" />"):
                (out if empty else ends).append(f"</{written}>")
        else:
            out.append(piece[0])
    return "".join(out)


def with_addresses(xhtml: str) -> str:
    """Paper cannot be clicked, so a link's address follows it, unless its words say as much."""

    def spelt(link: re.Match[str]) -> str:
        words, address = unquote(plain_text(link[2]).removeprefix("doi:")), unquote(unescape(link[1]))
        told = words in ("", address) or ("." in words and words in address)
        if told or re.match(r'<a [^>]*class="(?:state|code)"', link[0]):
            return link[0]
        return f'{link[0]} <span class="address">({link[1]})</span>'

    return _WEB_LINK.sub(spelt, xhtml)
