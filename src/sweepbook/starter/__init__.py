"""Starting a book from the small one in book/."""

import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import jinja2

from sweepbook.commands.diff import diff
from sweepbook.errors import BookError
from sweepbook.starter.origin import own_requirement

BOOK = Path(__file__).parent / "book"
HIDDEN = ("gitignore", "github/")
"""Stored without their dot, so that git and the wheel treat them as plain files."""

OPTIONAL = {
    "README.md": "Your README.md is kept.",
    ".gitignore": "Your .gitignore is kept. Add site/ and exports/ to it.",
}
"""What a fresh repository often holds, and the book can do without."""

EXAMPLE = "sweepbook @ git+https://github.com/OWNER/REPOSITORY.git@COMMIT"


@dataclass(frozen=True)
class Started:
    root: Path
    notes: tuple[str, ...]


def _files_in(folder: Path) -> dict[str, bytes]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _sources(title: str, requirement: str) -> dict[str, bytes]:
    env = jinja2.Environment(keep_trailing_newline=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    env.filters["toml"] = lambda text: json.dumps(text, ensure_ascii=False)
    files = {}
    for name, content in _files_in(BOOK).items():
        if name.endswith(".jinja"):
            template = env.from_string(content.decode())
            content = template.render(title=title, requirement=requirement, example=EXAMPLE).encode()
        files["." * name.startswith(HIDDEN) + name.removesuffix(".jinja")] = content
    return files


def _write(root: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        with (root / name).open("xb") as file:
            file.write(content)


def _with_tables(sources: dict[str, bytes]) -> dict[str, bytes]:
    """Sweep elsewhere, so that a failure leaves no half of a book, and nothing of the user's is run."""
    with tempfile.TemporaryDirectory() as folder:
        _write(Path(folder), sources)
        diff(folder, update=True, jobs=1)
        return _files_in(Path(folder))


def _obstacle(root: Path, name: str) -> Path | None:
    path = root / name
    if path.is_symlink() or path.exists():
        return path
    return next((up for up in path.parents if (up.is_symlink() or up.exists()) and not up.is_dir()), None)


def start_book(folder: Path | str) -> Started:
    """Write a new book, with its approved tables. If anything is in the way, write nothing."""
    root, requirement = Path(folder).resolve(), own_requirement()
    words = " ".join(re.findall(r"[^\W_]+", root.name)) or "My book"
    try:
        if (root / "content").is_dir():
            raise BookError(f"{root} has a content/ folder, so it is a book already. Try `sweepbook build`.")
        files = _with_tables(_sources(words[0].upper() + words[1:], requirement))
        taken = {name: obstacle for name in files if (obstacle := _obstacle(root, name))}
        if clashes := dict.fromkeys(str(path) for name, path in taken.items() if name not in OPTIONAL):
            raise BookError(f"Nothing was written. Choose another folder, or move: {', '.join(clashes)}")
        _write(root, {name: content for name, content in files.items() if name not in taken})
    except OSError as error:
        raise BookError(f"Could not write {error.filename or root}: {error.strerror}.") from None
    notes = [OPTIONAL[name] for name in taken]
    if not requirement:
        notes.append(
            "This Sweepbook did not come from a remote git repository, so GitHub cannot fetch it. "
            f"Before you publish, fill in one line of requirements.txt:\n  {EXAMPLE}"
        )
    elif "git+ssh:" in requirement:
        notes.append("requirements.txt fetches Sweepbook by SSH. GitHub's workflow needs an https address.")
    return Started(root, tuple(notes))
