"""Finding a book's folder, and telling the folders within it apart."""

from pathlib import Path

from sweepbook.errors import BookError

CACHE = ".sweepbook"
SITE_MANIFEST = ".sweepbook-files.json"
"""In a site's folder, the list of the files that builds wrote."""
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
"""A folder that holds one of these is a Python environment."""


def book_folder(folder: Path | str) -> Path:
    root = Path(folder).resolve()
    if not (root / "content").is_dir():
        raise BookError(f"{root} is not a book: it has no content/ folder. `sweepbook new DIR` starts one.")
    return root
