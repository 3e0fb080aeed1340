"""Texts that are slow to make and fixed by their key, such as a typeset formula, kept between builds."""

from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path

from sweepbook.sweep.cache.fingerprints import software_fingerprint
from sweepbook.sweep.cache.store import Store

SPARE_BYTES = 4_000_000
"""Room for texts that this build did not use, which an export or an undone edit may want again."""


class TextMemo(MutableMapping[str, str]):
    """One file of the store, as a mapping that knows which of its entries were used.

    An edit needs few of a book's texts, so the file is read, and a text decoded, only when it is asked for.
    """

    def __init__(self, store: Store, name: str) -> None:
        self.store, self.name = store, f"memo-{name}"
        self.used: set[str] = set()
        self.changed = False
        self._most_used = 0

    @cached_property
    def _encoded(self) -> dict[str, bytes | memoryview]:
        keys, sizes, joined, self._most_used = self.store.read(self.name) or ([], [], b"", 0)
        view, bounds = memoryview(joined), pairwise(accumulate(sizes, initial=0))
        return {key: view[start:end] for key, (start, end) in zip(keys, bounds, strict=True)}

    def __getitem__(self, key: str) -> str:
        text = str(self._encoded[key], "utf-8", "surrogatepass")
        self.used.add(key)
        return text

    def __setitem__(self, key: str, text: str) -> None:
        self._encoded[key], self.changed = text.encode("utf-8", "surrogatepass"), True
        self.used.add(key)

    def __delitem__(self, key: str) -> None:
        del self._encoded[key]
        self.changed = True

    def __iter__(self) -> Iterator[str]:
        return iter(self._encoded)

    def __len__(self) -> int:
        return len(self._encoded)

    def save(self) -> None:
        """Write the used entries, then the most recent others, up to as much as any one build has used."""
        if not self.changed:
            return
        kept = {key: text for key, text in self._encoded.items() if key in self.used}
        most_used = max(self._most_used, sum(len(key) + len(text) for key, text in kept.items()))
        room = max(SPARE_BYTES, most_used)
        for key, text in self._encoded.items():
            if key not in self.used and (room := room - len(key) - len(text)) >= 0:
                kept[key] = text
        sizes = list(map(len, kept.values()))
        self.store.write(self.name, (list(kept), sizes, b"".join(kept.values()), most_used))


def memo_store(root: Path) -> Store:
    """Where a book's memos are. They last until the software changes."""
    return Store(root, software_fingerprint())


@contextmanager
def memo(store: Store | None, name: str) -> Iterator[MutableMapping[str, str]]:
    """The texts kept under `name`. What is added is there in the next build, if there is a store."""
    if store is None:
        yield {}
        return
    texts = TextMemo(store, name)
    try:
        yield texts
    finally:
        texts.save()
