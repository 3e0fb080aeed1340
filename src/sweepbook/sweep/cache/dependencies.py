"""What a result depends on, as plain data that passes between processes."""

from collections.abc import Mapping
from typing import NamedTuple

CHANGED = "changed"
"""The fingerprint of an input that was seen in two conditions."""


class Dependencies(NamedTuple):
    """`inputs` holds each input's fingerprint, and `unseen` says what was done that cannot be followed.

    `written` are the files that the run wrote, and `reread` those of them that it may have read back.
    """

    inputs: Mapping[str, str] = {}
    unseen: tuple[str, ...] = ()
    written: tuple[str, ...] = ()
    reread: tuple[str, ...] = ()

    def __or__(self, other: "Dependencies") -> "Dependencies":
        differing = (other.inputs.items() - self.inputs.items()) if other is not self else ()
        news = {input: CHANGED if input in self.inputs else seen for input, seen in differing}
        rest = [tuple(dict.fromkeys(a + b)) for a, b in zip(self[1:], other[1:], strict=True)]
        return Dependencies({**self.inputs, **news} if news else self.inputs, *rest)

    def note(self) -> str:
        """Why the result is not kept and how to change that, or nothing if it can be kept."""
        if not self.unseen:
            return ""
        return (
            f"{self.unseen[0]}, so a build cannot see all its inputs and runs it again every time. To have "
            'it kept, name there the files and folders that it uses: sweepbook.depends_on("data/run.h5").'
        )
