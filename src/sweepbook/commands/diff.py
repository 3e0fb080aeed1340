"""Checking a book against its approved tables."""

from pathlib import Path

from sweepbook.book import read_book
from sweepbook.publish.output import replace_file
from sweepbook.sweep import approved
from sweepbook.sweep.allowances import TOLERANCE
from sweepbook.sweep.batch import Options
from sweepbook.sweep.compare import Change
from sweepbook.sweep.tables import FORMAT, table_text


def diff(
    folder: Path | str = ".",
    *,
    update: bool = False,
    tolerance: float = TOLERANCE,
    jobs: int | None = None,
    scheduler: str = "",
) -> list[Change]:
    """Sweep afresh, and return every difference from the approved tables. `update` then approves them.

    A table of today's format that differs only by round-off is left as it is, so that other machines
    change nothing.
    """
    book = read_book(folder, Options(jobs=jobs, cache=False, scheduler=scheduler))
    tables = book.root / approved.FOLDER
    changes = {id: approved.changes_in(book.root, sweep, tolerance) for id, sweep in book.sweeps.items()}
    left_over = approved.left_over(book.root, book.sweeps, ())
    if update:
        # These go first, since a file system may not tell one from a new table in another letter case.
        for change in left_over:
            (book.root / change.quantity).unlink()
        for id, sweep in book.sweeps.items():
            file = tables / f"{id}.json"
            if changes[id] or not file.exists() or approved.format_of(file) != FORMAT:
                replace_file(file, table_text(sweep).encode())
    return [*(change for found in changes.values() for change in found), *left_over]
