"""The reader of Jupyter notebooks."""

import base64
import binascii
import copy
import json
import mimetypes
import re
from collections.abc import Collection
from typing import Any
from urllib.parse import quote

from sweepbook.errors import CELL_LINES, BookError, Where
from sweepbook.prose.front_matter import split_front_matter
from sweepbook.prose.notebook import CellOptions, Notebook, made_url
from sweepbook.prose.readers.cell_options import cell_options, page_executes, page_options, table
from sweepbook.prose.readers.cells import cell_node, gather_cells
from sweepbook.prose.readers.document import Body, Document, NewParser
from sweepbook.prose.readers.text_notebook import kernel_language
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.tree import PageParser

_PAGE_KEYS = ("title", "draft", "published", "profile", "execute", "mystnb", "nbsphinx")


def _where(file: str, number: int) -> Where:
    return Where(file, number * CELL_LINES + 1)


def _is_well_formed(cell: Any) -> bool:
    outputs = cell.get("outputs", [])
    return (
        isinstance(cell.get("source"), str)
        and cell.get("cell_type") in ("code", "markdown", "raw")
        and isinstance(outputs, list)
        and all(isinstance(output, dict) for output in outputs)
    )


def _loaded(text: str, file: str) -> Any:
    """The notebook in today's format, whichever it was saved in."""
    import nbformat  # It takes longer to load than a small book takes to build.

    try:
        saved = json.loads(text)
    except json.JSONDecodeError as error:
        cause = (
            "It holds the marks of a merge conflict: resolve that"
            if re.search(r"(?m)^<{7} ", text)
            else "Git LFS has not fetched it: run 'git lfs pull'"
            if text.startswith("version https://git-lfs")
            else "Restore it, or save it again from Jupyter"
        )
        problem = f"{error.msg.removesuffix(' at')} at line {error.lineno}" if text.strip() else "it is empty"
        raise BookError(f"This notebook is not valid JSON: {problem}. {cause}.", Where(file)) from None
    except RecursionError:
        saved = None
    try:
        for part in (saved, *saved.get("cells", ())):
            part.setdefault("metadata", {})
        read = nbformat.versions[saved["nbformat"]].to_notebook_json(
            saved, minor=saved.get("nbformat_minor", 0)
        )
        notebook = nbformat.convert(read, 4)  # type: ignore[no-untyped-call]
        if all(map(_is_well_formed, notebook.cells)):
            return notebook
    except (AttributeError, KeyError, TypeError, ValueError, nbformat.ValidationError):
        pass
    raise BookError("This file is JSON, but no notebook that Jupyter could open. Save it again.", Where(file))


def _with_attachments(cell: Any, where: Where, attachments: dict[str, bytes]) -> str:
    """A Markdown cell's text, with the address of each attachment. Their files are added to `attachments`."""
    text: str = cell.source
    for name in sorted(table(cell, "attachments"), key=len, reverse=True):
        for mime, data in list(table(cell, "attachments", name).items())[:1]:
            try:
                content = data.encode() if data.lstrip().startswith("<") else base64.b64decode(data)
            except (binascii.Error, AttributeError):
                raise BookError(f"The attachment '{name}' is damaged. Attach it again.", where) from None
            attachments[url := made_url(content, mimetypes.guess_extension(mime) or "")] = content
            for spelling in (name, quote(name)):
                text = text.replace(f"attachment:{spelling}", f"/{url}")
    return text


def _prose_text(cell: Any, where: Where, attachments: dict[str, bytes]) -> str:
    if cell.cell_type == "markdown":
        return _with_attachments(cell, where, attachments)
    kind = str(cell.metadata.get("raw_mimetype") or cell.metadata.get("format")).lower()
    return cell.source if kind in ("text/html", "html", "text/markdown") else ""


def _prose_part(text: str, line: int, options: CellOptions, parser: PageParser) -> tuple[str, int] | Node:
    """Plain text stays text, so that a block may open in one cell and close in another."""
    if options.whole != "hidden" and not options.conditions:
        return text, line
    nodes = parser.page(text, line, prune=False).children
    if options.whole == "hidden":
        nodes = [Node("block", line, "fold", options.fold_title, children=nodes)]
    return Node("element", line, "div", attrs=dict(options.conditions), children=nodes)


def _offered(text: str, notebook: Any, read: list[CellOptions], cut: Collection[Node]) -> bytes:
    """The notebook less what is removed. A cell of prose goes whole if the edition cuts any of it."""
    gone = {part.line // CELL_LINES for node in cut for part in node.walk()}
    kept = []
    for number, (original, options) in enumerate(zip(notebook.cells, read, strict=True), 1):
        if options.whole == "removed" or number in gone:
            continue
        kept.append(cell := copy.copy(original))
        if not options.publishes_input:
            cell["source"] = ""
            cell.pop("attachments", None)
        if "outputs" in cell:
            outputs = cell.outputs if options.publishes_output else []
            cell["outputs"] = [each for each in outputs if each.get("name") not in options.removed_streams]
            if not options.publishes_input:  # A traceback quotes the code.
                cell["outputs"] = [{**o, "traceback": []} if "traceback" in o else o for o in cell.outputs]
    if kept == notebook.cells:
        return text.encode()
    # The saved state of the widgets holds outputs too.
    metadata = {key: value for key, value in notebook.metadata.items() if key != "widgets"}
    return json.dumps({**notebook, "cells": kept, "metadata": metadata}, indent=1).encode() + b"\n"


def read(text: str, file: str, new_parser: NewParser) -> Document:
    notebook = _loaded(text, file)
    cells, metadata = list(notebook.cells), table(notebook, "metadata")
    meta = {key: metadata[key] for key in _PAGE_KEYS if key in metadata} | table(metadata, "sweepbook")
    first = cells[0] if cells and cells[0].cell_type != "code" else None
    # In Jupyter, a cell of Markdown that starts with --- starts with a rule, unless YAML follows at once.
    if first and re.match(r"\s*---[ \t]*\n[\w-]+:", first.source):
        try:
            front, rest = split_front_matter(first.source + "\n", file)
        except BookError as error:
            raise BookError(error.message, _where(file, 1)) from None
        meta, cells[0] = meta | front, copy.copy(first)
        cells[0]["source"] = rest
    parser = new_parser("jupyter")

    def parse() -> Body:
        parts: list[tuple[str, int] | Node] = []
        read_options, attachments = list[CellOptions](), dict[str, bytes]()
        for number, cell in enumerate(cells, 1):
            where = _where(file, number)
            if cell.cell_type == "code":
                given = page_options(meta) | table(cell, "metadata")
                parts.append(node := cell_node(cell.source, where, given, stored=cell.get("outputs", ())))
                read_options.append(node.data.options)
                continue
            read_options.append(options := cell_options(table(cell, "metadata"), where))
            if options.publishes_input:
                prose = _prose_text(cell, where, attachments) + "\n"
                parts.append(_prose_part(prose, number * CELL_LINES + 1, options, parser))
        tree = parser.joined(parts, prune=False)
        found = gather_cells(tree)
        parser.prune(tree)
        offered = _offered(text, notebook, read_options, parser.cut)
        return Body(
            tree, Notebook(found, kernel_language(metadata), page_executes(meta), offered, attachments)
        )

    return Document(meta, parser, parse)
