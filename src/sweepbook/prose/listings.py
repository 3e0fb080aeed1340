"""Code listings, highlighted by Pygments with CSS classes."""

from __future__ import annotations

import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from sweepbook.prose.live import Scope
from sweepbook.prose.syntax.nodes import Node

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from sweepbook.prose.renderer import PageRenderer

_LANGUAGE = re.compile(r"\{?\s*\.?([\w+#-]++)(?!=)")
_OPTION = re.compile(r"""([\w-]++)=(?:"([^"]*+)"|'([^']*+)'|([^\s"'{}]++))""")
# A cell's options in MyST: lines of `:key: value`, or YAML between two rules.
_CELL_OPTIONS = re.compile(r"---\n.*?\n---\n|(?::[\w-]++:[^\n]*+\n)*+", re.DOTALL)
_REMOVED = re.compile(r"remove[-_](?:cell|input)")
_PLAIN = ("", "text", "txt", "plain", "none", "mermaid")


@cache
def _lexer(language: str) -> Lexer | None:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(re.sub(r"^ipython\d?$", "python", language), stripnl=False)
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
    """A fence, or a cell on a page that runs none."""
    info, code = node.name, node.text
    if info.startswith("{code-cell}"):
        options_end = found.end() if (found := _CELL_OPTIONS.match(code)) else 0
        if _REMOVED.search(code, 0, options_end):
            return ""
        info, code = info.removeprefix("{code-cell}").strip() or "python", code[options_end:].lstrip("\n")
    renderer.has_code = True
    options = node.data or {key: "".join(value) for key, *value in _OPTION.findall(info)}
    language = named[1].lower() if (named := _LANGUAGE.match(info)) else ""
    body = highlighted(code, language, options.get("hl_lines", ""))
    title = options.get("title") or options.get("filename", "")
    return renderer.fill("_code", scope, body=body, language=language, title=title)
