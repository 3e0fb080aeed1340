"""A book's pages, found, put in order and parsed."""

import posixpath
from collections.abc import Iterable, Mapping, MutableMapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import filterfalse
from pathlib import Path

import orjson

from sweepbook.errors import BookError, Where
from sweepbook.prose.order import HOME_NAMES, find_files, listed_pages
from sweepbook.prose.page import (
    CONTENT,
    Listing,
    Page,
    Parsed,
    Placement,
    add_title,
    is_marked_unnumbered,
    placements_in,
    read_text,
    title_from_name,
    words_of,
)
from sweepbook.prose.published import in_edition, included_files, is_draft, page_sources
from sweepbook.prose.readers import READERS
from sweepbook.prose.readers.document import Body, Document
from sweepbook.prose.syntax.tree import Dialect, PageParser
from sweepbook.prose.toc import book_dialect
from sweepbook.settings import Settings, place_of
from sweepbook.sweep.cache.fingerprints import digest

__all__ = ["CONTENT", "Manuscript", "Page", "Placement", "read_manuscript", "read_text", "words_of"]

HOME = "index.html"
_PROSE = (".md", ".markdown")


@dataclass(frozen=True, eq=False)
class Manuscript:
    """All that a book's author wrote.

    `files` are those in content/ that are no pages, and `withheld` the pages' files that are not published;
    both are relative to content/. `bibliographies` are relative to the book's folder. `other_editions` are
    the pages of other profiles. `made` holds the files that the build makes for the pages, by their URL.
    """

    root: Path
    settings: Settings
    pages: tuple[Page, ...]
    files: tuple[str, ...]
    bibliographies: tuple[str, ...]
    withheld: tuple[str, ...] = ()
    other_editions: tuple[Page, ...] = ()
    warnings: tuple[BookError, ...] = ()
    made: Mapping[str, bytes] = field(default_factory=dict)


def _stem(file: str) -> str:
    return posixpath.splitext(file)[0].casefold()


def _suffix(file: str) -> str:
    return posixpath.splitext(file)[1].lower()


def _page_files(found: list[str]) -> list[str]:
    """The files that are pages. A notebook beside a page of the same name is that page's download."""
    suffixes = list(READERS)
    stems = {suffix: {_stem(file) for file in found if _suffix(file) == suffix} for suffix in suffixes}

    def is_download(file: str) -> bool:
        earlier = suffixes[: suffixes.index(_suffix(file))]
        return _suffix(file) not in _PROSE and any(_stem(file) in stems[suffix] for suffix in earlier)

    return [file for file in found if _suffix(file) in READERS and not is_download(file)]


def _urls(sources: Iterable[str], files: Iterable[str]) -> dict[str, str]:
    urls: dict[str, str] = {}
    taken = {file.casefold(): file for file in files}
    for source in sources:
        folder, name = posixpath.split(posixpath.splitext(source)[0])
        home = posixpath.join(folder, HOME)
        is_home = name.lower() == "index" or (name.lower() == "readme" and home.casefold() not in taken)
        url = urls[source] = home if is_home else posixpath.join(folder, f"{name}.html")
        if (other := taken.setdefault(url.casefold(), source)) != source:
            raise BookError(
                f"This and {CONTENT}/{other} would both be published as {url}. Rename one.",
                Where(f"{CONTENT}/{source}"),
            )
    return urls


def _read_document(
    root: Path, source: str, settings: Settings, dialect: Dialect, trees: MutableMapping[str, str] | None
) -> Document:
    file = f"{CONTENT}/{source}"

    def new_parser(own: Dialect | None) -> PageParser:
        return PageParser(
            file, settings.language, own or dialect, chosen=settings.profile, root=root, known=trees
        )

    text = read_text(root, file)
    key = digest(file, text, dialect, settings.language, settings.profile)
    return replace(READERS[_suffix(source)](text, file, new_parser), key=key)


