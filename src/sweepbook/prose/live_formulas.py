"""Setting a formula that may quote values, so that it follows the controls."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from sweepbook.errors import BookError
from sweepbook.model.values import Tex
from sweepbook.prose import mathml
from sweepbook.prose.live import Scope
from sweepbook.prose.markup import element, parse_html
from sweepbook.prose.numerals import NumberContext
from sweepbook.prose.tex import without_definitions
from sweepbook.prose.values import QuotedValue
from sweepbook.sweep.column import Column

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

# A live number is typeset as this stand-in and its index, and then swapped for its text.
_STAND_IN = "80706050"


class ValueInFormula(NamedTuple):
    """A `\\val` in a formula, and what stands around it."""

    quote: QuotedValue
    context: NumberContext
    is_script: bool = False


class Formula(NamedTuple):
    """TeX in pieces, with a value to go between each piece and the next."""

    pieces: list[str]
    values: list[ValueInFormula]
    line: int
    display: bool = False
    numbers: tuple[str, ...] = ()

    def tex(self, fillings: Iterable[str]) -> str:
        return "".join(piece + filling for piece, filling in zip(self.pieces, [*fillings, ""], strict=True))

    def typeset(self, renderer: PageRenderer, fillings: Iterable[str]) -> str:
        html = renderer.typeset(self.tex(fillings), self.line, self.display)
        html = mathml.with_row_numbers(html, self.numbers) if self.numbers else html
        return mathml.for_readers(html) if renderer.medium.mathml_only else html


def _filling(each: ValueInFormula, value: object, text: str) -> str:
    if not isinstance(value, Tex):
        return each.context.tex(text)
    tex = without_definitions(value.replace("\n", " "))[0]
    if each.context.text:
        return rf"\text{{\({tex}\)}}"
    return f"{{{tex}}}" if each.is_script else f" {tex} "


def _filled_now(each: ValueInFormula) -> str:
    scope = each.quote.scope
    return _filling(each, scope.sweep.column(each.quote.name).at(scope.state), each.quote.now)


def _with_live_numbers(renderer: PageRenderer, formula: Formula, scope: Scope) -> str:
    """Typeset once, with a slot on each number."""
    fillings, live = [], {}
    for index, each in enumerate(formula.values):
        if each.quote.scope.slots and scope.slots:
            column = each.quote.text.map(each.context.bracketed)
            live[index] = (
                each.quote.name,
                scope.slots.place(column),
                escape(column.at(scope.state), quote=False),
            )
        fillings.append(
            rf"{{\htmlData{{sweep={index}}}{{{_STAND_IN}{index:04}}}}}"
            if index in live
            else _filled_now(each)
        )

    body = parse_html(mathml.without_source(formula.typeset(renderer, fillings)))
    for holder in body.css("[data-sweep]"):
        runs = list(holder.iter())
        if runs and all(run.text(deep=False).isdigit() for run in runs):
            name, slot, text = live[int(holder.attrs["data-sweep"] or 0)]
            attributes = {"class": runs[-1].attrs["class"] or "", "data-value": name, "data-slot": str(slot)}
            del holder.attrs["data-sweep"]
            holder.inner_html = element("span", attributes, text)
    for token in body.css("mn, mtext, mi"):
        if _STAND_IN in (words := token.text(deep=False)):
            attributes = {key: value or "" for key, value in token.attributes.items()}
            parts = [
                element("mn", attributes | {"data-slot": str(live[int(part)][1])}, live[int(part)][2])
                if position % 2
                else element(token.tag or "", attributes, escape(part))
                for position, part in enumerate(re.split(rf"{_STAND_IN}(\d{{4}})", words))
                if part
            ]
            token.inner_html = parts[0] if len(parts) == 1 else element("mrow", {}, "".join(parts))
            token.unwrap()
    html = body.inner_html or ""
    return _for_each_state(renderer, formula, scope) if _STAND_IN in html else html


def _for_each_state(renderer: PageRenderer, formula: Formula, scope: Scope, name: str = "") -> str:
    """Typeset once for each distinct formula, and only for states in which a reader meets it."""
    assert scope.slots
    assert scope.shown
    shown = scope.shown

    def fillings(each: ValueInFormula) -> Column[str]:
        if not each.quote.scope.slots:
            return shown.map(lambda _: _filled_now(each))
        pairs = Column.zip(scope.sweep.column(each.quote.name), each.quote.text)
        return pairs.map(lambda pair: _filling(each, *pair))

    rows = Column.zip(shown, *map(fillings, formula.values))
    renderer.book.typesetter.prefetch(
        ((formula.tex(row[1:]), formula.display) for row in rows.pool if row[0]), renderer.macros
    )

    def html(row: tuple[Any, ...]) -> str:
        try:
            return mathml.without_source(formula.typeset(renderer, list(row[1:]))) if row[0] else ""
        except BookError as error:
            grid = scope.sweep.grid
            state = grid.describe(grid.state(int(rows.where(row.__eq__, grid.shape)[0])))
            raise BookError(f"At {state}: {error.message}", error.where) from None

    column = rows.map(html)
    attributes = {"data-slot": str(scope.slots.place(column)), "data-html": ""}
    return element("span", ({"data-value": name} if name else {}) | attributes, column.at(scope.state))


def with_direction(renderer: PageRenderer, html: str, direction: str) -> str:
    """In a book that runs from right to left, formulas and numbers keep their own direction."""
    return element("span", {"dir": direction}, html) if renderer.book.settings.direction == "rtl" else html


def formula_html(renderer: PageRenderer, formula: Formula) -> str:
    renderer.has_maths = True
    return with_direction(renderer, _typeset(renderer, formula), "ltr")


def _typeset(renderer: PageRenderer, formula: Formula) -> str:
    live = [each.quote for each in formula.values if each.quote.scope.slots]
    if not live:
        return formula.typeset(renderer, [_filled_now(each) for each in formula.values])
    if not any(quote.is_tex for quote in live):
        return _with_live_numbers(renderer, formula, live[0].scope)
    alone = len(formula.values) == 1 and not "".join(formula.pieces).strip()
    return _for_each_state(renderer, formula, live[0].scope, live[0].name if alone else "")
