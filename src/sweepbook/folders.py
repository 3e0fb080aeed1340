"""Finding a book's folder, and the cache within it."""

from pathlib import Path

from sweepbook.errors import BookError

CACHE = ".sweepbook"


def book_folder(folder: Path | str) -> Path:
    root = Path(folder).resolve()
    if not (root / "content").is_dir():
        raise BookError(f"{root} is not a book: it has no content/ folder. `sweepbook new DIR` starts one.")
    return root
