"""Sweeping all the illustrations of a book."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sweepbook.errors import BookError, Where
from sweepbook.model.illustrations import Illustration
from sweepbook.sweep.blame import crashes_traced, defined_at
from sweepbook.sweep.cache.results import ResultCache
from sweepbook.sweep.result import Sweep
from sweepbook.sweep.run import refuse_if_too_large
from sweepbook.sweep.workers.models import Models, open_models
from sweepbook.sweep.workers.progress import Progress
from sweepbook.sweep.workers.scheduler import Scheduler


@dataclass(frozen=True)
class Options:
    """How to run the sweeps. None of these changes the result."""

    jobs: int | None = None
    cache: bool = True
    scheduler: str = ""

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise BookError(f"jobs must be 1 or more, not {self.jobs}. Leave it out to use every core.")


def _load(models: Models, targets: Mapping[str, Where], limit: int) -> dict[Illustration, str]:
    """Each distinct illustration, with the first target that names it."""
    found: dict[Illustration, str] = {}
    by_id: dict[str, Illustration] = {}
    for target, where in targets.items():
        try:
            found.setdefault(illustration := models.load(target), target)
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


def sweep_all(
    root: Path,
    targets: Mapping[str, Where],
    limit: int,
    options: Options,
    warnings: list[BookError] | None = None,
    notes: list[str] | None = None,
) -> dict[str, Sweep]:
    """Sweep each `module:function`, adding to `warnings` and `notes`. All are loaded before any is run."""
    if not targets:
        return {}
    with (
        closing(Progress()) as progress,
        crashes_traced(),
        ResultCache(root, options.cache) as cache,
        open_models(cache) as models,
    ):
        scheduler = Scheduler(models, progress)
        found = _load(models, targets, limit)
        scheduler.run(list(found.values()), options.jobs, options.scheduler)
    tasks = scheduler.tasks.values()
    if warnings is not None:
        warnings += filter(None, [*(task.warning for task in tasks), scheduler.forecast.warning])
    if notes is not None and options.cache:
        notes += dict.fromkeys(filter(None, (task.dependencies.note() for task in tasks)))
    return {target: scheduler.sweeps[found[models.found[target]]] for target in targets}
