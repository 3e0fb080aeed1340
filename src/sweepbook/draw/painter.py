"""Drawing first pictures in a second process, so that matplotlib loads while the book is read and swept.

Importing matplotlib takes about as long as all the rest of a small build.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sweepbook.draw.scene import Scene

Paint = Callable[["Scene", str], str]
_START = "import sys; sys.path[:] = sys.argv[1:]; from sweepbook.draw.painter import serve; serve()"


def paint_here(scene: "Scene", prefix: str) -> str:
    from sweepbook.draw.static.web import panel_svg

    return panel_svg(scene, prefix)


def serve() -> None:
    """The second process. It ends when its input does."""
    from sweepbook.draw.static.web import panel_svg

    with suppress(EOFError):
        while True:
            pickle.dump(panel_svg(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()


@contextmanager
def painter(*, likely: bool) -> Iterator[Paint]:
    """A way to draw panels. It gets a head start if pictures are `likely` to be needed."""
    if not likely or "matplotlib" in sys.modules or os.cpu_count() == 1:
        yield paint_here
        return
    command = [sys.executable, "-P", "-c", _START, *sys.path]
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )

    def paint(scene: "Scene", prefix: str) -> str:
        assert process.stdin
        assert process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump((scene, prefix), process.stdin)
            process.stdin.flush()
            return str(pickle.load(process.stdout))
        # Whatever went wrong there will be reported properly here.
        return paint_here(scene, prefix)

    try:
        yield paint
    finally:
        process.kill()
        process.communicate()
