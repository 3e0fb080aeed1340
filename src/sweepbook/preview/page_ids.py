"""Knowing a page from one build to the next, so that the browser can follow it when it is renamed."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple


class PageFacts(NamedTuple):
    """What a page is known by. `digest` is that of its source."""

    url: str
    title: str
    digest: str


_LIKENESSES: tuple[Callable[[PageFacts], Hashable], ...] = (
    lambda page: (page.url, page.digest),
    lambda page: page.digest,
    lambda page: page.url,
    lambda page: page.title,
)
"""The surest first. The source counts for more than the address, since chapters get renumbered."""


class PageIds:
    """Gives each page a number for as long as the preview runs. `urls` holds the present pages by number."""

    def __init__(self) -> None:
        self.urls: dict[int, str] = {}
        self._known: dict[int, PageFacts] = {}
        self._by_url: dict[str, int] = {}

    def update(self, pages: Sequence[PageFacts]) -> None:
        found: dict[PageFacts, int] = {}
        free = dict(self._known)
        for likeness in _LIKENESSES:
            ids = {likeness(page): id for id, page in free.items()}
            for page in pages:
                if page not in found and likeness(page) in ids:
                    found[page] = ids.pop(likeness(page))
                    del free[found[page]]
        new, gone = [page for page in pages if page not in found], [id for id in free if id in self.urls]
        if len(new) == len(gone) == 1:
            found[new.pop()] = gone.pop()
        found |= {page: id for id, page in enumerate(new, len(self._known))}
        self._known |= {id: page for page, id in found.items()}
        self._by_url |= {page.url: id for page, id in found.items()}
        self.urls = {id: page.url for page, id in found.items()}

    def of(self, url: str) -> int | None:
        """The page that is at this address, or was last."""
        return self._by_url.get(url)
