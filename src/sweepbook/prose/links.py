"""Links and images: from the address that an author typed to the one that the medium needs."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, quote, unquote

from sweepbook.errors import BookError, suggest
from sweepbook.prose import references
from sweepbook.prose.live import Scope
from sweepbook.prose.manuscript import Manuscript
from sweepbook.prose.markup import element, start_tag
from sweepbook.prose.normalize_html import modernized_tag
from sweepbook.prose.page import CONTENT, words_of
from sweepbook.prose.page_labels import loose_id
from sweepbook.prose.syntax.nodes import Node

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_MYST_SCHEME = re.compile(r"(?:project|path):")
# What Sphinx may mean by `plot.*`, best first.
_IMAGE_SUFFIXES = ("svg", "png", "gif", "jpg", "jpeg")


def relative(from_url: str, to_url: str, fragment: str = "") -> str:
    """The address of one file of the site from another."""
    anchor = "#" + quote(fragment, safe=":") if fragment else ""
    if from_url == to_url and anchor:
        return anchor
    return quote(posixpath.relpath("/" + to_url, "/" + posixpath.dirname(from_url))) + anchor


def addresses(manuscript: Manuscript, extra_files: Iterable[str]) -> dict[str, str]:
    """Every path by which a link may name something, and that thing's URL."""
    known = {file: file for file in (*manuscript.files, *manuscript.made, *extra_files)}
    for page in manuscript.pages:
        source = page.source.removeprefix(f"{CONTENT}/")
        stem = posixpath.splitext(source)[0]
        known |= {source: page.url, page.url: page.url}
        names = [stem, f"{stem}.html", str(page.meta.get("permalink") or stem).strip("/")]
        for name in (
            [*names, posixpath.dirname(page.url)] if posixpath.basename(page.url) == "index.html" else names
        ):
            known.setdefault(name, page.url)
    known.setdefault("", "index.html")
    return {unicodedata.normalize("NFC", name or "."): url for name, url in known.items()}


def _readings(page_url: str, path: str) -> Iterator[str]:
    """What a path may mean, likeliest first."""
    if path.startswith("/"):
        yield path[1:]
        yield path[1:].partition("/")[2] or path[1:]  # Less the repository's name, or `content`.
    else:
        yield posixpath.join(posixpath.dirname(page_url), path)
        if path.startswith("../"):
            yield posixpath.join(page_url, path)  # MkDocs publishes each page as a folder.


def _names(renderer: PageRenderer, path: str) -> list[str]:
    """The keys of `addresses` that a path may stand for."""
    readings = _readings(renderer.page.url, unquote(path).replace("\\", "/"))
    names = [unicodedata.normalize("NFC", posixpath.normpath(reading)) for reading in readings]
    return (
        [name[:-1] + suffix for name in names for suffix in _IMAGE_SUFFIXES] if path.endswith(".*") else names
    )


def _target(renderer: PageRenderer, path: str, line: int, what: str) -> str | None:
    """The URL of a page or a file. A miss is a warning."""
    known, tried = renderer.book.addresses, _names(renderer, path)
    url = next((known[name] for name in tried if name in known), None)
    if url is None:
        alike = (name for name in known if posixpath.splitext(name)[1] == posixpath.splitext(tried[0])[1])
        renderer.warn(
            f"The {what} '{unquote(path)}' is not in {CONTENT}/.", line, lambda: suggest(tried[0], alike)
        )
    return url


def _anchor(renderer: PageRenderer, url: str, fragment: str, line: int) -> tuple[str, str]:
    """The page and id that a fragment means. A label is found on whichever page has it."""
    if not fragment or not (labels := renderer.labels_on(url)):
        return url, fragment
    if id := labels.anchors.get(fragment) or labels.anchors.get(loose_id(fragment)):
        return url, id
    if url == renderer.page.url and references.exists(renderer, fragment):
        label = references.find(renderer, fragment, line)
        return (label.url, label.id) if label else (url, "")
    if fragment != "top":
        renderer.unseen_anchors.append((url, fragment, line))
    return url, fragment if renderer.medium.interactive else ""


def _state(renderer: PageRenderer, query: str, url: str, line: int, scope: Scope | None) -> dict[str, str]:
    """Check a link such as `?cooling.t=0.1`. Within that illustration it moves the controls in place."""
    named: dict[str, dict[str, str]] = {}
    for key, stop in parse_qsl(query):
        id, _, control = key.rpartition(".")
        named.setdefault(id, {})[control] = stop
    if not named or not (labels := renderer.labels_on(url)):
        return {}
    sweeps = {labels.ids[node]: renderer.sweep_of(node) for node in labels.page.tree.blocks("illustration")}
    for id, settings in named.items():
        if id and id not in sweeps:
            message = f"This link sets a control of '{id}', which is no illustration on {url}."
            renderer.warn(message, line, partial(suggest, id, sweeps))
        elif not id and (
            meant := [each for each, sweep in sweeps.items() if settings.keys() & sweep.grid.names]
        ):
            renderer.warn(f"This link names no illustration. Write ?{meant[0]}.{query}.", line)
        try:
            state = sweeps[id].grid.find(settings) if id in sweeps else None
        except BookError as error:
            renderer.warn(f"This link names no state of '{id}': {error.message}", line)
            continue
        if (
            state is not None
            and url == renderer.page.url
            and scope
            and scope.placed
            and scope.placed.id == id
        ):
            return {"class": "show-state", "data-state": ",".join(map(str, state))}
    return {}


