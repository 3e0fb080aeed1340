"""A page's HTML, made fit for print: nothing in it moves, folds, or is fetched from elsewhere."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from sweepbook.publish.html_tree import attribute, new_element, rename

# Only a live page can use these, or what they hold.
_DROPPED = (
    "base, button, canvas, dialog, input, link, meta, script, "
    "select, source, style, template, textarea, track"
)
_IDLE_ATTRIBUTES = (
    *("srcset", "sizes", "tabindex", "target", "download", "contenteditable", "loading"),
    *("data-slot", "data-html", "data-case", "data-state"),
)
_RENAMED = {
    "details": ("div", "fold"),
    "summary": ("div", "fold-title"),
    "form": ("div", ""),
    "noscript": ("span", ""),
    "label": ("span", ""),
    "picture": ("span", ""),
}
_MEDIA = {"video": "src", "audio": "src", "iframe": "src", "embed": "src", "object": "data"}
_ID_LISTS = ("aria-labelledby", "aria-describedby", "headers")


class Addresses(NamedTuple):
    """How a medium writes a page's ids, links and images. "" stands for one that it cannot have."""

    id: Callable[[str], str]
    link: Callable[[str], str]
    image: Callable[[str], str]


def _select(body: LexborNode, selector: str) -> list[LexborNode]:
    """The elements of HTML that match. MathML and SVG are left as they are."""
    return body.css(f":is({selector}):not(svg, svg *, math, math *)")


def _plain(node: LexborNode) -> dict[str, str]:
    """The attributes that suit any element."""
    return {key: attribute(node, key) for key in node.attributes if key in ("id", "class", "lang", "style")}


def _link_to_media(node: LexborNode, addresses: Addresses) -> None:
    sources = [attribute(node, _MEDIA[node.tag or ""]), *(attribute(n, "src") for n in node.css("source"))]
    link = addresses.link(next(filter(None, sources), ""))
    if link:
        node.insert_before(new_element(node, "a", _plain(node) | {"href": link}, link))
        node.decompose(recursive=False)
    else:
        rename(node, "span", _plain(node))


def make_static(body: LexborNode, addresses: Addresses) -> None:
    for node in _select(body, "a[name]"):
        node.attrs["id"] = attribute(node, "id") or attribute(node, "name")
        del node.attrs["name"]
    for node in _select(body, "[id]"):
        node.attrs["id"] = addresses.id(attribute(node, "id"))
    for key in _ID_LISTS:
        for node in _select(body, f"[{key}]"):
            node.attrs[key] = " ".join(map(addresses.id, attribute(node, key).split()))
    for node in _select(body, ", ".join(f"[{key}]" for key in _IDLE_ATTRIBUTES)):
        for key in node.attributes.keys() & _IDLE_ATTRIBUTES:
            del node.attrs[key]
    for node in _select(body, "a[href]"):
        if link := addresses.link(attribute(node, "href")):
            node.attrs["href"] = link
        else:
            rename(node, "span", _plain(node))
    for node in _select(body, ", ".join(_MEDIA)):
        _link_to_media(node, addresses)
    for node in _select(body, _DROPPED):
        node.decompose(recursive=False)
    for node in _select(body, ", ".join(_RENAMED)):
        name, kind = _RENAMED[node.tag or ""]
        rename(node, name, {"class": kind, **_plain(node)} if kind else _plain(node))
    for node in _select(body, "img"):
        if source := addresses.image(attribute(node, "src")):
            node.attrs["src"] = source
        else:
            attributes = _plain(node) | {"class": "missing-image"}
            node.replace_with(new_element(node, "span", attributes, attribute(node, "alt")))


def spell_addresses(body: LexborNode) -> None:
    """Paper cannot be clicked, so a link's address follows it, unless its words say as much."""
    for link in body.css('a:is([href^="http://"], [href^="https://"]):not(.state, .code)'):
        words, address = unquote(link.text().strip().removeprefix("doi:")), attribute(link, "href")
        if words not in ("", unquote(address)) and not ("." in words and words in unquote(address)):
            link.insert_after(new_element(link, "span", {"class": "address"}, f"({address})"))
            link.insert_after(" ")
