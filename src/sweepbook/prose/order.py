"""Finding the files in content/, and putting the pages in reading order."""

import fnmatch
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from sweepbook.errors import BookError, suggest
from sweepbook.prose.page import CONTENT, Listing
from sweepbook.prose.readers import READERS
from sweepbook.prose.toc import read_toc
from sweepbook.settings import place_of

HOME_NAMES = ("index", "readme")
"""The names of a folder's own page, the better one first."""


def _natural_key(path: Path) -> tuple[int, list[tuple[int, int, str]], str]:
    """A folder's own page first, and then 2 before 10."""
    name = (path.name if path.is_dir() else path.stem).casefold()
    is_home = name in HOME_NAMES and path.suffix.lower() in READERS
    parts = [
        (0, int(digits), "") if digits else (1, 0, text) for digits, text in re.findall(r"(\d+)|(\D+)", name)
    ]
    return HOME_NAMES.index(name) if is_home else len(HOME_NAMES), parts, path.name


def find_files(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Every file below `folder` in natural order, but for hidden ones and those that editors leave."""
    real = folder.resolve()
    for path in sorted(folder.iterdir(), key=_natural_key) if real not in above else ():
        if path.name.startswith((".", "#")) or path.name.endswith("~") or path.name == "__pycache__":
            continue
        if path.is_dir():
            yield from find_files(path, (*above, real))
        elif path.is_file():
            yield path


def _normal(path: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", path).replace("\\", "/")).strip("/")


def _by_name(sources: Iterable[str]) -> dict[str, list[str]]:
    """The pages that each name stands for: a file with or without its suffix, or a folder."""
    named: dict[str, list[str]] = {}
    for source in sources:
        path = _normal(source)
        named.setdefault(posixpath.splitext(path)[0], []).append(source)
        while path:
            named.setdefault(path, []).append(source)
            path = posixpath.dirname(path)
    return named


def _listed_in_nav(root: Path, sources: list[str], nav: list[str]) -> Iterator[str]:
    named = _by_name(sources)
    for entry in nav:
        path = _normal(entry)
        path = path if path in named else path.removeprefix(f"{CONTENT}/")
        if path not in named:
            raise BookError(
                f"'nav' lists '{entry}', which is no page or folder in {CONTENT}/. {suggest(path, sources)}",
                place_of(root, "nav") if (root / "pyproject.toml").is_file() else None,
            )
        yield from named[path]


def listed_pages(
    root: Path, sources: list[str], nav: list[str]
) -> tuple[dict[str, Listing], list[BookError]]:
    """The pages that `nav` lists, or else a table of contents does, in its order, and any warnings."""
    if nav:
        return dict.fromkeys(_listed_in_nav(root, sources, nav), Listing()), []
    listed, warnings = dict[str, Listing](), []
    stems = {source: posixpath.splitext(_normal(source))[0] for source in sources}
    by_stem, named = {stem: source for source, stem in stems.items()}, _by_name(sources)
    for entry in read_toc(root):
        path = _normal(entry.path)
        # A table may name a notebook whose page is the Markdown file beside it.
        page = by_stem.get(path) or by_stem.get(posixpath.splitext(path)[0])
        found = [page] if page else named.get(path, [])
        if not found and re.search(r"[*?[]", path):
            found = [s for s in sources if fnmatch.filter([_normal(s), stems[s]], path)]
        elif not found:
            message = f"This lists '{entry.path}', which is no page in {CONTENT}/. {suggest(path, sources)}"
            warnings.append(BookError(message, entry.where))
        for source in found:
            listed.setdefault(source, entry.listing)
    return listed, warnings
