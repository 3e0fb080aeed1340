"""One page of a book: its parsed text, its title and the illustrations that it places."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sweepbook.dollars import tex_as_text
from sweepbook.errors import BookError, Where
from sweepbook.prose.notebook import Notebook
from sweepbook.prose.syntax.conditions import for_medium
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.tree import PageParser

CONTENT = "content"
_TARGET = re.compile(r"[^\s:|]+:[^\s:|]+")


class Placement(NamedTuple):
    """An illustration's place on a page. `target` names it, as `heat:cooling` does."""

    target: str
    where: Where
    options: Mapping[str, str]


class Listing(NamedTuple):
    """What a table of contents, such as _toc.yml, says of a page. `part` is the title of its part."""

    part: str = ""
    role: Literal["chapter", "front", "part", "appendix"] = "chapter"


class Parsed(NamedTuple):
    """A page's tree, and its parser, which also reads its titles and options."""

    tree: Node
    parser: PageParser


@dataclass(frozen=True, eq=False)
class Page:
    """A page. `source` is its file, from the book's folder, and `meta` is its front matter.

    Its text is parsed when `tree` or `parser` is first asked for.
    """

    source: str
    url: str
    title: str
    meta: Mapping[str, Any]
    listed: Listing
    parse: Callable[[], Parsed] = field(repr=False)
    profiles: tuple[str, ...] = ()
    """Every profile that its blocks name, in lower case."""
    is_marked_unnumbered: bool = False
    """Whether its first heading has the class `unnumbered`."""
    key: str = ""
    """A digest of all that its tree is made from, or "" if that is more than its own file."""
    placements: tuple[Placement, ...] = ()
    included: tuple[str, ...] = ()
    """The files whose text it includes, from the book's folder."""
    notebook: Notebook | None = field(default=None, repr=False)

    @cached_property
    def _parsed(self) -> Parsed:
        return self.parse()

    @property
    def tree(self) -> Node:
        return self._parsed.tree

    @property
    def parser(self) -> PageParser:
        return self._parsed.parser

    def with_tree(self, tree: Node) -> "Page":
        parsed, placements = Parsed(tree, self.parser), placements_in(tree, self.source)
        included = tuple(self.parser.included)
        return replace(self, parse=lambda: parsed, key="", placements=placements, included=included)

    def shown_in(self, medium: str) -> "Page":
        """The page less what is only for other media."""

        def parse() -> Parsed:
            differs = self.parser.differs_by_medium
            return Parsed(for_medium(self.tree, medium), self.parser) if differs else self._parsed

        return replace(self, parse=parse, key=self.key and f"{self.key} {medium}")


def words_of(node: Node) -> str:
    """A heading or a title as plain text."""
    kept = (part for part in node.walk() if part.kind in ("text", "maths", "value", "citation"))
    return " ".join("".join(tex_as_text(p.text) if p.kind == "maths" else p.text for p in kept).split())


def read_text(root: Path, file: str) -> str:
    try:
        return (root / file).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        where = Where(file, error.object.count(b"\n", 0, error.start) + 1)
        raise BookError("This file is not in UTF-8. Save it again with that encoding.", where) from None
    except OSError as error:
        raise BookError(f"This file cannot be read: {error.strerror}.", Where(file)) from None


def placements_in(tree: Node, file: str) -> tuple[Placement, ...]:
    nodes = tree.blocks("illustration")
    for node in nodes:
        if not _TARGET.fullmatch(node.text):
            raise BookError(
                "An illustration is named by its module and its name, "
                "as in '/// illustration | heat:cooling'.",
                Where(file, node.line),
            )
    return tuple(Placement(node.text, Where(file, node.line), node.attrs) for node in nodes)


def title_from_name(name: str) -> str:
    """'02-heat_flow' as 'Heat flow'."""
    name = re.sub(r"^\d+[-_. ]+(?=\D)|[-_]", " ", name).strip()
    return name[:1].upper() + name[1:]


def is_marked_unnumbered(tree: Node) -> bool:
    tops = [node for node in tree.children if node.kind == "heading" and node.name == "h1"]
    return any("unnumbered" in top.attrs.get("class", "").split() for top in tops[:1])


def add_title(tree: Node, given: list[Node], fallback: str, *, is_home: bool) -> str:
    """Head the page with the title `given` in its front matter, unless it heads itself. Returns its title."""
    # An empty heading is how MkDocs' authors hide a page's title.
    tree.children[:] = [n for n in tree.children if n.kind != "heading" or n.children or n.attrs]
    headings = [node for node in tree.children if node.kind == "heading"]
    tops = [node for node in headings if node.name == "h1"]
    heading = Node("heading", 1, "h1", children=given or [Node("text", 1, text=fallback)])
    if tops and not given:
        return words_of(tops[0])
    # Jekyll's pages take their title from the front matter, and may use # for sections.
    heads_itself = tops and (words_of(heading) == words_of(tops[0]) or tops == headings[:1])
    # An untitled home page is left to the site, which heads it with the book's title and authors.
    if not heads_itself and (given or not is_home):
        tree.children.insert(0, heading)
    return words_of(heading)
