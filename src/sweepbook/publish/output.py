"""Putting finished files on disk, so that a failure loses nothing and the user's own files are left alone."""

import filecmp
import json
import shutil
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from sweepbook.errors import BookError

Files = Mapping[str, bytes | Path]
"""Each file's path in the site, with its content or the file to copy."""

MANIFEST = ".sweepbook-files.json"
STAGING = ".sweepbook-staging"


def replace_file(path: Path, data: bytes) -> None:
    """Write one file whole, or leave the earlier one as it was."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        raise BookError(f"Could not write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def check_destination(root: Path, out: Path) -> None:
    sources = (root / "content", root / "templates")
    if root.is_relative_to(out) or any(out.is_relative_to(folder.resolve()) for folder in sources):
        raise BookError(f"The site cannot go into {out}, among the book's sources. Choose another --out.")
    if out.exists() and not out.is_dir():
        raise BookError(f"The site cannot go into {out}, which is a file. Choose another --out.")


def _written_before(out: Path) -> set[str]:
    try:
        names = set(json.loads((out / MANIFEST).read_bytes())["files"])
        return {n for n in names if (out / n).is_relative_to(out) and ".." not in Path(n).parts}
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def _same(path: Path, content: bytes | Path) -> bool:
    if not path.is_file():
        return False
    if isinstance(content, Path):
        return filecmp.cmp(path, content, shallow=False)
    return path.stat().st_size == len(content) and path.read_bytes() == content


def _record(out: Path, names: set[str]) -> None:
    replace_file(out / MANIFEST, json.dumps({"files": sorted(names)}, indent=0).encode())


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Ignore Ctrl-C and a plain kill for the moment in which the new files take the old ones' places."""
    main = threading.current_thread() is threading.main_thread()
    earlier = {
        number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM) if main
    }
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _remove(out: Path, name: str) -> None:
    with suppress(OSError):
        (out / name).unlink()
        for folder in PurePosixPath(name).parents[:-1]:
            (out / folder).rmdir()


def write_site(out: Path, files: Files) -> None:
    """Make `out` hold `files`, and none that an earlier build wrote and this one did not."""
    ours = _written_before(out)
    changed = [name for name, content in files.items() if not _same(out / name, content)]
    for name in changed:
        if (out / name).is_dir() or (name not in ours and (out / name).exists()):
            raise BookError(
                f"{out / name} is in the way, and no build wrote it. Move it, or choose another --out."
            )
    # Pages go last, so that even after a power cut every page finds the files that it names.
    changed.sort(key=lambda name: name.endswith(".html"))
    staging = out / STAGING
    try:
        staging.mkdir(parents=True, exist_ok=True)
        for number, name in enumerate(changed):
            if isinstance(content := files[name], Path):
                shutil.copyfile(content, staging / str(number))
            else:
                (staging / str(number)).write_bytes(content)
        for folder in {(out / name).parent for name in changed}:
            folder.mkdir(parents=True, exist_ok=True)
        with _undisturbed():
            _record(out, ours := ours | set(changed))
            for number, name in enumerate(changed):
                (staging / str(number)).replace(out / name)
            for name in ours - set(files):
                _remove(out, name)
            _record(out, ours & set(files))
    except OSError as error:
        raise BookError(f"Could not write the site: {error}") from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)
