"""Sweeping all the illustrations of a book."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from sweepbook.errors import BookError, Where
from sweepbook.model.illustrations import Illustration
from sweepbook.model.shared import kept_by
from sweepbook.sweep.blame import crashes_traced, defined_at
from sweepbook.sweep.cache.parts import Parts
from sweepbook.sweep.cache.shelf import Shelf
from sweepbook.sweep.cache.vault import Vault
from sweepbook.sweep.loading import inside
from sweepbook.sweep.result import Sweep
from sweepbook.sweep.run import refuse_if_too_large
from sweepbook.sweep.workers.dispatch import Dispatcher
from sweepbook.sweep.workers.ledger import Ledger
from sweepbook.sweep.workers.models import Models
from sweepbook.sweep.workers.progress import Progress
from sweepbook.sweep.workers.task import Task
from sweepbook.sweep.workers.threads import one_thread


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


def _tasks(found: Mapping[Illustration, str], models: Models, vault: Vault | None) -> list[Task]:
    tasks, files = [], vault.store.names() if vault else []
    for illustration, target in found.items():
        parts = Parts(vault, target, illustration.grid) if vault else None
        tasks.append(task := Task(target, illustration, parts))
        if parts:
            task.resume(parts.load(files), models.fingerprint)
    return tasks


def sweep_all(
    root: Path,
    targets: Mapping[str, Where],
    limit: int,
    options: Options,
    warnings: list[BookError] | None = None,
) -> dict[str, Sweep]:
    """Sweep each `module:function`, adding to `warnings`. All are loaded and checked before any is run."""
    if not targets:
        return {}
    with ExitStack() as stack:
        progress = stack.enter_context(closing(Progress()))
        vault = Vault(root, progress.say, targets) if options.cache else None
        models, shelf = Models(root, vault.watch if vault else None), Shelf(vault)
        for setting in (crashes_traced(), one_thread(), inside(root, models.watch), kept_by(shelf)):
            stack.enter_context(setting)
        if vault:
            stack.callback(vault.close)
        dispatcher = Dispatcher(models, options.jobs, options.scheduler)
        found = _load(models, targets, limit)
        dispatcher.loaded()
        ledger = Ledger(_tasks(found, models, vault), models, shelf, progress)
        dispatcher.run(ledger)
    if warnings is not None:
        warnings += ledger.warnings()
    sweeps = {task.illustration: task.sweep for task in ledger.tasks if task.sweep}
    return {target: sweeps[models.found[target]] for target in targets}
