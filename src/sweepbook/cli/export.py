"""`sweepbook export`. The engine is imported only when there is work for it, so that `--help` is quick."""

import argparse

from sweepbook.cli.options import add_book, add_common_options, common_options, print_messages
from sweepbook.errors import counted

KEYWORDS = ("only", "grey", "paper", "strip", "states", "formats", "width", "dpi")
"""The options that an export's function takes under the same name."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(title="what to write", dest="kind", required=True)
    figures = kinds.add_parser("figures", help="every illustration as SVG, PDF and PNG, with a manifest")
    epub = kinds.add_parser("epub", help="the whole book as EPUB 3")
    pdf = kinds.add_parser("pdf", help="the whole book as a PDF for printing")
    html = kinds.add_parser("html", help="every illustration as one self-contained HTML file")
    defaults = {figures: "figures/", epub: "<title>.epub", pdf: "<title>.pdf", html: "html/"}
    for kind, default in defaults.items():
        add_book(kind)
        add = kind.add_argument
        add("--out", metavar="PATH", help=f"where to write (default: BOOK/exports/{default})")
        if kind in (figures, html):
            add(
                "--only", action="append", default=[], metavar="ID", help="this illustration; may be repeated"
            )
        if kind is not html:
            add("--grey", "--gray", action="store_true", help="draw the figures in black and grey")
        add_common_options(kind)
    pdf.add_argument("--paper", default="", metavar="A4|Letter", help="default: the setting 'paper', or A4")
    add = figures.add_argument
    add("--set", action="append", default=[], metavar="NAME=STOP", help="move a control; may be repeated")
    add("--strip", action="store_true", help="set the illustration's print states side by side")
    add("--states", metavar="STATES", help="a strip of these states, as in 't=0; t=0.1; t=0.2, mode=2'")
    add(
        "--format",
        dest="formats",
        action="append",
        default=[],
        metavar="FORMATS",
        help="of svg,pdf,png (default: all)",
    )
    add("--width", default="160mm", help="in mm, cm, in or pt (default: %(default)s)")
    add("--dpi", type=float, default=300, help="of a PNG or a heatmap (default: %(default)s)")


def run(args: argparse.Namespace) -> int:
    from sweepbook.commands import export

    options = common_options(args) | {key: value for key, value in vars(args).items() if key in KEYWORDS}
    if args.kind == "figures":
        options["state"] = ",".join(args.set)
    built = getattr(export, f"export_{args.kind}")(args.book, **options)
    print_messages("warning", built.warnings)
    paths = built.paths
    print(f"Wrote {paths[0]}" if len(paths) == 1 else f"Wrote {counted(len(paths), 'file')} in {built.out}")
    return 0
