"""A first pass over the book, which gives out ids and numbers so that any page can refer to any other."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import Literal, NamedTuple

from sweepbook.errors import BookError, Where
from sweepbook.prose.manuscript import Page, words_of
from sweepbook.prose.markup import PIECE, attributes_of
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.tex import read_display, without_definitions

_CHAPTER = re.compile(
    r"(?:chapter|lecture|kapitel|vorlesung|chapitre|cap[ií]t[uo]lo|hoofdstuk)\s+(\d+)|(\d{1,2})[.:]",
    re.IGNORECASE,
)


class Label(NamedTuple):
    """Something to refer to. `text` is a figure's or an equation's number, or a section's title."""

    kind: Literal["figure", "equation", "section"]
    url: str
    id: str
    text: str


def slug(title: str) -> str:
    """A heading's id as GitHub makes it."""
    letters = unicodedata.normalize("NFC", title).lower().replace(" ", "-")
    return "".join(c for c in letters if c in "-_" or unicodedata.category(c)[0] in "LMN")


def loosely(id: str) -> str:
    """What is left of an id once the differences between GitHub, MkDocs and Jekyll are gone."""
    return "~" + "".join(filter(str.isalnum, unicodedata.normalize("NFKD", id).casefold()))


def _source_words(heading: Node) -> str:
    return "".join(node.text for node in heading.walk() if node.kind in ("text", "maths", "value")).strip()


class LabelIndex:
    """`anchors` maps each page's URL to every name that a link may use there, and each name to its id."""

    def __init__(self, pages: tuple[Page, ...], ids: Mapping[str, str]) -> None:
        self.ids: dict[Node, str] = {}
        self.numbers: dict[Node, tuple[str, ...]] = {}
        self.labels: dict[str, dict[str, Label]] = {}
        self.anchors: dict[str, dict[str, str]] = {}
        self.chapters: dict[str, str] = {}
        self.citations: list[str] = []
        self.warnings: dict[str, list[BookError]] = {}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._repeats: Counter[tuple[str, str]] = Counter()
        last = 0
        for page in pages:
            titled = _CHAPTER.match(page.title)
            self._chapter = str(page.meta.get("chapter", int(titled[1] or titled[2]) if titled else ""))
            if not self._chapter and page.url != "index.html":
                self._chapter = str(last + 1)
            last = int(self._chapter) if self._chapter.isdecimal() else last
            self.chapters[page.url] = self._chapter
            self._page, self.anchors[page.url], self.warnings[page.url] = page, {}, []
            self._read(list(page.tree.walk()), ids)

    def _next(self, kind: str) -> str:
        self._counts[kind, self._chapter] += 1
        return f"{self._chapter}.{self._counts[kind, self._chapter]}".lstrip(".")

    def _claim(self, node: Node, wanted: str, first_suffix: int = 1) -> str:
        """`wanted`, with a number after it if the page has that id already."""
        anchors, wanted = self.anchors[self._page.url], "-".join(wanted.split())
        id = wanted
        while id in anchors:
            id = f"{wanted}-{self._repeats[self._page.url, wanted] + first_suffix}"
            self._repeats[self._page.url, wanted] += 1
        self.ids[node] = anchors[id] = id
        anchors.setdefault(loosely(id), id)
        return id

    def _label(
        self, name: str, node: Node, kind: Literal["figure", "equation", "section"], text: str
    ) -> None:
        url = self._page.url
        label = Label(kind, url, self.ids[node], text)
        self.anchors[url].setdefault(name, label.id)
        if self.labels.setdefault(name, {}).setdefault(url, label) != label:
            message = f"The label '{name}' is used twice on this page. Rename one."
            self.warnings[url].append(BookError(message, Where(self._page.source, node.line)))

    def _read(self, nodes: list[Node], ids: Mapping[str, str]) -> None:
        # Illustrations choose first, since links to their states need their ids. Made-up ids come last.
        for node in nodes:
            if node.is_block("illustration"):
                self._claim(node, ids[node.text], 2)
        for node in nodes:
            if node.is_block("illustration"):
                self.numbers[node] = (self._next("figure"),)
                self._label(self.ids[node], node, "figure", self.numbers[node][0])
            elif node.kind == "maths" and node.name == "display":
                self._equation(node)
            elif node.kind == "figure":
                self._figure(node)
            elif node.kind == "citation":
                self.citations.append(node.text)
            elif node.kind == "html" and (piece := PIECE.match(node.text)) and piece["tag"]:
                given = attributes_of(piece["attributes"])
                if id := given.get("id") or (piece["tag"].lower() == "a" and given.get("name")):
                    self.anchors[self._page.url].setdefault(id, id)
            elif node.kind != "block" and (id := node.attrs.get("id")):
                self._claim(node, id)
                if node.kind == "heading":
                    self._label(id, node, "section", words_of(node))
        for node in nodes:
            if node.kind == "heading" and node not in self.ids:
                self._claim(node, slug(_source_words(node)) or "section")
            elif node.kind == "tabs":
                self._claim(node, "tabs")

    def _figure(self, node: Node) -> None:
        if node.attrs["id"]:
            self._claim(node, node.attrs["id"])
        if node.name == "numbered":
            self.numbers[node] = (self._next("figure"),)
            if node.attrs["id"]:
                self._label(node.attrs["id"], node, "figure", self.numbers[node][0])

    def _equation(self, node: Node) -> None:
        rows = read_display(without_definitions(node.text)[0], node.attrs.get("id", "")).rows
        self.numbers[node] = tuple(self._next("equation") if row.counted else row.tag for row in rows)
        for row, number in zip(rows, self.numbers[node], strict=True):
            for name in row.labels:
                if node not in self.ids:
                    self._claim(node, name)
                self._label(name, node, "equation", number)
