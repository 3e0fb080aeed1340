"""The steps from a book's folder to an output, which the build, every export and the preview share."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypedDict

from sweepbook.book import Book, read_book
from sweepbook.errors import BookError, counted
from sweepbook.folders import book_folder
from sweepbook.publish.output import check_destination, locked
from sweepbook.publish.templating import template_errors
from sweepbook.publish.writer import Output, Writer
from sweepbook.sweep.batch import Options


class Built(NamedTuple):
    """A finished build or export: the folder that it went into, and what it is made of."""

    out: Path
    output: Output

    @property
    def paths(self) -> list[Path]:
        return [self.out / name for name in self.output.files]

    @property
    def warnings(self) -> tuple[BookError, ...]:
        return self.output.warnings

    @property
    def notes(self) -> tuple[str, ...]:
        return self.output.notes


class CommonOptions(TypedDict, total=False):
    """The keywords that `build` and every export take, as their commands take the options."""

    strict: bool
    profile: Sequence[str] | str
    jobs: int | None
    cache: bool
    scheduler: str


def make_output(book: Book, writer: Writer) -> Output:
    """The writer's files, with the book's warnings and its own, each once. The preview stops here."""
    with template_errors(book.root):
        output = writer.make(book)
    warnings = {str(warning): warning for warning in (*book.warnings, *output.warnings)}
    return replace(output, warnings=tuple(warnings.values()))


def publish(
    writer: Writer,
    folder: Path | str = ".",
    *,
    out: Path | str | None = None,
    strict: bool = False,
    profile: Sequence[str] | str = (),
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str = "",
) -> Built:
    """Read a book, sweep it, make one output in memory, and write that only if all went well."""
    root = book_folder(folder)
    destination = Path(root / writer.default_folder if out is None else out).resolve()
    check_destination(root, destination, fills_folder=writer.fills_folder)
    with locked(destination):
        book = read_book(root, Options(jobs=jobs, cache=cache, scheduler=scheduler), profile)
        output = make_output(book, writer)
        if strict and output.warnings:
            listed = "".join(f"\n  {warning}" for warning in output.warnings)
            raise BookError(f"--strict fails on {counted(len(output.warnings), 'warning')}:{listed}")
        writer.save(book, destination, output.files)
    return Built(destination, output)
