"""One illustration on its way from nothing, or from what was kept, to a finished sweep."""

import numpy as np

from sweepbook.errors import BookError, Where
from sweepbook.model.hashing import Hasher
from sweepbook.model.serialize import serialize
from sweepbook.sweep.blame import defined_at
from sweepbook.sweep.cache.dependencies import CHANGED
from sweepbook.sweep.cache.fingerprints import digest
from sweepbook.sweep.record import Block
from sweepbook.sweep.workers.models import Models, RangeResult, StateRange

CHEAP_SECONDS = 0.1
STATES_PER_REPEAT = 25
"""A slow model is checked for repeatability only as far as that adds little to its sweep."""


def _same(first: Block, second: Block | BookError) -> bool:
    return isinstance(second, Block) and serialize(first) == serialize(second)


class Task:
    """`pace` is the seconds that a state took lately, and `spent` those that all have taken.

    The `samples` stand for the sweep when it is checked, and each is run as a block of its own.
    """

    def __init__(self, target: str, models: Models) -> None:
        self.target, self.models, self.illustration = target, models, models.found[target]
        grid = self.illustration.grid
        states = [tuple(int(length * 0.62) for length in grid.shape), grid.default]
        inner, self.default = (int(np.ravel_multi_index(s, grid.shape)) if grid.shape else 0 for s in states)
        self.samples = list(dict.fromkeys([inner, self.default, grid.size - 1]))
        self.blocks: dict[int, Block] = {}
        self.left, self.runs, self.pace, self.spent = grid.size, 0, 0.0, 0.0
        self.crashed: list[range] = []
        self.dependencies = models.dependencies(target)
        self.warning: BookError | None = None
        # One illustration's module may have set data that another's function reads.
        self._version = digest(grid.controls, Hasher(by_address=False).hex(self.illustration.function))
        self._prefix = f"sweep-{digest(target)[:16]}-"
        self._parts: list[str] = []
        self._unsaved: list[Block] = []
        self._repeated: set[int] = set()

    def resume(self, names: list[str]) -> None:
        """Take the kept blocks, unless the model now answers differently in one of the samples."""
        kept: list[Block] = []
        for name in (name for name in names if name.startswith(self._prefix)):
            if (found := self.models.cache.get(name)) and found[0][0] == self._version:
                self._parts.append(name)
                kept += found[0][1]
            else:
                self.models.cache.remove(name)
        end = 0
        for block in sorted(kept, key=lambda block: block.start):
            # Two builds that run at once cut the sweep in different places.
            if block.start >= end:
                self.blocks[block.start], end = block, block.stop
        for position in filter(self.blocks.__contains__, self.samples):
            again = self.models.run(StateRange(self.target, position, position + 1))
            if not _same(self.blocks[position], again.block):
                self.blocks, self.samples = {}, list(dict.fromkeys([position, *self.samples]))
                self._discard()
                return
        self._repeated = set(self.blocks)
        self.left -= sum(block.stop - block.start for block in self.blocks.values())

    def _discard(self) -> None:
        while self._parts:
            self.models.cache.remove(self._parts.pop())

    def gaps(self) -> list[tuple[int, int]]:
        """The runs of states that have no block, with the default state as one of its own."""
        done = sorted({self.default: self.default + 1, **{s: b.stop for s, b in self.blocks.items()}}.items())
        ends = [0, *(end for pair in done for end in pair), self.illustration.grid.size]
        gaps = [(start, stop) for start, stop in zip(ends[::2], ends[1::2], strict=True) if start < stop]
        return gaps if self.default in self.blocks else [(self.default, self.default + 1), *gaps]

    def end_of_range(self, start: int, seconds: float) -> int:
        """Where a range that takes about this long ends. States that crashed together are run one by one."""
        if not self.pace or start in self.samples or any(start in states for states in self.crashed):
            return start + 1
        return min([start + max(int(seconds / self.pace), 1), *(s for s in self.samples if s > start)])

    def add(self, block: Block, result: RangeResult) -> None:
        self.blocks[block.start] = block
        self._unsaved.append(block)
        self.left -= block.stop - block.start
        self.runs, self.spent = self.runs + 1, self.spent + result.seconds
        self.pace = result.seconds / (block.stop - block.start)
        self.dependencies |= result.dependencies
        for input, seen in self.dependencies.inputs.items():
            if seen == CHANGED and input.startswith("file:") and input.endswith(".py"):
                where = Where(input.removeprefix("file:"))
                raise BookError("This file was edited while the build was using it. Build again.", where)

    def save(self) -> None:
        blocks, self._unsaved = self._unsaved, []
        if blocks and not self.warning:
            self._parts.append(name := f"{self._prefix}{blocks[0].start}")
            self.models.cache.put(name, (self._version, blocks), self.dependencies)

    def repeats(self) -> list[int]:
        """The states to run a second time, each named once, as soon as it has had its first."""
        count = (
            max(1, self.illustration.grid.size // STATES_PER_REPEAT) if self.pace > CHEAP_SECONDS else None
        )
        ready = [p for p in self.samples[:count] if p in self.blocks and p not in self._repeated]
        self._repeated.update(ready)
        return ready

    def compare(self, position: int, again: Block | BookError) -> None:
        grid = self.illustration.grid
        if not self.warning and not _same(self.blocks[position], again):
            self.warning = BookError(
                f"Illustration '{self.illustration.id}' is not repeatable: run twice at "
                f"{grid.describe(grid.state(position))}, it gave different results. Seed its random "
                "numbers inside the function, as with rng = np.random.default_rng(0), and carry nothing "
                "over from one call to the next.",
                defined_at(self.illustration.function),
            )
            self._discard()
