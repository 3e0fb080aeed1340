"""Every block that a book can use, ours and its own, and the checks that all blocks share."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from sweepbook.errors import BookError, suggest
from sweepbook.prose import blocks
from sweepbook.prose.blocks import Block
from sweepbook.prose.blocks.admonitions import admonition
from sweepbook.prose.blocks.book_templates import ANY_OPTION, BookTemplates
from sweepbook.prose.live import Scope
from sweepbook.prose.syntax.nodes import Node
from sweepbook.sweep.cache.fingerprints import digest

if TYPE_CHECKING:
    from jinja2 import Environment

    from sweepbook.prose.renderer import PageRenderer

# The parser takes these blocks out of the tree, so one that is left stands in the wrong place.
_MISPLACED = {
    "when": "stands right inside a '/// case'",
    "otherwise": "stands right inside a '/// case'",
    "caption": "follows the image or table that it describes",
}


@cache
def built_in_blocks() -> dict[str, Block]:
    modules = (import_module(f"{blocks.__name__}.{each.name}") for each in iter_modules(blocks.__path__))
    return {block.name: block for module in modules for block in getattr(module, "BLOCKS", ())}


class BlockRegistry:
    """Our blocks and those of the book's templates. A block also takes what such a template reads.

    `key` is a digest of what those templates declare.
    """

    def __init__(self, env: Environment, root: Path, words: Mapping[str, str]) -> None:
        self._words, self._own = words, BookTemplates(env, root / "templates")
        options = {name: sorted(read) for name, read in self._own.options.items()}
        self.key = digest(self._own.declared, options)
        self.by_name = dict(built_in_blocks())
        for name, declared in self._own.declared.items():
            block = self.by_name.get(name) or Block(
                name, counter=declared.get("implied_counter", ""), word=name
            )
            self.by_name[name] = replace(
                block, counter=declared.get("counter", block.counter), word=declared.get("word", block.word)
            )

    def has_own_template(self, name: str) -> bool:
        return name in self._own.declared

    def word(self, kind: str) -> str:
        """What a reference calls a block or a counter: "Theorem"."""
        block = self.by_name.get(kind)
        key = (block.word or block.counter or kind) if block and kind not in ("figure", "table") else kind
        return self._words.get(key) or key[:1].upper() + re.sub("[-_]", " ", key[1:])

    def counter(self, node: Node) -> str:
        """The counter that numbers this block, if any does."""
        block = self.by_name.get(node.name)
        return (
            block.counter if block and node.attrs.get("numbered", "").lower() not in ("false", "no") else ""
        )

    def label(self, node: Node) -> str:
        """The name by which prose refers to this block. A template may mean its own thing by `label`."""
        is_taken = "label" in self._own.options[node.name] and not self.counter(node)
        return "" if is_taken else node.attrs.get("label", "")

    def owner(self, option: str, name: str) -> str:
        """Whose option the template of this block reads: its own, its illustration's, or nobody's."""
        return next((each for each in (name, "illustration") if option in self._own.options[each]), "")

    def options(self, name: str) -> list[str]:
        block, read = self.by_name[name], self._own.options[name] | self._own.options[""]
        common = ["numbered"] * bool(block.counter) + ["label", "profile"]
        return list(dict.fromkeys([*block.options, *sorted(read), *common]))


def _check_options(renderer: PageRenderer, node: Node) -> None:
    valid = renderer.book.blocks.options(node.name)
    for option in () if ANY_OPTION in valid else node.attrs:
        if option not in valid:
            message = f"The block '{node.name}' has no option '{option}'. {suggest(option, valid)}"
            raise BookError(message, renderer.where(node.line_of(option)))
    if renderer.book.blocks.by_name[node.name].counter:
        renderer.is_true(node, "numbered")


def _check_indentation(renderer: PageRenderer, node: Node) -> None:
    """An option that is not indented would be shown as text."""
    for first in node.children[:1]:
        words = first.children[0].text if first.kind == "paragraph" and first.children else ""
        key, colon, _ = words.partition(": ")
        is_next = first.line == max([node.line, *node.lines.values()]) + 1
        if colon and is_next and key in renderer.book.blocks.options(node.name):
            raise BookError(f"Indent the option '{key}' by four spaces.", renderer.where(first.line))


def _unknown(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    """A kind that only another site's configuration knows is a note, as an unknown `!!!` kind is."""
    known = sorted({*renderer.book.blocks.by_name, *_MISPLACED, "tab", "profile"})
    meant = get_close_matches(node.name, known, n=1, cutoff=0.8)
    message = f"There is no block '{node.name}'."
    own = f"A block of your own needs templates/blocks/{node.name}.html."
    # Here a slip of the pen would lose a figure, or show an answer or a branch that should be hidden.
    if scope or meant in (["illustration"], ["profile"]) or re.fullmatch(r"[\w.]+:[^\W\d]\w*", node.text):
        raise BookError(f"{message} {suggest(node.name, known)} {own}")
    if meant:
        renderer.warn(f"{message} Did you mean '{meant[0]}'? It is shown as a note. {own}", node.line)
    name = "details" if node.name.startswith("details-") else "admonition"
    attrs = {"type": node.name.removeprefix("details-")} | node.attrs
    return admonition(renderer, replace(node, name=name, attrs=attrs), scope)


def render_block(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    if node.name in _MISPLACED:
        where = _MISPLACED[node.name]
        raise BookError(f"'/// {node.name}' {where}. Is a '///' above it missing, or one too many?")
    if not (block := renderer.book.blocks.by_name.get(node.name)):
        return renderer.with_anchor(node, _unknown(renderer, node, scope))
    _check_options(renderer, node)
    _check_indentation(renderer, node)
    if block.in_illustration and not scope:
        raise BookError(
            f"'/// {node.name}' stands inside an illustration. Is there one '///' too many above it?"
        )
    return renderer.with_anchor(node, block.render(renderer, node, scope))
