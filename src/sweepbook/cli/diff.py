"""`sweepbook diff`."""

import argparse
import math

from sweepbook.cli.options import add_book, add_profile, add_workers
from sweepbook.errors import counted


def _tolerance(text: str) -> float:
    if not 0 <= (number := float(text)) < math.inf:
        raise ValueError(text)
    return number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_book(parser)
    parser.add_argument("--update", action="store_true", help="approve the fresh tables")
    parser.add_argument(
        "--tolerance", type=_tolerance, metavar="REL", help="relative tolerance (default: 1e-6)"
    )
    add_profile(parser)
    add_workers(parser)


def run(args: argparse.Namespace) -> int:
    from sweepbook.commands.diff import diff
    from sweepbook.sweep.allowances import TOLERANCE

    tolerance = TOLERANCE if args.tolerance is None else args.tolerance
    changes = diff(
        args.book,
        update=args.update,
        tolerance=tolerance,
        profile=args.profile,
        jobs=args.jobs,
        scheduler=args.scheduler,
    )
    for change in changes:
        print(change)
    tables = counted(len({change.illustration for change in changes}), "table")
    if not changes:
        moved_on = " Any of an older format has been rewritten." if args.update else ""
        print(f"Every table matches its approved one.{moved_on}")
    elif args.update:
        print(f"Approved the changes to {tables}. Commit tests/tables/.")
    else:
        print(
            f"Found changes to {tables}. If they are intended, approve them with `sweepbook diff --update`."
        )
    return int(bool(changes) and not args.update)
