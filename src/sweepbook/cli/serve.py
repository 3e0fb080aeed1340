"""`sweepbook serve`."""

import argparse

from sweepbook.cli.options import add_book, add_profile, add_workers


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"'{text}' is not a port, from 0 to 65535")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_book(parser)
    parser.add_argument("--port", type=_port, metavar="N", help="default: the first free one from 8000")
    parser.add_argument("--open", action="store_true", help="open the book in your browser")
    add_profile(parser)
    add_workers(parser)


def run(args: argparse.Namespace) -> int:
    from sweepbook.preview.server import serve

    serve(
        args.book,
        port=args.port,
        browse=args.open,
        profile=args.profile,
        jobs=args.jobs,
        scheduler=args.scheduler,
    )
    return 0
