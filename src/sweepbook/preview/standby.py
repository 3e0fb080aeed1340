"""A process that imports the engine while it waits, and then carries out the preview's orders."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from io import BufferedReader

from sweepbook.preview.messages import HEADER, Farewell, framed
from sweepbook.preview.work import Work
from sweepbook.publish.compiled import TEMPLATES
from sweepbook.publish.templating import environment
from sweepbook.settings import Settings
from sweepbook.sweep.cache.editions import edition

LATE = ("matplotlib", "sweepbook.draw.static", "sweepbook.publish.export")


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


def _attend() -> None:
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
    work = Work()
    while size := int.from_bytes(orders.read(HEADER)):
        order = pickle.loads(orders.read(size))
        for answer in work.answers(order) if edition("") == software else [Farewell(outdated=True)]:
            answers.write(framed(answer))
            answers.flush()


def main() -> None:
    with suppress(KeyboardInterrupt, BrokenPipeError):
        _attend()
