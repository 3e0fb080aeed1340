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
from typing import Any, NamedTuple
from urllib.parse import quote

import orjson

from sweepbook.prose import Rendered
from sweepbook.prose.markup import VOID, plain_text
from sweepbook.publish.assets import Assets, digest
from sweepbook.publish.frames import data_script

FILE_BYTES = 40_000
IN_HEADING = 3
"""A term's weight in a section is 0, 1 or 2 by how often it occurs, or else this."""

_DENSE = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_WORD = re.compile(rf"((?:(?=[^\W\d])[{_DENSE}])+)|([^\W_{_DENSE}]+)")
_PLAIN = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"})
_UNREAD = re.compile(
    r"<(?:(svg|script|style|form|noscript|template|button)\b"
    r'|(\w+)(?:\s[^<>]*?)?\s(?:hidden(?=[\s>=])|aria-hidden="true"|class="(?:tools|kicker|settings|panels[^"]*)"))[^<>]*>'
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
        depth = name not in VOID and not found[0].endswith("/>")
        for tag in re.compile(rf"<(/?){name}\b[^<>]*>").finditer(html, at) if depth else ():
            if not (depth := depth + (-1 if tag[1] else 1)):
                at = tag.end()
                break
    return "".join([*kept, html[at:]])


def sections(page: Rendered) -> list[Section]:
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


def _weights(section: Section) -> dict[str, int]:
    counts = Counter([term for word in section.text.split() for term in terms(word)])
    weights = {term: (count > 1) + (count > 3) for term, count in counts.items()}
    return weights | dict.fromkeys(terms(section.heading), IN_HEADING)


def _entries(page: Rendered, known: MutableMapping[str, str]) -> Any:
    """A page's sections, each with the weights of its terms."""
    key = digest(f"{page.page.url}\n{page.page.title}\n".encode(), page.html.encode())
    if key not in known:
        known[key] = orjson.dumps([(tuple(each), _weights(each)) for each in sections(page)]).decode()
    return orjson.loads(known[key])


def _runs(items: Sequence[Any]) -> Iterator[tuple[int, Sequence[Any]]]:
    """The items in runs of about a file's size, each with the position of its first."""
    start = size = 0
    for end, item in enumerate(items, 1):
        size += len(orjson.dumps(item))
        if size >= FILE_BYTES or end == len(items):
            yield start, items[start:end]
            start, size = end, 0


def add_index(pages: Iterable[Rendered], assets: Assets, known: MutableMapping[str, str]) -> str:
    """Write the index, and return the URL of the file that lists its parts."""
    texts = []
    # One number for each section with the term: four times the gap since the last such, plus the weight.
    postings: dict[str, list[int]] = defaultdict(list)
    latest: dict[str, int] = {}
    for number, (section, weights) in enumerate(entry for page in pages for entry in _entries(page, known)):
        texts.append(section)
        for term, weight in weights.items():
            postings[term].append(4 * (number - latest.get(term, 0)) + weight)
            latest[term] = number
    # This is the order in which JavaScript compares strings.
    ordered = sorted(postings.items(), key=lambda item: item[0].encode("utf-16-be"))

    def file(name: str, data: object) -> str:
        return assets.add(f"{name}.js", data_script(data), "assets/search")

    index = {
        "count": len(texts),
        "terms": [(run[0][0], file("terms", run)) for _, run in _runs(ordered)],
        "sections": [(start, file("sections", run)) for start, run in _runs(texts)],
    }
    return file("index", index)
