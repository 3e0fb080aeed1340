"""`sweepbook build`."""

import argparse
import sys
import time
import zlib
from functools import cache
from typing import TYPE_CHECKING

from sweepbook.cli.options import add_book, add_workers
from sweepbook.errors import counted

if TYPE_CHECKING:
    from sweepbook.commands.build import Built


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_book(parser)
    parser.add_argument("--out", metavar="DIR", help="where the site goes (default: BOOK/site)")
    parser.add_argument("--strict", action="store_true", help="fail on any warning, such as a broken link")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    add_workers(parser)


def _size(count: int) -> str:
    return f"{count / 1e6:,.1f} MB" if count >= 1e6 else f"{count / 1e3:,.0f} KB" if count else "-"


def report(built: "Built") -> None:
    """Print the warnings and notes, then each page's states and weight."""

    @cache
    def zipped(name: str) -> int:
        content = built.site.files[name]
        return len(zlib.compress(content if isinstance(content, bytes) else content.read_bytes()))

    for kind, messages in (("warning", built.site.warnings), ("note", built.notes)):
        for message in messages:
            print(f"{kind}: {message}", file=sys.stderr)
    rows = [("page", "illustrations", "states", "first load (gzip)", "frames (on disk)")] + [
        (p.url, str(p.illustrations), f"{p.states:,}", _size(sum(map(zipped, p.first))), _size(p.frames))
        for p in built.site.pages
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *numbers in rows:
        print(name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:]), sep="  ")


def run(args: argparse.Namespace) -> int:
    started = time.monotonic()
    from sweepbook.commands.build import build

    built = build(
        args.book,
        out=args.out,
        strict=args.strict,
        jobs=args.jobs,
        cache=not args.no_cache,
        scheduler=args.scheduler,
    )
    report(built)
    pages = counted(len(built.site.pages), "page")
    print(f"Built {pages} in {time.monotonic() - started:.1f} s: {built.out / 'index.html'}")
    return 0
