"""The `///` blocks. Each module here declares its own in a list `BLOCKS`, where `registry` finds them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sweepbook.prose.live import Scope
    from sweepbook.prose.renderer import PageRenderer
    from sweepbook.prose.syntax.nodes import Node


def from_template(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    """Render a block that needs nothing but its template, `blocks/NAME.html`."""
    return renderer.fill_block(node, scope)


@dataclass(frozen=True)
class Block:
    """A kind of block."""

    name: str
    render: Callable[[PageRenderer, Node, Any], str] = from_template
    """Gives its HTML. The last argument is the `Scope`, which is None outside an illustration."""
    options: tuple[str, ...] = ()
    """What it takes besides `label` and `profile`, and besides `numbered` if it has a counter."""
    counter: str = ""
    """Blocks with one counter are numbered in one sequence. Their templates get `number`."""
    word: str = ""
    """What a reference calls it: a key of the words, or the text itself. By default, its counter or name."""
    in_illustration: bool = False
    """It makes sense only inside an illustration, and so always has a scope."""
