"""The state of a preview, and the loop that keeps it up to date."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from sweepbook.preview.builder import Builder
from sweepbook.preview.messages import HASHED, Farewell, Order, Outcome
from sweepbook.preview.watching import changes

PROSE = ".md"
RELOAD_SECONDS = 0.7
"""After a draft, the browser has the processor to itself for this long."""


class Session:
    """`files` is the last good site. `version` changes whenever a browser should load its page again."""

    def __init__(self, order: Order) -> None:
        self.order = order
        self.files: dict[str, bytes | Path] = {}
        self.version = ""
        self.outcome = Outcome()
        self.building, self.closed = True, False
        self._news = asyncio.Event()
        self._due = asyncio.Event()
        self._changed: set[Path] = set()
        self._modules: tuple[str, ...] = ()
        self._build: asyncio.Task[bool] | None = None
        self._next: Builder | None = None
        self._last: Builder | None = None
        self._copied: object = None

    def _announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    def close(self) -> None:
        self.closed = True
        self._announce()

    async def statuses(self) -> AsyncIterator[dict[str, Any]]:
        """What a page needs to know: now, and after every change."""
        while not self.closed:
            news = self._news
            yield {
                "version": self.version,
                "building": self.building,
                "error": self.outcome.error,
                "warnings": self.outcome.warnings,
            }
            await news.wait()

    def _take(self, outcome: Outcome) -> bool:
        """Keep a good build's files, and say whether a page may look different."""
        files = {name: self.files[name] if new is None else new for name, new in outcome.files.items()}
        offered = dict(outcome.downloads)
        copied = [
            (path, path.exists() and path.stat().st_ctime_ns)
            for path in files.values()
            if isinstance(path, Path)
        ]
        different = copied != self._copied or any(
            files.get(name) != self.files.get(name) for name in {*files, *self.files} - offered.keys()
        )
        held = (n for n, content in files.items() if n.startswith(HASHED) and isinstance(content, bytes))
        self.files, self._copied = files, copied
        self.order = replace(self.order, held=frozenset(held), downloads=outcome.downloads)
        return different

    def _show(self, outcome: Outcome, started: float) -> None:
        before, self.outcome, self.building = self.outcome, replace(outcome, files={}), False
        if different := not outcome.error and self._take(outcome):
            self.version = os.urandom(8).hex()
        self._announce()
        # Silence about a build that changed nothing also lets the output be logged inside the book.
        if different or (before.error, before.warnings) != (outcome.error, outcome.warnings):
            for kind, texts in (("warning", outcome.warnings), ("note", outcome.notes)):
                sys.stderr.writelines(f"{kind}: {text}\n" for text in texts)
            if outcome.error:
                print(f"error: {outcome.error}", file=sys.stderr, flush=True)
            else:
                print(f"{time.strftime('%X')} Built in {time.monotonic() - started:.2f} s.", flush=True)

    async def _draft(self, last: Builder) -> None:
        """Show new prose at once, from the process that holds the sweeps. No model is run or imported."""
        started = time.monotonic()
        async for answer in last.build(self.order):
            if isinstance(answer, Outcome):
                self._show(answer, started)

    async def _follow(self, builder: Builder) -> bool:
        """Build in a fresh process, and say whether that now holds the book's sweeps."""
        started = time.monotonic()
        async for answer in builder.build(self.order):
            if isinstance(answer, Farewell):
                await self._part(answer)
                return answer.can_draft
            self._show(answer, started)
            self._modules = tuple(dict.fromkeys([*self._modules, *answer.modules]))
            self._next = self._next or await Builder.start(self._modules)
        return False

    async def _part(self, farewell: Farewell) -> None:
        if farewell.outdated:
            self._changed.add(self.order.root)
        if own := {path for path in map(Path, farewell.written) if ".sweepbook" not in path.parts}:
            # A model that writes into the book would start the next build, once its changes are heard of.
            await asyncio.sleep(0.1)
            self._changed -= own

    async def _watch(self) -> None:
        async for paths in changes(self.order.root):
            self._changed |= paths
            self._due.set()
            # Only an edit to code makes a sweep worthless. Once the pages are out, new prose comes first too.
            overtaking = (".py",) if self.building else (".py", PROSE)
            if self._build and any(path.suffix in overtaking for path in paths):
                self._build.cancel()

    async def _rebuild(self) -> None:
        """Every change gets a build in a fresh process, which has the last word over a draft."""
        self._next = self._next or await Builder.start(self._modules)
        while not self._changed:
            self._due.clear()
            await self._due.wait()
        changed, self._changed, self.building = self._changed, set(), True
        self._announce()
        # An editor's temporary file is gone by now.
        if self._last and all(path.suffix == PROSE or not path.exists() for path in changed):
            await self._draft(self._last)
            if not self._changed:
                self._due.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._due.wait(), RELOAD_SECONDS)
            if self._changed:
                return
        elif self._last:
            await self._last.stop()
            self._last = None
        spent: Builder | None
        spent, self._next = self._next, None
        self._build = asyncio.create_task(self._follow(spent))
        try:
            await asyncio.wait([self._build])
            if not self._build.cancelled() and self._build.result():
                spent, self._last = self._last, spent
        finally:
            self._build.cancel()
            if spent:
                await spent.stop()

    async def run(self) -> None:
        """Build now, and again after every change, until cancelled."""
        self._changed.add(self.order.root)
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._watch())
                await asyncio.sleep(0)
                while True:
                    await self._rebuild()
        finally:
            for builder in filter(None, (self._next, self._last)):
                await builder.stop()
