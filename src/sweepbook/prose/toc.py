"""Tables of contents in the files of other tools: _toc.yml, myst.yml and _quarto.yml."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sweepbook.errors import BookError, Where
from sweepbook.prose.page import CONTENT, Listing, read_text
from sweepbook.prose.syntax.tree import Dialect

_FILE_KEYS = ("root", "file", "href", "glob", "pattern", "auto")
_CHILD_KEYS = ("parts", "subtrees", "chapters", "sections", "entries", "children", "contents")
_PART_KEYS = ("caption", "part", "section", "title")


class Entry(NamedTuple):
    """A page, a folder or a pattern that a table of contents lists. `path` is within content/."""

    path: str
    listing: Listing
    where: Where


def _listed(item: Any, listing: Listing) -> Iterator[tuple[str, Listing]]:
    """The paths in one item, in order. The three formats nest alike, under different keys."""
    if isinstance(item, str):
        yield item, listing
    elif isinstance(item, list):
        for each in item:
            yield from _listed(each, listing)
    elif isinstance(item, dict):
        own = next((item[key] for key in _FILE_KEYS if item.get(key)), None)
        part = "" if own else str(next((item[key] for key in _PART_KEYS if item.get(key)), ""))
        if own:
            yield str(own), Listing(role="front") if "root" in item else listing
        elif part.endswith((".qmd", ".md", ".ipynb")):
            yield part, Listing(role="part")
        elif part and listing == Listing():
            is_appendix = part.casefold() in ("appendix", "appendices")
            listing = Listing(role="appendix") if is_appendix else Listing(part)
        for key in _CHILD_KEYS:
            yield from _listed(item.get(key), listing)


def _within(tree: Any, *keys: str) -> Any:
    for key in keys:
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree


def _jupyter_book(tree: Any) -> Iterator[tuple[str, Listing]]:
    return _listed(tree, Listing())


def _myst(tree: Any) -> Iterator[tuple[str, Listing]]:
    for position, (path, listing) in enumerate(_listed(_within(tree, "project", "toc"), Listing())):
        yield path, Listing(role="front") if position == 0 and listing == Listing() else listing


def _quarto(tree: Any) -> Iterator[tuple[str, Listing]]:
    yield from _listed(_within(tree, "book", "chapters") or _within(tree, "website", "sidebar"), Listing())
    yield from _listed(_within(tree, "book", "appendices"), Listing(role="appendix"))


FORMATS = {"_toc.yml": _jupyter_book, "myst.yml": _myst, "_quarto.yml": _quarto}


def _entries(root: Path, file: str) -> list[Entry]:
    text = read_text(root, file)
    folder, name = posixpath.split(file)

    import yaml

    try:
        # BaseLoader leaves a page named 01 or 2.10 as it is typed.
        listed = list(FORMATS[name](yaml.load(text, yaml.BaseLoader)))
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise BookError(
            f"This is not valid YAML: {getattr(error, 'problem', 'it is nested too deeply')}.",
            Where(file, mark.line + 1 if mark else None),
        ) from None
    return [
        Entry(
            path if folder else posixpath.normpath(path).removeprefix(f"{CONTENT}/"),
            listing,
            Where(file, text.count("\n", 0, max(text.find(path), 0)) + 1),
        )
        for path, listing in listed
        if "://" not in path and path.strip("-") and path != "auto"
    ]


def _files(root: Path) -> list[str]:
    files = (f"{folder}{name}" for folder in (f"{CONTENT}/", "") for name in FORMATS)
    return [file for file in files if (root / file).is_file()]


def read_toc(root: Path) -> list[Entry]:
    """The first table of contents that lists anything, in content/ or else in the book's folder."""
    return next(filter(None, (_entries(root, file) for file in _files(root))), [])


def book_dialect(root: Path) -> Dialect:
    """The Markdown of the tool whose files the book has."""
    return next(("quarto" if "quarto" in file else "myst" for file in _files(root)), "markdown")
