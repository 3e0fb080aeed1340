"""`sweepbook new`."""

import argparse
import shlex


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="where the book goes; no file there is overwritten")


def run(args: argparse.Namespace) -> int:
    from sweepbook.starter import start_book

    started = start_book(args.folder)
    print(f"Started a book in {started.root}.")
    for note in started.notes:
        print(f"note: {note}")
    print(f"To read it as you write: sweepbook serve {shlex.quote(args.folder)}")
    return 0
