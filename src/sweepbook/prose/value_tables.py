"""A value that is a table, as HTML."""

from collections.abc import Callable, Mapping, Sequence
from html import escape

from sweepbook.dollars import split_formulas
from sweepbook.model.values import Tex, ValueTable, format_rows
from sweepbook.prose.markup import element


def _cell(text: str, scope: str, is_numeric: bool, typeset: Callable[[str], str]) -> str:
    """A cell with a `scope` heads a row or a column, and may hold formulas between dollars."""
    parts = ["", text] if isinstance(text, Tex) else split_formulas(text) if scope else [text]
    attributes = {"class": "numeric"} if is_numeric else {}
    if scope:
        attributes["scope"] = scope
    html = "".join(typeset(part) if n % 2 else escape(part) for n, part in enumerate(parts))
    return element("th" if scope else "td", attributes, html)


def table_html(table: ValueTable, formats: str | Mapping[str, str], typeset: Callable[[str], str]) -> str:
    """A column of numbers is set flush right, and a first column of words heads the rows."""
    columns = list(zip(*table.rows, strict=True)) or [()] * len(table.headings)
    numeric = [not any(isinstance(cell, str | bool) for cell in column) for column in columns]

    def row(texts: Sequence[str], scope: str) -> str:
        cells = []
        for place, text in enumerate(texts):
            heads = text and (scope == "col" or (place == 0 and len(texts) > 1 and not numeric[0]))
            cells.append(_cell(text, scope if heads else "", numeric[place], typeset))
        return f"<tr>{''.join(cells)}</tr>"

    head = f"<thead>{row(table.headings, 'col')}</thead>" if table.headings else ""
    body = "".join(row(texts, "row") for texts in format_rows(table, formats))
    return f"<table>{head}<tbody>{body}</tbody></table>" if head or body else ""
