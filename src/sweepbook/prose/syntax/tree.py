"""The parser's flat tokens as a tree, with each `///` paired."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from markdown_it.token import Token

from sweepbook.errors import BookError, Where
from sweepbook.prose.markup import PIECE
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.parser import html_text_tokens, inline_tokens, page_tokens
from sweepbook.prose.syntax.quarto import with_titles
from sweepbook.prose.syntax.tidy import attached, tidied

MAX_DEPTH = 60
EMPTY_BLOCKS = ("controls", "readouts", "checks")
# Blocks that cannot stand right inside the key, and so show that its closer was forgotten.
_SIBLINGS = {
    "when": ("when", "otherwise"),
    "otherwise": ("when", "otherwise"),
    **dict.fromkeys(
        ("predict", "figure", "sentence", "question", "alt", "case"),
        ("predict", "figure", "sentence", "question", "controls", "checks"),
    ),
}
_KINDS = {"paragraph": "paragraph", "heading": "heading", "link": "link", "table": "table"}
_ADDRESS = re.compile(r"\bhttps?://(?:[^\s<>()“”]|\([^\s<>()]*+\))+(?<![.,;:!?'’\"\]])")
_STRAY = re.compile(r"^[ \t]*///+(?: *[a-z-]+ *(?:\|.*)?)?$", re.MULTILINE)


def _attributes(token: Token) -> dict[str, str]:
    return {name: str(value) for name, value in token.attrs.items()} | dict(token.meta.get("attributes", {}))


def _with_addresses(text: str, line: int) -> list[Node]:
    """Text in which a bare web address is a link, as on GitHub."""
    nodes, place = [], 0
    for found in _ADDRESS.finditer(text):
        link = Node("link", line, attrs={"href": found[0]}, children=[Node("text", line, text=found[0])])
        nodes += [Node("text", line, text=text[place : found.start()]), link]
        place = found.end()
    return [*nodes, Node("text", line, text=text[place:])]


@dataclass(frozen=True)
class PageParser:
    """One file's parser. `env` keeps its link definitions for titles and options, which are read later."""

    file: str
    language: str
    env: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.env.update(file=self.file, language=self.language)

    def page(self, text: str) -> Node:
        root = self._blocks(page_tokens(text, self.env))
        self.env.pop("masked", None)
        for node in root.walk():
            node.children[:] = tidied(node.children)
        for node in list(root.walk()):
            node.children[:] = attached(node.children)
        return root

    def inline(self, text: str, line: int) -> list[Node]:
        return self._spans(inline_tokens(text, self.env), text, line)

    def _push(self, stack: list[Node], node: Node) -> None:
        if len(stack) > MAX_DEPTH:
            raise BookError(
                f"This is nested more than {MAX_DEPTH} deep. Close what is open before it.",
                Where(self.file, node.line),
            )
        stack[-1].children.append(node)
        stack.append(node)

    def _unclosed(self, block: Node, before: str, closer: str) -> BookError:
        return BookError(
            f"The block '{block.name}' is not closed {before}. End it with '{closer}' alone on a line.",
            Where(self.file, block.line),
        )

    def _blocks(self, tokens: Sequence[Token]) -> Node:
        stack = [Node("page", 1)]
        closers: dict[Node, str] = {}
        line = 1
        for token in tokens:
            top, line = stack[-1], token.map[0] + 1 if token.map else line
            if token.type == "closer":
                if top not in closers:
                    raise BookError(
                        "This '///' closes no block. Remove it, or put it level with its opener.",
                        Where(self.file, line),
                    )
                stack.pop()
                if closers[top] == ":::":
                    stack[-1].children[-1] = with_titles(top)
            elif top.is_block(*EMPTY_BLOCKS) or (token.type == "opener" and _ends(top, token.tag, stack)):
                raise self._unclosed(top, f"before line {line}", closers.get(top, "///"))
            elif token.nesting < 0:
                if top in closers:
                    raise self._unclosed(
                        top, "within the list, quotation or note that holds it", closers[top]
                    )
                stack.pop()
            elif token.nesting > 0 or token.type == "opener":
                self._push(stack, _opened(token, line))
                if token.type == "opener":
                    closers[stack[-1]] = token.markup or "///"
            else:
                top.children.extend(self._leaves(token, line))
        if len(stack) > 1:
            raise self._unclosed(
                stack[-1], "by the end of the page, or one inside it is not", closers[stack[-1]]
            )
        return stack[0]

    def _leaves(self, token: Token, line: int) -> list[Node]:
        if token.type == "inline":
            if "///" in token.content and (stray := _STRAY.search(token.content)):
                where = Where(self.file, line + token.content.count("\n", 0, stray.start()))
                raise BookError("This '///' is indented, so it reads as text. Move it to the left.", where)
            return self._spans(token.children or [], token.content, line)
        if token.type == "html_block":
            return self._raw(token.content, line)
        if token.type == "fence" and token.info.strip() in ("math", "{math}"):
            return [
                Node("paragraph", line, "p", children=[Node("maths", line + 1, "display", token.content)])
            ]
        if token.type in ("fence", "code_block"):
            return [Node("code", line, token.info.strip(), token.content)]
        return [Node("element", line, token.tag)]

    def _raw(self, html: str, line: int) -> list[Node]:
        nodes, hidden = [], 0
        for piece in PIECE.finditer(html):
            text = piece[0]
            if (piece["tag"] or "").lower() in ("pre", "code", "svg", "math"):
                hidden = max(hidden + (-1 if piece["closing"] else 1), 0)
            if piece["text"] and not hidden and re.search(r"[$\\{]", text):
                nodes += self._spans(html_text_tokens(text), text, line, linked=True)
            else:
                nodes.append(Node("html", line, text=text))
            line += text.count("\n")
        return nodes

    def _spans(self, tokens: Sequence[Token], text: str, first: int, linked: bool = False) -> list[Node]:
        breaks = [found.start() for found in re.finditer("\n", text)]
        stack, links = [Node("page", first)], int(linked)
        for token in tokens:
            line = first + bisect_left(breaks, token.meta.get("at", 0))
            kind, nodes = token.type, stack[-1].children
            if kind in ("link_open", "link_close"):
                links += token.nesting
            elif kind == "html_inline" and re.match(r"</?a[\s>]", token.content, re.IGNORECASE):
                links = max(links + (-1 if token.content[1] == "/" else 1), 0)
            if token.nesting > 0:
                self._push(stack, _opened(token, line))
            elif token.nesting < 0:
                stack.pop().attrs.update(_attributes(token))
            elif kind == "text" and "://" in token.content and not links:
                nodes += _with_addresses(token.content, line)
            elif kind in ("text", "text_special", "softbreak") or (kind == "citation" and links):
                if kind == "softbreak" or token.content:
                    nodes.append(Node("text", line, text=token.content or "\n"))
            elif kind == "image":
                described = self._spans(token.children or [], token.content, line)
                nodes.append(Node("image", line, attrs=_attributes(token), children=described))
            elif kind in ("code_inline", "hardbreak"):
                inner = [Node("text", line, text=token.content)]
                nodes.append(Node("element", line, token.tag, attrs=_attributes(token), children=inner))
            else:
                nodes.append(
                    Node(kind.removesuffix("_inline"), line, token.tag, token.content, _attributes(token))
                )
        return stack[0].children


def _ends(top: Node, name: str, stack: list[Node]) -> bool:
    if name == "illustration":
        return any(node.is_block("illustration") for node in stack)
    return top.kind == "block" and name in _SIBLINGS.get(top.name, ())


def _opened(token: Token, line: int) -> Node:
    kind = token.type.removesuffix("_open")
    if kind in ("opener", "container"):
        return Node(
            "block", line, token.tag, token.content, token.meta["options"], lines=token.meta.get("lines", {})
        )
    if kind == "alert":
        return Node("block", line, "admonition", attrs={"type": token.info.lower()})
    if kind == "footnote_reference":
        return Node("footnote", line, token.meta["label"])
    name = "" if token.hidden else token.tag
    node = Node(_KINDS.get(kind, "element"), line, name, token.meta.get("source", ""), _attributes(token))
    if "checked" in token.meta:
        node.children.append(Node("text", line, text="☑ " if token.meta["checked"] else "☐ "))
    return replace(node, kind="dropped") if kind == "alert_title" else node
