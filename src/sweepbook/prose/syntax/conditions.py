"""What belongs to some editions or outputs only. The rest is cut from the tree, and leaves no trace."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches

from sweepbook.errors import BookError, Where, suggest
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.tex import definitions_in

MEDIA = frozenset(("web", "epub", "pdf"))
# The media that Quarto's and Sphinx's names for formats stand for. Any other name stands for none.
FORMATS = {
    "html": {"web", "epub"},
    "html:js": {"web"},
    "epub": {"epub"},
    "pdf": {"pdf"},
    "latex": {"pdf"},
    "typst": {"pdf"},
}
_CONDITIONS = ("when-profile", "unless-profile", "when-format", "unless-format")
_CLASSES = ("content-visible", "content-hidden")
_STRAY = re.compile(r"\s*:?profile:")
_CONDITION_KEY = re.compile(r"(?:when|unless)[-_]|(?:\w+[-_]?)?profiles?$", re.IGNORECASE)
_UNREAD_CONDITION = re.compile(
    r"\{[^{}]*?(?:profiles?\s*=|\.content-(?:hidden|visible))[^{}]*\}?", re.IGNORECASE
)
_NAME = re.compile(r"\w[\w.-]*")


def conditions_of(attributes: dict[str, str]) -> dict[str, str]:
    """Those of a node's attributes that say where it is shown."""
    found = {key: text for key, text in attributes.items() if _CONDITION_KEY.match(key)}
    classes = [name for name in attributes.get("class", "").split() if name in _CLASSES]
    return found | ({"class": " ".join(classes)} if classes else {})


def check_profile_option(block: Node, file: str) -> None:
    """Refuse a `profile` that is misspelt or out of place, since its block would be shown to everybody."""
    for option in block.attrs:
        if option != "profile" and get_close_matches(option.lower(), ["profile"], cutoff=0.85):
            message = f"The block '{block.name}' has no option '{option}'. Did you mean 'profile'?"
            raise BookError(message, Where(file, block.line_of(option)))
    for first in block.children[:1]:
        words = first.children[0] if first.kind == "paragraph" and first.children else first
        if (words.kind == "text" or (words.kind, words.name) == ("code", "")) and _STRAY.match(words.text):
            advice = "Put" if block.kind == "directive" else "Indent"
            message = f"{advice} the option 'profile' right under the block's first line."
            raise BookError(message, Where(file, first.line))


def _is_conditional(node: Node) -> bool:
    return node.is_block("profile") or bool(node.attrs and conditions_of(node.attrs))


def _without_conditions(node: Node) -> list[Node]:
    """The node as if it had no condition; only its content, where the condition was all that it had."""
    classes = [name for name in node.attrs.pop("class", "").split() if name not in _CLASSES]
    for key in ("profile", *_CONDITIONS):
        node.attrs.pop(key, None)
    node.attrs.update({"class": " ".join(classes)} if classes else {})
    is_bare = node.kind == "element" and node.name in ("div", "span") and not node.attrs
    return node.children if is_bare or node.is_block("profile") else [node]


def _section_end(nodes: list[Node], start: int) -> int:
    """Where the section ends that the heading at `start` opens."""
    headings = (n for n in range(start + 1, len(nodes)) if nodes[n].kind == "heading")
    end = next((n for n in headings if nodes[n].name <= nodes[start].name), len(nodes))
    return end - (end < len(nodes) and nodes[end - 1].kind == "target")


def _of_kind(kind: str, nodes: Iterable[Node]) -> list[Node]:
    return [part for node in nodes for part in node.walk() if part.kind == kind]


