import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import settings
from support import ROOT, need

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would every build that the tests start and interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="module")
def browser():
    """Module-wide, because only one Playwright can run in a thread, and the PDF export starts its own."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
        path = shutil.which("chromium") or shutil.which("chromium-browser") or (Path(own).exists() and own)
        need(path, "No Chromium: put one on PATH, or run `uv run playwright install chromium`.")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Open a URL in a fresh context. A console error or a request to another host then fails the test."""
    contexts, faults = [], []

    def open_page(url, *, allow_errors=False, before=None, **options):
        contexts.append(
            context := browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **options})
        )
        page = context.new_page()
        page.set_default_timeout(30_000)
        home = ("data:", "blob:", "about:", "/".join(url.split("/")[:3]))
        page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(str(error)))
        if not allow_errors:
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        if before:
            before(page)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def chapter_site(tmp_path_factory):
    """This repository's own book, built strictly."""
    from sweepbook import build

    return build(ROOT, out=tmp_path_factory.mktemp("chapter") / "my-repo", strict=True, cache=False).out
