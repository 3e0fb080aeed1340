"""Finding a Chromium, and opening a document in it that can reach nothing but its own files."""

import shutil
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import Browser, Error, Page, Route, async_playwright

from sweepbook.errors import BookError
from sweepbook.publish.assets import PRINT_ASSETS
from sweepbook.settings import place_of

NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# The first version that prints page numbers and running heads from CSS.
OLDEST = 131
ORIGIN = "http://book.invalid/"
_DOCUMENT = "book.html"
_SCRIPTS = PRINT_ASSETS / "script"
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HOW = (
    "Put Chromium or Chrome on PATH, run 'python -m playwright install chromium', "
    "or give the browser's path as the setting 'chromium'."
)


def find_chromium(root: Path, setting: str) -> str | None:
    """The browser that the setting names, or one on PATH. None leaves the choice to Playwright."""
    if not setting:
        return next(filter(None, map(shutil.which, NAMES)), None)
    if found := shutil.which(root / Path(setting).expanduser()) or shutil.which(setting):
        return str(found)
    raise BookError(
        f"The setting 'chromium' is '{setting}', which is no program. {_HOW}", place_of(root, "chromium")
    )


@asynccontextmanager
async def launched(executable: str | None) -> AsyncIterator[Browser]:
    async with async_playwright() as playwright:
        if not executable and not Path(playwright.chromium.executable_path).exists():
            raise BookError(f"A PDF is printed by Chromium, and none was found. {_HOW}")
        try:
            browser = await playwright.chromium.launch(executable_path=executable)
            if int(browser.version.partition(".")[0]) < OLDEST:
                raise BookError(
                    f"This Chromium is {browser.version}, and a PDF needs {OLDEST} or later. {_HOW}"
                )
            yield browser
            await browser.close()
        except Error as error:
            reason = error.message.splitlines()[0].rstrip(".")
            raise BookError(
                f"{executable or 'Chromium'} could not print the book: {reason}. {_HOW}"
            ) from None


async def new_tab(browser: Browser) -> Page:
    """A tab for printing, with a process of its own."""
    tab = await browser.new_page()
    tab.set_default_timeout(0)
    await tab.emulate_media(media="print")
    return tab


async def load(tab: Page, document: bytes, files: Mapping[str, bytes]) -> None:
    """Show a document that can load only these files and our print scripts, and runs no other script."""
    served = {**files, **{f"script/{path.name}": path.read_bytes() for path in _SCRIPTS.glob("*.js")}}
    served[_DOCUMENT] = document
    headers = {"Content-Security-Policy": f"script-src {ORIGIN}script/"}

    async def serve(route: Route) -> None:
        if (name := route.request.url.removeprefix(ORIGIN)) in served:
            kind = _TYPES.get(Path(name).suffix, "application/octet-stream")
            await route.fulfill(body=served[name], content_type=kind, headers=headers)
        else:
            await route.abort()

    await tab.route("**", serve)
    await tab.goto(ORIGIN + _DOCUMENT)
