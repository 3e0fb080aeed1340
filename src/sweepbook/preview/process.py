"""The preview's handle on one worker process."""

import asyncio
import os
import pickle
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sweepbook.preview.messages import HEADER, BuildFinished, BuildRequest, BuildResult, framed
from sweepbook.sweep.workers.threads import VARIABLES

GRACE_SECONDS = 3
# Until the engine is imported there is nothing to save, so an interrupt ends the process without a word.
_PROGRAM = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL); "
    "from sweepbook.preview.worker import main; main()"
)


@dataclass
class BuildProcess:
    process: Process
    busy: bool = False

    @classmethod
    async def start(cls, modules: Sequence[str]) -> "BuildProcess":
        """Its session is its own, so that Ctrl-C reaches it once, through `stop`."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-u", "-c", _PROGRAM),
            stdin=PIPE,
            stdout=PIPE,
            env=os.environ | dict.fromkeys(VARIABLES, "1"),
            start_new_session=True,
            limit=2**24,
        )
        assert process.stdin
        process.stdin.write(" ".join(modules).encode() + b"\n")
        return cls(process)

    async def build(self, request: BuildRequest) -> AsyncIterator[BuildResult | BuildFinished]:
        requests, answers = self.process.stdin, self.process.stdout
        assert requests
        assert answers
        self.busy = True
        requests.write(framed(request))
        try:
            while True:
                size = int.from_bytes(await answers.readexactly(HEADER))
                answer = pickle.loads(await answers.readexactly(size))
                self.busy = not isinstance(answer, BuildFinished)
                yield answer
                if not self.busy:
                    return
        except asyncio.IncompleteReadError:
            status = await self.process.wait()
        yield BuildResult(
            error=f"The build's process ended with status {status}. A model may have crashed Python or used "
            "up the memory; the terminal may say more."
        )

    async def stop(self) -> None:
        """End it and its workers. A sweep is first given a moment to save its progress."""
        if sys.platform == "win32":
            with suppress(ProcessLookupError):
                self.process.kill()
        else:
            try:
                if self.busy and self.process.returncode is None:
                    with suppress(ProcessLookupError, TimeoutError):
                        os.kill(self.process.pid, signal.SIGINT)
                        await asyncio.wait_for(self.process.wait(), GRACE_SECONDS)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.process.pid, signal.SIGKILL)
        await self.process.wait()
