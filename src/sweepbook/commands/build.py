"""Building a book's site."""

from pathlib import Path
from typing import Unpack

from sweepbook.commands.pipeline import Built, CommonOptions, publish
from sweepbook.publish.site import SiteWriter


def build(
    folder: Path | str = ".", *, out: Path | str | None = None, **options: Unpack[CommonOptions]
) -> Built:
    """Build a book's site, into `site/` unless `out` is given. Nothing is written unless all succeeds."""
    return publish(SiteWriter(), folder, out=out, **options)
