"""Source formats. A reader turns the text of one file into a `Document`.

To add a format, write a module here with a `read` function, and list its suffixes in `READERS`.
"""

from collections.abc import Callable

from sweepbook.prose.readers import ipynb, markdown
from sweepbook.prose.readers.document import Document, NewParser

Reader = Callable[[str, str, NewParser], Document]
"""Takes a file's text, its path from the book's folder, and the way to get a parser for it."""

READERS: dict[str, Reader] = {
    ".md": markdown.read,
    ".markdown": markdown.read,
    ".qmd": markdown.read,
    ".ipynb": ipynb.read,
}
"""By suffix. A notebook beside a page of the same name and an earlier suffix is a download, not a page."""
