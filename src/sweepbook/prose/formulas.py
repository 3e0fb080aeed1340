"""Formulas on a page: their numbers, their references, and the live values in them."""

from __future__ import annotations

import re
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from sweepbook.errors import BookError
from sweepbook.model.values import Tex
from sweepbook.prose import mathml, references
from sweepbook.prose.live import Scope
from sweepbook.prose.markup import element
from sweepbook.prose.numerals import Setting, setting_at
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.tex import nested, read_display, without_definitions
from sweepbook.prose.values import Quote, is_quote, read_quote, value_html
from sweepbook.sweep.column import Column

if TYPE_CHECKING:
    from sweepbook.prose.renderer import PageRenderer

_VAL = re.compile(r"\\val\s*\{([^{}]*+)\}")
_BRACED = re.compile(r"\{\{( *+)(\w++)(:[^{} ]++)? *+\}\}")
_REFERENCE = re.compile(r"\\(eqref|ref)\s*\{([^{}]*+)\}")
# A live number is typeset as this stand-in and its index, and then swapped for its text.
_STAND_IN = "80706050"
_IN_HTML = re.compile(
    r'<span class="([^"]*)" data-sweep="(\d+)">(?:<span class="([^"]*)"[^<>]*>\d+</span>)+</span>'
)
_IN_MATHML = re.compile(rf"<(mn|mtext|mi)((?: [^<>]*)?)>([^<]*{_STAND_IN}[^<]*)</\1>")


class _Hole(NamedTuple):
    quote: Quote
    setting: Setting
    is_script: bool = False


class _Formula(NamedTuple):
    """TeX in pieces, with a value to go between each piece and the next."""

    pieces: list[str]
    holes: list[_Hole]
    line: int
    display: bool = False
    numbers: tuple[str, ...] = ()

    def typeset(self, renderer: PageRenderer, fillings: list[str]) -> str:
        tex = "".join(piece + filling for piece, filling in zip(self.pieces, [*fillings, ""], strict=True))
        html = renderer.typeset(tex, self.line, self.display)
        html = mathml.with_row_numbers(html, self.numbers) if self.numbers else html
        return mathml.for_readers(html) if renderer.medium == "epub" else html


def _filling(hole: _Hole, value: object, text: str) -> str:
    if not isinstance(value, Tex):
        return hole.setting.tex(text)
    tex = without_definitions(value.replace("\n", " "))[0]
    if hole.setting.text:
        return rf"\text{{\({tex}\)}}"
    return f"{{{tex}}}" if hole.is_script else f" {tex} "


def _filled_now(hole: _Hole) -> str:
    scope = hole.quote.scope
    return _filling(hole, scope.sweep.column(hole.quote.name).at(scope.state), hole.quote.now)


def _with_live_numbers(renderer: PageRenderer, formula: _Formula, scope: Scope) -> str:
    """Typeset once, with a slot on each number."""
    fillings, live = [], {}
    for index, hole in enumerate(formula.holes):
        if hole.quote.scope.slots and scope.slots:
            column = hole.quote.text.map(hole.setting.bracketed)
            live[index] = (
                hole.quote.name,
                scope.slots.place(column),
                escape(column.at(scope.state), quote=False),
            )
        fillings.append(
            rf"{{\htmlData{{sweep={index}}}{{{_STAND_IN}{index:04}}}}}"
            if index in live
            else _filled_now(hole)
        )

    def in_html(found: re.Match[str]) -> str:
        name, slot, text = live[int(found[2])]
        number = element("span", {"class": found[3], "data-value": name, "data-slot": str(slot)}, text)
        return element("span", {"class": found[1]}, number)

    def in_mathml(found: re.Match[str]) -> str:
        tag, parts = found[1], []
        for position, part in enumerate(re.split(rf"{_STAND_IN}(\d{{4}})", found[3])):
            if position % 2:
                _, slot, text = live[int(part)]
                parts.append(f'<mn{found[2]} data-slot="{slot}">{text}</mn>')
            elif part:
                parts.append(f"<{tag}{found[2]}>{part}</{tag}>")
        return parts[0] if len(parts) == 1 else f"<mrow>{''.join(parts)}</mrow>"

    html = mathml.without_source(formula.typeset(renderer, fillings))
    html = _IN_MATHML.sub(in_mathml, _IN_HTML.sub(in_html, html))
    return _for_each_state(renderer, formula, scope) if _STAND_IN in html else html


