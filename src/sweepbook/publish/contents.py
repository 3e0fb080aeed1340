"""Parts and their numbers, for the contents."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from sweepbook.prose import RenderedPage
from sweepbook.prose.structure import Part
from sweepbook.settings import Settings
from sweepbook.words import WORDS


class PageGroup(NamedTuple):
    """Pages that follow one another in a part, or outside any. A part's own page is not among them."""

    part: Part | None
    pages: list[RenderedPage]


def by_part(pages: Iterable[RenderedPage]) -> list[PageGroup]:
    return [
        PageGroup(part, [page for page in run if page.division.kind != "part"])
        for part, run in groupby(pages, lambda page: page.division.part)
    ]


def numbered(settings: Settings, kind: str, number: str) -> str:
    """'Part II' or 'Chapter 3'. In another language it is the bare number, until the word is translated."""
    key, is_english = f"{kind}_number", settings.language.lower().partition("-")[0] == "en"
    return settings.words.get(key, WORDS[key] if is_english else "{number}").replace("{number}", number)
