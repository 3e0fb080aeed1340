"""`sweepbook export`. The engine is imported only when there is work for it, so that `--help` is quick."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from sweepbook.cli.options import add_book, add_workers
from sweepbook.errors import BookError, counted, suggest
from sweepbook.publish.export.usage import UsageError, in_arguments

if TYPE_CHECKING:
    from sweepbook.book import Book

FOLDER = "exports"

Made = tuple[dict[Path, bytes], list[BookError]]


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
        add("--out", metavar="PATH", help=f"where to write (default: BOOK/{FOLDER}/{default})")
        if kind in (figures, html):
            add(
                "--only", action="append", default=[], metavar="ID", help="this illustration; may be repeated"
            )
        if kind is not html:
            add("--grey", "--gray", action="store_true", help="draw the figures in black and grey")
        add("--strict", action="store_true", help="fail on any warning, and write nothing")
        add("--no-cache", action="store_true", help="sweep afresh")
        add_workers(kind)
    pdf.add_argument("--paper", default="", metavar="A4|Letter", help="default: the setting 'paper', or A4")
    add = figures.add_argument
    add("--set", action="append", default=[], metavar="NAME=STOP", help="move a control; may be repeated")
    add("--strip", action="store_true", help="set the illustration's print states side by side")
    add("--states", metavar="STATES", help="a strip of these states, as in 't=0; t=0.1; t=0.2, mode=2'")
    add("--format", action="append", default=[], metavar="FORMATS", help="of svg,pdf,png (default: all)")
    add("--width", default="160mm", help="in mm, cm, in or pt (default: %(default)s)")
    add("--dpi", type=float, default=300, help="of a PNG or a heatmap (default: %(default)s)")


def _read(args: argparse.Namespace) -> "Book":
    from sweepbook.book import read_book
    from sweepbook.sweep.batch import Options

    return read_book(args.book, Options(jobs=args.jobs, cache=not args.no_cache, scheduler=args.scheduler))


def _listed(given: list[str]) -> list[str]:
    return [name for text in given for name in text.replace(",", " ").split()]


def _folder(out: Path | str) -> Path:
    folder = Path(out)
    if folder.is_file() or (
        not folder.exists() and folder.suffix.lower() in (".svg", ".pdf", ".png", ".html")
    ):
        raise UsageError(f"--out is the file {folder}, but this export writes several. Give a folder.")
    return folder


def _figures(args: argparse.Namespace, root: Path) -> Made:
    from sweepbook.publish.export.figure_files import Order, earlier_entries, formats_named, make_figures
    from sweepbook.publish.export.figures import press_for

    folder = _folder(args.out or root / FOLDER / "figures")
    with in_arguments():
        press, formats = press_for(args.width, args.dpi, args.grey), formats_named(_listed(args.format))
    order = Order(press, formats, _listed(args.only), ",".join(args.set), args.strip, args.states)
    earlier = earlier_entries(folder)
    files, warnings = make_figures(_read(args), order, earlier)
    return {folder / name: content for name, content in files.items()}, warnings


def _volume(args: argparse.Namespace, root: Path) -> Made:
    from sweepbook.publish.export.edition import file_stem

    out = Path(args.out or root / FOLDER)
    is_folder = not args.out or out.is_dir() or not out.suffix
    if not is_folder and out.suffix.lower() != f".{args.kind}":
        raise UsageError(f"--out is {out}. Give a folder, or a file whose name ends in .{args.kind}.")
    if args.kind == "epub":
        from sweepbook.publish.export.epub import make_epub

        content, warnings = make_epub(book := _read(args), args.grey)
    else:
        from sweepbook.publish.export.pdf import make_pdf, paper_named

        with in_arguments():
            paper = args.paper and paper_named(args.paper)
        content, warnings = make_pdf(book := _read(args), paper, args.grey)
    name = f"{file_stem(book)}{'_grey' * args.grey}.{args.kind}"
    return {out / name if is_folder else out: content}, warnings


def _html(args: argparse.Namespace, root: Path) -> Made:
    from sweepbook.publish.standalone import standalone_files

    folder = _folder(args.out or root / FOLDER / "html")
    book, only = _read(args), _listed(args.only)
    if unknown := [id for id in only if id not in book.sweeps]:
        raise UsageError(f"The book has no illustration '{unknown[0]}'. {suggest(unknown[0], book.sweeps)}")
    files, warnings = standalone_files(book, only)
    return {folder / name: content for name, content in files.items()}, warnings


def run(args: argparse.Namespace) -> int:
    """Nothing is written until every file is made."""
    from sweepbook.folders import book_folder
    from sweepbook.publish.output import replace_file

    make = {"figures": _figures, "html": _html}.get(args.kind, _volume)
    try:
        files, faults = make(args, book_folder(args.book))
    except UsageError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    warnings = list(dict.fromkeys(map(str, faults)))
    if args.strict and warnings:
        raise BookError("\n  ".join(["A strict export allows no warning:", *warnings]))
    for path, content in files.items():
        replace_file(path, content)
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    first = next(iter(files))
    print(f"Wrote {first}" if len(files) == 1 else f"Wrote {counted(len(files), 'file')} in {first.parent}")
    return 0
