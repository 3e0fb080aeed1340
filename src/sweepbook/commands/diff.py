"""Checking a book against its approved tables."""

from pathlib import Path

from sweepbook.book import read_book
from sweepbook.publish.output import replace_file
from sweepbook.sweep import approved
from sweepbook.sweep.batch import Options
from sweepbook.sweep.compare import TOLERANCE, Change
from sweepbook.sweep.tables import table_text


def diff(
    folder: Path | str = ".",
    *,
    update: bool = False,
    tolerance: float = TOLERANCE,
    jobs: int | None = None,
    scheduler: str = "",
) -> list[Change]:
    """Sweep afresh, and return every difference from the approved tables. `update` then approves them.

    A table that differs only by round-off is left as it is, so that other machines change nothing.
    """
    book = read_book(folder, Options(jobs=jobs, cache=False, scheduler=scheduler))
    tables = {id: table_text(sweep) for id, sweep in book.sweeps.items()}
    changes = approved.changes(book.root, tables, tolerance)
    # Left-over tables go first, since a file system may not tell one from a new table in another letter case.
    for id in sorted({change.illustration for change in changes if update}, key=tables.__contains__):
        file = book.root / approved.FOLDER / f"{id}.json"
        if id in tables:
            replace_file(file, tables[id].encode())
        else:
            file.unlink()
    return changes
