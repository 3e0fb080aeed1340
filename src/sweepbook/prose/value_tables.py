"""A value that is a table, as HTML."""

from collections.abc import Callable, Mapping, Sequence
from html import escape

from sweepbook.model.values import Tex, ValueTable, written_rows


def table_html(table: ValueTable, formats: str | Mapping[str, str], typeset: Callable[[Tex], str]) -> str:
    """A column of numbers is set flush right, and a first column of words heads the rows."""
    columns = list(zip(*table.rows, strict=True)) or [()] * len(table.headings)
    numeric = [not any(isinstance(cell, str | bool) for cell in column) for column in columns]

    def line(texts: Sequence[str], scope: str) -> str:
        cells = []
        for place, text in enumerate(texts):
            heads = text and (scope == "col" or (place == 0 and len(texts) > 1 and not numeric[0]))
            tag, attributes = ("th", f' scope="{scope}"') if heads else ("td", "")
            attributes += ' class="numeric"' if numeric[place] else ""
            cells.append(
                f"<{tag}{attributes}>{typeset(text) if isinstance(text, Tex) else escape(text)}</{tag}>"
            )
        return f"<tr>{''.join(cells)}</tr>"

    head = f"<thead>{line(table.headings, 'col')}</thead>" if table.headings else ""
    body = "".join(line(row, "row") for row in written_rows(table, formats))
    return f"<table>{head}<tbody>{body}</tbody></table>" if head or body else ""