class Pruner:
    """Cuts one file's nodes down to the edition of the `chosen` profiles.

    `named` gathers every profile that a node names, in lower case, and `cut` all that has been left out.
    """

    def __init__(self, file: str, chosen: Iterable[str]) -> None:
        self.file, self.chosen = file, {name.casefold() for name in chosen}
        self.named: set[str] = set()
        self.cut: list[Node] = []
        self.differs_by_medium = False

    def _is_chosen(self, text: str, line: int) -> bool:
        """Whether `teacher, lab` or `not teacher` holds for this edition."""
        negated = re.match(r"not\s+", text, re.IGNORECASE)
        listed = text[negated.end() if negated else 0 :].strip("[] ")
        names = {name.strip(" \"'“”").casefold() for name in listed.split(",")}
        if not all(map(_NAME.fullmatch, names)):
            message = f"'{text}' does not name profiles. Write 'teacher', 'teacher, lab' or 'not teacher'."
            raise BookError(message, Where(self.file, line))
        self.named |= names
        return names.isdisjoint(self.chosen) == bool(negated)

    def _media(self, node: Node) -> frozenset[str]:
        """The media in which this edition shows a conditional node."""
        conditions, matching = conditions_of(node.attrs), MEDIA
        is_hidden = "content-hidden" in conditions.pop("class", "")
        profiles = [node.text] * node.is_block("profile")
        profiles += [conditions.pop("profile")] if "profile" in conditions else []
        for key, text in conditions.items():
            if key not in _CONDITIONS:
                message = f"The condition '{key}' cannot be tested. {suggest(key, _CONDITIONS)}"
                raise BookError(message, Where(self.file, node.line))
            if key.endswith("format"):
                media = frozenset().union(
                    *(FORMATS.get(name.strip(), ()) for name in text.lower().split(","))
                )
            else:
                media = MEDIA if self._is_chosen(text, node.line) else frozenset()
            matching &= media if key.startswith("when") else MEDIA - media
        verdicts = [self._is_chosen(text, node.line_of("profile")) for text in profiles]
        return frozenset() if not all(verdicts) else MEDIA - matching if is_hidden else matching

    def _kept(self, nodes: list[Node]) -> Iterator[Node]:
        place = 0
        while place < len(nodes):
            node, start = nodes[place], place
            place += 1
            # A figure goes with its picture.
            holder = node.children[0] if node.kind == "figure" and not _is_conditional(node) else node
            if not _is_conditional(holder):
                if was_filled := bool(node.children):
                    node.children[:] = list(self._kept(node.children))
                yield from [node] if node.children or not was_filled or node.kind != "tabs" else ()
                continue
            is_never_shown = conditions_of(holder.attrs) == {"class": "content-hidden"}
            media, plain = self._media(holder), _without_conditions(holder)
            if holder is not node:
                node.children[0] = Node("group", holder.line, children=plain) if plain != [holder] else holder
            place = _section_end(nodes, start) if node.kind == "heading" else place
            # What is cut is searched too, since its blocks may name further profiles.
            inner = list(self._kept([*(plain if holder is node else [node]), *nodes[start + 1 : place]]))
            if media == MEDIA:
                yield from inner
            elif media:
                self.differs_by_medium = True
                yield Node("only", node.line, text=" ".join(sorted(media)), children=inner)
            else:
                self.cut += inner
                yield from [replace(node, text="", children=[])] if node.kind == "caption" else ()
                # A hidden div is where Quarto's authors keep their macros.
                for formula in _of_kind("maths", inner) if is_never_shown else ():
                    if definitions := definitions_in(formula.text):
                        yield Node("maths", formula.line, "inline", definitions)

    def _refuse_unread(self, node: Node) -> None:
        """A condition that is left as text would show to everybody what it was meant to hide."""
        if node.kind != "element" or node.name != "code":
            words = "".join(child.text for child in node.children if child.kind == "text")
            if "{" in words and (found := _UNREAD_CONDITION.search(words)):
                message = f"'{found[0][:60]}' cannot apply here. Put '/// profile | NAME' around the text."
                raise BookError(message, Where(self.file, node.line))

    def prune(self, tree: Node) -> None:
        parents = [node for node in tree.walk() if node.children or node.attrs or node.kind == "block"]
        for node in parents:
            self._refuse_unread(node)
        if not any(_is_conditional(node) for node in parents):
            return
        before = len(self.cut)
        tree.children[:] = list(self._kept(tree.children))
        if marks := _of_kind("footnote_mark", self.cut[before:]):
            gone = {mark.text.casefold() for mark in marks}
            gone -= {mark.text.casefold() for mark in _of_kind("footnote_mark", [tree])}
            for node in tree.walk():
                notes = [
                    n for n in node.children if n.kind == "footnote" and f"[^{n.name}]".casefold() in gone
                ]
                node.children[:] = [child for child in node.children if child not in notes]
                self.cut += notes


def for_medium(node: Node, name: str) -> Node:
    """`node` less what is only for other media. It is copied only where it changes."""
    children: list[Node] = []
    for child in node.children:
        if child.kind != "only":
            children.append(for_medium(child, name) if child.children else child)
        elif name in child.text.split():
            children += for_medium(child, name).children
    return node if children == node.children else replace(node, children=children)
