"""Printing a book in batches of chapters, several at a time.

For each page Chromium looks through all that is on show, so one long document would take a time that grows
with its square. A batch must know its first page's number, and the pages that its links name. Those are
foreseen, and a batch is printed again wherever the printed pages prove them wrong.
"""

import asyncio
import json
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from io import BytesIO
from itertools import accumulate
from typing import Any, NamedTuple

from pikepdf import Pdf
from playwright.async_api import Page

from sweepbook.publish.export.chromium import launched, load, new_tab
from sweepbook.publish.export.merge_pdf import places

TABS = 3
"""This does not follow the number of cores, so that every machine gives the same bytes."""
MOST_PASSES = 5
_PRINTING: dict[str, Any] = {"prefer_css_page_size": True, "print_background": True, "tagged": True}


class PrintJob(NamedTuple):
    """A document for each tab, and what they share. Batch `n` is in document `n % len(documents)`."""

    documents: Sequence[bytes]
    files: Mapping[str, bytes]
    addresses: list[str]
    """Those within the book that links lead to."""
    text_height: float


class Shrunk(NamedTuple):
    """A formula or table that was set smaller to fit."""

    chapter: str
    words: str
    points: float


@dataclass
class _Batch:
    """`length` and `targets` count pages from its start: as foreseen, and later as printed."""

    length: int
    targets: dict[str, int]
    pdf: Pdf | None = None
    start: int = -1
    numbers: dict[str, int | None] = field(default_factory=dict)
    """The page numbers that `pdf` shows, by address."""

    def is_right(self, start: int, pages: Mapping[str, int]) -> bool:
        return start == self.start and all(pages.get(to) == page for to, page in self.numbers.items())

    async def print(self, tab: Page, index: int, start: int, pages: Mapping[str, int]) -> None:
        # As JSON text, since Playwright is slow to pass many small values.
        selection = json.dumps({"index": index, "blanks": start, "pages": pages})
        shown = await tab.evaluate("(text) => printing.select(JSON.parse(text)).join(' ')", selection)
        self.pdf = Pdf.open(BytesIO(await tab.pdf(page_ranges=f"{start + 1}-", **_PRINTING)))
        self.start, self.numbers = start, {address: pages.get(address) for address in shown.split()}
        self.length = len(self.pdf.pages)
        self.targets = {address: place.page for address, place in places(self.pdf).items()}


async def _prepare(tab: Page, document: bytes, job: PrintJob) -> Any:
    await load(tab, document, job.files)
    book = json.dumps({"height": job.text_height, "addresses": job.addresses})
    return json.loads(
        await tab.evaluate("(text) => printing.prepare(JSON.parse(text)).then(JSON.stringify)", book)
    )


async def _print_wrong(tabs: Sequence[Page], batches: Sequence[_Batch]) -> bool:
    """Print each batch that is missing or shows a wrong number, and say whether there was one."""
    starts = list(accumulate((batch.length for batch in batches), initial=0))
    pairs = zip(starts, batches, strict=False)
    pages = {to: start + page + 1 for start, batch in pairs for to, page in batch.targets.items()}
    wrong = [number for number, batch in enumerate(batches) if not batch.is_right(starts[number], pages)]

    async def print_share(position: int, tab: Page) -> None:
        for number in wrong:
            if number % len(tabs) == position:
                await batches[number].print(tab, number // len(tabs), starts[number], pages)

    await asyncio.gather(*(print_share(position, tab) for position, tab in enumerate(tabs)))
    return bool(wrong)


async def print_batches(executable: str | None, coming: Future[PrintJob]) -> tuple[list[Pdf], list[Shrunk]]:
    """Each batch's PDF, in order. The browser starts while the job is still being made."""
    async with launched(executable) as browser:
        tabs = [await new_tab(browser)]
        job = await asyncio.wrap_future(coming)
        tabs += await asyncio.gather(*(new_tab(browser) for _ in job.documents[1:]))
        prepared = await asyncio.gather(
            *(_prepare(*pair, job) for pair in zip(tabs, job.documents, strict=True))
        )
        count = sum(len(each["layouts"]) for each in prepared)
        batches = [_Batch(**prepared[n % len(tabs)]["layouts"][n // len(tabs)]) for n in range(count)]
        for _ in range(MOST_PASSES):
            if not await _print_wrong(tabs, batches):
                break
    shrunk = [Shrunk(*row) for each in prepared for row in each["shrunk"]]
    return [batch.pdf for batch in batches if batch.pdf], shrunk
