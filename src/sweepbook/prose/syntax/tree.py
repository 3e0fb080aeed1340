"""A file's Markdown as a tree: the parser's flat tokens, with each `///` and `:::` paired."""

import hashlib
import re
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import orjson
from markdown_it.token import Token

from sweepbook.errors import BookError, Where
from sweepbook.prose.syntax import myst
from sweepbook.prose.syntax.conditions import Pruner, check_profile_option, conditions_of
from sweepbook.prose.syntax.directives import Directives
from sweepbook.prose.syntax.inline import InlineParser, attributes_of, push
from sweepbook.prose.syntax.nodes import Node, as_data, from_data, warning
from sweepbook.prose.syntax.parser import page_tokens
from sweepbook.prose.syntax.quarto import from_div
from sweepbook.prose.syntax.raw_html import closed_tags
from sweepbook.prose.syntax.spans import read_attributes
from sweepbook.prose.syntax.tidy import tidy

Dialect = Literal["markdown", "myst", "quarto", "jupyter"]

MAX_INCLUDED = 2000
_EMPTY_BLOCKS = ("controls", "readouts", "checks")
# Blocks that cannot stand right inside the key, and so show that its closer was forgotten.
_SIBLINGS = {
    "when": ("when", "otherwise"),
    "otherwise": ("when", "otherwise"),
    **dict.fromkeys(
        ("predict", "figure", "sentence", "question", "alt", "case"),
        ("predict", "figure", "sentence", "question", "controls", "checks"),
    ),
}
_OWN_KINDS = ("paragraph", "heading", "table", "table_caption")
_STRAY = re.compile(r"^[ \t]*///+(?: *[a-z-]+ *(?:\|.*)?)?$", re.MULTILINE)


