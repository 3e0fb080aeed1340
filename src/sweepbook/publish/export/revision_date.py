"""When a book was last revised, in a way that two builds of the same sources agree on."""

import os
import subprocess
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from sweepbook.errors import BookError


def _git(root: Path, *arguments: str) -> str:
    """What git says, or "" where there is no git or no repository."""
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *arguments], cwd=root, capture_output=True, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        return ""
    return os.fsdecode(done.stdout)


def revision_date(root: Path, sources: Iterable[Path]) -> datetime:
    """`SOURCE_DATE_EPOCH`; or else the last commit, or the last change to a source that it does not hold."""
    if given := os.environ.get("SOURCE_DATE_EPOCH", "").strip():
        try:
            return datetime.fromtimestamp(int(given), UTC)
        except (ValueError, OverflowError, OSError):
            raise BookError(f"SOURCE_DATE_EPOCH must be the seconds since 1970, not '{given}'.") from None
    times, committed = [], set()
    if commit := _git(root, "log", "-1", "--no-show-signature", "--format=%ct", "--", "."):
        times.append(int(commit))
        changed = _git(root, "diff", "HEAD", "--name-only", "--relative", "-z").split("\0")
        committed = set(_git(root, "ls-files", "-z").split("\0")).difference(changed)
    unchanged = {root / name for name in committed}
    times += [int(path.stat().st_mtime) for path in sources if path not in unchanged and path.is_file()]
    return datetime.fromtimestamp(max(times), UTC)
