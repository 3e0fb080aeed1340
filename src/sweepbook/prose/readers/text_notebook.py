"""Notebooks that are written as Markdown, whose cells are fences."""

import json
import re
from collections.abc import Mapping
from typing import Any

from sweepbook.errors import BookError, Where
from sweepbook.prose.notebook import Notebook
from sweepbook.prose.readers.cell_options import cell_options, page_executes, page_options, table, within
from sweepbook.prose.readers.cells import cell_node, gather_cells
from sweepbook.prose.readers.document import Body
from sweepbook.prose.syntax.tree import Dialect, PageParser

_FENCES = {
    "quarto": re.compile(r"\{(python|r|julia)\b[^{}]*\}", re.IGNORECASE),
    "myst": re.compile(r"\{code-cell\}().*"),
    "jupyter": re.compile(r"(i?python3?|r|julia)(?!.*\.noeval)(?:\s.*)?", re.IGNORECASE),
}
# A cell of prose with its metadata: MyST starts one with `+++`, and jupytext holds one between comments.
_PROSE_CELLS = {
    "myst": re.compile(r"(?ms)^\+\+\+ *(\{[^\n]*\}) *$.*?(?=^\+\+\+|^[`:~]{3,}\{(?:code|raw)-cell\}|\Z)"),
    "jupyter": re.compile(r"(?ms)^<!-- #(?:region|md|markdown|raw)\b([^\n]*)-->.*?(?:^<!-- #end\w+ -->|\Z)"),
}


def dialect_of(meta: Mapping[str, Any], file: str) -> Dialect | None:
    """Whose notebook a Markdown file is, or None if it names no kernel and so runs no code."""
    if file.lower().endswith(".qmd") or isinstance(meta.get("jupyter"), str):
        return "quarto"
    return (
        "myst" if table(meta, "kernelspec") else "jupyter" if table(meta, "jupyter", "kernelspec") else None
    )


def kernel_language(metadata: Mapping[str, Any]) -> str:
    """The language that a notebook's metadata names. Kernels for Python have all sorts of names."""
    named = within(metadata, "kernelspec", "language") or within(metadata, "language_info", "name")
    kernel = str(within(metadata, "kernelspec", "name")).lower()
    language = str(named or ("r" if kernel == "ir" else "julia" if kernel.startswith("julia") else "python"))
    return "python" if "python" in language.lower() else language.lower()


def _metadata(text: str, where: Where) -> dict[str, Any]:
    """A cell's metadata, as JSON or as jupytext's `tags=["a"] name="b"`."""
    decoder = json.JSONDecoder()
    try:
        if text.lstrip().startswith("{"):
            return dict(decoder.raw_decode(text.lstrip())[0])
        metadata, place = {}, 0
        while found := re.compile(r"([\w.-]+)=").search(text, place):
            metadata[found[1]], place = decoder.raw_decode(text, found.end())
    except json.JSONDecodeError as error:
        raise BookError(f"This cell's metadata is not valid JSON: {error.msg}.", where) from None
    return metadata


def _without_removed_prose(body: str, file: str, dialect: Dialect) -> tuple[str, set[int]]:
    """The text with blank lines for removed cells of prose, and the lines that are marked as prose."""
    lines, prose, line, place = body.split("\n"), set[int](), 1, 0
    for found in _PROSE_CELLS[dialect].finditer(body) if dialect in _PROSE_CELLS else ():
        line, place = line + body.count("\n", place, found.start()), found.start()
        span = range(line, line + found[0].rstrip("\n").count("\n") + 1)
        prose.update(span)
        where = Where(file, line)
        if not cell_options(_metadata(found[1], where), where).publishes_input:
            lines[span.start - 1 : span.stop - 1] = [""] * len(span)
    return "\n".join(lines), prose


def parse(text: str, body: str, meta: Mapping[str, Any], parser: PageParser, dialect: Dialect) -> Body:
    """`body` is `text` with blank lines for its front matter."""
    body, prose = _without_removed_prose(body, parser.file, dialect)
    tree, defaults = parser.page(body, prune=False), page_options(meta)
    language = kernel_language({**meta, **table(meta, "jupyter")})
    removed_lines: set[int] = set()
    for holder in list(tree.walk()) if dialect != "jupyter" else [tree]:
        for place, node in enumerate(holder.children):
            fence = node.kind == "code" and node.line not in prose and _FENCES[dialect].fullmatch(node.name)
            if not fence:
                continue
            named = "python" if "python" in fence[1].lower() else fence[1].lower() or language
            if dialect == "jupyter" and named != language:
                continue
            language = language if named == "python" else named
            where = Where(parser.file, node.line + 1)
            metadata = defaults | node.attrs | (_metadata(node.name, where) if dialect == "jupyter" else {})
            holder.children[place] = cell = cell_node(
                node.text, where, metadata, is_directive=dialect == "myst"
            )
            if not cell.data.options.publishes_input:
                removed_lines.update(range(node.line, node.line + node.text.count("\n") + 2))

    cells = gather_cells(tree)
    parser.prune(tree)
    # What an edition cuts, or another file holds, cannot be taken out of the text line by line.
    is_offered = parser.file.lower().endswith(".qmd") and not (parser.cut or parser.included)
    kept = (line for number, line in enumerate(text.split("\n"), 1) if number not in removed_lines)
    offered = "\n".join(kept).encode() if is_offered else None
    return Body(tree, Notebook(cells, language, page_executes(meta), offered))
