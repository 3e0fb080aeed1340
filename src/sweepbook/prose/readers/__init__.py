"""Source formats. A reader turns the text of one file into a `Document`.

To add a format, write a module here with a `read` function, and list its suffixes in `READERS`.
"""

from collections.abc import Callable

from sweepbook.prose.readers import markdown
from sweepbook.prose.readers.document import Document
from sweepbook.settings import Settings

Reader = Callable[[str, str, Settings], Document]
"""Takes a file's text, its path from the book's folder, and the book's settings."""

READERS: dict[str, Reader] = {".md": markdown.read, ".markdown": markdown.read}
