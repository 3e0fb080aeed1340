"""The book's search index, as script files. assets/script/search reads them.

A section runs from one heading to the next. Terms are sorted and cut into files, so that the words with
some prefix lie in one or two; the sections' texts, which only the snippets need, are cut likewise.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from functools import lru_cache
from html import unescape
from itertools import chain, count, pairwise
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np
import orjson

from sweepbook.prose import RenderedPage
from sweepbook.prose.markup import VOID, plain_text
from sweepbook.publish.assets import Assets, digest
from sweepbook.publish.frames import data_script

FILE_BYTES = 40_000
WEIGHTS = np.array([3, 0, 1, 1, 2])
"""A term's weight in a section: first if it is in the heading, then if it occurs once, twice, and so on."""

_DENSE = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_WORD = re.compile(rf"((?:(?=[^\W\d])[{_DENSE}])+)|([^\W_{_DENSE}]+)")
_PLAIN = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"})
_UNREAD = re.compile(
    r"<(?:(svg|script|style|form|noscript|template|button)\b"
    r'|(\w++)(?:\s++[\w:-]++(?:="[^"]*+")?+)*?\s++'
    r'(?:hidden(?=[\s>=])|aria-hidden="true"|class="(?:tools|kicker|settings|show-state|panels[^"]*)"))[^<>]*>'
)
_HEADING = re.compile(r'<h([1-6])\b[^<>]*?\sid="([^"]*)"[^<>]*>(.*?)</h\1>', re.DOTALL)
_BLOCK_END = re.compile(r"</(?:t[dh]|d[dt]|summary|label|figcaption|pre|h[1-6])>")


class Section(NamedTuple):
    """`trail` names what the section stands under."""

    url: str
    trail: str
    heading: str
    text: str


@lru_cache(maxsize=100_000)
def terms(text: str) -> tuple[str, ...]:
    """Words without case or accents. Script that has no spaces gives each character with the next."""
    letters = unicodedata.normalize("NFKD", text).lower()
    if not letters.isascii():
        unmarked = "".join(letter for letter in letters if unicodedata.category(letter)[0] != "M")
        letters = unicodedata.normalize("NFC", unmarked).translate(_PLAIN)
    found = []
    for dense, word in _WORD.findall(letters):
        found += [word] if word else [dense[at : at + 2] for at in range(len(dense))]
    return tuple(found)


def _read(html: str) -> str:
    """The HTML less what is hidden, or is there to be worked and not read."""
    kept, at = [], 0
    while found := _UNREAD.search(html, at):
        kept.append(html[at : found.start()])
        name, at = found[1] or found[2], found.end()
        depth = int(name not in VOID and not found[0].endswith("/>"))
        for tag in re.compile(rf"<(/?){name}\b[^<>]*>").finditer(html, at) if depth else ():
            if not (depth := depth + (-1 if tag[1] else 1)):
                at = tag.end()
                break
    return "".join([*kept, html[at:]])


def sections(page: RenderedPage) -> list[Section]:
    url, title = quote(page.page.url), page.page.title
    anchors = {f"{ill.id}--title": ill.id for ill in page.illustrations}
    opening, *rest = _HEADING.split(_read(str(page.html)))

    def text(html: str) -> str:
        return plain_text(_BLOCK_END.sub(" ", html))

    found = [Section(url, "", title, lead)] if (lead := text(opening)) else []
    above = {1: title}
    for level, id, heading, body in zip(*[iter(rest)] * 4, strict=True):
        above = {depth: name for depth, name in above.items() if depth < int(level)}
        fragment = quote(anchors.get(id, unescape(id)))
        found.append(Section(f"{url}#{fragment}", " › ".join(above.values()), text(heading), text(body)))
        above[int(level)] = found[-1].heading
    return found


def _entry(section: Section) -> tuple[tuple[str, ...], str, list[int]]:
    """A section, its terms, and how often each occurs. One in the heading counts as 0."""
    counts: dict[str, int] = Counter(chain.from_iterable(map(terms, section.text.split())))
    counts = {**counts, **dict.fromkeys(terms(section.heading), 0)}
    return tuple(section), " ".join(counts), list(counts.values())


def _entries(page: RenderedPage, known: MutableMapping[str, str]) -> Any:
    key = digest(f"{page.page.url}\n{page.page.title}\n".encode(), page.html.encode())
    if key not in known:
        known[key] = orjson.dumps(list(map(_entry, sections(page)))).decode()
    return orjson.loads(known[key])


def _postings(entries: Sequence[Any]) -> list[tuple[str, list[int]]]:
    """Each term, with a number for each section that has it: 4 × the gap since the last, plus a weight."""
    ids: dict[str, int] = defaultdict(count().__next__)
    words = chain.from_iterable(joined.split() for _, joined, _ in entries)
    term = np.fromiter(map(ids.__getitem__, words), np.int64)
    often = np.fromiter(chain.from_iterable(counts for *_, counts in entries), np.int64)
    order = np.argsort(term, kind="stable")
    section = np.repeat(np.arange(len(entries)), [len(counts) for *_, counts in entries] or 0)[order]
    first = np.diff(term[order], prepend=-1) > 0
    gaps = np.where(first, section, np.diff(section, prepend=0))
    numbers = 4 * gaps + WEIGHTS.take(often[order], mode="clip")
    bounds = pairwise([*np.flatnonzero(first).tolist(), len(numbers)])
    listed = numbers.tolist()
    pairs = [(word, listed[start:end]) for word, (start, end) in zip(ids, bounds, strict=True)]
    # This is the order in which JavaScript compares strings.
    return sorted(pairs, key=lambda pair: pair[0].encode("utf-16-be"))


def _runs(items: Sequence[Any]) -> Iterator[tuple[int, Sequence[Any]]]:
    """The items in runs of about a file's size, each with the position of its first."""
    start = size = 0
    for end, item in enumerate(items, 1):
        size += len(orjson.dumps(item))
        if size >= FILE_BYTES or end == len(items):
            yield start, items[start:end]
            start, size = end, 0


def add_index(pages: Iterable[RenderedPage], assets: Assets, known: MutableMapping[str, str]) -> str:
    """Write the index, and return the URL of the file that lists its parts."""
    entries = [entry for page in pages for entry in _entries(page, known)]

    def file(name: str, data: object) -> str:
        return assets.add(f"{name}.js", data_script(data), "assets/search")

    index = {
        "count": len(entries),
        "terms": [(run[0][0], file("terms", run)) for _, run in _runs(_postings(entries))],
        "sections": [(start, file("sections", run)) for start, run in _runs([each[0] for each in entries])],
    }
    return file("index", index)