def _as_label(renderer: PageRenderer, href: str) -> str:
    """An address without MyST's schemes, and with a `#` if it names a label and no file."""
    href = _MYST_SCHEME.sub("", href, count=1) if _MYST_SCHEME.match(href) else href
    is_label = href and not href.startswith("#") and references.exists(renderer, unquote(href))
    return (
        f"#{href}" if is_label and renderer.book.addresses.keys().isdisjoint(_names(renderer, href)) else href
    )


def _destination(
    renderer: PageRenderer, href: str, line: int, scope: Scope | None, download: bool = False
) -> dict[str, str]:
    """A link's attributes. In print, one that leads nowhere has none. A `download` is never a page."""
    on_web = renderer.medium.interactive
    if _EXTERNAL.match(href):
        return {"href": "https:" + href if href.startswith("//") and not on_web else href}
    rest, _, fragment = href.partition("#")
    path, _, query = rest.partition("?")
    if files := download and [name for name in _names(renderer, path) if name in renderer.book.files]:
        return {"href": renderer.address(files[0])}
    url = _target(renderer, path, line, "link's target") if path else renderer.page.url
    if url is None:
        return {"href": href} if on_web else {}
    url, fragment = _anchor(renderer, url, unquote(fragment), line)
    address, moves = renderer.address(url, fragment), _state(renderer, query, url, line, scope)
    if query:
        address = address.replace("#", f"?{query}#", 1) if "#" in address else f"{address}?{query}"
        return {"href": address, **moves} if on_web else {"href": address}
    return {"href": address} if address else {}


def _title_of(renderer: PageRenderer, href: str, line: int) -> str:
    """The words for a link that has none: its page's title, or else its address."""
    names = _names(renderer, href.partition("#")[0])
    url = next((renderer.book.addresses[name] for name in names if name in renderer.book.addresses), "")
    if not (labels := renderer.labels_on(url)):
        return escape(unquote(href))
    tops = [node for node in labels.page.tree.children if node.kind == "heading" and node.name == "h1"]
    return references.quoted_title(renderer, tops[0].children, line) if tops else escape(labels.page.title)


def link(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    href = _as_label(renderer, node.attrs["href"])
    if not node.children and references.exists(renderer, name := unquote(href.partition("#")[2])):
        return references.link(renderer, name, node.line)
    attributes = {key: value for key, value in renderer.attributes(node).items() if key != "href"}
    attributes |= _destination(renderer, href, node.line, scope, "download" in attributes)
    is_wordless = not node.children and href and "id" not in attributes
    words = _title_of(renderer, href, node.line) if is_wordless else renderer.html(node.children, scope)
    return element("a" if "href" in attributes else "span", attributes, words)


def _image_tag(renderer: PageRenderer, attributes: dict[str, str], line: int) -> str:
    """An `<img>`, or its description where the medium cannot hold it."""
    source, described = attributes["src"], escape(attributes.get("alt", ""))
    if _EXTERNAL.match(source):
        return start_tag(*modernized_tag("img", attributes))
    if url := _target(renderer, re.split("[?#]", source)[0], line, "image"):
        renderer.images[url] = None
        attributes = attributes | {"src": renderer.address(url)}
    elif not renderer.medium.interactive:
        return element("span", {"class": "missing-image"}, described)
    return start_tag(*modernized_tag("img", attributes))


def image(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    attributes = renderer.attributes(node)
    attributes["alt"] = attributes.pop("fig-alt", "") or attributes.get("alt") or words_of(node)
    if attributes.pop("fig-align", "") == "center":
        attributes["class"] = f"centred {attributes.get('class', '')}".strip()
    return _image_tag(renderer, attributes, node.line)


def raw(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    """A piece of the author's own HTML, whose addresses are checked and mapped like any other."""
    renderer.has_raw_html = True
    attributes = dict(node.data or {})
    if node.name == "img" and "src" in attributes:
        return _image_tag(renderer, attributes, node.line)
    if node.name == "a" and "href" in attributes:
        href = attributes.pop("href")
        return start_tag(
            "a", _destination(renderer, href, node.line, scope, "download" in attributes) | attributes
        )
    source = attributes.get("src", "") if node.name in ("audio", "video", "source", "track") else ""
    if source and not _EXTERNAL.match(source):
        path, _, fragment = source.partition("#")
        if url := _target(renderer, path, node.line, "file"):
            return start_tag(
                node.name, attributes | {"src": renderer.address(url) + f"#{fragment}" * bool(fragment)}
            )
    return node.text
