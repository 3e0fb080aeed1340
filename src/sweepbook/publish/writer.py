"""What every output has in common. To add one, subclass `Writer` and hand it to `pipeline.publish`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

from sweepbook.book import Book
from sweepbook.errors import BookError
from sweepbook.publish.output import Files


class PageWeight(NamedTuple):
    """`first` counts the gzipped bytes that show the page, and `frames` the bytes that it can ask for."""

    url: str
    illustrations: int
    states: int
    first: int
    frames: int


@dataclass(frozen=True)
class Output:
    """An output's files, in memory. `notes` never fail a command, and only a site has `pages`."""

    files: Files
    warnings: tuple[BookError, ...] = ()
    notes: tuple[str, ...] = ()
    pages: tuple[PageWeight, ...] = ()


class Writer(ABC):
    """One kind of output: the site, an EPUB, a PDF, figure files or one-file pages."""

    default_folder: ClassVar[str]
    """Where the files go, from the book's folder."""
    fills_folder: ClassVar[bool] = False
    """Whether the folder is the output, and so cannot be one that holds the book."""

    @abstractmethod
    def make(self, book: Book) -> Output:
        """The files. Nothing is written here but the book's cache."""

    @abstractmethod
    def save(self, book: Book, folder: Path, files: Files) -> None:
        """Put the files in the folder with `output.save_files`, telling it which ones may be replaced."""
