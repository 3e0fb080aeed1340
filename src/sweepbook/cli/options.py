"""Arguments that several commands share."""

import argparse


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def add_book(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "book", nargs="?", default=".", metavar="BOOK", help="the book's folder (default: this one)"
    )


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=_count, metavar="N", help="processes for a slow sweep (default: one to a core)"
    )
    parser.add_argument("--scheduler", default="", metavar="ADDRESS", help="sweep on this Dask cluster")
