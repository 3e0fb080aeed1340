"""The state of a preview, and the loop that keeps it up to date."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from sweepbook.preview.builder import Builder
from sweepbook.preview.messages import HASHED, Farewell, Order, Outcome
from sweepbook.preview.watching import changes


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
        self._build: asyncio.Task[None] | None = None
        self._next: Builder | None = None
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

    async def _follow(self, builder: Builder) -> None:
        started = time.monotonic()
        async for answer in builder.build(self.order):
            if isinstance(answer, Outcome):
                self._show(answer, started)
                self._modules = tuple(dict.fromkeys([*self._modules, *answer.modules]))
                self._next = self._next or await Builder.start(self._modules)
            elif answer.outdated:
                self._changed.add(self.order.root)
            else:
                await self._part(answer)

    async def _part(self, farewell: Farewell) -> None:
        if own := {path for path in map(Path, farewell.written) if ".sweepbook" not in path.parts}:
            # A model that writes into the book would start the next build, once its changes are heard of.
            await asyncio.sleep(0.1)
            self._changed -= own

    async def _watch(self) -> None:
        async for paths in changes(self.order.root):
            self._changed |= paths
            self._due.set()
            # Only an edit to code makes a sweep worthless. Once the pages are out, only downloads are left.
            overtaking = (".py",) if self.building else (".py", ".md")
            if self._build and any(path.suffix in overtaking for path in paths):
                self._build.cancel()

    async def _rebuild(self) -> None:
        self._changed.add(self.order.root)
        while True:
            builder, self._next = self._next or await Builder.start(self._modules), None
            try:
                while not self._changed:
                    self._due.clear()
                    await self._due.wait()
                self._changed, self.building = set(), True
                self._announce()
                self._build = asyncio.create_task(self._follow(builder))
                await asyncio.wait([self._build])
                if not self._build.cancelled():
                    self._build.result()
            finally:
                if self._build:
                    self._build.cancel()
                await builder.stop()

    async def run(self) -> None:
        """Build now, and again after every change, until cancelled."""
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._watch())
                group.create_task(self._rebuild())
        finally:
            if self._next:
                await self._next.stop()
