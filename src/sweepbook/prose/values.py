"""`{{ name:format @ state }}`: which value is meant, and its HTML."""

from __future__ import annotations

import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from sweepbook.errors import BookError, suggest
from sweepbook.model.grid import Grid, State
from sweepbook.model.values import Reported, ValueTable
from sweepbook.prose.live import Scope
from sweepbook.prose.markup import element
from sweepbook.prose.value_tables import table_html
from sweepbook.sweep.column import Column

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

_QUOTE = re.compile(r"(?:([\w-]++)\.)?([\w-]++(?: [\w-]++)*+)\s*+(?::([^@]*+))?(?:@(.*))?", re.DOTALL)


class QuotedValue(NamedTuple):
    """A value as prose asks for it. The scope's state is the one to show. A table's `text` is HTML."""

    scope: Scope
    name: str
    text: Column[str]
    is_tex: bool
    is_table: bool = False

    @property
    def now(self) -> str:
        return self.text.at(self.scope.state)


def read_state(grid: Grid, text: str) -> State:
    """The state that `t=0.1, mode=2` or `default` names."""
    return grid.default if text.strip() == "default" else grid.parse(text)


def is_quote(renderer: PageRenderer, text: str, scope: Scope | None) -> bool:
    """Outside an illustration, braces are only text unless they name a state or an illustration."""
    found = _QUOTE.fullmatch(text.strip())
    named = found and (found[1] in renderer.sweeps or re.match(r"\s*(default\b|\w+\s*=)", found[4] or ""))
    return bool(scope or named)


def read_quote(renderer: PageRenderer, text: str, scope: Scope | None, bare: bool) -> QuotedValue:
    found = _QUOTE.fullmatch(text.strip())
    if not found:
        raise BookError(
            f"'{text.strip()[:60]}' does not name a value. Write name, name:.2f or name @ t=0.1, and do any "
            "arithmetic in the model. To show braces as typed, put them in backticks."
        )
    id, name, spec, state = found[1], found[2], (found[3] or "").strip(), found[4]
    sweeps = renderer.sweeps
    if id and id not in sweeps:
        raise BookError(f"No page places an illustration '{id}'. {suggest(id, sweeps)}")
    if id and not (scope and scope.sweep.id == id):
        if state is None:
            raise BookError(f"Outside its illustration a value needs a state, as in '{id}.{name} @ default'.")
        scope = Scope(sweeps[id], sweeps[id].grid.default)
    if not scope:
        example = f"{next(iter(sweeps), 'cooling')}.{name} @ {(state or 'default').strip()}"
        raise BookError(f"Outside an illustration a value needs an id and a state, as in '{example}'.")
    if state is not None:
        scope = scope.fixed(read_state(scope.sweep.grid, state))
    return quote_of(renderer, scope, name, spec, bare)


def _tables(renderer: PageRenderer, scope: Scope, name: str, spec: str) -> Column[str]:
    """A table's HTML in each state, or in the scope's state alone where it cannot change."""
    sweep, column = scope.sweep, scope.sweep.column(name)
    line = scope.placed.where.line if scope.placed else None

    @cache
    def typeset(tex: str) -> str:
        return renderer.inline(rf"\({' '.join(tex.split())}\)", line or 1, None)

    def html(item: Reported) -> str:
        if isinstance(item, ValueTable):
            return table_html(item, spec or sweep.declared(name).format, typeset)
        return escape(sweep.write(name, item, spec))

    if not scope.slots:
        return Column.of([html(column.at(scope.state))], (1,) * len(scope.state))
    return column.map(html)


def quote_of(
    renderer: PageRenderer, scope: Scope, name: str, spec: str = "", bare: bool = False
) -> QuotedValue:
    if scope.sweep.is_table(name):
        if bare:
            raise BookError(f"'{name}' is a table, so it cannot stand in a formula. Write {{{{ {name} }}}}.")
        return QuotedValue(scope, name, _tables(renderer, scope, name, spec), is_tex=False, is_table=True)
    key = scope.sweep.id, name, spec, bare
    if key not in renderer.book.texts:
        renderer.book.texts[key] = scope.sweep.text(name, spec, bare=bare), scope.sweep.is_tex(name)
    return QuotedValue(scope, name, *renderer.book.texts[key])


def value_html(quote: QuotedValue) -> str:
    """A value that is no formula."""
    attributes = {"class": "value"} if quote.scope.shown is None else {"data-value": quote.name}
    if quote.scope.slots:
        text = quote.text
        # The page offers a plot of any value that it swaps in as plain text.
        if quote.is_table:
            attributes["data-html"] = ""
        elif quote.scope.sweep.is_complex(quote.name):
            text, attributes["data-html"] = text.map(escape), ""
        attributes["data-slot"] = str(quote.scope.slots.place(text))
    if quote.is_table:
        attributes = {"class": "table value-table"} | {k: v for k, v in attributes.items() if k != "class"}
        return element("div", attributes | ({"tabindex": "0"} if quote.scope.slots else {}), quote.now)
    return element("span", attributes, escape(quote.now, quote=False))
