"""What is gathered while one page is rendered, and the services that every kind of node uses."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import UndefinedError
from markupsafe import Markup

from sweepbook.errors import BookError, Where
from sweepbook.prose.footnotes import Footnotes
from sweepbook.prose.markup import element, parse_html, plain_text
from sweepbook.prose.medium import Medium

if TYPE_CHECKING:
    from jinja2 import Environment, Template

    from sweepbook.prose.bibliography import Bibliography, Work
    from sweepbook.prose.blocks.registry import BlockRegistry
    from sweepbook.prose.katex import Typesetter
    from sweepbook.prose.label_index import LabelIndex
    from sweepbook.prose.live import PlacedIllustration, Scope
    from sweepbook.prose.page import Page
    from sweepbook.prose.page_labels import PageLabels
    from sweepbook.prose.structure import Division
    from sweepbook.prose.syntax.nodes import Node
    from sweepbook.settings import Settings
    from sweepbook.sweep.column import Column
    from sweepbook.sweep.result import Sweep

Link = Callable[[str, str, str], str]
# Finding the nearest name takes time in proportion to the book, so only so many warnings get one.
MAX_HINTS = 50
# For HTML of which only the words are wanted. It has no print templates, which take note of what they show.
_WORDS_ONLY = Medium("epub", mathml_only=True)
_INLINE_TEMPLATES = ("_equation", "_footnote_mark", "_reference")


class Heading(NamedTuple):
    level: int
    id: str
    text: str
    html: Markup


@dataclass(frozen=True, eq=False)
class RenderedPage:
    page: Page
    division: Division
    encoded: bytes
    """Its HTML in UTF-8, as it is kept, hashed and searched for letters."""
    headings: tuple[Heading, ...]
    illustrations: tuple[PlacedIllustration, ...]
    has_maths: bool
    has_code: bool
    warnings: tuple[BookError, ...]
    images: tuple[str, ...]

    @property
    def chapter(self) -> str:
        return self.division.chapter

    @cached_property
    def html(self) -> Markup:
        return Markup(self.encoded, "utf-8")


@dataclass(eq=False)
class BookContext:
    """What all pages of one rendering share. `sweeps` is by id, and `targets` by `heat:cooling`.

    Read those two, and other pages' labels, through a `PageRenderer`, which records it for `KeptPages`.
    """

    settings: Settings
    words: Mapping[str, str]
    env: Environment
    typesetter: Typesetter
    link: Link
    targets: Mapping[str, Sweep]
    sweeps: Mapping[str, Sweep]
    label_index: LabelIndex
    addresses: Mapping[str, str]
    files: frozenset[str]
    blocks: BlockRegistry
    bibliography: Bibliography
    node_renderers: Mapping[str, Callable[[PageRenderer, Node, Scope | None], str]]
    texts: dict[tuple[str, str, str, bool], tuple[Column[str], bool]] = field(default_factory=dict)
    templates: dict[tuple[str, str], Template] = field(default_factory=dict)
    hints: int = 0


def _for_contents(html: str) -> str:
    """A heading's HTML with no links, footnote marks or ids, and no values that follow the controls."""
    if not any(sign in html for sign in ("<a ", " id=", " data-")):
        return html
    body = parse_html(html)
    for mark in body.css("sup.footnote-mark"):
        mark.decompose()
    body.unwrap_tags(["a"], delete_empty=True)
    for name in ("id", "data-slot", "data-value", "data-html"):
        for holder in body.css(f"[{name}]"):
            del holder.attrs[name]
    return body.inner_html or ""


