"""BibTeX files, read by pybtex when a page first cites something."""

import codecs
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from sweepbook.errors import BookError, Where
from sweepbook.prose.manuscript import read_text
from sweepbook.prose.tex import roughly

_SHOWN = (
    *("title", "journal", "journaltitle", "booktitle", "volume", "number", "pages"),
    *("publisher", "school", "institution", "howpublished", "note"),
)
_MONTH = re.compile(r"(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b")
_FORMULA = re.compile(r"((?<!\\)\$[^$]+\$)")
_STYLE = re.compile(
    r"\\(?:emph|text(?:it|bf|sc|rm|sf|tt|normal)|mbox|url|em|it|bf|sc|rm|tt|relax)(?![A-Za-z])\s*"
)
_SIGN = re.compile(r"\\([{}$&%#_])|[{}]")


def decoded(latex: str) -> str:
    """A field as Unicode text, with any formula left between its dollar signs."""
    import_module("latexcodec")  # Registers the codec.

    def text(part: str) -> str:
        plain = _STYLE.sub("", part).replace("\\%", "\0").replace("%", "\0")
        plain = str(codecs.decode(plain, "ulatex")).replace("\0", "%")  # type: ignore[call-overload]
        plain = re.sub(r"\\(La)?TeX\b", r"\1TeX", plain)
        return (
            part[: len(part) - len(part.lstrip())]
            + _SIGN.sub(r"\1", plain).strip()
            + part[len(part.rstrip()) :]
        )

    parts = _FORMULA.split(latex)
    joined = "".join(
        part if index % 2 or not part.strip() else text(part) for index, part in enumerate(parts)
    )
    return unicodedata.normalize("NFC", joined)


@dataclass(frozen=True)
class Work:
    """`authors` are (family name, initials); `more` says that the entry ends its list with "and others"."""

    key: str
    authors: tuple[tuple[str, str], ...]
    more: bool
    year: str
    fields: Mapping[str, str]
    link: str
    letter: str = ""

    @property
    def order(self) -> tuple[str, str, str]:
        names = " ".join(family for family, _ in self.authors) or self.fields.get("title", "")
        return unicodedata.normalize("NFKD", names).casefold(), self.year, self.fields.get("title", "")

    @property
    def short(self) -> tuple[tuple[str, ...], bool]:
        """The names in a citation, and whether "et al." follows them."""
        names = tuple(family for family, _ in self.authors) or (roughly(self.fields.get("title", self.key)),)
        return (names[:1], True) if self.more or len(names) > 2 else (names, False)


def _work(entry: Any, entries: Mapping[str, Any]) -> Work:
    parent = entries.get(entry.fields.get("crossref", ""))
    given = {key.lower(): value for each in (parent, entry) if each for key, value in each.fields.items()}
    people = entry.persons.get("author") or entry.persons.get("editor") or []
    authors = []
    for person in people:
        first = decoded(" ".join(person.first_names + person.middle_names)).replace(".", " ")
        initials = " ".join(
            "-".join(f"{part[0]}." for part in name.split("-") if part) for name in first.split()
        )
        authors.append((decoded(" ".join(person.prelast_names + person.last_names)), initials))
    more = bool(authors) and authors[-1] == ("others", "")
    doi = re.sub(r"^(https?://(dx\.)?doi\.org/|doi:\s*)", "", given.get("doi", ""))
    is_arxiv = "arxiv" in (given.get("archiveprefix", "") + given.get("eprinttype", "")).lower()
    link = f"https://doi.org/{doi}" if doi else given.get("url", "")
    link = link or (f"https://arxiv.org/abs/{given['eprint']}" if is_arxiv and "eprint" in given else "")
    fields = {key: decoded(given[key]) for key in _SHOWN if given.get(key)}
    year = decoded(given.get("year", "")) or given.get("date", "")[:4]
    link = re.sub(r"\\([_&%#~])|[{}]", r"\1", link)
    return Work(entry.key, tuple(authors[: len(authors) - more]), more, year, fields, link)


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

    @cached_property
    def _works(self) -> dict[str, Work]:
        keys = {key.lower() for key in self.cited if key in self.entries}
        works = sorted(
            (_work(self.entries[key], self.entries) for key in keys), key=lambda w: (w.order, w.key)
        )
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
        return self._works.get(key.lower()) or _work(self.entries[key], self.entries)
