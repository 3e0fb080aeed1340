"""The book's search index, as script files. assets/script/search reads them.

Terms are sorted and cut into files, so that the words with some prefix lie in one or two. The sections'
texts, which only the snippets need, are cut likewise.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, MutableMapping, Sequence
from functools import lru_cache
from itertools import chain, count, pairwise
from typing import Any

import numpy as np
import orjson

from sweepbook.prose import RenderedPage
from sweepbook.publish.assets import VENDOR, Assets, content_hash
from sweepbook.publish.frames import data_script
from sweepbook.publish.search_text import Section, sections

INDEX = "sweepbook-search.js"
FILE_BYTES = 40_000
WEIGHTS = np.array([3, 0, 1, 1, 2])
"""A term's weight in a section: first if it is in the heading, then if it occurs once, twice, and so on."""

_DENSE = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_WORD = re.compile(rf"((?:(?=[^\W\d])[{_DENSE}])+)|([^\W_{_DENSE}]+)")
_PLAIN = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"})
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "
    "tau upsilon phi chi psi omega"
)
SYMBOLS = {
    letter: [name] for letter, name in zip("αβγδεζηθικλμνξοπρστυφχψω", _GREEK.split(), strict=True)
} | {
    "∇": ["nabla", "del"],
    "∂": ["partial"],
    "∞": ["infinity", "infty"],
    "∑": ["sum", "sigma"],
    "∏": ["product"],
    "∫": ["integral"],
    "∮": ["integral"],
    "√": ["sqrt", "root"],
    "ħ": ["hbar"],
}
"""The names by which a symbol is found. Each is given as `_folded` leaves it."""
# Three Greek letters in a row are a Greek word, and no symbols.
_GREEK_WORD_OR_CHARACTER = re.compile("[α-ω]{3,}|[^ -~]")


def _folded(text: str) -> str:
    """A text without case or accents."""
    letters = unicodedata.normalize("NFKD", text).lower()
    if letters.isascii():
        return letters
    unmarked = "".join(letter for letter in letters if unicodedata.category(letter)[0] != "M")
    return unicodedata.normalize("NFC", unmarked).translate(_PLAIN)


@lru_cache(maxsize=100_000)
def terms(text: str) -> tuple[str, ...]:
    """A text's words and its symbols' names. Script without spaces gives each character with the next."""
    letters = _folded(text)
    found = [name for sign in _GREEK_WORD_OR_CHARACTER.findall(letters) for name in SYMBOLS.get(sign, ())]
    for dense, word in _WORD.findall(letters):
        found += [word] if word else [dense[at : at + 2] for at in range(len(dense))]
    return tuple(found)


def _entry(section: Section) -> tuple[tuple[str, ...], str, list[int]]:
    """A section, its terms, and how often each occurs. One in the heading counts as 0."""
    counts: dict[str, int] = Counter(chain.from_iterable(map(terms, section.text.split())))
    counts = {**counts, **dict.fromkeys(terms(section.heading), 0)}
    return tuple(section), " ".join(counts), list(counts.values())


def index_entries(page: RenderedPage, known: MutableMapping[str, str]) -> Any:
    """A page's share of the index."""
    key = content_hash(f"{page.page.url}\n{page.page.title}\n".encode(), page.encoded)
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


def add_index(entries: Sequence[Any], assets: Assets) -> str:
    """Write the index, and return the URL of the file that lists its parts.

    That URL has no hash, or any edit would change every page. So it lies outside assets/, which a host may
    cache for ever, and the page asks for it afresh.
    """

    def file(name: str, data: object) -> str:
        return assets.add(f"{name}.js", data_script(data), "assets/search")

    for library in ("minisearch", "stemmer"):
        assets.files[f"assets/licences/{library}.txt"] = (VENDOR / library / "LICENSE").read_bytes()
    postings = _postings(entries)
    index = {
        "count": len(entries),
        "terms": [(run[0][0], file("terms", run)) for _, run in _runs(postings)],
        "vocabulary": file("vocabulary", " ".join(word for word, _ in postings if word.isalpha())),
        "symbols": SYMBOLS,
        "sections": [(start, file("sections", run)) for start, run in _runs([each[0] for each in entries])],
    }
    assets.files[INDEX] = data_script(index)
    return INDEX
