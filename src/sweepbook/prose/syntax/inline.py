"""The tokens within a paragraph, and raw HTML, as nodes."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from markdown_it.token import Token

from sweepbook.errors import BookError, Where
from sweepbook.prose.syntax.nodes import Node, warning
from sweepbook.prose.syntax.parser import html_text_tokens, inline_tokens
from sweepbook.prose.syntax.raw_html import closed_tags, html_tokens, missing_closers, tag_nodes
from sweepbook.prose.syntax.roles import role_nodes
from sweepbook.prose.syntax.tidy import attached
from sweepbook.prose.tex import read_subequations, split_at_intertext

MAX_DEPTH = 60
_WORD = r"[A-Za-z0-9_]"
_ADDRESS = re.compile(
    rf"(?<!{_WORD})(?:https?://|(?<![./@-])www\.(?=[\w-]+\.\w))"
    r"(?:[^\s<>()“”，。、；：！？（）]|\([^\s<>()]*+\))+(?<![.,;:!?'’\"\]*_])"
    r"|(?P<mail>(?<![A-Za-z0-9_.+/:-])[A-Za-z0-9_.+-]++@(?:[A-Za-z0-9-]++\.)+[A-Za-z]{2,}+(?![\d_-]|:\S))"
)
_VERBATIM = ("pre", "code", "svg", "math", "script", "style", "textarea")
_CONTAINERS = ("link", "inline_footnote")


def attributes_of(token: Token) -> dict[str, str]:
    return {name: str(value) for name, value in token.attrs.items()} | dict(token.meta.get("attributes", {}))


def push(stack: list[Node], node: Node, file: str) -> None:
    """Open a node within the innermost open one."""
    if len(stack) > MAX_DEPTH:
        message = f"This is nested more than {MAX_DEPTH} deep. Close what is open before it."
        raise BookError(message, Where(file, node.line))
    stack[-1].children.append(node)
    stack.append(node)


def _with_addresses(text: str, line: int) -> list[Node]:
    """Text in which a bare web or mail address is a link, as on GitHub."""
    nodes, place = [], 0
    for found in _ADDRESS.finditer(text):
        scheme = "mailto:" if found["mail"] else "http://" if found[0].startswith("www") else ""
        words = [Node("text", line, text=found[0])]
        link = Node("link", line, attrs={"href": scheme + found[0]}, children=words)
        nodes += [Node("text", line, text=text[place : found.start()]), link]
        place = found.end()
    return [*nodes, Node("text", line, text=text[place:])]


@dataclass
class InlineParser:
    """`env` keeps the file's link definitions, and `closed` names the HTML elements that the file closes."""

    env: dict[str, Any]
    closed: set[str] = field(default_factory=set)

    def parse(self, text: str, line: int) -> list[Node]:
        self.closed |= closed_tags(text)
        return self.nodes(inline_tokens(text, self.env), text, line)

    def formula(self, tex: str, line: int, form: str, attributes: dict[str, str]) -> list[Node]:
        """A formula's node; or several, for what LaTeX sets as several displays."""
        if group := read_subequations(tex):
            inner = self.parse(group.body, line + group.lines_above)
            return [Node("subequations", line, attrs={"id": group.label} | attributes, children=inner)]
        nodes: list[Node] = []
        for index, piece in enumerate(split_at_intertext(tex) if form == "display" else [tex]):
            if index % 2:
                nodes += self.parse(f" {piece} ", line)
            else:
                nodes.append(Node("maths", line, form, piece, {} if index else attributes))
            line += piece.count("\n")
        return nodes

    def raw_html(self, html: str, line: int) -> list[Node]:
        """A block of HTML, in whose text only formulas, references and live values count."""
        self.closed |= closed_tags(html)
        nodes: list[Node] = []
        verbatim = 0
        if html.lstrip().startswith("<!--") and "-->" not in html:
            return [
                warning(line, "This comment is never closed, so all after it is left out. End it with -->.")
            ]
        for token in html_tokens(html):
            if token.name in _VERBATIM and token.name in self.closed and token.kind != "empty":
                verbatim = max(verbatim + (-1 if token.kind == "end" else 1), 0)
            if token.kind == "text" and "<!--" in token.source and not verbatim:
                message = (
                    "This comment is not closed before the next blank line. Start it on a line of its own."
                )
                start = line + token.source.count("\n", 0, token.source.index("<!--"))
                raise BookError(message, Where(self.env["file"], start))
            if token.kind == "text" and not verbatim and re.search(r"[$\\{<]", token.source):
                nodes += self.nodes(html_text_tokens(token.source, self.env), token.source, line, linked=True)
            else:
                nodes += tag_nodes(token, line, self.closed)
            line += token.source.count("\n")
        return nodes + missing_closers(nodes, self.closed)

    def _leaves(self, token: Token, line: int, linked: bool) -> list[Node]:
        text = token.content
        match token.type:
            case "text" if not linked and ("://" in text or "www." in text or "@" in text):
                return _with_addresses(text, line)
            case "text" | "text_special":
                return [Node("text", line, text=text)] if text else []
            case "citation" if linked:
                return [Node("text", line, text=text)]
            case "softbreak":
                return [Node("text", line, text="\n")]
            case "maths":
                return self.formula(text, line, token.tag, attributes_of(token))
            case "image":
                described = self.nodes(token.children or [], text, line)
                return [Node("image", line, attrs=attributes_of(token), children=described)]
            case "code_inline" | "hardbreak":
                inner = [Node("text", line, text=text)]
                return [Node("element", line, token.tag, attrs=attributes_of(token), children=inner)]
            case "html_inline":
                return [node for tag in html_tokens(text) for node in tag_nodes(tag, line, self.closed)]
            case "role":
                return role_nodes(token.tag, text, line)
            case "unread":
                return [Node("text", line, text=text), warning(line, token.info)]
        return [Node(token.type, line, token.tag, text, attributes_of(token))]

    def nodes(self, tokens: Sequence[Token], text: str, first: int, linked: bool = False) -> list[Node]:
        """The nodes of `text`, which starts on the line `first` and was cut into `tokens`."""
        breaks = [found.start() for found in re.finditer("\n", text)]
        stack, links, warned = [Node("page", first)], int(linked), set[int]()
        for token in tokens:
            line = first + bisect_left(breaks, token.meta.get("at", 0))
            if token.type in ("link_open", "link_close"):
                links += token.nesting
            elif token.type == "html_inline" and re.match(r"</?a[\s>]", token.content, re.IGNORECASE):
                links = max(links + (-1 if token.content[1] == "/" else 1), 0)
            elif token.type == "unread":
                # One slip tends to leave a run of things unread, and the first says it best.
                token.type = "text_special" if warned & {line, line - 1} else token.type
                warned.add(line)
            if token.nesting > 0:
                kind = token.type.removesuffix("_open")
                opened = Node(
                    kind if kind in _CONTAINERS else "element", line, token.tag, "", attributes_of(token)
                )
                push(stack, opened, self.env["file"])
            elif token.nesting < 0:
                done = stack.pop()
                done.attrs |= attributes_of(token)
                done.children = attached(done.children)
            else:
                stack[-1].children += self._leaves(token, line, bool(links))
        return attached(stack[0].children + missing_closers(stack[0].children))
