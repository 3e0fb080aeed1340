"""A process that imports the engine, waits for one order, builds the book in memory and ends."""

import gc
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from io import BufferedReader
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

LATE = ("matplotlib", "sweepbook.draw.static", "sweepbook.publish.export")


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
            modules=tuple(name for name in sys.modules if name.partition(".")[0] in EARLY),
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
    yield Farewell(frozenset(written))


def _chores(modules: list[str]) -> Iterator[Callable[[], object]]:
    """Whatever does not depend on the book. A prose edit needs no matplotlib, so that comes last."""
    env = environment(TEMPLATES, Settings())
    imports = {name: partial(import_module, name) for name in modules}
    yield from (chore for name, chore in imports.items() if not name.startswith(LATE))
    for name in env.list_templates(filter_func=lambda name: not name.startswith(("print/", "sweepbook/"))):
        yield partial(env.get_template, name)
    yield from imports.values()


def _has_order(orders: BufferedReader) -> bool:
    if sys.platform == "win32":
        return False
    os.set_blocking(orders.fileno(), False)
    try:
        return bool(orders.peek(1))
    finally:
        os.set_blocking(orders.fileno(), True)


def main() -> None:
    # The pipes move aside, so that a model's print() reaches the terminal and input() reads no order.
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    software = edition("")
    gc.set_threshold(50_000)
    for chore in _chores(orders.readline().decode().split()):
        if _has_order(orders):
            break
        with suppress(Exception):
            chore()
    gc.freeze()
    if not (size := int.from_bytes(orders.read(HEADER))):
        return
    order = pickle.loads(orders.read(size))
    for answer in _answers(order) if edition("") == software else [Farewell(outdated=True)]:
        answers.write(framed(answer))
        answers.flush()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        main()
