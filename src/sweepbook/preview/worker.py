"""A process that imports the engine while it waits, and then carries out the preview's requests."""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from io import BufferedReader

from sweepbook.preview.builds import Builds
from sweepbook.preview.messages import HEADER, BuildFinished, framed
from sweepbook.publish.templating import TEMPLATES, environment
from sweepbook.settings import Settings
from sweepbook.sweep.cache.fingerprints import software_fingerprint

LATE = ("matplotlib", "sweepbook.draw.static", "sweepbook.publish.export")


def _warm_up_steps(modules: list[str]) -> Iterator[Callable[[], object]]:
    """Whatever does not depend on the book. A prose edit needs no matplotlib, so that comes last."""
    env = environment(TEMPLATES, Settings())
    imports = {name: partial(import_module, name) for name in modules}
    yield from (step for name, step in imports.items() if not name.startswith(LATE))
    for name in env.list_templates(filter_func=lambda name: not name.startswith(("print/", "sweepbook/"))):
        yield partial(env.get_template, name)
    yield from imports.values()


def _has_request(requests: BufferedReader) -> bool:
    if sys.platform == "win32":
        return False
    os.set_blocking(requests.fileno(), False)
    try:
        return bool(requests.peek(1))
    finally:
        os.set_blocking(requests.fileno(), True)


def _serve_requests() -> None:
    # The pipes move aside, so that a model's print() reaches the terminal and input() reads no request.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    software = software_fingerprint()
    for step in _warm_up_steps(requests.readline().decode().split()):
        if _has_request(requests):
            break
        with suppress(Exception):
            step()
    builds = Builds()
    while size := int.from_bytes(requests.read(HEADER)):
        request = pickle.loads(requests.read(size))
        for answer in (
            builds.answers(request) if software_fingerprint() == software else [BuildFinished(outdated=True)]
        ):
            answers.write(framed(answer))
            answers.flush()


def main() -> None:
    with suppress(KeyboardInterrupt, BrokenPipeError):
        _serve_requests()
