"""The book's Markdown, found, put in order and parsed."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sweepbook.errors import BookError, Where, suggest
from sweepbook.prose.front_matter import split_front_matter
from sweepbook.prose.syntax.jekyll import without_liquid
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.tree import PageParser
from sweepbook.prose.tex import roughly
from sweepbook.settings import Settings, place_of

CONTENT = "content"
SUFFIXES = (".md", ".markdown")
HOMES = ("index", "readme")
_TARGET = re.compile(r"[^\s:|]+:[^\s:|]+")


class Placement(NamedTuple):
    target: str
    where: Where
    options: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Page:
    source: str
    url: str
    title: str
    meta: Mapping[str, Any]
    placements: tuple[Placement, ...]
    tree: Node = field(repr=False)
    parser: PageParser = field(repr=False)


@dataclass(frozen=True, eq=False)
class Manuscript:
    """`files` and `bibliographies` are relative: the first to content/, the second to the book's folder."""

    root: Path
    settings: Settings
    pages: tuple[Page, ...]
    files: tuple[str, ...]
    bibliographies: tuple[str, ...]


def words_of(node: Node) -> str:
    """A heading or a title as plain text."""
    kept = (part for part in node.walk() if part.kind in ("text", "maths", "value", "citation"))
    return " ".join("".join(roughly(p.text) if p.kind == "maths" else p.text for p in kept).split())


def read_text(root: Path, file: str) -> str:
    try:
        return (root / file).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        where = Where(file, error.object.count(b"\n", 0, error.start) + 1)
        raise BookError("This file is not in UTF-8. Save it again with that encoding.", where) from None
    except OSError as error:
        raise BookError(f"This file cannot be read: {error.strerror}.", Where(file)) from None


def _natural(path: Path) -> tuple[int, list[tuple[int, int, str]], str]:
    """A folder's own page first, and then 2 before 10."""
    name = path.name if path.is_dir() else path.stem
    first = {"index": 0, "readme": 1}.get(name.lower(), 2) if path.suffix.lower() in SUFFIXES else 2
    parts = re.findall(r"(\d+)|(\D+)", name.casefold())
    return first, [(0, int(digits), "") if digits else (1, 0, text) for digits, text in parts], path.name


