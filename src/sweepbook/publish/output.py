"""Putting finished files on disk, so that a failure loses nothing and the user's own files are left alone."""

import filecmp
import hashlib
import json
import os
import shutil
import signal
import sys
import tempfile
import threading
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from sweepbook.errors import BookError
from sweepbook.folders import CACHE, ENVIRONMENT_MARKS, SITE_MANIFEST

Files = Mapping[str, bytes | Path]
"""Each file's path in the output's folder, with its content or the file to copy."""

STAGING = ".sweepbook-staging"
_SOURCE_FOLDERS = ("content", "templates", "tests/tables")
_TOOLS_FOLDERS = {".git", ".hg", ".svn", ".jj", ".bzr", CACHE}


def check_destination(root: Path, out: Path, *, fills_folder: bool) -> None:
    """Refuse a folder that belongs to the book's sources or to another tool. Both paths are resolved."""

    def within(inner: Path, outer: Path) -> bool:
        return outer.exists() and any(f.exists() and f.samefile(outer) for f in (inner, *inner.parents))

    sources = [(root / name).resolve() for name in _SOURCE_FOLDERS]
    own_folders = [folder for folder in (out, *out.parents) if not root.is_relative_to(folder)]
    if (fills_folder and within(root, out)) or any(out.is_relative_to(f) or within(out, f) for f in sources):
        reason = "among the book's sources"
    elif any(folder.is_file() for folder in own_folders):
        reason = "which is a file"
    elif any(
        folder.name.lower() in _TOOLS_FOLDERS or any((folder / mark).exists() for mark in ENVIRONMENT_MARKS)
        for folder in own_folders
    ):
        reason = "where version control, an environment or the cache keeps its files"
    else:
        return
    raise BookError(f"The output cannot go into {out}, {reason}. Choose another --out.")


def _folded(name: str) -> str:
    """A name as a disk that ignores letter case and Unicode's forms sees it."""
    return unicodedata.normalize("NFC", name).casefold()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait until no other command of this user is writing to the folder, and keep them out meanwhile."""
    # The lock's file is kept elsewhere, since the folder may not exist yet and is published as it stands.
    name = hashlib.sha256(os.fsencode(f"{Path.home()}\n{_folded(str(folder.resolve()))}")).hexdigest()[:24]
    lock = FileLock(Path(tempfile.gettempdir(), f"sweepbook-{name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another command to finish with {folder}.", file=sys.stderr, flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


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


def _same(path: Path, content: bytes | Path) -> bool:
    if not path.is_file():
        return False
    if isinstance(content, Path):
        return filecmp.cmp(path, content, shallow=False)
    return path.stat().st_size == len(content) and path.read_bytes() == content


@contextmanager
def _uninterrupted() -> Iterator[None]:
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


def _remove(folder: Path, name: str) -> None:
    with suppress(OSError):
        (folder / name).unlink()
        for parent in PurePosixPath(name).parents[:-1]:
            (folder / parent).rmdir()


def _renamed(folder: Path, files: Files, stale: Collection[str]) -> dict[str, str]:
    """Each new name that the disk takes for a stale one, as `fig.png` for `Fig.png`, with that stale name."""
    old_names = {_folded(name): name for name in stale if (folder / name).exists()}
    pairs = ((name, old_names.get(_folded(name))) for name in files) if old_names else ()
    return {
        new: old
        for new, old in pairs
        if old and (folder / new).exists() and (folder / new).samefile(folder / old)
    }


def save_files(
    folder: Path,
    files: Files,
    *,
    is_ours: Callable[[str], bool],
    stale: Collection[str] = (),
    before_moving: Callable[[list[str]], None] = lambda names: None,
) -> None:
    """Write `files` and remove `stale`, all or nothing. An existing file is replaced only if `is_ours`."""
    renamed = _renamed(folder, files, stale)
    changed = [
        name for name, content in files.items() if name in renamed or not _same(folder / name, content)
    ]
    for name in changed:
        path = folder / name
        if path.is_dir() or (os.path.lexists(path) and name not in renamed and not is_ours(name)):
            raise BookError(
                f"{path} is in the way, and Sweepbook did not write it. Move it, or choose another --out."
            )
    # Pages go last, so that even after a power cut every page finds the files that it names.
    changed.sort(key=lambda name: name.endswith(".html"))
    staging = folder / STAGING
    try:
        staging.mkdir(parents=True, exist_ok=True)
        for number, name in enumerate(changed):
            if isinstance(content := files[name], Path):
                shutil.copyfile(content, staging / str(number))
            else:
                (staging / str(number)).write_bytes(content)
        with _uninterrupted():
            for name in renamed.values():
                _remove(folder, name)
            for parent in {(folder / name).parent for name in changed}:
                parent.mkdir(parents=True, exist_ok=True)
            before_moving(changed)
            for number, name in enumerate(changed):
                (staging / str(number)).replace(folder / name)
            for name in set(stale).difference(renamed.values()):
                _remove(folder, name)
    except OSError as error:
        raise BookError(f"Could not write to {folder}: {error}") from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def is_inside(name: str) -> bool:
    """Whether a name that a manifest lists stays within the manifest's folder."""
    return not Path(name).anchor and ".." not in Path(name).parts


def _written_before(folder: Path) -> set[str]:
    try:
        return set(filter(is_inside, json.loads((folder / SITE_MANIFEST).read_bytes())["files"]))
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def save_site(folder: Path, files: Files) -> None:
    """Make the folder hold `files`, and none that an earlier build wrote and this one did not."""
    ours = _written_before(folder)

    def record(names: Collection[str]) -> None:
        replace_file(folder / SITE_MANIFEST, json.dumps({"files": sorted(names)}, indent=0).encode())

    def claim(names: list[str]) -> None:
        ours.update(names)
        record(ours)

    save_files(folder, files, is_ours=ours.__contains__, stale=ours.difference(files), before_moving=claim)
    record(ours.intersection(files))
