"""What Sweepbook does, from top to bottom. The command line and Python callers both start here."""

from dataclasses import dataclass
from pathlib import Path

from sweepbook.book import book_folder, read_book
from sweepbook.errors import BookError, counted
from sweepbook.publish.output import check_destination, replace_file, write_site
from sweepbook.publish.site import Site, make_site
from sweepbook.sweep import approved
from sweepbook.sweep.batch import Options
from sweepbook.sweep.compare import TOLERANCE, Change
from sweepbook.sweep.tables import table_text


@dataclass(frozen=True)
class Built:
    """A finished build. `notes` are things that an author should know, but that never fail a build."""

    out: Path
    site: Site
    notes: tuple[str, ...]


def build(
    folder: Path | str = ".",
    *,
    out: Path | str | None = None,
    strict: bool = False,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str = "",
) -> Built:
    """Build a book's site. Nothing is written unless the whole build succeeds."""
    root = book_folder(folder)
    destination = Path(root / "site" if out is None else out).resolve()
    check_destination(root, destination)
    book = read_book(root, Options(jobs=jobs, cache=cache, scheduler=scheduler))
    site = make_site(book)
    if strict and site.warnings:
        listed = "".join(f"\n  {warning}" for warning in site.warnings)
        raise BookError(f"A strict build fails on {counted(len(site.warnings), 'warning')}:{listed}")
    write_site(destination, site.files)
    return Built(destination, site, tuple(book.notes))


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
