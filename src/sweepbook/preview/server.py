"""Running the preview on this machine's loopback address, until it is interrupted."""

import asyncio
import errno
import signal
import socket
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import uvicorn

from sweepbook.errors import BookError
from sweepbook.folders import book_folder
from sweepbook.preview.app import application
from sweepbook.preview.messages import BuildRequest
from sweepbook.preview.session import Session

HOST = "127.0.0.1"
PORTS = (*range(8000, 8020), 0)


def listen(port: int | None) -> socket.socket:
    for number in PORTS if port is None else (port,):
        try:
            return socket.create_server((HOST, number))
        except OSError as error:
            reason = "is taken" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
    raise BookError(f"Port {number} {reason}. Choose another --port, or leave it out to take a free one.")


class _Server(uvicorn.Server):
    """Ends the builds and the event streams first, which uvicorn would wait on for ever."""

    def __init__(self, session: Session) -> None:
        app = application(session)
        super().__init__(uvicorn.Config(app, log_level="error", lifespan="off", timeout_graceful_shutdown=2))
        self.session = session

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self.builds = asyncio.create_task(self.session.run())
        self.builds.add_done_callback(lambda _: setattr(self, "should_exit", True))
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
            signal.signal(signal.SIGHUP, lambda *_: setattr(self, "should_exit", True))
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.session.close()
        self.builds.cancel()
        await asyncio.wait([self.builds])
        await super().shutdown(sockets)
        try:
            with suppress(asyncio.CancelledError):
                self.builds.result()
        except* OSError as errors:
            raise BookError(f"The preview cannot go on: {errors.exceptions[0]}") from None


def serve(
    folder: Path | str = ".",
    *,
    port: int | None = None,
    browse: bool = False,
    profile: Sequence[str] = (),
    jobs: int | None = None,
    scheduler: str = "",
) -> None:
    """Serve a book and rebuild it as it changes. Nothing is written but the book's cache."""
    root = book_folder(folder)
    with listen(port) as listener, suppress(KeyboardInterrupt):
        # Without this, a small reply on a reused connection waits 40 ms for the one before.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://{HOST}:{listener.getsockname()[1]}/"
        print(f"Serving {root} at {url} (Ctrl-C stops it)", flush=True)
        if browse:
            webbrowser.open(url)
        _Server(Session(BuildRequest(root, tuple(profile), jobs, scheduler))).run([listener])
