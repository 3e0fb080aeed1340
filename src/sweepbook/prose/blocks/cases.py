"""`/// case`: prose that shows exactly one branch in each state."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from markupsafe import Markup

from sweepbook.errors import BookError, counted, suggest
from sweepbook.model.controls import slug
from sweepbook.model.values import Scalar
from sweepbook.prose.blocks import Block
from sweepbook.prose.live import Scope
from sweepbook.prose.syntax.nodes import Node
from sweepbook.sweep.column import Column

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

NONE = -1
_KEY = re.compile(r"""\s*+(?:"([^"]*)"|'([^']*)'|([^,]+))""")


def _spellings(value: Scalar) -> set[str]:
    if isinstance(value, bool):
        return {"true", "yes", "True", "Yes"} if value else {"false", "no", "False", "No"}
    return {slug(value), "undefined"} if isinstance(value, float) and math.isnan(value) else {slug(value)}


def _keys(branch: Node, known: set[str]) -> list[str]:
    """What a `when` lists, with each number spelled as `slug` spells it."""
    if branch.text in known:
        return [branch.text]
    keys = [double or single or bare.strip() for double, single, bare in _KEY.findall(branch.text)]
    number = re.compile(r"[-−+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
    return [slug(float(k.replace("−", "-"))) if k not in known and number.fullmatch(k) else k for k in keys]


def _branches(renderer: PageRenderer, node: Node) -> list[Node]:
    branches = [child for child in node.children if child.is_block("when", "otherwise")]
    for child in node.children:
        is_blank = child.kind == "html" and child.text.isspace()
        with renderer.at(child.line):
            if child not in branches and not is_blank:
                hint = suggest(child.name, ("when", "otherwise")) if child.kind == "block" else ""
                raise BookError(
                    f"A case holds only '/// when | key' and '/// otherwise' blocks. {hint}".strip()
                )
            if child.is_block("otherwise") and (child is not branches[-1] or child.text):
                raise BookError("'otherwise' is the last branch of a case, and takes no key.")
            if child.is_block("when") and not child.text:
                raise BookError("This branch needs one or more keys, as in '/// when | exact, shrunk'.")
            if child in branches and child.attrs:
                raise BookError("A branch takes no options. Start its text level with its '///'.")
    return branches


def _choices(renderer: PageRenderer, node: Node, branches: list[Node], scope: Scope) -> Column[int]:
    """The branch of each state, once it is sure that every key is met and no two branches share one."""
    column = scope.sweep.column(node.text)
    met = (
        [value for shown, value in Column.zip(scope.shown, column).pool if shown]
        if scope.shown
        else column.pool
    )
    known = {spelling for value in met for spelling in _spellings(value)}
    owners: dict[str, int] = {}
    for index, branch in enumerate(branches):
        for key in _keys(branch, known):
            with renderer.at(branch.line):
                if key not in known:
                    hint = suggest(key, dict.fromkeys(map(slug, met)))
                    raise BookError(
                        f"No state reaches this branch, since '{node.text}' is never '{key}' here. {hint}"
                    )
                same = _spellings(key.lower() in ("true", "yes")) if isinstance(met[0], bool) else {key}
                if any(owners.setdefault(spelling, index) != index for spelling in same):
                    raise BookError(
                        f"'{key}' has a branch already, and a state shows only one. Remove it from one."
                    )
    rest = len(branches) - 1 if branches and branches[-1].name == "otherwise" else NONE
    return column.map(lambda value: next((owners[key] for key in _spellings(value) if key in owners), rest))


def _no_branch(node: Node, scope: Scope, positions: list[int]) -> BookError:
    grid = scope.sweep.grid
    state = grid.state(positions[0]) if positions else scope.state
    key = slug(scope.sweep.column(node.text).at(state))
    return BookError(
        f"This case has no branch for {counted(len(positions) or 1, 'state')}: at {grid.describe(state)}, "
        f"'{node.text}' is '{key}'. Add '/// when | {key}' or '/// otherwise'."
    )


def _inner_scopes(
    renderer: PageRenderer, node: Node, branches: list[Node], choices: Column[int], scope: Scope
) -> list[Scope]:
    if not scope.shown:
        if choices.at(scope.state) == NONE:
            raise _no_branch(node, scope, [])
        return [scope] * len(branches)
    pairs = Column.zip(scope.shown, choices)
    if (True, NONE) in pairs.pool:
        raise _no_branch(node, scope, pairs.where((True, NONE).__eq__, scope.sweep.grid.shape).tolist())
    if (True, len(branches) - 1) not in pairs.pool:
        with renderer.at(branches[-1].line):
            raise BookError("No state reaches this branch, since the others take them all. Remove it.")
    return [replace(scope, shown=pairs.map((True, index).__eq__)) for index in range(len(branches))]


def case(renderer: PageRenderer, node: Node, scope: Scope) -> str:
    if not node.text:
        raise BookError("A case needs the value or control that decides it, as in '/// case | regime'.")
    branches = _branches(renderer, node)
    choices = _choices(renderer, node, branches, scope)
    scopes = _inner_scopes(renderer, node, branches, choices, scope)
    # Where an outer case hides this one, any branch will do.
    chosen = max(choices.at(scope.state), 0)
    slot = scope.slots.place(choices.map(lambda index: str(max(index, 0)))) if scope.slots else None
    written = range(len(branches)) if scope.slots else [chosen]
    bodies = [(Markup(renderer.html(branches[i].children, scopes[i])), i == chosen) for i in written]
    return renderer.fill_block(
        node, scope, title="", body="", slot=slot, branches=bodies, is_sentence=node in renderer.sentences
    )


BLOCKS = [Block("case", case, in_illustration=True)]
