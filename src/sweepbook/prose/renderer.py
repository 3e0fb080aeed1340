"""What is gathered while one page is written, and the services that every kind of node uses."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from jinja2 import UndefinedError
from markupsafe import Markup

from sweepbook.errors import BookError, Where
from sweepbook.prose.footnotes import Footnotes
from sweepbook.prose.markup import plain_text
from sweepbook.words import WORDS

if TYPE_CHECKING:
    from jinja2 import Environment, Template

    from sweepbook.prose.bibliography import Bibliography, Work
    from sweepbook.prose.blocks import Catalogue
    from sweepbook.prose.katex import Typesetter
    from sweepbook.prose.label_index import LabelIndex
    from sweepbook.prose.live import PlacedIllustration, Scope
    from sweepbook.prose.manuscript import Page
    from sweepbook.prose.syntax.nodes import Node
    from sweepbook.settings import Settings
    from sweepbook.sweep.column import Column
    from sweepbook.sweep.result import Sweep

Medium = Literal["web", "epub", "pdf"]
Link = Callable[[str, str, str], str]
# Finding the nearest name takes time in proportion to the book, so only so many warnings get one.
MAX_HINTS = 50
_NOT_IN_CONTENTS = re.compile(
    r'<sup class="footnote-mark".*?</sup>|</?a\b[^<>]*>| data-(?:slot|value|html)="[^"]*"'
)


class Heading(NamedTuple):
    level: int
    id: str
    text: str
    html: Markup


@dataclass(frozen=True, eq=False)
class RenderedPage:
    page: Page
    chapter: str
    html: Markup
    headings: tuple[Heading, ...]
    illustrations: tuple[PlacedIllustration, ...]
    has_maths: bool
    has_code: bool
    warnings: tuple[BookError, ...]
    images: tuple[str, ...]


@dataclass(eq=False)
class BookContext:
    """What all pages of one rendering share. `sweeps` is by id, and `targets` by `heat:cooling`."""

    settings: Settings
    env: Environment
    typesetter: Typesetter
    link: Link
    targets: Mapping[str, Sweep]
    sweeps: Mapping[str, Sweep]
    label_index: LabelIndex
    addresses: Mapping[str, str]
    catalogue: Catalogue
    bibliography: Bibliography
    kinds: Mapping[str, Callable[[PageRenderer, Node, Scope | None], str]]
    texts: dict[tuple[str, str, str, bool], tuple[Column[str], bool]] = field(default_factory=dict)
    templates: dict[tuple[str, bool], Template] = field(default_factory=dict)
    hints: int = 0


class PageRenderer:
    """`macros` is shared with later pages, since a definition holds from where it stands, as in LaTeX."""

    def __init__(self, book: BookContext, page: Page, medium: Medium, macros: dict[str, str]) -> None:
        self.book, self.page, self.medium, self.macros = book, page, medium, macros
        self.headings: list[Heading] = []
        self.illustrations: list[PlacedIllustration] = []
        self.warnings: list[BookError] = []
        self.unseen_anchors: list[tuple[str, str, int]] = []
        self.images: dict[str, None] = {}
        self.cited: dict[str, Work] = {}
        self.sentences: set[Node] = set()
        self.described: tuple[list[Node], list[Node]] = [], []
        self.level = 1
        self.in_print = medium != "web"
        self.has_maths = self.has_code = self.has_raw_html = False

    @cached_property
    def footnotes(self) -> Footnotes:
        return Footnotes(self.page.tree)

    @cached_property
    def outermost(self) -> set[Node]:
        return set(self.page.tree.children)

    def aside(self, macros: dict[str, str]) -> PageRenderer:
        """A renderer for text that is wanted apart from the page, and leaves no trace on it."""
        renderer = PageRenderer(self.book, self.page, "epub", macros)
        renderer.in_print = False  # Print's own templates take note of what they show.
        return renderer

    def where(self, line: int) -> Where:
        return Where(self.page.source, line or None)

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        try:
            yield
        except BookError as error:
            raise error.at(self.where(line)) from None

    def warn(self, message: str, line: int, hint: Callable[[], str] | None = None) -> None:
        self.book.hints += hint is not None
        nearest = hint().partition(" Choose")[0] if hint and self.book.hints <= MAX_HINTS else ""
        self.warnings.append(
            BookError(f"{message} {nearest}" if nearest.startswith("Did") else message, self.where(line))
        )

    def word(self, key: str) -> str:
        return self.book.settings.words.get(key, WORDS[key])

    def is_true(self, node: Node, option: str, default: bool = False) -> bool:
        given = node.attrs.get(option, str(default)).lower()
        if given not in ("true", "yes", "false", "no"):
            message = f"The option '{option}' is true or false, not '{given}'."
            raise BookError(message, self.where(node.line_of(option)))
        return given in ("true", "yes")

    def address(self, url: str, fragment: str = "") -> str:
        return self.book.link(self.page.url, url, fragment)

    def attributes(self, node: Node) -> dict[str, str]:
        return node.attrs | (
            {"id": self.book.label_index.ids[node]} if node in self.book.label_index.ids else {}
        )

    def add_heading(self, level: int, id: str, html: str) -> None:
        listed = _NOT_IN_CONTENTS.sub("", html)
        self.headings.append(Heading(level, id, plain_text(listed), Markup(listed)))

    def typeset(self, tex: str, line: int, display: bool) -> str:
        return self.book.typesetter.typeset(
            tex,
            display=display,
            mathml_only=self.medium == "epub",
            macros=self.macros,
            where=self.where(line),
        )

    def html(self, nodes: Iterable[Node], scope: Scope | None) -> str:
        pieces = []
        for node in nodes:
            try:
                pieces.append(self.book.kinds[node.kind](self, node, scope))
            except BookError as error:
                raise error.at(self.where(node.line)) from None
        return "".join(pieces)

    def inline(self, text: str, line: int, scope: Scope | None) -> Markup:
        """A title or an option, read as Markdown."""
        return Markup(self.html(self.page.parser.inline(text, line), scope) if text else "")

    def fill(self, name: str, scope: Scope | None, /, **context: Any) -> str:
        """The template `blocks/name.html`, or its form for print. A `body` is HTML."""
        key = name, self.in_print
        if key not in self.book.templates:
            names = [f"print/blocks/{name}.html", f"blocks/{name}.html"]
            self.book.templates[key] = self.book.env.select_template(names if self.in_print else names[1:])
        context |= {
            part: Markup(context[part]) for part in ("body", "number") if isinstance(context.get(part), str)
        }
        html = self.book.templates[key].render(
            context, ill=scope and scope.placed, page=self.page, medium=self.medium
        )
        return html.strip() + ("" if name in ("_equation", "_footnote_mark", "_reference") else "\n")

    def fill_block(self, node: Node, scope: Scope | None, /, **context: Any) -> str:
        """A block's template, given all that every block has and whatever is particular to it."""

        def inline(text: object) -> Markup:
            line = next((node.line_of(key) for key, value in node.attrs.items() if value == text), node.line)
            return self.inline(str(text or ""), line, scope)

        if "title" not in context:
            context["title"] = Markup() if node.name in ("case", "readouts") else inline(node.text)
        if "body" not in context:
            context["body"] = "" if node.name == "case" else self.html(node.children, scope)
        try:
            return self.fill(
                node.name, scope, argument=node.text, options=node.attrs, inline=inline, **context
            )
        except UndefinedError as error:
            missing = re.fullmatch(r"'dict object' has no attribute '(.*)'", str(error))
            owner = missing and self.book.catalogue.owner(missing[1], node.name)
            if not missing or not owner:
                raise
            where = scope.placed.where if owner == "illustration" and scope and scope.placed else None
            message = f"The block '{owner}' needs the option '{missing[1]}', which its template reads."
            raise BookError(message, where) from None
