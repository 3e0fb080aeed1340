"""The exports. The writers of figures and of the PDF load matplotlib and Playwright, so they come late."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

from sweepbook.commands.pipeline import Built, CommonOptions, publish
from sweepbook.errors import BookError, UsageError
from sweepbook.folders import book_folder
from sweepbook.publish.export.epub import EpubWriter
from sweepbook.publish.standalone import StandaloneWriter

Names = Sequence[str] | str


@contextmanager
def _as_usage_errors() -> Iterator[None]:
    try:
        yield
    except BookError as error:
        raise UsageError(error.message) from None


def _listed(given: Names) -> list[str]:
    return (given if isinstance(given, str) else ",".join(given)).replace(",", " ").split()


def _folder(out: Path | str | None) -> Path | None:
    """`out`, for an export of several files."""
    if out is None:
        return None
    folder = Path(out)
    if folder.is_file() or (
        not folder.exists() and folder.suffix.lower() in (".svg", ".pdf", ".png", ".html")
    ):
        raise UsageError(f"--out is the file {folder}, but this export writes several. Give a folder.")
    return folder


def _folder_and_name(out: Path | str | None, suffix: str) -> tuple[Path | None, str]:
    """`out`, for an export of one file. The name is "" if `out` is a folder."""
    if out is None:
        return None, ""
    path = Path(out)
    if path.is_dir() or not path.suffix:
        return path, ""
    if path.suffix.lower() != suffix:
        raise UsageError(f"--out is {path}. Give a folder, or a file whose name ends in {suffix}.")
    return path.parent, path.name


def export_figures(
    folder: Path | str = ".",
    *,
    out: Path | str | None = None,
    only: Names = (),
    state: str = "",
    strip: bool = False,
    states: str | None = None,
    formats: Names = (),
    width: str = "160mm",
    dpi: float = 300,
    grey: bool = False,
    **options: Unpack[CommonOptions],
) -> Built:
    """Write each illustration as SVG, PDF and PNG, with a manifest. `state` is as in `t=0.1, mode=2`."""
    from sweepbook.publish.export.figure_files import FigureWriter, formats_named
    from sweepbook.publish.export.figures import print_options

    destination = _folder(out) or book_folder(folder) / FigureWriter.default_folder
    with _as_usage_errors():
        drawn, wanted = print_options(width, dpi, grey), formats_named(_listed(formats))
    writer = FigureWriter(destination.resolve(), drawn, wanted, _listed(only), state, strip, states)
    return publish(writer, folder, out=destination, **options)


def export_epub(
    folder: Path | str = ".",
    *,
    out: Path | str | None = None,
    grey: bool = False,
    **options: Unpack[CommonOptions],
) -> Built:
    """Write the book as EPUB 3. `out` is a folder or a file's name."""
    destination, name = _folder_and_name(out, ".epub")
    return publish(EpubWriter(name, grey), folder, out=destination, **options)


def export_pdf(
    folder: Path | str = ".",
    *,
    out: Path | str | None = None,
    paper: str = "",
    grey: bool = False,
    **options: Unpack[CommonOptions],
) -> Built:
    """Write the book as a PDF for printing. `out` is a folder or a file's name."""
    from sweepbook.publish.export.pdf import PdfWriter, paper_named

    destination, name = _folder_and_name(out, ".pdf")
    with _as_usage_errors():
        writer = PdfWriter(name, grey, paper and paper_named(paper))
    return publish(writer, folder, out=destination, **options)


def export_html(
    folder: Path | str = ".",
    *,
    out: Path | str | None = None,
    only: Names = (),
    **options: Unpack[CommonOptions],
) -> Built:
    """Write each illustration as one self-contained HTML file."""
    return publish(StandaloneWriter(_listed(only)), folder, out=_folder(out), **options)