def _page(
    root: Path,
    source: str,
    url: str,
    document: Document,
    settings: Settings,
    listed: Listing,
    known: MutableMapping[str, str] | None,
) -> Page:
    """`known` keeps the facts of a page that is only prose, so that it is not parsed until it must be."""
    file, parser = f"{CONTENT}/{source}", document.parser
    path = root / file
    name = (root if url == HOME else path.parent).name if path.stem.lower() in HOME_NAMES else path.stem
    fallback = (url == HOME and settings.title) or title_from_name(name)
    key = digest(document.key, url, fallback)

    @cache
    def titled() -> tuple[str, Body]:
        body, given = document.parse(), parser.inline(str(document.meta.get("title") or ""), 1)
        return add_title(body.tree, given, fallback, is_home=url == HOME), body

    def parse() -> Parsed:
        return Parsed(titled()[1].tree, parser)

    if known is not None and (kept := known.get(key)):
        title, profiles, is_marked = orjson.loads(kept)
        return Page(file, url, title, document.meta, listed, parse, tuple(profiles), is_marked, key)
    title, (tree, notebook) = titled()
    profiles, is_marked = tuple(sorted(parser.profiles)), is_marked_unnumbered(tree)
    placements, included = placements_in(tree, file), tuple(parser.included)
    key = "" if notebook or parser.reads_files else key
    if known is not None and key and not placements:
        known[key] = orjson.dumps([title, profiles, is_marked]).decode()
    return Page(
        file,
        url,
        title,
        document.meta,
        listed,
        parse,
        profiles,
        is_marked,
        key,
        placements,
        included,
        notebook,
    )


def _bibliographies(root: Path, files: Iterable[str], settings: Settings) -> tuple[str, ...]:
    found = [f"{CONTENT}/{file}" for file in files if _suffix(file) == ".bib"]
    for name in settings.bibliography:
        places = [place for place in (name, f"{CONTENT}/{name}") if (root / place).is_file()]
        if not places:
            raise BookError(
                f"The bibliography '{name}' does not exist. Give its path from the book's folder.",
                place_of(root, "bibliography") if (root / "pyproject.toml").is_file() else None,
            )
        found.append(posixpath.normpath(places[0]))
    return tuple(dict.fromkeys(found))


def read_manuscript(
    root: Path, settings: Settings, trees: MutableMapping[str, str] | None = None
) -> Manuscript:
    """Parse every page of the book in `root`. This runs none of the author's code, and needs no KaTeX.

    `trees` keeps parsed pages between builds.
    """
    folder = root / CONTENT
    if not folder.is_dir():
        raise BookError(f"There is no {CONTENT}/ folder in {root}. Start a book with 'sweepbook new'.")
    found = [path.relative_to(folder).as_posix() for path in find_files(folder)]
    sources = _page_files(found)
    files = list(filterfalse(set(sources).__contains__, found))
    listed, warnings = listed_pages(root, sources, settings.nav)

    ours, others = dict[str, Document](), dict[str, Document]()
    dialect = book_dialect(root)
    for source in page_sources(root, sources, listed):
        document, where = _read_document(root, source, settings, dialect, trees), Where(f"{CONTENT}/{source}")
        if not is_draft(document.meta, where):
            (ours if in_edition(document.meta, where, settings) else others)[source] = document
    if not ours:
        raise BookError(f"There is no page in {folder}. Write one, such as {CONTENT}/index.md.")

    def page(source: str, url: str, document: Document) -> Page:
        return _page(root, source, url, document, settings, listed.get(source, Listing()), trees)

    urls = _urls(ours, files)
    order = dict.fromkeys([*(source for source, url in urls.items() if url == HOME), *listed, *urls])
    pages = {source: page(source, urls[source], ours[source]) for source in order if source in ours}
    other_editions = tuple(page(source, _urls([source], ())[source], others[source]) for source in others)
    for source in included_files([*pages.values(), *other_editions]).intersection(pages).difference(listed):
        if urls[source] != HOME:
            del pages[source]
    paired: dict[str, bytes] = {}
    # A notebook's twin in another format holds the same cells, so it too loses those that are removed.
    notebooks = {_stem(source) for source, each in pages.items() if each.notebook}
    for twin in [file for file in files if _suffix(file) in READERS and _stem(file) in notebooks]:
        files.remove(twin)
        notebook = _read_document(root, twin, settings, dialect, trees).parse().notebook
        paired |= {twin: notebook.offered} if notebook and notebook.offered else {}
    return Manuscript(
        root,
        settings,
        pages=tuple(pages.values()),
        files=tuple(files),
        bibliographies=_bibliographies(root, files, settings),
        withheld=tuple(source for source in sources if source not in pages),
        other_editions=other_editions,
        warnings=tuple(warnings),
        made=paired,
    )
