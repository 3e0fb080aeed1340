"""BibTeX files, read by pybtex when a page first cites something."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from sweepbook.dollars import tex_as_text
from sweepbook.errors import BookError, Where
from sweepbook.prose.manuscript import read_text

_SHOWN = (
    *("title", "journal", "journaltitle", "booktitle", "volume", "number", "pages"),
    *("publisher", "school", "institution", "howpublished", "note"),
)
_MONTH = re.compile(r"(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b")
_OWN_FIELDS = ("title", "doi", "url", "eprint", "pages", "note")
"""What an entry does not take from the one that its `crossref` names."""


@dataclass(frozen=True)
class Work:
    """An entry of the bibliography, ready to show.

    `authors` are (family name, initials); `more` says that the entry ends its list with "and others". Each
    of `fields` is text and formulas by turns.
    """

    key: str
    authors: tuple[tuple[str, str], ...]
    more: bool
    year: str
    fields: Mapping[str, tuple[str, ...]]
    link: str
    warnings: tuple[BookError, ...]
    letter: str = ""

    @property
    def title(self) -> str:
        return _plain(self.fields.get("title", ()))

    @property
    def order(self) -> tuple[str, str, str]:
        names = " ".join(family for family, _ in self.authors) or self.title
        return unicodedata.normalize("NFKD", names).casefold(), self.year, self.title

    @property
    def short(self) -> tuple[tuple[str, ...], bool]:
        """The names in a citation, and whether "et al." follows them."""
        names = tuple(family for family, _ in self.authors) or (self.title or self.key,)
        return (names[:1], True) if self.more or len(names) > 2 else (names, False)


def _plain(parts: tuple[str, ...]) -> str:
    return "".join(tex_as_text(part) if index % 2 else part for index, part in enumerate(parts))


def _fields(entry: Any, parent: Any) -> dict[str, str]:
    """The entry's fields, with those that it takes from the book or proceedings that hold it."""
    own, above = ({k.lower(): v for k, v in each.fields.items()} if each else {} for each in (entry, parent))
    taken = {key: value for key, value in above.items() if key not in _OWN_FIELDS}
    if "title" in above:
        taken.setdefault("booktitle" if "title" in own else "title", above["title"])
    return taken | own


def _initials(given_names: str) -> str:
    names = given_names.replace(".-", "-").replace(".", " ").split()
    return " ".join("-".join(f"{part[0]}." for part in name.split("-") if part) for name in names)


def _link(given: Mapping[str, str]) -> str:
    if doi := re.sub(r"^(https?://(dx\.)?doi\.org/|doi:\s*)", "", given.get("doi", "")):
        return f"https://doi.org/{doi}"
    is_arxiv = "arxiv" in (given.get("archiveprefix", "") + given.get("eprinttype", "")).lower()
    arxiv = f"https://arxiv.org/abs/{given['eprint']}" if is_arxiv and "eprint" in given else ""
    return given.get("url") or arxiv or given.get("adsurl", "")


def _work(entry: Any, entries: Mapping[str, Any], where: Callable[[], Where]) -> Work:
    # pylatexenc is slow to import, and most books cite nothing.
    from sweepbook.prose.bibtex_text import address, field_text

    faults: list[str] = []
    addresses: list[str] = []

    def decoded(latex: str) -> tuple[str, ...]:
        text = field_text(latex)
        faults.extend(
            f"holds TeX that is shown as typed, '{each}'. Write it as text" for each in text.unknown
        )
        addresses.extend(text.addresses)
        return text.parts

    def name(words: list[str]) -> str:
        return _plain(decoded(" ".join(words)))

    parent = entries.get(crossref := entry.fields.get("crossref", ""))
    if crossref and not parent:
        faults.append(f"has the crossref '{crossref}', which is no entry. Add it, or copy its fields")
    given = _fields(entry, parent)
    roles = (each.persons.get(role) for role in ("author", "editor") for each in (entry, parent) if each)
    authors = [
        (
            name(person.prelast_names + person.last_names),
            ", ".join(
                filter(
                    None,
                    (_initials(name(person.first_names + person.middle_names)), name(person.lineage_names)),
                )
            ),
        )
        for person in next(filter(None, roles), [])
    ]
    more = bool(authors) and authors[-1] == ("others", "")
    fields = {key: decoded(given[key]) for key in _SHOWN if given.get(key)}
    link = address(_link(given)) or next((each for each in addresses if each.startswith("http")), "")
    fields = {key: parts for key, parts in fields.items() if parts not in ((link,), ("",))}
    year = _plain(decoded(given.get("year", ""))) or given.get("date", "")[:4]
    warnings = tuple(
        BookError(f"The entry '{entry.key}' {fault}.", where()) for fault in dict.fromkeys(faults)
    )
    return Work(entry.key, tuple(authors[: len(authors) - more]), more, year, fields, link, warnings)


def _last_line_of(key: str, text: str) -> int | None:
    starts = [found.start() for found in re.finditer(rf"(?i)[{{(]\s*{re.escape(key)}\s*,", text)]
    return text.count("\n", 0, starts[-1]) + 1 if starts else None


def _entries(root: Path, files: Iterable[str]) -> Any:
    from pybtex import errors
    from pybtex.database.input import bibtex
    from pybtex.exceptions import PybtexError

    parser = bibtex.Parser()
    for file in files:
        # BibTeX has no comments, but everybody writes them.
        text = re.sub(r"(?m)^[ \t]*%.*", "", read_text(root, file))
        with errors.capture() as problems:
            try:
                parser.parse_string(text)
            except PybtexError as error:
                problems.append(error)
        for problem in problems:
            reason = str(problem.args[0])
            if isinstance(problem, bibtex.DuplicateField) or (
                isinstance(problem, bibtex.UndefinedMacro) and _MONTH.match(reason)
            ):
                continue
            line = getattr(problem, "lineno", None) or _last_line_of(reason.rpartition(" ")[2], text)
            said = re.sub(r" in line \d+", "", str(problem))
            raise BookError(f"This is not valid BibTeX: {said}. Mend or remove the entry.", Where(file, line))
    return parser.data.entries


class Bibliography:
    """`cited` are the keys that the book uses, so that two works of one author and year get a and b."""

    def __init__(self, root: Path, files: tuple[str, ...], cited: Iterable[str]) -> None:
        self.root, self.files, self.cited = root, files, cited

    @cached_property
    def entries(self) -> Mapping[str, Any]:
        return _entries(self.root, self.files) if self.files else {}

    def _where(self, key: str) -> Where:
        places = [Where(file, _last_line_of(key, read_text(self.root, file))) for file in self.files]
        return next((place for place in places if place.line), places[0])

    def _work(self, key: str) -> Work:
        return _work(self.entries[key], self.entries, partial(self._where, key))

    @cached_property
    def _works(self) -> dict[str, Work]:
        keys = {key.lower() for key in self.cited if key in self.entries}
        works = sorted(map(self._work, keys), key=lambda w: (w.order, w.key))
        alike, seen = Counter((work.short, work.year) for work in works), Counter[Any]()
        lettered = {}
        for work in works:
            name = work.short, work.year
            letter = chr(ord("a") + seen[name] % 26) * (seen[name] // 26 + 1) if alike[name] > 1 else ""
            lettered[work.key.lower()] = replace(work, letter=letter)
            seen[name] += 1
        return lettered

    def find(self, key: str) -> Work | None:
        if key not in self.entries:
            return None
        return self._works.get(key.lower()) or self._work(key)
