"""One export from its arguments to its files. Nothing is written until all of them are made."""

from argparse import Namespace
from pathlib import Path

from sweepbook.book import Book, book_folder, read_book
from sweepbook.errors import BookError, counted
from sweepbook.publish.export.edition import file_stem
from sweepbook.publish.output import replace_file
from sweepbook.sweep.batch import Options

FOLDER = "exports"

Made = tuple[dict[Path, bytes], list[BookError]]


def _read(args: Namespace) -> Book:
    return read_book(args.book, Options(jobs=args.jobs, cache=not args.no_cache, scheduler=args.scheduler))


def _listed(given: list[str]) -> list[str]:
    return [name for text in given for name in text.replace(",", " ").split()]


def _figures(args: Namespace, root: Path) -> Made:
    from sweepbook.publish.export.figure_files import Order, earlier_entries, formats_named, make_figures
    from sweepbook.publish.export.figures import press_for

    folder = Path(args.out or root / FOLDER / "figures")
    if folder.is_file() or (not folder.exists() and folder.suffix.lower() in (".svg", ".pdf", ".png")):
        raise BookError(
            f"Figures go into a folder, and --out is the file {folder}. Choose formats with --format."
        )
    press, formats = press_for(args.width, args.dpi, args.grey), formats_named(_listed(args.format))
    order = Order(press, formats, _listed(args.only), ",".join(args.set), args.strip, args.states)
    earlier = earlier_entries(folder)
    files, warnings = make_figures(_read(args), order, earlier)
    return {folder / name: content for name, content in files.items()}, warnings


def _volume(args: Namespace, root: Path) -> Made:
    out = Path(args.out or root / FOLDER)
    is_folder = not args.out or out.is_dir() or not out.suffix
    if not is_folder and out.suffix.lower() != f".{args.kind}":
        raise BookError(f"--out is {out}. Give a folder, or a file whose name ends in .{args.kind}.")
    if args.kind == "epub":
        from sweepbook.publish.export.epub import make_epub

        content, warnings = make_epub(book := _read(args), args.grey)
    else:
        from sweepbook.publish.export.pdf import make_pdf

        content, warnings = make_pdf(book := _read(args), args.paper, args.grey)
    return {out / f"{file_stem(book)}.{args.kind}" if is_folder else out: content}, warnings


def export(args: Namespace) -> tuple[str, list[str]]:
    """Write what the arguments ask for. Returns a line that says where it is, and the warnings."""
    files, faults = (_figures if args.kind == "figures" else _volume)(args, book_folder(args.book))
    warnings = list(dict.fromkeys(map(str, faults)))
    if args.strict and warnings:
        raise BookError("\n  ".join(["A strict export allows no warning:", *warnings]))
    for path, content in files.items():
        replace_file(path, content)
    first = next(iter(files))
    return f"Wrote {first}" if len(
        files
    ) == 1 else f"Wrote {counted(len(files), 'file')} in {first.parent}", warnings
