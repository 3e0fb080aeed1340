"""Turning an exception in an author's code into a message that names the author's own line."""

import faulthandler
import inspect
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sweepbook.errors import BookError, Where
from sweepbook.missing_packages import install_hint
from sweepbook.model.libraries import is_library


def _where(file: str, line: int | None) -> Where:
    path = Path(file)
    return Where((path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix(), line)


def defined_at(function: Callable[..., object]) -> Where | None:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return _where(code.co_filename, code.co_firstlineno) if code else None


@contextmanager
def crashes_traced() -> Iterator[None]:
    """If compiled code brings the process down, Python first prints the lines that called it."""
    already = faulthandler.is_enabled()
    if not already:
        # By number, since sys.stderr may be no real file, as in a notebook.
        faulthandler.enable(2, all_threads=False)
    try:
        yield
    finally:
        if not already:
            faulthandler.disable()


def blamed(error: BaseException, context: str = "", fallback: Where | None = None) -> BookError:
    """`error` as a BookError at the innermost line that belongs neither to us nor to a library."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not is_library(f.filename)]
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
        frames.append(traceback.FrameSummary(error.filename, error.lineno, ""))
        reason = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, BookError):
        reason, fallback = error.message, error.where or fallback
    else:
        reason = f"{type(error).__name__}: {error}".removesuffix(": ") + install_hint(error)
    if isinstance(error, ValueError) and reason.endswith("is read-only"):
        reason += ". An array from a @shared function cannot be changed: take a .copy() of it first."
    lines = [f"{context}: {reason}" if context else reason]
    for frame in frames[:-5:-1]:
        source = f"    {frame.line}"
        lines.append(
            source if frame is frames[-1] else f"  from {_where(frame.filename, frame.lineno)}\n{source}"
        )
    return BookError("\n".join(lines), _where(frames[-1].filename, frames[-1].lineno) if frames else fallback)