def _for_each_state(renderer: PageRenderer, formula: _Formula, scope: Scope, name: str = "") -> str:
    """Typeset once for each distinct formula, and only for states in which a reader meets it."""
    assert scope.slots
    assert scope.shown
    shown = scope.shown

    def fillings(hole: _Hole) -> Column[str]:
        if not hole.quote.scope.slots:
            return shown.map(lambda _: _filled_now(hole))
        pairs = Column.zip(scope.sweep.column(hole.quote.name), hole.quote.text)
        return pairs.map(lambda pair: _filling(hole, *pair))

    rows = Column.zip(shown, *map(fillings, formula.holes))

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


def _html(renderer: PageRenderer, formula: _Formula) -> str:
    renderer.has_maths = True
    live = [hole.quote for hole in formula.holes if hole.quote.scope.slots]
    if not live:
        return formula.typeset(renderer, [_filled_now(hole) for hole in formula.holes])
    if not any(quote.is_tex for quote in live):
        return _with_live_numbers(renderer, formula, live[0].scope)
    alone = len(formula.holes) == 1 and not "".join(formula.pieces).strip()
    return _for_each_state(renderer, formula, live[0].scope, live[0].name if alone else "")


def _read(renderer: PageRenderer, tex: str, line: int, scope: Scope | None) -> _Formula:
    def number(found: re.Match[str]) -> str:
        label = references.find(renderer, found[2].strip(), line + tex.count("\n", 0, found.start()))
        text = label.text if label else "??"
        return rf"\text{{({text})}}" if found[1] == "eqref" else rf"\text{{{text}}}"

    tex = _REFERENCE.sub(number, tex)
    pieces, holes, place = [], [], 0
    # A book that has no illustration to hand may mean a \val of its own.
    for found in () if r"\val" in renderer.macros and not scope else _VAL.finditer(tex):
        with renderer.at(line + tex.count("\n", 0, found.start())):
            quote = read_quote(renderer, found[1].replace(r"\%", "%"), scope, bare=True)
        pieces.append(tex[place : found.start()])
        is_script = pieces[-1].rstrip().endswith(("^", "_"))
        holes.append(_Hole(quote, setting_at(tex, found.start(), found.end()), is_script))
        place = found.end()
    return _Formula([*pieces, tex[place:]], holes, line)


def _display(renderer: PageRenderer, node: Node, tex: str, scope: Scope | None) -> str:
    display = read_display(tex, node.attrs.get("id", ""))
    numbers = renderer.book.label_index.numbers.get(node) or tuple(row.tag for row in display.rows)
    several = bool(display.opening)
    rows = (
        row.tex + (rf"\tag{{{number}}}" if number and several else "") + row.ending
        for row, number in zip(display.rows, numbers, strict=True)
    )
    formula = _read(renderer, display.opening + "".join(rows) + display.closing, node.line, scope)
    cells = tuple(f"({references.plain_number(number)})" for number in numbers if number)
    html = _html(renderer, formula._replace(display=True, numbers=cells if several else ()))
    number = references.number_html(renderer, numbers[0], node.line) if numbers[0] and not several else ""
    id = renderer.book.label_index.ids.get(node, "")
    return renderer.fill(
        "_equation", scope, id=id, body=html, number=number, numbered_rows=several and any(numbers)
    )


def _check_braces(renderer: PageRenderer, node: Node, scope: Scope) -> None:
    """TeX reads `{{ kept }}` as four letters, which is seldom what its author meant."""
    for found in _BRACED.finditer(node.text):
        name, spec = found[2], found[3] or ""
        if (found[1] or spec) and name in (*scope.sweep.values, *scope.sweep.grid.names):
            message = (
                f"In a formula, {found[0]} is only letters. For the number, write \\val{{{name}{spec}}}."
            )
            renderer.warn(message, node.line + node.text.count("\n", 0, found.start()))


def maths(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    if scope:
        _check_braces(renderer, node, scope)
    tex, defined = without_definitions(node.text)
    renderer.macros.update(defined)
    if not tex.strip():
        return ""
    if _REFERENCE.fullmatch(tex.strip()):
        return references.latex(renderer, Node("reference", node.line, text=tex.strip()), scope)
    if node.name == "display":
        return _display(renderer, node, tex, scope)
    return _html(renderer, _read(renderer, nested(tex), node.line, scope))


def quoted(renderer: PageRenderer, quote: Quote, line: int) -> str:
    """Any value on its own, a formula or not."""
    return (
        _html(renderer, _Formula(["", ""], [_Hole(quote, Setting())], line))
        if quote.is_tex
        else value_html(quote)
    )


def value(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    inside = node.text[2:-2]
    if not is_quote(renderer, inside, scope):
        return escape(node.text, quote=False)
    return quoted(renderer, read_quote(renderer, inside, scope, bare=False), node.line)
