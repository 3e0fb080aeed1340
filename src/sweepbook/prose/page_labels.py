"""A first pass over one page, which gives out its ids and numbers so that they can be referred to."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from sweepbook.errors import BookError, Where
from sweepbook.prose.structure import letters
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


class PageLabels:
    """The ids and numbers of a page's nodes, and its labels by name.

    `equations` stand apart from `labels`, since Sphinx lets an equation share a section's name. `anchors`
    maps every name that a link may use to its id. `counts` holds each counter's last number in the chapter,
    and `macros` the page's definitions. `sweep_ids` is keyed by targets, such as `heat:cooling`.
    """

    def __init__(
        self,
        page: Page,
        chapter: str,
        counts_before: Mapping[str, int],
        sweep_ids: Mapping[str, str],
        blocks: BlockRegistry,
    ) -> None:
        self.ids: dict[Node, str] = {}
        self.numbers: dict[Node, tuple[str, ...]] = {}
        self.labels: dict[str, Label] = {}
        self.equations: dict[str, Label] = {}
        self.anchors: dict[str, str] = {}
        self.citations: list[str] = []
        self.macros: dict[str, str] = {}
        self.warnings: list[BookError] = []
        self.counts = Counter(counts_before)
        self.page, self._chapter, self._sweep_ids, self._blocks = page, chapter, sweep_ids, blocks
        self._letters: Counter[tuple[str, str]] = Counter()
        self._repeats: Counter[str] = Counter()
        self._groups: dict[Node, str] = {}
        self._read([node for node in page.tree.walk() if node.kind != "text"])

    def _next(self, counter: str, node: Node) -> str:
        """The counter's next number, or the next letter of the group that the node is in."""
        if group := self._groups.get(node):
            self._letters[counter, group] += 1
            return group + letters(self._letters[counter, group]).lower()
        self.counts[counter] += 1
        return f"{self._chapter}.{self.counts[counter]}".lstrip(".")

    def _claim(self, node: Node, wanted: str, first_suffix: int = 1) -> str:
        """Give the node the id `wanted`, with a number after it if the page has that id already."""
        id = wanted = "-".join(wanted.split())
        while id in self.anchors:
            id = f"{wanted}-{self._repeats[wanted] + first_suffix}"
            self._repeats[wanted] += 1
        self.ids[node] = self.anchors[id] = id
        self.anchors.setdefault(loose_id(id), id)
        return id

    def _label(self, name: str, node: Node, kind: str, number: str = "") -> None:
        if node not in self.ids:
            self._claim(node, name)
        label = Label(kind, self.page.url, self.ids[node], number, node)
        self.anchors.setdefault(name, label.id)
        if (self.equations if kind == "equation" else self.labels).setdefault(name, label) != label:
            message = f"The label '{name}' is used twice on this page. Rename one."
            self.warnings.append(BookError(message, Where(self.page.source, node.line)))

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
                self.anchors.setdefault(loose_id(made_up), id)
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
            case "maths":
                tex, defined = without_definitions(node.text)
                self.macros |= defined
                if node.name == "display":
                    self._equation(node, tex)
                elif name := node.attrs.get("id"):
                    self._label(name, node, "anchor")
            case "citation":
                self.citations.append(node.text)
            case "html" if node.data:
                if id := node.data.get("id") or (node.name == "a" and node.data.get("name")):
                    self.anchors.setdefault(id, id)
            case _ if id := node.attrs.get("id"):
                self._label(id, node, "section" if node.kind == "heading" else "anchor")
        return "section" if node.kind == "heading" else ""

    def _numbered(self, node: Node, kind: str, counter: str, label: str) -> None:
        if counter:
            self.numbers[node] = (self._next(counter, node),)
        if label:
            self._label(label, node, kind, self._number(node))

    def _equation(self, node: Node, tex: str) -> None:
        rows = read_display(tex, node.attrs.get("id", "")).rows
        self.numbers[node] = tuple(self._next("equation", node) if row.counted else row.tag for row in rows)
        for row, number in zip(rows, self.numbers[node], strict=True):
            for name in row.labels:
                self._label(name, node, "equation", number)
