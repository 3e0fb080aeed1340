"""Questions with a folded answer: `/// predict` and `/// question`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from sweepbook.errors import BookError, suggest
from sweepbook.model.controls import slug
from sweepbook.prose.blocks import Block
from sweepbook.prose.live import Scope
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.values import read_state

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer


def _expect(names: str, scope: Scope) -> None:
    for name in filter(None, map(str.strip, names.split(","))):
        value = scope.sweep.column(name).at(scope.state)
        if not isinstance(value, bool):
            raise BookError(f"'expect' names a value that is true or false, but '{name}' is {slug(value)}.")
        if not value:
            state = scope.sweep.grid.describe(scope.state)
            raise BookError(
                f"This prediction expects '{name}', which is false at {state}. "
                "Mend the answer, or name a state that shows it."
            )


def _options(renderer: PageRenderer, node: Node) -> tuple[list[str], int | None]:
    """The choices of a prediction, and the index of the right one."""
    listed, answer = node.attrs.get("options", ""), node.attrs.get("answer", "")
    options = [
        part.strip() for part in re.split(r"\s\|\s" if " | " in listed else r"\|", listed) if part.strip()
    ]
    if not options and not answer:
        return [], None
    with renderer.at(node.line_of("answer" if answer else "options")):
        if len(set(options)) < max(len(options), 2) or not answer:
            raise BookError("Give two or more options and the answer: 'options: Yes | No', 'answer: No'.")
        for spelled in (options, [option.casefold() for option in options]):
            for key in (answer, answer.casefold()):
                if key in spelled:
                    return options, spelled.index(key)
        raise BookError(f"The answer '{answer}' is not one of the options. {suggest(answer, options)}")


def predict(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    if not node.text:
        raise BookError("A prediction needs its question, as in '/// predict | Does it cool faster?'.")
    state, href = None, ""
    if scope:
        with renderer.at(node.line_of("state")):
            scope = scope.fixed(read_state(scope.sweep.grid, node.attrs.get("state", "default")))
        with renderer.at(node.line_of("expect")):
            _expect(node.attrs.get("expect", ""), scope)
        if scope.placed and "state" in node.attrs:
            state, id = scope.state, scope.placed.id
            href = f"?{scope.sweep.grid.query(id, state)}#{id}"
    elif node.attrs.keys() & {"state", "expect"}:
        raise BookError("Only a prediction inside an illustration can name a state or expect a value.")
    options, answer = _options(renderer, node)
    choices = [renderer.inline(option, node.line_of("options"), scope) for option in options]
    return renderer.fill_block(node, scope, choices=choices, answer=answer, state=state, href=href)


BLOCKS = [Block("predict", predict, ("state", "expect", "options", "answer")), Block("question")]
