"""Sweeps on disk, in parts that are written as they are made, so that an interrupted sweep can resume."""

import os
from collections import defaultdict
from typing import Any, NamedTuple

from sweepbook.model.grid import Grid
from sweepbook.sweep.cache.editions import digest
from sweepbook.sweep.cache.vault import Vault
from sweepbook.sweep.loading import module_of
from sweepbook.sweep.record import Block


class Kept(NamedTuple):
    """Blocks in order, perhaps with gaps, and the fingerprints of some of their states."""

    blocks: list[Block]
    prints: dict[int, str]


class Parts:
    """One illustration's parts. They are named for the run that began the sweep, and runs are never mixed."""

    def __init__(self, vault: Vault, target: str, grid: Grid) -> None:
        self.vault, self.module = vault, module_of(target)
        self.prefix, self.grid = f"sweep-{digest(target)[:16]}-", digest(grid.controls)
        self.run = ""
        self.names: list[str] = []
        self.open: list[tuple[Block, dict[int, str]]] = []

    def _read(self, names: list[str]) -> Kept | None:
        found: list[tuple[Any, dict[int, str]]] = []
        for name in names:
            if (entry := self.vault.read(name)) is None or entry[0][0] != self.grid:
                return None
            found += entry[0][1]
        kept = Kept([], {})
        for form, prints in sorted(found, key=lambda item: item[0][:2]):
            # Two builds that resume one run at once cut it in different places.
            if not kept.blocks or form[0] >= kept.blocks[-1].stop:
                kept.blocks.append(form)
                kept.prints.update(prints)
        return kept

    def load(self, everything: list[str]) -> Kept:
        """The fullest run that still holds, among the store's files. The others are removed."""
        runs = defaultdict(list)
        for name in everything:
            if name.startswith(self.prefix):
                runs[name.rpartition("-")[0]].append(name)
        best, most = Kept([], {}), 0
        for run, names in runs.items():
            if (kept := self._read(names)) and (count := sum(b.stop - b.start for b in kept.blocks)) > most:
                best, most, self.run = kept, count, run
        self.names = runs.pop(self.run, [])
        for name in (name for names in runs.values() for name in names):
            self.vault.withdraw(name)
        return best

    def add(self, block: Block, prints: dict[int, str]) -> None:
        if not self.open:
            self.run = self.run or f"{self.prefix}{os.urandom(6).hex()}"
            self.names.append(f"{self.run}-{block.start}")
        self.open.append((block, prints))
        self.vault.write(self.names[-1], self._closed, [self.module])

    def _closed(self) -> tuple[Any, ...]:
        part, self.open = self.open, []
        return self.grid, [(block, prints) for block, prints in part]

    def discard(self) -> None:
        for name in self.names:
            self.vault.withdraw(name)
        self.run, self.names, self.open = "", [], []
