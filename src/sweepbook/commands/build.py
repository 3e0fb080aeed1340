"""Building a book's site."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sweepbook.draw.painter import painter
from sweepbook.errors import BookError, counted
from sweepbook.folders import CACHE, book_folder
from sweepbook.publish.output import check_destination, write_site

if TYPE_CHECKING:
    from sweepbook.publish.site import Site


class Built(NamedTuple):
    """A finished build."""

    out: Path
    site: "Site"

    @property
    def notes(self) -> tuple[str, ...]:
        return self.site.notes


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
    with painter(likely=not (cache and (root / CACHE).exists())) as paint:
        # The engine is imported only now, so that it loads side by side with the painter.
        from sweepbook.book import read_book
        from sweepbook.publish.site import make_site
        from sweepbook.sweep.batch import Options

        book = read_book(root, Options(jobs=jobs, cache=cache, scheduler=scheduler))
        site = make_site(book, paint=paint)
    if strict and site.warnings:
        listed = "".join(f"\n  {warning}" for warning in site.warnings)
        raise BookError(f"A strict build fails on {counted(len(site.warnings), 'warning')}:{listed}")
    write_site(destination, site.files)
    return Built(destination, site)
