"""The labels of the whole book, so that any page can refer to any other."""

from __future__ import annotations

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import orjson

from sweepbook.prose.page_labels import PageLabels
from sweepbook.prose.structure import divisions
from sweepbook.sweep.cache.fingerprints import digest

if TYPE_CHECKING:
    from sweepbook.prose.blocks.registry import BlockRegistry
    from sweepbook.prose.page import Page


class Outline(NamedTuple):
    """As much of a page's `PageLabels` as the rest of the book needs when it does not refer to that page."""

    labels: list[str]
    equations: list[str]
    citations: list[str]
    macros: dict[str, str]
    counts: dict[str, int]


class LabelIndex:
    """Which pages have each label, and each page's `PageLabels` when they are asked for.

    `labels` and `equations` map a name to the URLs of its pages. `keys` holds, for each page, a digest of all
    that its labels are made from, or "" where that is not known. `known` keeps outlines between builds, so
    that a page that has not changed need not be parsed.
    """

    def __init__(
        self,
        pages: Sequence[Page],
        sweep_ids: Mapping[str, str],
        blocks: BlockRegistry,
        known: MutableMapping[str, str],
    ) -> None:
        self.divisions = divisions(pages)
        self.labels: dict[str, list[str]] = {}
        self.equations: dict[str, list[str]] = {}
        self.citations: list[str] = []
        self.macros: dict[str, str] = {}
        """Every definition in the book, for a title that is quoted before the place where it stands."""
        self.keys: dict[str, str] = {}
        self._readers: dict[str, Callable[[], PageLabels]] = {}
        counts: dict[str, dict[str, int]] = {}
        for page in pages:
            url, chapter = page.url, self.divisions[page.url].chapter
            before = counts.get(chapter, {})
            ids = {each.target: sweep_ids[each.target] for each in page.placements}
            self.keys[url] = page.key and digest(page.key, chapter, before, ids, blocks.key)
            self._readers[url] = cache(partial(PageLabels, page, chapter, before, ids, blocks))
            outline = self._outline(url, known)
            for names, table in ((outline.labels, self.labels), (outline.equations, self.equations)):
                for name in names:
                    table.setdefault(name, []).append(url)
            self.citations += outline.citations
            self.macros |= outline.macros
            counts[chapter] = outline.counts

    def _outline(self, url: str, known: MutableMapping[str, str]) -> Outline:
        if (key := self.keys[url]) and (kept := known.get(key)):
            return Outline(*orjson.loads(kept))
        read = self.of(url)
        outline = Outline([*read.labels], [*read.equations], read.citations, read.macros, {**read.counts})
        if key:
            known[key] = orjson.dumps(tuple(outline)).decode()
        return outline

    def of(self, url: str) -> PageLabels:
        return self._readers[url]()

    @cached_property
    def names(self) -> dict[str, str]:
        """Each name by its form in lower case, since Sphinx ignores case."""
        return {name.casefold(): name for name in (*self.equations, *self.labels)}
