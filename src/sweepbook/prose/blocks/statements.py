"""Theorems, definitions, examples, exercises and their like, with proofs and solutions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.prose import references
from sweepbook.prose.blocks import Block, admonitions
from sweepbook.prose.live import Scope
from sweepbook.prose.markup import plain_text
from sweepbook.prose.syntax.containers import STATEMENTS
from sweepbook.prose.syntax.nodes import Node

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

# Books set what is to be proved in italics.
_ASSERTIONS = ("theorem", "lemma", "corollary", "proposition", "conjecture", "criterion")
_OPTIONS = ("folded", *admonitions.OPTIONS)


def statement(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    """`name` is the start of its heading: "Theorem 2.1", or "Proof of Theorem 2.1"."""
    blocks, (number,) = renderer.book.blocks, renderer.labels.numbers.get(node, ("",))
    name = Markup.escape(f"{blocks.word(node.name)}\u00a0{number}".strip())
    folded = renderer.is_true(node, "folded")
    if node.name in ("proof", "solution") and (label := node.attrs.get("of", "").lstrip("@#")):
        target = Markup(references.link(renderer, label, node.line_of("of")))
        # A link cannot stand in what opens the fold.
        target = Markup.escape(plain_text(target)) if folded and renderer.medium.interactive else target
        name = Markup.escape(renderer.word(f"{node.name}_of")).replace("{name}", target)
    return renderer.fill_block(
        node,
        scope,
        node.name if blocks.has_own_template(node.name) else "_statement",
        name=name,
        kind=f"{node.name} assertion" if node.name in _ASSERTIONS else node.name,
        folded=folded,
        open=renderer.is_true(node, "open"),
    )


BLOCKS = [
    *(Block(name, statement, _OPTIONS, counter=name) for name in STATEMENTS),
    *(Block(name, statement, ("of", *_OPTIONS)) for name in ("proof", "solution")),
]
