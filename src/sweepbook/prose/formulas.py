"""Formulas and values on a page, with the numbers of displays and the references within them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING

from sweepbook.dollars import COMMAND
from sweepbook.errors import BookError
from sweepbook.prose import references
from sweepbook.prose.live import Scope
from sweepbook.prose.live_formulas import Formula, ValueInFormula, formula_html, with_direction
from sweepbook.prose.markup import element
from sweepbook.prose.numerals import NumberContext, context_at
from sweepbook.prose.page import words_of
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.tex import made_nestable, read_display, without_definitions
from sweepbook.prose.values import QuotedValue, is_quote, read_quote, value_html

if TYPE_CHECKING:
    from sweepbook.prose.page_labels import PageLabels
    from sweepbook.prose.renderer import PageRenderer

_VAL = re.compile(r"\\val\s*\{([^{}]*+)\}")
_BRACED = re.compile(r"\{\{( *+)(\w++)(:[^{} ]++)? *+\}\}")
_REFERENCE = re.compile(r"\\(eqref|ref)\s*\{([^{}]*+)\}")
_NEEDS_THE_PAGE = re.compile(r"\\(?:val|eqref|ref)\b")
_NAMED = re.compile(r"\s*+(?:([\w-]++)\.)?([^\W\d][\w-]*+)\s*+(?:[:|@.].*)?", re.DOTALL)
# A formula of so many characters, and of so many pieces between relations and operators, is not broken.
SHORT_FORMULA, SHORT_PIECES = 14, 5


def _read(renderer: PageRenderer, tex: str, line: int, scope: Scope | None) -> Formula:
    def number(found: re.Match[str]) -> str:
        label = references.find(
            renderer, found[2].strip(), line + tex.count("\n", 0, found.start()), found[1]
        )
        text = (label.number or re.sub(r"[\\{}$&#%_^~]", " ", words_of(label.node))) if label else "??"
        return rf"\text{{({text})}}" if found[1] == "eqref" else rf"\text{{{text}}}"

    if not _NEEDS_THE_PAGE.search(tex):
        return Formula([tex], [], line)
    tex = _REFERENCE.sub(number, tex)
    pieces, values, place = [], [], 0
    # A book that has no illustration to hand may mean a \val of its own.
    for found in () if r"\val" in renderer.macros and not scope else _VAL.finditer(tex):
        with renderer.at(line + tex.count("\n", 0, found.start())):
            quote = read_quote(renderer, found[1].replace(r"\%", "%"), scope, bare=True)
        pieces.append(tex[place : found.start()])
        is_script = pieces[-1].rstrip().endswith(("^", "_"))
        values.append(ValueInFormula(quote, context_at(tex, found.start(), found.end()), is_script))
        place = found.end()
    return Formula([*pieces, tex[place:]], values, line)


def _numbered_tex(labels: PageLabels, node: Node, tex: str) -> tuple[str, tuple[str, ...], bool]:
    """A display's TeX, the number of each row, and whether it has several, which KaTeX then numbers."""
    display = read_display(tex, node.attrs.get("id", ""))
    numbers = labels.numbers.get(node) or tuple(row.tag for row in display.rows)
    several = bool(display.opening)
    rows = (
        row.tex + (rf"\tag{{{number}}}" if number and several else "") + row.ending
        for row, number in zip(display.rows, numbers, strict=True)
    )
    return display.opening + "".join(rows) + display.closing, numbers, several


def fixed_formulas(labels: PageLabels, macros: dict[str, str]) -> Iterator[tuple[str, bool]]:
    """The TeX of a page's formulas that quote nothing, each with whether it is displayed.

    Definitions are added to `macros` as they are passed.
    """
    for node in labels.page.tree.walk():
        if node.kind == "maths" and not _NEEDS_THE_PAGE.search(node.text):
            (tex, defined), is_display = without_definitions(node.text), node.name == "display"
            macros |= defined
            yield _numbered_tex(labels, node, tex)[0] if is_display else made_nestable(tex), is_display


def _display(renderer: PageRenderer, node: Node, tex: str, scope: Scope | None) -> str:
    tex, numbers, several = _numbered_tex(renderer.labels, node, tex)
    formula = _read(renderer, tex, node.line, scope)
    cells = tuple(f"({references.plain_number(number)})" for number in numbers if number)
    html = formula_html(renderer, formula._replace(display=True, numbers=cells if several else ()))
    number = references.number_html(renderer, numbers[0], node.line) if numbers[0] and not several else ""
    id = renderer.labels.ids.get(node, "")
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
        return formula_html(renderer, _read(renderer, made_nestable(tex), node.line, scope))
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
        return formula_html(renderer, Formula(["", ""], [ValueInFormula(quote, NumberContext())], line))
    html = value_html(quote)
    return with_direction(renderer, html, "auto") if html.startswith("<span") else html


def _check_as_typed(renderer: PageRenderer, node: Node) -> None:
    """Warn of braces outside an illustration that were plainly meant to be filled in."""
    if not (found := _NAMED.fullmatch(node.text[2:-2])):
        return
    id, name, sweeps = found[1], found[2], renderer.sweeps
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
