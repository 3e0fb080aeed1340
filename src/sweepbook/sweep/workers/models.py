"""A book's models as one process has them loaded, run under watch if their results are to be kept."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

from sweepbook.model.illustrations import Illustration
from sweepbook.sweep.cache.spies import spying
from sweepbook.sweep.cache.watch import Watch
from sweepbook.sweep.loading import find_illustration
from sweepbook.sweep.workers.stretch import Outcome, Stretch, fingerprint_at, run_stretch


class Job(NamedTuple):
    """What a new worker needs to load the book as the build did."""

    root: Path
    targets: tuple[str, ...]
    watched: bool
    remote: bool = False


class Models:
    """Use it `inside` the book."""

    def __init__(self, root: Path, watch: Watch | None) -> None:
        self.root, self.watch = root, watch
        self.found: dict[str, Illustration] = {}

    def _watched(self) -> AbstractContextManager[None]:
        return spying(self.watch) if self.watch else nullcontext()

    def load(self, target: str) -> Illustration:
        if target not in self.found:
            with self._watched():
                self.found[target] = find_illustration(self.root, target)
        return self.found[target]

    def job(self) -> Job:
        return Job(self.root, tuple(self.found), self.watch is not None)

    def run(self, stretch: Stretch, at: Callable[[int], None] | None = None) -> Outcome:
        with self._watched():
            return run_stretch(self.found[stretch.target], stretch, at)

    def fingerprint(self, illustration: Illustration, position: int) -> str:
        with self._watched():
            return fingerprint_at(illustration, position)
