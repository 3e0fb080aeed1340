"""The place of each page in the book: front matter, a part's own page, a chapter or an appendix."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sweepbook.errors import BookError, Where
from sweepbook.prose.page import Listing, Page

Kind = Literal["unnumbered", "part", "chapter", "appendix"]

_CHAPTER = re.compile(
    r"(?:chapter|lecture|kapitel|vorlesung|chapitre|cap[ií]t[uo]lo|hoofdstuk)\s+(\d+)|(\d{1,2})[.:]",
    re.IGNORECASE,
)
_NUMBER_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_PART = re.compile(rf"(?i:part|teil|partie|parte|deel)\s+([IVX]+|\d+|[A-H]|(?i:{'|'.join(_NUMBER_WORDS)}))\b")
_APPENDIX = re.compile(
    r"(?i:appendix|anhang|annexe|ap[eéê]ndice|appendice|bijlage)\b(?:\s+([A-Z])\b(?! [a-z]))?"
)
_APPENDICES = re.compile(r"[\d_. -]*append(?:ix|ices|ixes)", re.IGNORECASE)
_UNNUMBERED = re.compile(
    r"pr[eé]face|foreword|acknowledge?ments?|dedication|colophon|bibliography|references|glossary|index"
    r"|vorwort|danksagung|avant-propos|remerciements|pref[aá]cio|prefazione|voorwoord",
    re.IGNORECASE,
)
_YES, _NO = ("true", "yes"), ("false", "no", "none", "")


class Part(NamedTuple):
    """`prefix` is its number, unless its title says that. `url` is blank if it has no page of its own."""

    title: str
    number: str
    prefix: str
    url: str


class Division(NamedTuple):
    """`number` is "3", "II", "A" or blank. So is `prefix`, unless the title or the page before says it."""

    kind: Kind
    number: str = ""
    prefix: str = ""
    part: Part | None = None

    @property
    def chapter(self) -> str:
        """What the numbers of the page's figures and equations start with."""
        return "" if self.kind == "part" else self.number


def letters(number: int) -> str:
    """A, B, … Z, AA."""
    return letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def _roman(number: int) -> str:
    return "X" * (number // 10) + ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"][number % 10]


def _flag(page: Page, key: str) -> bool | None:
    if key not in page.meta:
        return None
    if (given := str(page.meta[key]).lower()) not in (*_YES, *_NO):
        raise BookError(
            f"In the front matter, '{key}' is true or false, not '{given}'.", Where(page.source, 1)
        )
    return given in _YES


def _top_folder(page: Page) -> str:
    return page.url.rpartition("/")[0].partition("/")[0]


def _stated_number(page: Page) -> str:
    """The chapter's number or letter, if the front matter or the title gives one."""
    if (given := str(page.meta.get("chapter", ""))).lower() not in (*_YES, *_NO):
        return given
    if titled := _CHAPTER.match(page.title):
        return str(int(titled[1] or titled[2]))
    return (titled[1] or "") if (titled := _APPENDIX.match(page.title)) else ""


def _is_unnumbered(page: Page) -> bool:
    """Whether the author has said that the page has no number."""
    return page.is_marked_unnumbered or _flag(page, "numbered") is False or page.meta.get("chapter") is False


def _kind(page: Page, heads_folder: bool) -> Kind:
    stated, part = _stated_number(page), str(page.meta.get("part", "?")).lower()
    looks_like_part = part == "?" and not stated and (heads_folder or _PART.match(page.title))
    if part in _YES or page.listed.role == "part" or looks_like_part:
        return "part"
    if _is_unnumbered(page):
        return "unnumbered"
    is_appendix = page.listed.role == "appendix" or _flag(page, "appendix")
    if is_appendix is None and not stated.isdecimal():
        named = _APPENDIX.match(page.title) or _APPENDICES.fullmatch(_top_folder(page))
        is_appendix = bool(named or re.fullmatch("[A-Z]", stated))
    if is_appendix:
        return "appendix"
    is_usually_unnumbered = (
        page.url == "index.html" or page.listed.role == "front" or _UNNUMBERED.fullmatch(page.title)
    )
    return "unnumbered" if is_usually_unnumbered and not (stated or _flag(page, "numbered")) else "chapter"


class _Numbering:
    """Gives out numbers to pages in reading order."""

    def __init__(self) -> None:
        self.chapters = self.appendices = self.parts = 0
        self.part: Part | None = None
        self.folder = ""  # The folder that bounds the present part, if one does.
        self.is_listed = False  # Whether a table of contents names the part for each of its pages.

    def _open_part(self, title: str, url: str, is_numbered: bool) -> Part:
        is_numbered = is_numbered and not _APPENDICES.fullmatch(title)
        self.parts += is_numbered
        number = _roman(self.parts) if is_numbered else ""
        titled = _PART.match(title)
        self.part = Part(title, titled[1], "", url) if titled else Part(title, number, number, url)
        self.folder, self.is_listed = "", False
        return self.part

    def _join_part(self, page: Page, kind: Kind) -> None:
        """A part holds the pages after it, as far as its folder's end, an appendix or a page that says no."""
        named = str(page.meta.get("part", page.listed.part or "yes"))
        if named.lower() not in (*_YES, *_NO):
            if not self.part or self.part.title != named:
                self._open_part(named, "", kind != "appendix")
                self.is_listed = "part" not in page.meta
        elif (
            named.lower() in _NO
            or self.is_listed
            or self.folder not in ("", _top_folder(page))
            or (kind == "appendix" and self.part and self.part.number and not self.folder)
        ):
            self.part = None

    def division(self, page: Page, heads_folder: bool) -> Division:
        kind, number = _kind(page, heads_folder), _stated_number(page)
        if kind == "part":
            is_back_matter = _flag(page, "appendix") or _APPENDICES.fullmatch(_top_folder(page))
            part = self._open_part(page.title, page.url, not (_is_unnumbered(page) or is_back_matter))
            self.folder = _top_folder(page) if heads_folder else ""
            return Division(kind, part.number, part.prefix, part)
        self._join_part(page, kind)
        if kind == "unnumbered":
            return Division(kind, part=self.part)
        if kind == "appendix":
            self.appendices = ord(number) - 64 if re.fullmatch("[A-Z]", number) else self.appendices + 1
            number = number or letters(self.appendices)
            is_said = bool((titled := _APPENDIX.match(page.title)) and titled[1] == number)
        else:
            number = number or str(self.chapters + 1)
            goes_on = self.chapters > 0 and number == str(self.chapters)
            self.chapters = int(number) if number.isdecimal() else self.chapters
            is_said = goes_on or bool(re.match(rf"(?:\w+\s+)?0*{re.escape(number)}\b", page.title))
        return Division(kind, number, "" if is_said else number, self.part)


def divisions(pages: Sequence[Page]) -> dict[str, Division]:
    """Each page's place in the book, by its URL."""
    sizes, numbering = Counter(map(_top_folder, pages)), _Numbering()

    # A table of contents that has parts or front matter says all there is to say of folders.
    is_listed = any(page.listed != Listing() for page in pages)

    def heads_folder(page: Page) -> bool:
        folder = _top_folder(page)
        return (
            not is_listed
            and bool(folder)
            and page.url == posixpath.join(folder, "index.html")
            and sizes[folder] > 1
        )

    return {page.url: numbering.division(page, heads_folder(page)) for page in pages}
