"""Texts that are slow to make and fixed by their key, such as a typeset formula, kept between builds."""

from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from pathlib import Path

from sweepbook.sweep.cache.fingerprints import software_fingerprint
from sweepbook.sweep.cache.store import Store

SPARE_CHARACTERS = 4_000_000
"""Room for texts that this build did not use, which an export or an undone edit may want again."""


class TextMemo(MutableMapping[str, str]):
    """One file of the store, as a mapping that knows which of its entries were used."""

    def __init__(self, store: Store, name: str) -> None:
        self.store, self.name = store, f"memo-{name}"
        self.texts: dict[str, str] = store.read(self.name) or {}
        self.used: set[str] = set()
        self.changed = False

    def __getitem__(self, key: str) -> str:
        text = self.texts[key]
        self.used.add(key)
        return text

    def __setitem__(self, key: str, text: str) -> None:
        self.texts[key], self.changed = text, True
        self.used.add(key)

    def __delitem__(self, key: str) -> None:
        del self.texts[key]
        self.changed = True

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    def __len__(self) -> int:
        return len(self.texts)

    def save(self) -> None:
        """Write the used entries, and after them the most recent others that there is room for."""
        if not self.changed:
            return
        kept = {key: str(text) for key, text in self.texts.items() if key in self.used}
        room = max(SPARE_CHARACTERS, sum(map(len, kept.values())))
        for key, text in self.texts.items():
            if key not in self.used and (room := room - len(key) - len(text)) >= 0:
                kept[key] = text
        self.store.write(self.name, kept)


@contextmanager
def memo(root: Path, name: str, *, cache: bool) -> Iterator[MutableMapping[str, str]]:
    """The texts kept under `name`. What is added is there in the next build, unless the software changes."""
    if not cache:
        yield {}
        return
    texts = TextMemo(Store(root, software_fingerprint()), name)
    try:
        yield texts
    finally:
        texts.save()