def _files(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    real = folder.resolve()
    for path in sorted(folder.iterdir(), key=_natural) if real not in above else ():
        if path.name.startswith((".", "#")) or path.name.endswith("~") or path.name == "__pycache__":
            continue
        if path.is_dir():
            yield from _files(path, (*above, real))
        elif path.is_file():
            yield path


def _urls(sources: list[str], files: list[str]) -> dict[str, str]:
    urls: dict[str, str] = {}
    taken = {file.casefold(): file for file in files}
    for source in sources:
        folder, name = posixpath.split(posixpath.splitext(source)[0])
        home = posixpath.join(folder, "index.html")
        is_home = name.lower() == "index" or (name.lower() == "readme" and home.casefold() not in taken)
        url = urls[source] = home if is_home else posixpath.join(folder, f"{name}.html")
        if (other := taken.setdefault(url.casefold(), source)) != source:
            raise BookError(
                f"This and {CONTENT}/{other} would both be published as {url}. Rename one.",
                Where(f"{CONTENT}/{source}"),
            )
    return urls


def _in_order(root: Path, urls: dict[str, str], nav: list[str]) -> list[str]:
    """The home page, then what `nav` lists, then the rest."""
    named: dict[str, list[str]] = {}
    for source in urls:
        path = unicodedata.normalize("NFC", source)
        named.setdefault(posixpath.splitext(path)[0], []).append(source)
        while path:
            named.setdefault(path, []).append(source)
            path = posixpath.dirname(path)
    order = [source for source, url in urls.items() if url == "index.html"]
    for entry in nav:
        path = posixpath.normpath(unicodedata.normalize("NFC", entry).replace("\\", "/")).strip("/")
        path = path if path in named else path.removeprefix(f"{CONTENT}/")
        if path not in named:
            raise BookError(
                f"'nav' lists '{entry}', which is no page or folder in {CONTENT}/. {suggest(path, urls)}",
                place_of(root, "nav") if (root / "pyproject.toml").is_file() else None,
            )
        order += named[path]
    return list(dict.fromkeys([*order, *urls]))


def _placement(node: Node, file: str) -> Placement:
    if not _TARGET.fullmatch(node.text):
        raise BookError(
            "An illustration is named by its module and its name, as in '/// illustration | heat:cooling'.",
            Where(file, node.line),
        )
    return Placement(node.text, Where(file, node.line), node.attrs)


def _read_page(root: Path, source: str, url: str, settings: Settings) -> Page | None:
    file = f"{CONTENT}/{source}"
    meta, text = split_front_matter(read_text(root, file), file)
    if meta.get("draft") is True or meta.get("published") is False:
        return None
    parser = PageParser(file, settings.language)
    tree = parser.page(without_liquid(text, bool(meta)))
    # An empty heading is how MkDocs' authors hide a page's title.
    tree.children[:] = [n for n in tree.children if n.kind != "heading" or n.children or n.attrs]
    headings = [node for node in tree.children if node.kind == "heading"]
    tops = [node for node in headings if node.name == "h1"]
    given = Node("heading", 1, "h1", children=parser.inline(str(meta.get("title") or ""), 1))
    # Jekyll's pages take their title from the front matter, and may use # for sections.
    heads_itself = tops and (
        not given.children
        or words_of(given) == words_of(tops[0])
        or (tops[0] is headings[0] and len(tops) == 1)
    )
    is_untitled = not given.children and not tops
    if is_untitled:
        path = root / file
        name = (
            (root if url == "index.html" else path.parent).name if path.stem.lower() in HOMES else path.stem
        )
        name = re.sub(r"^\d+[-_. ]+(?=\D)|[-_]", " ", name).strip()
        name = (url == "index.html" and settings.title) or name[:1].upper() + name[1:]
        given.children.append(Node("text", 1, text=name))
    # An untitled home page is left to the site, which heads it with the book's title and authors.
    if not (heads_itself or (is_untitled and url == "index.html")):
        tree.children.insert(0, given)
    placements = tuple(_placement(node, file) for node in tree.blocks("illustration"))
    return Page(file, url, words_of(given if given.children else tops[0]), meta, placements, tree, parser)


def read_manuscript(root: Path, settings: Settings) -> Manuscript:
    """Parse every page of the book in `root`. This needs no model and no KaTeX."""
    folder = root / CONTENT
    if not folder.is_dir():
        raise BookError(f"There is no {CONTENT}/ folder in {root}. Start a book with 'sweepbook new'.")
    found = [path.relative_to(folder).as_posix() for path in _files(folder)]
    files = [file for file in found if not file.lower().endswith(SUFFIXES)]
    urls = _urls([file for file in found if file.lower().endswith(SUFFIXES)], files)
    read = (
        _read_page(root, source, urls[source], settings) for source in _in_order(root, urls, settings.nav)
    )
    pages = tuple(page for page in read if page)
    if not pages:
        raise BookError(f"There is no page in {folder}. Write one, such as {CONTENT}/index.md.")
    bibliographies = [f"{CONTENT}/{file}" for file in files if file.lower().endswith(".bib")]
    for name in settings.bibliography:
        places = [place for place in (name, f"{CONTENT}/{name}") if (root / place).is_file()]
        if not places:
            raise BookError(
                f"The bibliography '{name}' does not exist. Give its path from the book's folder.",
                place_of(root, "bibliography") if (root / "pyproject.toml").is_file() else None,
            )
        bibliographies.append(posixpath.normpath(places[0]))
    return Manuscript(root, settings, pages, tuple(files), tuple(dict.fromkeys(bibliographies)))
