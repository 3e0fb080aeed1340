"""Code listings, highlighted by Pygments with CSS classes."""

from __future__ import annotations

import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from sweepbook.prose.live import Scope
from sweepbook.prose.markup import attributes_of
from sweepbook.prose.syntax.nodes import Node

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from sweepbook.prose.renderer import PageRenderer

_LANGUAGE = re.compile(r"\{?\s*\.?([\w+#-]++)(?!=)")
_PLAIN = ("", "text", "txt", "plain", "none", "mermaid")


@cache
def _lexer(language: str) -> Lexer | None:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


def highlighted(code: str, language: str, marked: str = "") -> str:
    """The HTML of some code. `marked` lists lines to stress, as in `2 4-6`."""
    if language in _PLAIN or not (lexer := _lexer(language)):
        return escape(code, quote=False)
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter

    lines = highlight(code, lexer, HtmlFormatter(nowrap=True)).splitlines(keepends=True)
    for first, last in re.findall(r"(\d+)(?:-(\d+))?", marked):
        for index in range(max(int(first) - 1, 0), min(int(last or first), len(lines))):
            lines[index] = f'<span class="hll">{lines[index]}</span>'
    return "".join(lines)


def listing(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    renderer.has_code = True
    named, options = _LANGUAGE.match(node.name), attributes_of(node.name)
    language = named[1].lower() if named else ""
    body = highlighted(node.text, language, options.get("hl_lines", ""))
    return renderer.fill("_code", scope, body=body, language=language, title=options.get("title", ""))
