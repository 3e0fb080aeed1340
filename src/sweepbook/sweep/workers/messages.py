"""What passes between a build and its workers. Each message from the build gets exactly one in return."""

from collections.abc import Hashable
from typing import NamedTuple, Protocol

from sweepbook.errors import BookError
from sweepbook.model.shared import Call
from sweepbook.sweep.cache.watch import Notes
from sweepbook.sweep.workers.stretch import Outcome, Stretch


class Answer(NamedTuple):
    """To `Need`, the result, or None for "compute it". To `Made`, None."""

    result: bytes | None


class Need(NamedTuple):
    call: Call


class Made(NamedTuple):
    call: Call
    result: bytes | None
    notes: Notes | None


class Done(NamedTuple):
    outcome: Outcome | BookError
    notes: Notes | None


class Crashed(NamedTuple):
    """`position` is the state that the process was in, or -1 if it was still loading the book."""

    position: int
    exit_code: int


class Lost(NamedTuple):
    """A machine has left the cluster."""


Order = Stretch | Answer
Report = Need | Made | Done | Crashed | Lost


class Crew(Protocol):
    def workers(self) -> list[Hashable]:
        """Those who can be sent work now. They come and go."""

    def send(self, worker: Hashable, order: Order) -> None: ...

    def receive(self) -> list[tuple[Hashable, Report]]:
        """What has come in, after waiting a moment if nothing has."""

    def close(self) -> None: ...
