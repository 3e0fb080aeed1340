"""A first pass over the book, which gives out ids and numbers so that any page can refer to any other."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from sweepbook.errors import BookError, Where
from sweepbook.prose.structure import divisions, letters
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.tex import read_display, without_definitions

if TYPE_CHECKING:
    from sweepbook.prose.blocks.registry import BlockRegistry
    from sweepbook.prose.page import Page


class Label(NamedTuple):
    """Something to refer to. `kind` is "equation", "section", "anchor", a counter's name or a block's."""

    kind: str
    url: str
    id: str
    number: str
    node: Node


def slug(title: str) -> str:
    """A heading's id as GitHub makes it."""
    lowered = unicodedata.normalize("NFC", title).lower().replace(" ", "-")
    return "".join(c for c in lowered if c.isalnum() or c in "-_" or unicodedata.category(c)[0] == "M")


def loose_id(id: str) -> str:
    """What is left of an id once the differences between GitHub, MkDocs, Jekyll and Jupyter are gone."""
    return "~" + "".join(filter(str.isalnum, unicodedata.normalize("NFKD", id).casefold()))


def _source_words(heading: Node) -> str:
    return "".join(node.text for node in heading.walk() if node.kind in ("text", "maths", "value")).strip()


class LabelIndex:
    """The ids and numbers of nodes, and the labels of the whole book.

    `labels` maps a name to its label on each page that has it. `equations` does so apart, since
    Sphinx lets an equation share a section's name. `anchors` maps each page's URL to every name that a link
    may use there, and each name to its id. `sweep_ids` is keyed by targets, such as `heat:cooling`.
    """

    def __init__(self, pages: Sequence[Page], sweep_ids: Mapping[str, str], blocks: BlockRegistry) -> None:
        self.ids: dict[Node, str] = {}
        self.numbers: dict[Node, tuple[str, ...]] = {}
        self.labels: dict[str, dict[str, Label]] = {}
        self.equations: dict[str, dict[str, Label]] = {}
        self.anchors: dict[str, dict[str, str]] = {}
        self.citations: list[str] = []
        self.warnings: dict[str, list[BookError]] = {}
        self.divisions = divisions(pages)
        self.pages = {page.url: page for page in pages}
        self._sweep_ids, self._blocks = sweep_ids, blocks
        self._counts: Counter[tuple[str, str]] = Counter()
        self._repeats: Counter[tuple[str, str]] = Counter()
        self._groups: dict[Node, str] = {}
        for page in pages:
            self._page, self.anchors[page.url], self.warnings[page.url] = page, {}, []
            self._read([node for node in page.tree.walk() if node.kind != "text"])

    @cached_property
    def names(self) -> dict[str, str]:
        """Each name by its form in lower case, since Sphinx ignores case."""
        return {name.casefold(): name for name in (*self.equations, *self.labels)}

    @cached_property
    def macros(self) -> dict[str, str]:
        """Every definition in the book, for a title that is quoted before the place where it stands."""
        formulas = (node for page in self.pages.values() for node in page.tree.walk() if node.kind == "maths")
        return {name: tex for node in formulas for name, tex in without_definitions(node.text)[1].items()}

    def _next(self, counter: str, node: Node) -> str:
        """The counter's next number, or the next letter of the group that the node is in."""
        if group := self._groups.get(node):
            self._counts[f"{counter} group", group] += 1
            return group + letters(self._counts[f"{counter} group", group]).lower()
        chapter = self.divisions[self._page.url].chapter
        self._counts[counter, chapter] += 1
        return f"{chapter}.{self._counts[counter, chapter]}".lstrip(".")

    def _claim(self, node: Node, wanted: str, first_suffix: int = 1) -> str:
        """Give the node the id `wanted`, with a number after it if the page has that id already."""
        anchors, wanted = self.anchors[self._page.url], "-".join(wanted.split())
        id = wanted
        while id in anchors:
            id = f"{wanted}-{self._repeats[self._page.url, wanted] + first_suffix}"
            self._repeats[self._page.url, wanted] += 1
        self.ids[node] = anchors[id] = id
        anchors.setdefault(loose_id(id), id)
        return id

    def _label(self, name: str, node: Node, kind: str, number: str = "") -> None:
        url = self._page.url
        if node not in self.ids:
            self._claim(node, name)
        label = Label(kind, url, self.ids[node], number, node)
        self.anchors[url].setdefault(name, label.id)
        table = self.equations if kind == "equation" else self.labels
        if table.setdefault(name, {}).setdefault(url, label) != label:
            message = f"The label '{name}' is used twice on this page. Rename one."
            self.warnings[url].append(BookError(message, Where(self._page.source, node.line)))

    def _read(self, nodes: list[Node]) -> None:
        # Illustrations choose first, since links to their states need their ids. Made-up ids come last.
        for node in nodes:
            if node.is_block("illustration"):
                self._claim(node, self._sweep_ids[node.text], 2)
        targets: list[Node] = []
        for node in nodes:
            if node.kind == "target":
                targets.append(node)
                continue
            kind = self._enter(node)
            for target in targets:
                # A MyST target names what follows it, or failing that its own place.
                self._label(target.text, node if kind else target, kind or "anchor", self._number(node))
            targets = []
        for target in targets:
            self._label(target.text, target, "anchor")
        for node in nodes:
            if node.kind == "heading":
                made_up = slug(_source_words(node)) or "section"
                id = self.ids.get(node) or self._claim(node, made_up)
                self.anchors[self._page.url].setdefault(loose_id(made_up), id)
            elif node.kind == "tabs":
                self._claim(node, "tabs")

    def _number(self, node: Node) -> str:
        return self.numbers.get(node, ("",))[0]

    def _enter(self, node: Node) -> str:
        """Number and label a node. The result is its kind of label, if a reference can say what it is."""
        match node.kind:
            case "block" if node.name == "illustration":
                self._numbered(node, "figure", "figure", self.ids[node])
                self._numbered(node, "figure", "", self._blocks.label(node))
                return "figure"
            case "block":
                self._numbered(node, node.name, self._blocks.counter(node), self._blocks.label(node))
                return node.name
            case "figure" | "subequations":
                counter = node.name if node.kind == "figure" else "equation"
                self._numbered(node, counter or "anchor", counter, node.attrs.get("id", ""))
                member = ("figure", counter) if node.kind == "figure" else ("maths", "display")
                members = (part for part in node.walk() if (part.kind, part.name) == member)
                self._groups |= dict.fromkeys(members, self._number(node))
                return counter
            case "maths" if node.name == "display":
                self._equation(node)
            case "citation":
                self.citations.append(node.text)
            case "html" if node.data:
                if id := node.data.get("id") or (node.name == "a" and node.data.get("name")):
                    self.anchors[self._page.url].setdefault(id, id)
            case _ if id := node.attrs.get("id"):
                self._label(id, node, "section" if node.kind == "heading" else "anchor")
        return "section" if node.kind == "heading" else ""

    def _numbered(self, node: Node, kind: str, counter: str, label: str) -> None:
        if counter:
            self.numbers[node] = (self._next(counter, node),)
        if label:
            self._label(label, node, kind, self._number(node))

    def _equation(self, node: Node) -> None:
        rows = read_display(without_definitions(node.text)[0], node.attrs.get("id", "")).rows
        self.numbers[node] = tuple(self._next("equation", node) if row.counted else row.tag for row in rows)
        for row, number in zip(rows, self.numbers[node], strict=True):
            for name in row.labels:
                self._label(name, node, "equation", number)
