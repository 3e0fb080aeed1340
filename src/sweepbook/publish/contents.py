"""A book's pages grouped by part, for the contents of the site, the EPUB and the PDF."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from sweepbook.prose import RenderedPage
from sweepbook.prose.structure import Part


class PageGroup(NamedTuple):
    """Pages that follow one another in a part, or outside any. A part's own page is not among them."""

    part: Part | None
    pages: list[RenderedPage]


def by_part(pages: Iterable[RenderedPage]) -> list[PageGroup]:
    return [
        PageGroup(part, [page for page in run if page.division.kind != "part"])
        for part, run in groupby(pages, lambda page: page.division.part)
    ]
