"""`sweepbook build`."""

import argparse
import time
from typing import TYPE_CHECKING

from sweepbook.cli.options import add_book, add_common_options, common_options, print_messages
from sweepbook.errors import counted

if TYPE_CHECKING:
    from sweepbook.commands.pipeline import Built


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_book(parser)
    parser.add_argument("--out", metavar="DIR", help="where the site goes (default: BOOK/site)")
    add_common_options(parser)


def _size(count: int) -> str:
    return f"{count / 1e6:,.1f} MB" if count >= 1e6 else f"{count / 1e3:,.0f} KB" if count else "-"


def report(built: "Built") -> None:
    """Print the warnings and notes, then each page's states and weight."""
    print_messages("warning", built.warnings)
    print_messages("note", built.notes)
    rows = [("page", "illustrations", "states", "first load (gzip)", "frames (on disk)")] + [
        (p.url, str(p.illustrations), f"{p.states:,}", _size(p.first), _size(p.frames))
        for p in built.output.pages
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *numbers in rows:
        print(name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:]), sep="  ")


def run(args: argparse.Namespace) -> int:
    started = time.monotonic()
    from sweepbook.commands.build import build

    built = build(args.book, **common_options(args))
    report(built)
    pages = counted(len(built.output.pages), "page")
    print(f"Built {pages} in {time.monotonic() - started:.1f} s: {built.out / 'index.html'}")
    return 0
