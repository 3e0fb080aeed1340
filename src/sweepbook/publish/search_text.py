"""A page as search reads it: plain text, cut into sections that run from one heading to the next."""

import re
from typing import NamedTuple
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser

from sweepbook.prose import RenderedPage
from sweepbook.prose.mathml import math_as_text

_UNREAD = (
    "script, style, noscript, template, button, [hidden], "
    "[aria-hidden=true]:not(.plot, .plot *), .tools, .kicker, .settings, .show-state, "
    ".when-closed, .when-open"
)
_BLOCKS = "p, br, li, div, td, th, dd, dt, summary, label, legend, option, figcaption, pre"
_HEADINGS = ":is(h1, h2, h3, h4, h5, h6)[id]"
_CUT = "\x1e"
"""A control character that stands before and after each heading in the page's text."""
_HAS_WORD = re.compile(r"[^\W\d_]")


class Section(NamedTuple):
    """`trail` names the headings that the section stands under."""

    url: str
    trail: str
    heading: str
    text: str


def _readable(html: str) -> LexborHTMLParser:
    """The page less what is hidden, or is there to be worked and not read."""
    tree = LexborHTMLParser(html.replace(_CUT, " "))
    # Formulas are most of a page's elements, so they go before anything else is looked for.
    for node in reversed(tree.css(".katex")):
        math = node.css_first("math")
        node.insert_before(math_as_text(math) if math else "")
        node.decompose(recursive=False)
    # Inner elements go first, and each only once.
    for node in reversed(tree.css(f":is({_UNREAD})")):
        node.decompose(recursive=False)
    # Of a plot, only its labels are worth finding, and not the numbers on its axes.
    for node in tree.css(".plot"):
        node.replace_with(" ".join(filter(_HAS_WORD.search, node.text(separator="\n").split("\n"))))
    for node in tree.css(_BLOCKS):
        node.insert_after(" ")
    return tree


def sections(page: RenderedPage) -> list[Section]:
    url, title = quote(page.page.url), page.page.title
    anchors = {f"{ill.id}--title": ill.id for ill in page.illustrations}
    tree = _readable(str(page.html))
    headings = tree.css(_HEADINGS)
    for node in headings:
        node.insert_before(_CUT)
        node.insert_after(_CUT)
    opening, *texts = (" ".join(text.split()) for text in tree.text().split(_CUT))

    found = [Section(url, "", title, opening)] if opening else []
    above = {"h1": title}
    for node, heading, text in zip(headings, texts[::2], texts[1::2], strict=True):
        level, id = node.tag or "", node.id or ""
        above = {tag: name for tag, name in above.items() if tag < level}
        found.append(
            Section(f"{url}#{quote(anchors.get(id, id))}", " › ".join(above.values()), heading, text)
        )
        above[level] = heading
    return found
