"""Checking a book against its approved tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sweepbook.book import Book, read_book
from sweepbook.publish.output import locked, replace_file
from sweepbook.sweep import approved
from sweepbook.sweep.allowances import TOLERANCE
from sweepbook.sweep.batch import Options
from sweepbook.sweep.compare import Change
from sweepbook.sweep.tables import FORMAT, table_text


def _other_editions_ids(book: Book) -> Iterator[str | None]:
    """The ids of the illustrations that this edition leaves out; None where only running them would tell."""
    others = book.manuscript.other_editions
    targets = {placement.target for page in others for placement in page.placements}
    for page in (*book.manuscript.pages, *others):
        targets |= page.parser.other_targets
        if page.notebook and (page in others or page.parser.cut):
            yield None
    yield from (approved.declared_id(book.root, target) for target in targets - book.targets.keys())


def diff(
    folder: Path | str = ".",
    *,
    update: bool = False,
    tolerance: float = TOLERANCE,
    profile: str | Sequence[str] = (),
    jobs: int | None = None,
    scheduler: str = "",
) -> list[Change]:
    """Sweep afresh, and return every difference from the approved tables. `update` then approves them.

    A table of today's format that differs only by round-off is left as it is, so that other machines
    change nothing.
    """
    book = read_book(folder, Options(jobs=jobs, cache=False, scheduler=scheduler), profile)
    with locked(tables := book.root / approved.FOLDER):
        changes = {id: approved.changes_in(book.root, sweep, tolerance) for id, sweep in book.sweeps.items()}
        left_over = approved.left_over(book.root, {*book.sweeps, *_other_editions_ids(book)})
        if update:
            # These go first, since a file system may not tell one from a new table in another letter case.
            for change in left_over:
                (book.root / change.quantity).unlink()
            for id, sweep in book.sweeps.items():
                file = tables / f"{id}.json"
                if changes[id] or approved.format_of(file) != FORMAT:
                    replace_file(file, table_text(sweep).encode())
    return [*(change for found in changes.values() for change in found), *left_over]
