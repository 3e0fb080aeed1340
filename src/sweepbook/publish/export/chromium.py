"""Finding a Chromium, and opening a document in it that can reach nothing but its own files."""

import shutil
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Error, Page, Route, sync_playwright

from sweepbook.errors import BookError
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
DOCUMENT = "book.xhtml"
_TYPES = {".xhtml": "application/xhtml+xml", ".css": "text/css", ".svg": "image/svg+xml"}
_HOW = (
    "Put Chromium or Chrome on PATH, run 'python -m playwright install chromium', "
    "or give the browser's path as the setting 'chromium'."
)

Files = Mapping[str, bytes]


def find_chromium(root: Path, setting: str) -> str | None:
    """The browser that the setting names, or one on PATH. None leaves the choice to Playwright."""
    if not setting:
        return next(filter(None, map(shutil.which, NAMES)), None)
    if found := shutil.which(root / Path(setting).expanduser()) or shutil.which(setting):
        return str(found)
    raise BookError(
        f"The setting 'chromium' is '{setting}', which is no program. {_HOW}", place_of(root, "chromium")
    )


@contextmanager
def opened(executable: str | None, coming: Future[Files]) -> Iterator[Page]:
    """The file DOCUMENT, loaded for printing. The browser starts while the files are still being made."""

    def serve(route: Route) -> None:
        name, files = route.request.url.removeprefix(ORIGIN), coming.result()
        if name in files:
            route.fulfill(
                body=files[name], content_type=_TYPES.get(Path(name).suffix, "application/octet-stream")
            )
        else:
            route.abort()

    with sync_playwright() as playwright:
        if not executable and not Path(playwright.chromium.executable_path).exists():
            raise BookError(f"A PDF is printed by Chromium, and none was found. {_HOW}")
        try:
            browser = playwright.chromium.launch(executable_path=executable)
            if int(browser.version.partition(".")[0]) < OLDEST:
                raise BookError(
                    f"This Chromium is {browser.version}, and a PDF needs {OLDEST} or later. {_HOW}"
                )
            page = browser.new_page()
            page.set_default_timeout(0)
            page.emulate_media(media="print")
            page.route("**", serve)
            coming.result()
            page.goto(ORIGIN + DOCUMENT)
            yield page
            browser.close()
        except Error as error:
            reason = error.message.splitlines()[0].rstrip(".")
            raise BookError(
                f"{executable or 'Chromium'} could not print the book: {reason}. {_HOW}"
            ) from None
