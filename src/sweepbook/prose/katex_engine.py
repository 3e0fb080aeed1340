"""KaTeX in an embedded JavaScript engine.

QuickJS starts five times as quickly as V8, and V8 then sets a formula five times as quickly. So single
formulas go to QuickJS, and a long list goes to V8, on other threads while the pages are written.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import cache, cached_property
from pathlib import Path
from threading import Lock, Thread
from typing import Any

import orjson

FEWEST_FOR_V8 = 120
_BATCH, _JOBS_FOR_A_THREAD = 200, 3000
_V8_FLAGS = ["--single-threaded", "--no-turbofan"]
"""The first is mini-racer's default. V8's last tier of compiler costs more than it saves on a book."""
_STARTING_V8 = Lock()
"""V8 aborts the process if two threads make its first engines at once."""

Result = dict[str, Any]
"""`html`, or else `error` and its `position`."""

# Jobs and results go through JSON because QuickJS cannot hand back a string that it holds in pieces.
_TYPESET = """
function typeset([tex, preamble, displayMode, output]) {
  const trust = (use) => use.command.startsWith("html", 1) || /^http/.test(use.protocol);
  const options = {macros: {}, strict: false, maxExpand: 10000, trust};
  try {
    if (preamble) katex.__parse(preamble, {...options, globalGroup: true});
    return {html: katex.renderToString(tex, {...options, displayMode, output})};
  } catch (error) {
    return {error: error.rawMessage ?? error.message, position: error.position};
  }
}
"""


@cache
def katex_source() -> str:
    script = Path(__file__).parents[1] / "vendor" / "katex" / "katex.min.js"
    return script.read_text(encoding="utf-8") + _TYPESET


def _results(evaluate: Callable[[str], Any], jobs: Sequence[str]) -> list[Result]:
    results: list[Result] = orjson.loads(evaluate(f"JSON.stringify([{','.join(jobs)}].map(typeset))"))
    return results


def _run_in_v8(batches: Sequence[tuple[Sequence[str], Future[list[Result]]]]) -> None:
    try:
        from py_mini_racer import MiniRacer, init_mini_racer

        with _STARTING_V8:
            init_mini_racer(flags=_V8_FLAGS, ignore_duplicate_init=True)
            engine = MiniRacer()
        with engine:
            engine.eval(katex_source())
            for jobs, future in batches:
                future.set_result(_results(engine.eval, jobs))
    except Exception as error:
        for _, future in batches:
            if not future.done():
                future.set_exception(error)


class KatexEngine:
    """Runs jobs, each the JSON of `[tex, preamble, display, output]`."""

    def __init__(self) -> None:
        self._started: dict[str, tuple[Future[list[Result]], int]] = {}

    @cached_property
    def _quickjs(self) -> Any:
        import quickjs

        context = quickjs.Context()
        context.set_max_stack_size(4 << 20)
        context.eval(katex_source())
        return context

    def start(self, jobs: Sequence[str]) -> None:
        """Begin on these in the background, in order, if they are enough to repay V8's start."""
        jobs = [job for job in jobs if job not in self._started]
        if len(jobs) < FEWEST_FOR_V8:
            return
        batches = [(jobs[at : at + _BATCH], Future[list[Result]]()) for at in range(0, len(jobs), _BATCH)]
        for batch, future in batches:
            self._started |= {job: (future, place) for place, job in enumerate(batch)}
        # One core writes the pages meanwhile.
        threads = min(max((os.cpu_count() or 1) - 1, 1), 1 + len(jobs) // _JOBS_FOR_A_THREAD)
        for first in range(threads):
            Thread(target=_run_in_v8, args=(batches[first::threads],)).start()

    def result(self, job: str) -> Result:
        if job not in self._started:
            return _results(self._quickjs.eval, [job])[0]
        future, place = self._started.pop(job)
        return future.result()[place]
