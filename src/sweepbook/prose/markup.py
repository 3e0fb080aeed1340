"""Reading and writing HTML tags."""

import re
from collections.abc import Mapping
from html import escape, unescape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sweepbook.prose.mathml import math_as_text

VOID = frozenset(
    {
        "area",
        "base",
        "br",
        "col",
        "embed",
        "hr",
        "img",
        "input",
        "link",
        "meta",
        "param",
        "source",
        "track",
        "wbr",
    }
)


def start_tag(name: str, attributes: Mapping[str, str], closed: bool = False) -> str:
    written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{written}{' /' if closed or name in VOID else ''}>"


def element(name: str, attributes: Mapping[str, str], content: str = "") -> str:
    return start_tag(name, attributes) + ("" if name in VOID else f"{content}</{name}>")


def parse_html(html: str) -> LexborNode:
    """Some HTML as a browser reads it, within a `body`."""
    body = LexborHTMLParser(f"<!doctype html><body>{html}").body
    assert body
    return body


def plain_text(html: str) -> str:
    """What some HTML says, on one line."""
    if "<" in html:
        body = parse_html(html)
        for unseen in body.css(".katex-html, script, style"):
            unseen.decompose()
        for formula in body.css("math"):
            formula.replace_with(math_as_text(formula))
        for block in body.css("p, br, li, div"):
            block.insert_before(" ")
            block.insert_after(" ")
    return re.sub(r"[ \t\n]+", " ", body.text() if "<" in html else unescape(html)).strip()


def ids_in(html: str) -> list[str]:
    return [node.id or "" for node in parse_html(html).css("[id]")]
