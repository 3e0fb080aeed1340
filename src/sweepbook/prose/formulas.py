"""Formulas on a page: their numbers, their references, and the live values in them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from sweepbook.dollars import COMMAND
from sweepbook.errors import BookError
from sweepbook.model.values import Tex
from sweepbook.prose import mathml, references
from sweepbook.prose.live import Scope
from sweepbook.prose.markup import element, parse_html
from sweepbook.prose.numerals import NumberContext, context_at
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.tex import nested, read_display, without_definitions
from sweepbook.prose.values import QuotedValue, is_quote, read_quote, value_html
from sweepbook.sweep.column import Column

if TYPE_CHECKING:
    from sweepbook.prose.label_index import LabelIndex
    from sweepbook.prose.renderer import PageRenderer

_VAL = re.compile(r"\\val\s*\{([^{}]*+)\}")
_BRACED = re.compile(r"\{\{( *+)(\w++)(:[^{} ]++)? *+\}\}")
_REFERENCE = re.compile(r"\\(eqref|ref)\s*\{([^{}]*+)\}")
_NEEDS_THE_PAGE = re.compile(r"\\(?:val|eqref|ref)\b")
_NAMED = re.compile(r"\s*+(?:([\w-]++)\.)?([^\W\d][\w-]*+)\s*+(?:[:|@.].*)?", re.DOTALL)
# A live number is typeset as this stand-in and its index, and then swapped for its text.
_STAND_IN = "80706050"
# A formula of so many characters, and of so many pieces between relations and operators, is not broken.
SHORT_FORMULA, SHORT_PIECES = 14, 5


class _QuotedValue(NamedTuple):
    """A `\\val` in a formula, and what stands around it."""

    quote: QuotedValue
    setting: NumberContext
    is_script: bool = False


class _Formula(NamedTuple):
    """TeX in pieces, with a value to go between each piece and the next."""

    pieces: list[str]
    values: list[_QuotedValue]
    line: int
    display: bool = False
    numbers: tuple[str, ...] = ()

    def tex(self, fillings: Iterable[str]) -> str:
        return "".join(piece + filling for piece, filling in zip(self.pieces, [*fillings, ""], strict=True))

    def typeset(self, renderer: PageRenderer, fillings: Iterable[str]) -> str:
        html = renderer.typeset(self.tex(fillings), self.line, self.display)
        html = mathml.with_row_numbers(html, self.numbers) if self.numbers else html
        return mathml.for_readers(html) if renderer.medium.mathml_only else html


def _filling(each: _QuotedValue, value: object, text: str) -> str:
    if not isinstance(value, Tex):
        return each.setting.tex(text)
    tex = without_definitions(value.replace("\n", " "))[0]
    if each.setting.text:
        return rf"\text{{\({tex}\)}}"
    return f"{{{tex}}}" if each.is_script else f" {tex} "


def _filled_now(each: _QuotedValue) -> str:
    scope = each.quote.scope
    return _filling(each, scope.sweep.column(each.quote.name).at(scope.state), each.quote.now)


def _with_live_numbers(renderer: PageRenderer, formula: _Formula, scope: Scope) -> str:
    """Typeset once, with a slot on each number."""
    fillings, live = [], {}
    for index, each in enumerate(formula.values):
        if each.quote.scope.slots and scope.slots:
            column = each.quote.text.map(each.setting.bracketed)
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


def _for_each_state(renderer: PageRenderer, formula: _Formula, scope: Scope, name: str = "") -> str:
    """Typeset once for each distinct formula, and only for states in which a reader meets it."""
    assert scope.slots
    assert scope.shown
    shown = scope.shown

    def fillings(each: _QuotedValue) -> Column[str]:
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


def _isolated(renderer: PageRenderer, html: str, direction: str) -> str:
    """In a book that runs from right to left, formulas and numbers keep their own direction."""
    return element("span", {"dir": direction}, html) if renderer.book.settings.direction == "rtl" else html


def _html(renderer: PageRenderer, formula: _Formula) -> str:
    renderer.has_maths = True
    return _isolated(renderer, _typeset(renderer, formula), "ltr")


def _typeset(renderer: PageRenderer, formula: _Formula) -> str:
    live = [each.quote for each in formula.values if each.quote.scope.slots]
    if not live:
        return formula.typeset(renderer, [_filled_now(each) for each in formula.values])
    if not any(quote.is_tex for quote in live):
        return _with_live_numbers(renderer, formula, live[0].scope)
    alone = len(formula.values) == 1 and not "".join(formula.pieces).strip()
    return _for_each_state(renderer, formula, live[0].scope, live[0].name if alone else "")


def _read(renderer: PageRenderer, tex: str, line: int, scope: Scope | None) -> _Formula:
    def number(found: re.Match[str]) -> str:
        label = references.find(
            renderer, found[2].strip(), line + tex.count("\n", 0, found.start()), found[1]
        )
        text = (label.number or label.id) if label else "??"
        return rf"\text{{({text})}}" if found[1] == "eqref" else rf"\text{{{text}}}"

    if not _NEEDS_THE_PAGE.search(tex):
        return _Formula([tex], [], line)
    tex = _REFERENCE.sub(number, tex)
    pieces, values, place = [], [], 0
    # A book that has no illustration to hand may mean a \val of its own.
    for found in () if r"\val" in renderer.macros and not scope else _VAL.finditer(tex):
        with renderer.at(line + tex.count("\n", 0, found.start())):
            quote = read_quote(renderer, found[1].replace(r"\%", "%"), scope, bare=True)
        pieces.append(tex[place : found.start()])
        is_script = pieces[-1].rstrip().endswith(("^", "_"))
        values.append(_QuotedValue(quote, context_at(tex, found.start(), found.end()), is_script))
        place = found.end()
    return _Formula([*pieces, tex[place:]], values, line)


def _numbered_tex(index: LabelIndex, node: Node, tex: str) -> tuple[str, tuple[str, ...], bool]:
    """A display's TeX, the number of each row, and whether it has several, which KaTeX then numbers."""
    display = read_display(tex, node.attrs.get("id", ""))
    numbers = index.numbers.get(node) or tuple(row.tag for row in display.rows)
    several = bool(display.opening)
    rows = (
        row.tex + (rf"\tag{{{number}}}" if number and several else "") + row.ending
        for row, number in zip(display.rows, numbers, strict=True)
    )
    return display.opening + "".join(rows) + display.closing, numbers, several


