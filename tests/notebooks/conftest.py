"""Tiny books of notebooks."""

import json
import textwrap

import pytest
from selectolax.lexbor import LexborHTMLParser
from support import write_files

from sweepbook import build


def _cell(cell):
    """A string is a cell of code, or of Markdown if it starts with "md:". A dict adds to the cell's JSON."""
    cell = {"source": cell} if isinstance(cell, str) else dict(cell)
    source = textwrap.dedent(cell["source"].removeprefix("md:")).strip("\n")
    kind = (
        {"cell_type": "markdown"}
        if cell["source"].startswith("md:")
        else {"cell_type": "code", "outputs": []}
    )
    metadata = {"tags": cell.pop("tags")} if "tags" in cell else {}
    return kind | {"metadata": metadata} | cell | {"source": source.splitlines(keepends=True)}


@pytest.fixture(scope="session")
def ipynb():
    def text(*cells, **metadata):
        saved = {"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": list(map(_cell, cells))}
        return json.dumps(saved, indent=1)

    return text


class Site:
    def __init__(self, root, built):
        self.root, self.out = root, built.out
        self.notes = "\n".join(built.notes)
        self.warnings = "\n".join(map(str, built.warnings))

    def main(self, name="a.html"):
        return LexborHTMLParser((self.out / name).read_text(encoding="utf-8")).css_first("main")

    def texts(self, selector, name="a.html"):
        return [node.text().strip() for node in self.main(name).css(selector)]

    def table(self, id):
        return json.loads((self.out / "tables" / f"{id}.json").read_text(encoding="utf-8"))

    def stops(self, id):
        return {control["name"]: control["values"] for control in self.table(id)["controls"]}

    def printed(self, id):
        return self.table(id)["values"]["printed text"]["data"]

    def holds(self, text):
        return [
            path.name for path in self.out.rglob("*") if path.is_file() and text.encode() in path.read_bytes()
        ]


@pytest.fixture(scope="session")
def site_in():
    """Write files into a book's content/, and build it."""

    def built(root, files, settings="", **options):
        files = {f"content/{name}": text for name, text in files.items()}
        write_files(root, files | {"pyproject.toml": f"[tool.sweepbook]\n{settings}"})
        return Site(root, build(root, **options))

    return built


@pytest.fixture
def site(tmp_path, site_in):
    return lambda files, settings="", **options: site_in(tmp_path / "book", files, settings, **options)
