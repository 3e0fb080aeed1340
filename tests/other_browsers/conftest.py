"""The system's Firefox and WebKit, each behind `open(url)`, `call(function, *arguments)` and `press(key)`."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from itertools import count
from urllib.error import URLError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from support import need
from websockets.sync.client import connect

# Firefox's own requests go to a closed port. It never sends one for loopback through a proxy.
PREFERENCES = {"type": 1, "http": "127.0.0.1", "http_port": 1, "ssl": "127.0.0.1", "ssl_port": 1}


def key_press(key):
    actions = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
    return [{"type": "key", "id": "keyboard", "actions": actions}]


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


class Firefox:
    """Driven through WebDriver BiDi, which it speaks itself."""

    def __init__(self, connection):
        self.connection, self.ids = connection, count()
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.connection.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        answer = json.loads(self.connection.recv(120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def call(self, function, *arguments):
        expression = f"(async () => JSON.stringify(await ({function})(...{json.dumps(arguments)}) ?? null))()"
        target = {"context": self.context}
        answer = self.send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def press(self, key):
        self.send("input.performActions", context=self.context, actions=key_press(key))


class WebKit:
    """Driven through WebKitWebDriver."""

    def __init__(self, port):
        self.url, deadline = f"http://127.0.0.1:{port}/session", time.monotonic() + 60
        while True:
            try:
                self.url += "/" + self.send("", capabilities={})["sessionId"]
                break
            except URLError as error:
                # The driver gives no sign that it has begun to listen.
                if not isinstance(error.reason, ConnectionRefusedError) or time.monotonic() > deadline:
                    raise
                os.sched_yield()
        self.send("/timeouts", script=120_000)

    def send(self, path, **body):
        request = Request(self.url + path, json.dumps(body).encode())
        with build_opener(ProxyHandler({})).open(request, timeout=150) as answer:
            return json.load(answer)["value"]

    def open(self, url):
        self.send("/url", url=url)

    def call(self, function, *arguments):
        return self.send("/execute/sync", script=f"return ({function})(...arguments)", args=arguments)

    def press(self, key):
        self.send("/actions", actions=key_press(key))


@pytest.fixture
def firefox(tmp_path):
    program = need(shutil.which("firefox-esr") or shutil.which("firefox"), "No Firefox: install firefox-esr.")
    lines = [
        f'user_pref("network.proxy.{name}", {json.dumps(value)});' for name, value in PREFERENCES.items()
    ]
    (tmp_path / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with running(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | {"HOME": str(tmp_path)}
    ) as process:
        address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
        with connect(f"{address}/session", proxy=None, max_size=None) as connection:
            yield Firefox(connection)


@pytest.fixture
def webkit(tmp_path):
    need(
        shutil.which("WebKitWebDriver") and shutil.which("Xvfb"),
        "No WebKit: install webkit2gtk-driver and xvfb.",
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with running(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24"], stdout=subprocess.PIPE, text=True
    ) as screen:
        env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}", "HOME": str(tmp_path)}
        with running(["WebKitWebDriver", f"--port={port}"], env=env):
            yield WebKit(port)
