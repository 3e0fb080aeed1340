"""A process that imports the engine, waits for one order, builds the book in memory and ends."""

import gc
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

from sweepbook.book import read_book
from sweepbook.errors import BookError
from sweepbook.preview.messages import HEADER, Farewell, Order, Outcome, framed
from sweepbook.publish.downloads import Download, downloads
from sweepbook.publish.site import make_site
from sweepbook.publish.templating import TEMPLATES, environment, template_errors
from sweepbook.settings import Settings
from sweepbook.sweep.batch import Options
from sweepbook.sweep.cache.editions import edition

EARLY = {"sweepbook", "numpy", "scipy", "pandas", "sympy", "plotly", "matplotlib", "pybtex", "pygments"}
"""Safe to import before the book does. Others, such as JAX, read settings that a model may make first."""


def _outcomes(order: Order) -> Iterator[Outcome]:
    """The pages come first, with the last build's downloads, since an EPUB takes far longer than they do."""
    book = read_book(order.root, Options(jobs=order.jobs, scheduler=order.scheduler))

    def outcome(offered: list[Download]) -> Outcome:
        site = make_site(book, offered)
        return Outcome(
            {
                name: None if name in order.held and isinstance(content, bytes) else content
                for name, content in site.files.items()
            },
            warnings=tuple(map(str, site.warnings)),
            notes=tuple(book.notes),
            downloads=tuple(offered),
        )

    earlier = [Download(*download) for download in order.downloads]
    names = [name for name, _ in earlier[book.settings.epub :]]
    if hurried := bool(earlier) and names == list(book.settings.downloads):
        yield outcome(earlier)
    with template_errors(book.root):
        fresh = downloads(book)
    if not hurried or fresh != earlier:
        yield outcome(fresh)


def _answers(order: Order) -> Iterator[Outcome | Farewell]:
    written: set[str] = set()

    def note_writing(event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(args[0], int):
            written.add(os.path.realpath(os.fsdecode(args[0])))
        elif event == "os.rename":
            written.add(os.path.realpath(os.fsdecode(args[1])))

    sys.addaudithook(note_writing)
    try:
        yield from _outcomes(order)
    except BookError as error:
        yield Outcome(error=str(error))
    except Exception:
        yield Outcome(error=traceback.format_exc())
    yield Farewell(frozenset(written), tuple(n for n in sys.modules if n.partition(".")[0] in EARLY))


def _get_ready(modules: list[str]) -> None:
    """Do whatever does not depend on the book."""
    gc.set_threshold(50_000)
    for name in modules:
        with suppress(Exception):
            import_module(name)
    if modules:
        env = environment(TEMPLATES, Settings())
        for name in env.list_templates(
            filter_func=lambda name: not name.startswith(("print/", "sweepbook/"))
        ):
            env.get_template(name)
    gc.freeze()


def main() -> None:
    # The pipes move aside, so that a model's print() reaches the terminal and input() reads no order.
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    software = edition("")
    _get_ready(orders.readline().decode().split())
    if not (size := int.from_bytes(orders.read(HEADER))):
        return
    order = pickle.loads(orders.read(size))
    for answer in _answers(order) if edition("") == software else [Farewell(outdated=True)]:
        answers.write(framed(answer))
        answers.flush()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        main()
