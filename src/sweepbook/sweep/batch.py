"""Sweeping all the illustrations of a book."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sweepbook.errors import BookError, Where
from sweepbook.model.illustrations import Illustration
from sweepbook.sweep.blame import defined_at
from sweepbook.sweep.loading import find_illustration, inside
from sweepbook.sweep.result import Sweep
from sweepbook.sweep.run import refuse_if_too_large, sweep


@dataclass(frozen=True)
class Options:
    """How to run the sweeps. None of these changes the result."""

    jobs: int | None = None
    cache: bool = True
    scheduler: str = ""


def _load(root: Path, targets: Mapping[str, Where], limit: int) -> dict[str, Illustration]:
    found: dict[str, Illustration] = {}
    by_id: dict[str, Illustration] = {}
    for target, where in targets.items():
        try:
            found[target] = illustration = find_illustration(root, target)
        except BookError as error:
            raise error.at(where) from None
        refuse_if_too_large(illustration, limit)
        # Ids name files, and some file systems ignore case.
        other = by_id.setdefault(illustration.id.lower(), illustration)
        if other is not illustration:
            raise BookError(
                f"The id '{illustration.id}' is taken by the illustration at {defined_at(other.function)}. "
                "Give one of them another id.",
                defined_at(illustration.function),
            )
    return found


def sweep_all(root: Path, targets: Mapping[str, Where], limit: int, options: Options) -> dict[str, Sweep]:
    """Sweep each `module:function`. All are loaded and checked before the first is run."""
    with inside(root):
        found = _load(root, targets, limit)
        sweeps = {each: sweep(each) for each in dict.fromkeys(found.values())}
    return {target: sweeps[illustration] for target, illustration in found.items()}
