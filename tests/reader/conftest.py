import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect
from support import axe_violations, served

from sweepbook import build

expect.set_options(timeout=20_000)

DESK = {"viewport": {"width": 1280, "height": 900}, "color_scheme": "light"}
PHONE = {
    "viewport": {"width": 360, "height": 740},
    "color_scheme": "dark",
    "has_touch": True,
    "is_mobile": True,
}


@pytest.fixture(scope="session")
def reader_site(tmp_path_factory):
    book = tmp_path_factory.mktemp("reader") / "book"
    shutil.copytree(Path(__file__).parent / "book", book)
    return build(book, out=book / "my-repo", strict=True).out


@pytest.fixture(scope="module")
def home(reader_site):
    with served(reader_site) as address:
        yield address


@dataclass
class Reader:
    """Somebody who uses either the keyboard or a finger."""

    page: Page
    touch: bool
    faults: list[str]

    def use(self, target):
        target.tap() if self.touch else target.press("Enter")

    def button(self, id, name):
        return self.page.locator(f"#{id}").get_by_role("button", name=name, exact=True)

    def choose(self, id, name):
        self.use(self.button(id, "More"))
        self.use(self.button(id, name))

    def download(self, id, name):
        with self.page.expect_download() as started:
            self.choose(id, name)
        return started.value

    def leave(self, close):
        close.tap() if self.touch else self.page.keyboard.press("Escape")

    def assert_accessible(self):
        before = len(self.faults)
        assert axe_violations(self.page) == []
        # On file:// the console complains of axe itself, which tries to fetch the style sheets.
        del self.faults[before:]
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]


@pytest.fixture(scope="module", params=["keys-light-subpath", "touch-dark-file"])
def reader(request, browser, reader_site, home):
    """One page for all of a module's tests. Any error in its console fails them."""
    touch, faults = request.param.startswith("touch"), []
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(**(PHONE if touch else DESK), permissions=permissions) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "console", lambda message: message.type in ("error", "warning") and faults.append(message.text)
        )
        page.goto((reader_site / "deep/tools.html").as_uri() if touch else home + "deep/tools.html")
        yield Reader(page, touch, faults)
    assert faults == []