class PageParser:
    """One file's parser. It keeps the file's link definitions for titles and options, which are read later.

    Every dialect reads all syntax, and settles only what is ambiguous, such as a line that starts with `%`.
    Blocks that belong to no profile in `chosen` are cut. Files can be included from within `root`.
    `known` keeps trees between builds.
    """

    def __init__(
        self,
        file: str,
        language: str,
        dialect: Dialect = "markdown",
        chosen: Iterable[str] = (),
        root: Path | None = None,
        known: MutableMapping[str, str] | None = None,
    ) -> None:
        self.file, self.dialect, self.root = file, dialect, root
        self._known = known
        self.reads_files = False
        """Whether it has looked for another file, be that there or not."""
        self.included: list[str] = []
        self._including = [file]
        self._env: dict[str, Any] = {"file": file, "language": language, "dialect": dialect}
        self._inline, self._pruner = InlineParser(self._env), Pruner(file, chosen)

    @property
    def profiles(self) -> set[str]:
        """Every profile that the file's blocks name, in lower case."""
        return self._pruner.named

    @property
    def cut(self) -> list[Node]:
        """All that this edition leaves out."""
        return self._pruner.cut

    @property
    def other_targets(self) -> set[str]:
        """The illustrations in what was cut."""
        return {block.text for node in self.cut for block in node.blocks("illustration")}

    @property
    def differs_by_medium(self) -> bool:
        return self._pruner.differs_by_medium

    def page(self, text: str, first_line: int = 1, prune: bool = True) -> Node:
        tree = self._kept_or_parsed(text, first_line)
        if prune:
            self.prune(tree)
        return tree

    def _kept_or_parsed(self, text: str, first_line: int) -> Node:
        """A tree is kept under all that it depends on: the text and what this parser has read before."""
        if self._known is None:
            return self.joined([(text, first_line)], prune=False)
        asked = orjson.dumps([first_line, self._state()]) + text.encode(errors="surrogatepass")
        if kept := self._known.get(key := hashlib.sha256(asked).hexdigest()[:32]):
            tree, (self.dialect, closed, env) = orjson.loads(kept)
            self._inline.closed.update(closed)
            self._env.update(env)
            return from_data(tree)
        tree = self.joined([(text, first_line)], prune=False)
        if not self.reads_files:
            with suppress(TypeError):  # A tree may be too deep for JSON.
                self._known[key] = orjson.dumps([as_data(tree), self._state()]).decode()
        return tree

    def _state(self) -> tuple[Dialect, list[str], dict[str, Any]]:
        """All that one text leaves for the next."""
        env = {key: value for key, value in self._env.items() if key != "scratch"}
        return self.dialect, sorted(self._inline.closed), env

    def joined(self, parts: Iterable[tuple[str, int] | Node], prune: bool = True) -> Node:
        """One tree of several texts, each with its first line, and of nodes. A block may span them."""
        pieces: list[tuple[Token, int] | Node] = []
        for part in parts:
            pieces += [part] if isinstance(part, Node) else self._tokens(*part)
        root = self._tree(pieces)
        tidy(root, alt_is_caption=self.dialect == "quarto")
        if prune:
            self.prune(root)
        return root

    def prune(self, tree: Node) -> None:
        """Cut from a tree what this edition leaves out."""
        self._pruner.prune(tree)

    def inline(self, text: str, line: int) -> list[Node]:
        """A title or an option."""
        holder = Node("page", line, children=self._inline.parse(text, line) if text else [])
        self.prune(holder)
        return holder.children

    def raw_html(self, html: str, line: int) -> list[Node]:
        return self._inline.raw_html(html, line)

    def _tokens(self, text: str, first_line: int) -> Iterator[tuple[Token, int]]:
        """Each token with its line."""
        self._inline.closed |= closed_tags(text)
        if self.dialect == "markdown" and myst.SIGNS.search(text):
            # Unless the signs were only in listings, this is MyST.
            self._env["dialect"] = "myst"
            tokens = page_tokens(text, first_line, self._env)
            if self._env.get("has_myst"):
                self.dialect = "myst"
            else:
                self._env["dialect"] = "markdown"
                tokens = page_tokens(text, first_line, self._env)
        else:
            tokens = page_tokens(text, first_line, self._env)
        line = first_line
        for token in tokens:
            line = first_line + token.map[0] if token.map else line
            yield token, line

    def read(self, path: str, line: int) -> tuple[str, str]:
        """The path from the book's folder and the text of a file that this one includes."""
        self.reads_files = True
        where, root = Where(self.file, line), (self.root or Path()).resolve()
        folder = root / "content" if path.startswith("/") else (root / self._including[-1]).parent
        file = (folder / path.lstrip("/")).resolve()
        if not self.root or not file.is_relative_to(root) or not file.is_file():
            raise BookError(f"'{path}' is not a file in the book's folder, so it is not included.", where)
        self.included.append(name := file.relative_to(root).as_posix())
        if name in self._including or len(self.included) > MAX_INCLUDED:
            raise BookError(f"'{path}' includes itself, or is included without end.", where)
        try:
            return name, file.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise BookError(f"'{path}' is not in UTF-8. Save it again with that encoding.", where) from None

    def parse_nested(self, text: str, line: int) -> list[Node]:
        """The nodes of some Markdown within a directive."""
        return self._tree(list(self._tokens(text, line))).children

    def parse_included(self, name: str, text: str, line: int) -> list[Node]:
        """The nodes of an included file. All count as standing on the line that includes it."""
        self._including.append(name)
        self._env["file"] = name
        try:
            tree = Node("page", line, children=self.parse_nested(text, 1))
        finally:
            self._including.pop()
            self._env["file"] = self._including[-1]
        for node in tree.walk():
            node.line, node.lines = line, {}
        return tree.children

    def _where(self, line: int) -> Where:
        return Where(self._including[-1], line)

    def _unclosed(self, block: Node, before: str, closer: str) -> BookError:
        message = f"The block '{block.name}' is not closed {before}. End it with '{closer}' alone on a line."
        return BookError(message, self._where(block.line))

    def _closed(self, node: Node) -> list[Node]:
        """What a node stands for, now that all its content is known."""
        if node.kind in ("block", "directive", "div"):
            check_profile_option(node, self._including[-1])
        if node.kind == "directive":
            return Directives(self, self._inline).nodes(node)
        return from_div(node) if node.kind == "div" else [node]

    def _tree(self, pieces: Sequence[tuple[Token, int] | Node]) -> Node:
        stack = [Node("page", 1)]
        closers: dict[Node, str] = {}
        for piece in pieces:
            if isinstance(piece, Node):
                stack[-1].children.append(piece)
                continue
            (token, line), top = piece, stack[-1]
            if token.type == "closer":
                if top not in closers:
                    advice = "Remove it, or put it level with its opener."
                    raise BookError(f"This '{token.markup}' closes no block. {advice}", self._where(line))
                if closers[top] != token.markup:
                    raise self._unclosed(top, f"before the '{token.markup}' below it", closers[top])
            elif top.is_block(*_EMPTY_BLOCKS) or (token.type == "opener" and _ends(top, token.tag, stack)):
                raise self._unclosed(top, f"before line {line}", closers.get(top, "///"))
            elif token.nesting < 0 and top in closers:
                raise self._unclosed(top, "within the list, quotation or note that holds it", closers[top])
            if token.type == "closer" or token.nesting < 0:
                stack.pop()
                stack[-1].children[-1:] = self._closed(top)
            elif token.nesting > 0 or token.type == "opener":
                push(stack, _opened(token, line), self._including[-1])
                closers |= {stack[-1]: token.markup} if token.type == "opener" else {}
            else:
                top.children += self._leaves(token, line)
        if len(stack) > 1:
            before = "by the end of the page, or one inside it is not"
            raise self._unclosed(stack[-1], before, closers[stack[-1]])
        return stack[0]

    def _leaves(self, token: Token, line: int) -> list[Node]:
        text, info = token.content, token.info.strip()
        match token.type:
            case "inline":
                if "///" in text and self.dialect != "jupyter" and (stray := _STRAY.search(text)):
                    where = self._where(line + text.count("\n", 0, stray.start()))
                    raise BookError(
                        "This '///' is indented, so it reads as text. Move it to the left.", where
                    )
                return self._inline.nodes(token.children or [], text, line)
            case "html_block":
                return self.raw_html(text, line)
            case "fence" if info == "math":
                return [
                    Node("paragraph", line, "p", children=self._inline.formula(text, line + 1, "display", {}))
                ]
            case "fence" if info.startswith("{="):
                return self.raw_html(text, line + 1) if info == "{=html}" else []
            case "fence" | "code_block":
                conditions = conditions_of(read_attributes(info.partition("{")[2].removesuffix("}")) or {})
                return [Node("code", line, info, text, conditions)]
            case "warning":
                return [warning(line, text)]
            case "target":
                return [Node("target", line, text=text)]
        return [Node("element", line, token.tag)]


def _ends(top: Node, name: str, stack: list[Node]) -> bool:
    if name == "illustration":
        return any(node.is_block("illustration") for node in stack)
    return top.kind == "block" and name in _SIBLINGS.get(top.name, ())


def _opened(token: Token, line: int) -> Node:
    kind, meta = token.type.removesuffix("_open"), token.meta
    if kind in ("opener", "container"):
        options, lines = meta.get("options", {}), meta.get("lines", {})
        return Node(
            meta.get("kind", "block"), line, token.tag, token.content, options, [], lines, meta.get("data")
        )
    if kind == "alert":
        return Node("block", line, "admonition", attrs={"type": token.info.lower()})
    if kind == "alert_title":
        return Node("dropped", line)
    if kind == "footnote_reference":
        return Node("footnote", line, meta["label"])
    name = "" if token.hidden else token.tag
    node = Node(
        kind if kind in _OWN_KINDS else "element", line, name, meta.get("source", ""), attributes_of(token)
    )
    if "checked" in meta:
        node.children.append(Node("text", line, text="☑ " if meta["checked"] else "☐ "))
    return node
