"""Arguments that several commands share, and the messages that they all print."""

import argparse
import sys
from collections.abc import Iterable
from typing import Any


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def add_book(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "book", nargs="?", default=".", metavar="BOOK", help="the book's folder (default: this one)"
    )


def add_profile(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--profile", action="append", default=[], metavar="NAME", help="the edition; may be repeated"
    )


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=_count, metavar="N", help="processes for a slow sweep (default: one to a core)"
    )
    parser.add_argument("--scheduler", default="", metavar="ADDRESS", help="sweep on this Dask cluster")


def add_common_options(parser: argparse.ArgumentParser) -> None:
    """Those of `build` and of every export."""
    parser.add_argument("--strict", action="store_true", help="fail on any warning, and write nothing")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    add_profile(parser)
    add_workers(parser)


def common_options(args: argparse.Namespace) -> dict[str, Any]:
    """Those options and --out, as a command's keywords."""
    names = "out", "strict", "profile", "jobs", "scheduler"
    return {name: getattr(args, name) for name in names} | {"cache": not args.no_cache}


def print_messages(kind: str, messages: Iterable[object]) -> None:
    for message in messages:
        print(f"{kind}: {message}", file=sys.stderr)