def fixed_formulas(index: LabelIndex, tree: Node, macros: dict[str, str]) -> Iterator[tuple[str, bool]]:
    """The TeX of a page's formulas that quote nothing, each with whether it is displayed.

    Definitions are added to `macros` as they are passed.
    """
    for node in tree.walk():
        if node.kind == "maths" and not _NEEDS_THE_PAGE.search(node.text):
            (tex, defined), is_display = without_definitions(node.text), node.name == "display"
            macros |= defined
            yield _numbered_tex(index, node, tex)[0] if is_display else nested(tex), is_display


def _display(renderer: PageRenderer, node: Node, tex: str, scope: Scope | None) -> str:
    tex, numbers, several = _numbered_tex(renderer.book.label_index, node, tex)
    formula = _read(renderer, tex, node.line, scope)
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
    try:
        if node.name == "display":
            return _display(renderer, node, tex, scope)
        return _html(renderer, _read(renderer, nested(tex), node.line, scope))
    except BookError as error:
        # A notebook was written for MathJax, which knows more commands and shows the rest in red.
        if renderer.page.parser.dialect != "jupyter" or scope:
            raise
        renderer.warnings.append(error.at(renderer.where(node.line)))
        return renderer.with_anchor(node, element("code", {}, escape(node.text.strip())))


def _width(tex: str) -> int:
    """Roughly how many characters wide a formula is."""
    return len(re.sub(r"[\s{}^_]", "", COMMAND.sub("x", _VAL.sub("0.000", tex))))


def attached(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    """Keeps a formula on one line with its punctuation, and a short formula whole."""
    html = renderer.html(node.children, scope)
    if not renderer.medium.mathml_only and "katex-base" not in html:
        return html
    (tex,) = (part.text for part in node.children if part.kind == "maths")
    if (
        1 < html.count("katex-base") <= SHORT_PIECES
        and "data-html" not in html
        and _width(tex) <= SHORT_FORMULA
    ):
        return element("span", {"class": "attached short"}, html)
    return element("span", {"class": "attached"}, html) if len(node.children) > 1 else html


def quoted(renderer: PageRenderer, quote: QuotedValue, line: int) -> str:
    """Any value on its own, a formula or not."""
    if quote.is_tex:
        return _html(renderer, _Formula(["", ""], [_QuotedValue(quote, NumberContext())], line))
    return _isolated(renderer, value_html(quote), "auto")


def _check_as_typed(renderer: PageRenderer, node: Node) -> None:
    """Warn of braces outside an illustration that were plainly meant to be filled in."""
    if not (found := _NAMED.fullmatch(node.text[2:-2])):
        return
    id, name, sweeps = found[1], found[2], renderer.book.sweeps
    # The illustration nearest above is the likeliest.
    nearest_first = (*(ill.sweep for ill in reversed(renderer.illustrations)), *sweeps.values())
    if sweep := next((each for each in nearest_first if name in (*each.values, *each.grid.names)), None):
        advice = f"Move it into its block, or write {{{{ {sweep.id}.{name} @ default }}}}."
        renderer.warn(
            f"{node.text} stands outside an illustration, so it is shown as typed. {advice}", node.line
        )
    elif id in ("site", "page") or renderer.page.parser.dialect == "myst":
        renderer.warn(f"{node.text} is a variable of another tool, and is shown as typed.", node.line)


def value(renderer: PageRenderer, node: Node, scope: Scope | None) -> str:
    inside = node.text[2:-2]
    if not is_quote(renderer, inside, scope):
        _check_as_typed(renderer, node)
        return escape(node.text, quote=False)
    return quoted(renderer, read_quote(renderer, inside, scope, bare=False), node.line)
