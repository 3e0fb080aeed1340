"""The state of a preview, and the loop that keeps it up to date."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from sweepbook.preview.messages import HASHED, BuildFinished, BuildRequest, BuildResult
from sweepbook.preview.page_ids import PageIds
from sweepbook.preview.process import BuildProcess
from sweepbook.preview.watching import changes

Files = Mapping[str, bytes | Path]

PROSE, NOTEBOOKS = ".md", (".ipynb", ".qmd")
RELOAD_SECONDS = 0.7
"""After a build of the prose alone, the browser has the processor to itself for this long."""


class Session:
    """`files` is the last good site. `version` changes whenever a browser should load its page again."""

    def __init__(self, request: BuildRequest) -> None:
        self.request = request
        self.files: dict[str, bytes | Path] = {}
        self.version = ""
        self.page_ids = PageIds()
        self.result = BuildResult()
        self.building, self.closed = True, False
        self._updated = asyncio.Event()
        self._due = asyncio.Event()
        self._changed: set[Path] = set()
        self._modules: tuple[str, ...] = ()
        self._build: asyncio.Task[bool] | None = None
        self._next: BuildProcess | None = None
        self._last: BuildProcess | None = None
        self._copied: object = None

    def _announce(self) -> None:
        self._updated.set()
        self._updated = asyncio.Event()

    def close(self) -> None:
        self.closed = True
        self._announce()

    async def statuses(self) -> AsyncIterator[dict[str, Any]]:
        """What a page needs to know: now, and after every change."""
        while not self.closed:
            updated = self._updated
            yield {
                "version": self.version,
                "building": self.building or not self.result.is_complete,
                "error": self.result.error,
                "warnings": self.result.warnings,
                "notes": self.result.notes,
                "pages": self.page_ids.urls,
            }
            await updated.wait()

    def _take(self, result: BuildResult, held: Files) -> bool:
        """Keep a good build's files, and say whether a page may look different.

        `held` is the site as it was when the build was asked for, which an earlier result may have replaced.
        """
        files = {name: held[name] if new is None else new for name, new in result.files.items()}
        offered = dict(result.downloads)
        copied = [
            (path, path.exists() and path.stat().st_ctime_ns)
            for path in files.values()
            if isinstance(path, Path)
        ]
        different = copied != self._copied or any(
            files.get(name) != self.files.get(name) for name in {*files, *self.files} - offered.keys()
        )
        hashed = (n for n, content in files.items() if n.startswith(HASHED) and isinstance(content, bytes))
        self.files, self._copied = files, copied
        self.page_ids.update(result.pages)
        self.request = replace(self.request, held=frozenset(hashed), downloads=result.downloads)
        return different

    def _show(self, result: BuildResult, started: float, held: Files) -> None:
        before, self.result, self.building = self.result, replace(result, files={}), False
        if different := not result.error and self._take(result, held):
            self.version = os.urandom(8).hex()
        self._announce()
        # Silence about a build that changed nothing also lets the output be logged inside the book.
        if different or before.messages != result.messages:
            for kind, texts in (("warning", result.warnings), ("note", result.notes)):
                sys.stderr.writelines(f"{kind}: {text}\n" for text in texts)
            if result.error:
                print(f"error: {result.error}", file=sys.stderr, flush=True)
            else:
                print(f"{time.strftime('%X')} Built in {time.monotonic() - started:.2f} s.", flush=True)

    async def _prose_only(self, last: BuildProcess) -> None:
        """Show new prose at once, from the process that holds the sweeps. No model is run or imported."""
        started, held = time.monotonic(), self.files
        async for answer in last.build(self.request):
            if isinstance(answer, BuildResult):
                self._show(answer, started, held)

    async def _follow(self, process: BuildProcess) -> bool:
        """Build in a fresh process, and say whether that now holds the book's sweeps."""
        started, held = time.monotonic(), self.files
        async for answer in process.build(self.request):
            if isinstance(answer, BuildFinished):
                await self._finish(answer)
                return answer.holds_sweeps
            self._show(answer, started, held)
            self._modules = tuple(dict.fromkeys([*self._modules, *answer.modules]))
            self._next = self._next or await BuildProcess.start(self._modules)
        return False

    async def _finish(self, finished: BuildFinished) -> None:
        if finished.outdated:
            self._changed.add(self.request.root)
        if own := {path for path in map(Path, finished.written) if ".sweepbook" not in path.parts}:
            # A model that writes into the book would start the next build, once its changes are heard of.
            await asyncio.sleep(0.1)
            self._changed -= own.union(*(path.parents for path in own)) - {self.request.root}

    def _overtakes(self, path: Path) -> bool:
        """Only an edit to code makes a sweep worthless. Once the pages are out, new prose comes first too."""
        if path.suffix == ".py":
            # A notebook may write a module beside itself, as with %%writefile.
            return not path.is_relative_to(self.request.root / "content")
        return path.suffix in NOTEBOOKS or (path.suffix == PROSE and not self.building)

    async def _watch(self) -> None:
        async for paths in changes(self.request.root):
            self._changed |= paths
            self._due.set()
            if self._build and any(map(self._overtakes, paths)):
                self._build.cancel()

    async def _rebuild(self) -> None:
        """Every change gets a build in a fresh process, which overrules one of the prose alone."""
        self._next = self._next or await BuildProcess.start(self._modules)
        while not self._changed:
            self._due.clear()
            await self._due.wait()
        changed, self._changed, self.building = self._changed, set(), True
        self._announce()
        # An editor's temporary file is gone by now.
        if self._last and all(path.suffix == PROSE or not path.exists() for path in changed):
            await self._prose_only(self._last)
            if not self._changed:
                self._due.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._due.wait(), RELOAD_SECONDS)
            if self._changed:
                return
        elif self._last:
            await self._last.stop()
            self._last = None
        spent: BuildProcess | None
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
        self._changed.add(self.request.root)
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._watch())
                await asyncio.sleep(0)
                while True:
                    await self._rebuild()
        finally:
            for process in filter(None, (self._next, self._last)):
                await process.stop()
