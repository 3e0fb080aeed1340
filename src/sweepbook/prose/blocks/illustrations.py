"""`/// illustration`, and the blocks that only make sense inside one."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.errors import BookError
from sweepbook.model.grid import State
from sweepbook.prose.blocks import Block
from sweepbook.prose.formulas import quoted
from sweepbook.prose.live import PlacedIllustration, Scope, Slots
from sweepbook.prose.markup import plain_text
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.values import quote_of, read_state
from sweepbook.sweep.column import Column

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer


def _is_live(node: Node) -> bool:
    return any(
        part.is_block("case")
        or (part.kind == "value" and "@" not in part.text)
        or (part.kind == "maths" and re.search(r"\\val\s*\{[^@{}]*\}", part.text))
        for part in node.walk()
    )


def _arranged(renderer: PageRenderer, node: Node) -> list[Node]:
    """The illustration's children, with the parts that its author left out put in their usual places."""
    for name in ("controls", "figure", "checks", "alt"):
        for extra in node.blocks(name)[1:2]:
            raise BookError(
                f"An illustration has one '{name}' block. Remove this second one.", renderer.where(extra.line)
            )
    for holder in node.blocks("case", "predict"):
        for part in holder.blocks("controls", "figure")[:1]:
            raise BookError(
                f"'{part.name}' cannot stand in a '{holder.name}'. Move it out.", renderer.where(part.line)
            )
    children = list(node.children)

    def position(name: str) -> int | None:
        return next((index for index, child in enumerate(children) if child.blocks(name)), None)

    if position("controls") is None:
        children.insert(position("figure") or 0, Node("block", node.line, "controls"))
    if position("figure") is None:
        children.insert((position("controls") or 0) + 1, Node("block", node.line, "figure"))
    if position("checks") is None:
        children.append(Node("block", node.line, "checks"))
    if not node.blocks("sentence"):
        candidates = (child for child in children if child.kind == "paragraph" or child.is_block("case"))
        renderer.sentences.update([child for child in candidates if _is_live(child)][:1])
    return children


def _caption_and_alt(renderer: PageRenderer, node: Node) -> tuple[list[Node], list[Node]]:
    """The caption and the alt text of an illustration."""
    figures = node.blocks("figure")
    caption = [child for figure in figures for child in figure.children if not child.is_block("alt")]
    for block in node.blocks("alt"):
        inner = block.children
        return caption, inner[0].children if len(inner) == 1 and inner[0].kind == "paragraph" else inner
    for holder in (*figures, node):
        if "alt" in holder.attrs:
            return caption, renderer.page.parser.inline(holder.attrs["alt"], holder.line_of("alt"))
    return caption, []


def _text_by_state(renderer: PageRenderer, nodes: list[Node], scope: Scope) -> Callable[[State], str]:
    macros = dict(renderer.macros) if nodes else {}
    return cache(lambda state: plain_text(renderer.aside(macros).html(nodes, scope.fixed(state))))


def _level(renderer: PageRenderer, node: Node) -> int:
    if "level" in node.attrs:
        if node.attrs["level"] not in list("23456"):
            raise BookError(
                "'level' is that of the title's heading, from 2 to 6.", renderer.where(node.line_of("level"))
            )
        return int(node.attrs["level"])
    inner = [int(part.name[1]) for part in node.walk() if part.kind == "heading"]
    return min(max(min(inner) - 1 if inner else renderer.level + 1, 2), 6)


def _names(node: Node) -> list[str]:
    return [name.strip() for name in node.text.split(",") if name.strip()]


def illustration(renderer: PageRenderer, node: Node, outer: Scope | None) -> str:
    sweep = renderer.sweep_of(node)
    grid, is_live = sweep.grid, renderer.medium.interactive
    with renderer.at(node.line_of("print")):
        named = filter(str.strip, node.attrs.get("print", "").split(";"))
        print_states = tuple(read_state(grid, text) for text in named) or (grid.default,)
    slots = Slots()
    always = Column.of([True], (1,) * len(grid.shape))
    scope = Scope(sweep, grid.default if is_live else print_states[0], slots if is_live else None, always)
    children = _arranged(renderer, node)
    caption, alt = _caption_and_alt(renderer, node)
    title = node.attrs.get("title", "")
    placed = PlacedIllustration(
        id=renderer.labels.ids[node],
        sweep=sweep,
        state=scope.state,
        print_states=print_states,
        title=renderer.inline(title, node.line_of("title"), scope),
        level=_level(renderer, node),
        number=len(renderer.illustrations) + 1,
        count=len(renderer.page.placements),
        figure=renderer.labels.numbers[node][0],
        options=node.attrs,
        code=renderer.is_true(node, "code", renderer.book.settings.show_code),
        where=renderer.where(node.line),
        readouts=tuple(name for block in node.blocks("readouts") for name in _names(block) or sweep.values),
        slots=slots.columns,
        caption_at=_text_by_state(renderer, caption, scope),
        alt_at=_text_by_state(renderer, alt, scope),
    )
    renderer.illustrations.append(placed)
    renderer.caption_and_alt = caption, alt
    if title:
        renderer.add_heading(placed.level, placed.id, placed.title)
    scope = replace(scope, placed=placed)
    return renderer.fill_block(node, scope, title=placed.title, body=Markup(renderer.html(children, scope)))


def figure(renderer: PageRenderer, node: Node, scope: Scope) -> str:
    assert scope.placed
    caption, alt = (Markup(renderer.html(nodes, scope)) for nodes in renderer.caption_and_alt)
    return renderer.fill_block(node, scope, body=caption, alt=alt, alt_text=scope.placed.alt)


def readouts(renderer: PageRenderer, node: Node, scope: Scope) -> str:
    shown = [
        (name, scope.sweep.label(name), Markup(quoted(renderer, quote_of(renderer, scope, name), node.line)))
        for name in _names(node) or scope.sweep.values
    ]
    return renderer.fill_block(node, scope, title="", readouts=shown)


def checks(renderer: PageRenderer, node: Node, scope: Scope) -> str:
    claims = scope.sweep.claims
    return renderer.fill_block(node, scope, claims=claims, total=scope.sweep.grid.size) if claims else ""


BLOCKS = [
    Block("illustration", illustration, ("title", "print", "code", "alt", "level")),
    Block("figure", figure, ("alt",), in_illustration=True),
    Block("alt", lambda renderer, node, scope: "", in_illustration=True),
    Block("controls", in_illustration=True),
    Block("sentence", in_illustration=True),
    Block("readouts", readouts, in_illustration=True),
    Block("checks", checks, in_illustration=True),
]
