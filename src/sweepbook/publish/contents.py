"""Parts and their numbers, for the contents."""

from collections.abc import Sequence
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


def by_part(settings: Settings, pages: Sequence[RenderedPage]) -> list[PageGroup]:
    """Where there are parts, appendices get a heading too, so that they do not seem to end the last one."""
    has_parts = any(page.division.part for page in pages)
    appendices = Part((WORDS | settings.words)["appendices"], "", "", "") if has_parts else None

    def part_of(page: RenderedPage) -> Part | None:
        return page.division.part or (appendices if page.division.kind == "appendix" else None)

    return [
        PageGroup(part, [page for page in run if page.division.kind != "part"])
        for part, run in groupby(pages, part_of)
    ]


def numbered(settings: Settings, kind: str, number: str) -> str:
    """'Part II' or 'Chapter 3'. In another language it is the bare number, until the word is translated."""
    key, is_english = f"{kind}_number", settings.language.lower().partition("-")[0] == "en"
    return settings.words.get(key, WORDS[key] if is_english else "{number}").replace("{number}", number)
