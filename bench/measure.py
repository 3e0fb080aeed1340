"""What the benchmarks share: timing a process, serving a site as GitHub Pages does, and timing moves."""

import gzip
import json
import mimetypes
import os
import shutil
import statistics
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

BENCH = Path(__file__).parent
SWEEPBOOK = [sys.executable, "-m", "sweepbook"]
PHONE_LINK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 90_000}
# A child's peak memory starts from its parent's, so a small process stands between.
LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - started, usage.ru_maxrss / 1000)
sys.exit(bool(status))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float


def timed(command, *, repeat=3, before=None):
    """The median wall time of a command, and the peak resident memory of its largest process."""
    env = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    runs = []
    for _ in range(repeat):
        if before:
            before()
        launch = [sys.executable, "-S", "-c", LAUNCHER, *command]
        done = subprocess.run(launch, capture_output=True, text=True, env=env | {"PYTHONPATH": str(BENCH)})
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr[-2000:]}")
        runs.append(Run(*map(float, done.stdout.split()[-2:])))
    return _typical(runs)


def timed_in_turn(runs, repeat):
    """`timed` for each name's command and its `before`. They take turns, so a slow spell hits all alike."""
    rounds = [
        {name: timed(command, repeat=1, before=before) for name, (command, before) in runs.items()}
        for _ in range(repeat)
    ]
    return {name: _typical([each[name] for each in rounds]) for name in runs}


def _typical(runs):
    return Run(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs))


def emptied(*folders):
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


@cache
def zipped(file):
    return gzip.compress(file.read_bytes(), 6)


def zipped_size(folder):
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in folder.rglob("*") if file.is_file())


@contextmanager
def served(folder, asked=None):
    """A site's URL on loopback, and a dict that fills with the gzipped size of each file that is fetched.

    `asked` gets the time at which each file was first asked for.
    """
    sent, asked = {}, {} if asked is None else asked

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            name = unquote(urlsplit(self.path).path).lstrip("/")
            asked.setdefault(name, time.time())
            body = zipped(folder / name) if (folder / name).is_file() else b""
            sent[name] = len(body)
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "text/plain")
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        # A page that is closed leaves its downloads unfinished.
        server.handle_error = lambda *args: None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", sent
        server.shutdown()
    zipped.cache_clear()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def new_page(browser, width=1280, height=900):
    """A page that can reach loopback only."""
    page = browser.new_page(viewport={"width": width, "height": height})
    page.set_default_timeout(180_000)
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.setBlockedURLs", {"urls": ["https://*"]})
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    return page, session


def as_on_a_phone(session):
    """1.6 Mbit/s with 150 ms of latency, and a processor four times slower."""
    session.send("Network.emulateNetworkConditions", PHONE_LINK)
    session.send("Emulation.setCPUThrottlingRate", {"rate": 4})


def metric(session, name):
    return next(
        each["value"] for each in session.send("Performance.getMetrics")["metrics"] if each["name"] == name
    )


def time_moves(session, function, moves, *, after_ms=40):
    """Median ms of main-thread time, and of waiting, for each `await function(move)` and its paint.

    The main thread's time includes the `after_ms` that follow.
    """
    session.send("Runtime.evaluate", {"expression": f"window.timedMove = {function}"})
    busy, waited = [], []
    for move in moves:
        expression = f"""(async () => {{
            const started = performance.now();
            await timedMove({json.dumps(move)});
            await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
            const waited = performance.now() - started;
            await new Promise((done) => setTimeout(done, {after_ms}));
            return waited;
        }})()"""
        before = metric(session, "TaskDuration")
        result = session.send("Runtime.evaluate", {"expression": expression, "awaitPromise": True})
        if "exceptionDetails" in result:
            raise RuntimeError(result["result"])
        busy.append(1000 * (metric(session, "TaskDuration") - before))
        waited.append(result["result"]["value"])
    return statistics.median(busy), statistics.median(waited)


def print_table(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
