"""Files that the site offers for download: the EPUB, and those that the book's own functions write."""

import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from sweepbook.book import Book
from sweepbook.errors import BookError
from sweepbook.publish.rendering import file_stem
from sweepbook.settings import place_of
from sweepbook.sweep.blame import blamed
from sweepbook.sweep.loading import find, inside


class Download(NamedTuple):
    name: str
    content: bytes


def _written(root: Path, name: str, target: str) -> bytes:
    if not re.fullmatch(r"[^./\\:][^/\\:]*", name):
        raise BookError(f"'{name}' cannot name a download. Use a plain file name, such as data.zip.")
    with inside(root), tempfile.TemporaryDirectory() as folder:
        write, path = find(root, target), Path(folder, name)
        try:
            write(path)
        except Exception as error:
            raise blamed(error, f"While writing the download {name}") from None
        if not path.is_file():
            raise BookError(f"{target} did not write a file at the path that it was given.")
        return path.read_bytes()


def downloads(book: Book) -> tuple[list[Download], list[BookError]]:
    """The files, and the warnings that making the EPUB gave."""
    offered, warnings = [], list[BookError]()
    if book.settings.epub:
        # This loads Pillow and all the code for print.
        from sweepbook.publish.export.epub import make_epub

        content, warnings = make_epub(book)
        offered.append(Download(f"{file_stem(book)}.epub", content))
    for name, target in book.settings.downloads.items():
        try:
            offered.append(Download(name, _written(book.root, name, target)))
        except BookError as error:
            raise error.at(place_of(book.root, name)) from None
    return offered, warnings
