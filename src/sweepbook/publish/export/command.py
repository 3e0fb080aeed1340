"""`sweepbook export`. The engine is imported only when there is work for it, so that `--help` is quick."""

import argparse
import sys

from sweepbook.cli.options import add_book, add_workers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(title="what to write", dest="kind", required=True)
    figures = kinds.add_parser("figures", help="every illustration as SVG, PDF and PNG, with a manifest")
    epub = kinds.add_parser("epub", help="the whole book as EPUB 3")
    pdf = kinds.add_parser("pdf", help="the whole book as a PDF for printing")
    for kind, default in ((figures, "figures/"), (epub, "<title>.epub"), (pdf, "<title>.pdf")):
        add_book(kind)
        kind.add_argument("--out", metavar="PATH", help=f"where to write (default: BOOK/exports/{default})")
        kind.add_argument("--grey", "--gray", action="store_true", help="draw the figures in black and grey")
        kind.add_argument("--strict", action="store_true", help="fail on any warning, and write nothing")
        kind.add_argument("--no-cache", action="store_true", help="sweep afresh")
        add_workers(kind)
    pdf.add_argument("--paper", default="", metavar="A4|Letter", help="default: the setting 'paper', or A4")
    add = figures.add_argument
    add("--only", action="append", default=[], metavar="ID", help="only this illustration; may be repeated")
    add("--set", action="append", default=[], metavar="NAME=STOP", help="move a control; may be repeated")
    add("--strip", action="store_true", help="set the illustration's print states side by side")
    add("--states", metavar="STATES", help="a strip of these states, as in 't=0; t=0.1; t=0.2, mode=2'")
    add("--format", action="append", default=[], metavar="FORMATS", help="of svg,pdf,png (default: all)")
    add("--width", default="160mm", help="in mm, cm, in or pt (default: %(default)s)")
    add("--dpi", type=float, default=300, help="of a PNG or a heatmap (default: %(default)s)")


def run(args: argparse.Namespace) -> int:
    from sweepbook.publish.export.jobs import export

    written, warnings = export(args)
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    print(written)
    return 0
