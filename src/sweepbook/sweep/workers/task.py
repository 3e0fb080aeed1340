"""One illustration on its way from nothing, or from what was kept, to a finished sweep."""

from collections.abc import Callable, Iterator

from sweepbook.errors import BookError
from sweepbook.model.illustrations import Illustration
from sweepbook.sweep.assemble import assemble
from sweepbook.sweep.blame import defined_at
from sweepbook.sweep.cache.parts import Kept, Parts
from sweepbook.sweep.record import Block
from sweepbook.sweep.result import Sweep
from sweepbook.sweep.workers.stretch import Outcome, samples

CHEAP_SECONDS = 0.1
STATES_PER_REPEAT = 25
"""A slow model is checked for repeatability only as far as that adds little to its sweep."""


class Task:
    """`pace` is the seconds that a state took lately, and `spent` those that all have taken."""

    def __init__(self, target: str, illustration: Illustration, parts: Parts | None) -> None:
        self.target, self.illustration, self.parts = target, illustration, parts
        self.left = illustration.grid.size
        self.blocks: list[Block] = []
        self.pace = self.spent = 0.0
        self.sweep: Sweep | None = None
        self.warning: BookError | None = None
        self._prints: dict[int, str] = {}
        self._suspects: list[int] = []
        self._repeated: list[int] = []

    def resume(self, kept: Kept, fingerprint: Callable[[Illustration, int], str]) -> None:
        """Take what was kept, unless the model now answers differently in a few of its states."""
        wanted, known = samples(self.illustration.grid), sorted(kept.prints)
        if not kept.prints.keys() >= set(wanted):
            wanted = [*filter(kept.prints.__contains__, wanted), *known[len(known) // 2 :][:1], *known[-1:]]
        for position in dict.fromkeys(wanted):
            if fingerprint(self.illustration, position) != kept.prints[position]:
                self._suspects = [position]
                self._discard()
                return
        self.blocks, self._prints = kept
        self.left -= sum(block.stop - block.start for block in self.blocks)

    def _discard(self) -> None:
        if self.parts:
            self.parts.discard()

    def gaps(self) -> Iterator[tuple[int, int]]:
        ends = [0, *(end for block in self.blocks for end in block[:2]), self.illustration.grid.size]
        return ((start, stop) for start, stop in zip(ends[::2], ends[1::2], strict=True) if start < stop)

    def add(self, block: Block, outcome: Outcome) -> None:
        self.blocks.append(block)
        self._prints |= outcome.prints
        self.left -= block.stop - block.start
        self.pace = outcome.seconds / (block.stop - block.start)
        self.spent += outcome.seconds
        if self.parts:
            self.parts.add(block, outcome.prints)

    def finish(self) -> None:
        blocks, self.blocks = sorted(self.blocks, key=lambda block: block.start), []
        self.sweep = assemble(self.illustration, blocks)

    def repeats(self) -> list[int]:
        """The states to run a second time, each named once, as soon as it has had its first."""
        grid = self.illustration.grid
        wanted = list(dict.fromkeys([*self._suspects, *samples(grid)]))
        if self.pace > CHEAP_SECONDS:
            del wanted[max(1, grid.size // STATES_PER_REPEAT) :]
        ready = [p for p in wanted if p in self._prints and p not in self._repeated]
        self._repeated += ready
        return ready

    def compare(self, prints: dict[int, str]) -> None:
        grid = self.illustration.grid
        for position, again in prints.items():
            if again != self._prints[position] and not self.warning:
                self.warning = BookError(
                    f"Illustration '{self.illustration.id}' is not repeatable: run twice at "
                    f"{grid.describe(grid.state(position))}, it gave different results. Seed its random "
                    "numbers inside the function, as with rng = np.random.default_rng(0), and carry nothing "
                    "over from one call to the next.",
                    defined_at(self.illustration.function),
                )
                self._discard()
                self.parts = None