class PageRenderer:
    """Renders one page. `macros` is shared with later pages, since a definition holds from there on."""

    def __init__(self, book: BookContext, page: Page, medium: Medium, macros: dict[str, str]) -> None:
        self.book, self.page, self.medium, self.macros = book, page, medium, macros
        self.headings: list[Heading] = []
        self.illustrations: list[PlacedIllustration] = []
        self.warnings: list[BookError] = []
        self.unseen_anchors: list[tuple[str, str, int]] = []
        self.images: dict[str, None] = {}
        self.cited: dict[str, Work] = {}
        self.sentences: set[Node] = set()
        self.caption_and_alt: tuple[list[Node], list[Node]] = [], []
        self.level = 1
        self.has_maths = self.has_code = self.has_raw_html = self.reads_sweeps = False
        self.pages_read: set[str] = {page.url}
        self.labels = book.label_index.of(page.url)

    def labels_on(self, url: str) -> PageLabels | None:
        """The labels of any page, and through them its tree. It is None if the URL is no page's."""
        if url not in self.book.label_index.keys:
            return None
        self.pages_read.add(url)
        return self.book.label_index.of(url)

    @property
    def sweeps(self) -> Mapping[str, Sweep]:
        """Every illustration's sweep, by its id."""
        self.reads_sweeps = True
        return self.book.sweeps

    def sweep_of(self, illustration: Node) -> Sweep:
        self.reads_sweeps = True
        return self.book.targets[illustration.text]

    @cached_property
    def footnotes(self) -> Footnotes:
        return Footnotes(self.page.tree)

    @cached_property
    def outermost(self) -> set[Node]:
        return set(self.page.tree.children)

    def aside(self, macros: dict[str, str]) -> PageRenderer:
        """A renderer for text that is wanted apart from the page, and leaves no trace on it."""
        return PageRenderer(self.book, self.page, _WORDS_ONLY, macros)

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
        return self.book.words[key]

    def is_true(self, node: Node, option: str, default: bool = False) -> bool:
        given = node.attrs.get(option, str(default)).lower()
        if given not in ("true", "yes", "false", "no"):
            message = f"The option '{option}' is true or false, not '{given}'."
            raise BookError(message, self.where(node.line_of(option)))
        return given in ("true", "yes")

    def address(self, url: str, fragment: str = "") -> str:
        return self.book.link(self.page.url, url, fragment)

    def attributes(self, node: Node) -> dict[str, str]:
        id = self.labels.ids.get(node)
        return node.attrs | ({"id": id} if id else {})

    def with_anchor(self, node: Node, html: str) -> str:
        """A node's HTML, within an element that has its id if its template has not written that."""
        id = self.labels.ids.get(node)
        if not id or f' id="{Markup.escape(id)}"' in html or f' id="{escape(id)}"' in html:
            return html
        return element("div", {"id": id}, html) + "\n"

    def add_heading(self, level: int, id: str, html: str) -> None:
        listed = _for_contents(html)
        self.headings.append(Heading(level, id, plain_text(listed), Markup(listed)))

    def typeset(self, tex: str, line: int, display: bool) -> str:
        return self.book.typesetter.typeset(
            tex,
            display=display,
            mathml_only=self.medium.mathml_only,
            macros=self.macros,
            where=self.where(line),
        )

    def html(self, nodes: Iterable[Node], scope: Scope | None) -> str:
        pieces = []
        for node in nodes:
            try:
                pieces.append(self.book.node_renderers[node.kind](self, node, scope))
            except BookError as error:
                raise error.at(self.where(node.line)) from None
        return "".join(pieces)

    def inline(self, text: str, line: int, scope: Scope | None) -> Markup:
        """A title or an option, read as Markdown."""
        return Markup(self.html(self.page.parser.inline(text, line), scope) if text else "")

    def fill(self, name: str, scope: Scope | None, /, **context: Any) -> str:
        """The template `blocks/name.html`, or the medium's own form of it. A `body` is HTML."""
        folder = self.medium.template_folder
        if (name, folder) not in self.book.templates:
            names = [f"{folder}/blocks/{name}.html"] * bool(folder) + [f"blocks/{name}.html"]
            self.book.templates[name, folder] = self.book.env.select_template(names)
        if isinstance(context.get("body"), str):
            context["body"] = Markup(context["body"])
        html = self.book.templates[name, folder].render(
            context, ill=scope and scope.placed, page=self.page, medium=self.medium.name, output=self.medium
        )
        return html.strip() + ("" if name in _INLINE_TEMPLATES else "\n")

    def fill_block(self, node: Node, scope: Scope | None, template: str = "", /, **context: Any) -> str:
        """A block's template, given all that every block has and whatever is particular to it."""

        def inline(text: object) -> Markup:
            line = next((node.line_of(key) for key, value in node.attrs.items() if value == text), node.line)
            return self.inline(str(text or ""), line, scope)

        if "title" not in context:
            context["title"] = inline(node.text)
        if "body" not in context:
            context["body"] = self.html(node.children, scope)
        common = {"id": self.labels.ids.get(node, ""), "number": self.labels.numbers.get(node, ("",))[0]}
        common_and_own = {"argument": node.text, "options": node.attrs, "inline": inline} | common | context
        try:
            return self.fill(template or node.name, scope, **common_and_own)
        except UndefinedError as error:
            missing = re.fullmatch(r"'dict object' has no attribute '(.*)'", str(error))
            owner = missing and self.book.blocks.owner(missing[1], node.name)
            if not missing or not owner:
                raise
            where = scope.placed.where if owner == "illustration" and scope and scope.placed else None
            message = f"The block '{owner}' needs the option '{missing[1]}', which its template reads."
            raise BookError(message, where) from None
