"""However the network fails, the page shows no number but the thumb's, says why, and recovers by itself."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from drawn_lines import STEPS, STEPS_PROSE, drawn_code
from playwright.sync_api import expect
from support import settle, slide, write_files

from sweepbook import build

expect.set_options(timeout=30_000)

SIGN_IN = b"<!doctype html><title>Wi-Fi</title><p>Please sign in."
WORDS = """
from sweepbook import Slider, View, illustration

@illustration("words", n=Slider(1, 9))
def words(n):
    return View(values={"square": n * n})
"""
FILES = {
    "the page's script": r"/page\.",
    "an index": r"/cube-text\.",
    "the figure's script": r"/figure\.",
    "a tile": r"/frames/\w+/\d+\.js",
    "everything": r"\.js",
}


class Handler(SimpleHTTPRequestHandler):
    """Serves a site, but answers the paths that match `server.broken` in the way `server.fault` names."""

    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.broken and re.search(self.server.broken, self.path):
            self.server.struck.set()
            getattr(self, self.server.fault)()
        else:
            super().do_GET()

    def drop(self):
        self.close_connection = True

    def stall(self):
        self.server.closing.wait()

    def delay(self):
        self.server.resumed.wait()
        super().do_GET()

    def stall_midway(self):
        self.answer(200, {"Content-Length": "99999"}, b"document.currentScript.data=[")
        self.stall()

    def sign_in(self):
        self.answer(200, {"Content-Type": "text/html", "Cache-Control": "max-age=3600"}, SIGN_IN)

    def redirect(self):
        self.answer(302, {"Location": "/sign-in.html"}, b"")

    def cut_short(self):
        page = (self.server.site / "index.html").read_bytes()
        self.answer(200, {"Content-Type": "text/html"}, page[: page.index(b"</main>")])

    def answer(self, status, headers, body):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {
        "steps.py": STEPS,
        "words.py": WORDS,
        "content/index.md": "# Steps\n" + STEPS_PROSE,
        "content/words.md": "# Words\n\n/// illustration | words:words\nIt is {{ square }}.\n///\n",
    }
    site = build(write_files(tmp_path_factory.mktemp("network"), files)).out
    (site / "sign-in.html").write_bytes(SIGN_IN)
    return site


@pytest.fixture
def server(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        vars(server).update(
            site=site,
            broken=None,
            asked=[],
            struck=threading.Event(),
            resumed=threading.Event(),
            closing=threading.Event(),
        )
        server.handle_error = lambda *args: None
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.closing.set()
        server.resumed.set()
        server.shutdown()


@pytest.fixture
def open_page(browser, server):
    """Open the site while some of its files are answered with a fault."""
    with browser.new_context() as context:

        def open_page(broken=None, fault="drop", address=""):
            server.broken, server.fault = broken, fault
            page = context.new_page()
            page.goto(f"http://127.0.0.1:{server.server_port}/{address}", wait_until="commit")
            page.locator("[type=range]").first.wait_for()
            assert not broken or server.struck.wait(30)
            return page

        yield open_page


def assert_shows(page, code):
    expect(page.locator("[data-value=code]")).to_have_text(str(code))
    expect(page.locator("[data-value=code]")).to_be_visible()
    expect(page.locator(".reading").first).to_have_text(str(code // 10000))
    expect(page.locator(".notice")).to_be_empty()
    assert drawn_code(page) == code


@pytest.mark.parametrize(
    ("lost", "fault"),
    [
        *((lost, "drop") for lost in FILES),
        ("the page's script", "stall"),
        ("the page's script", "sign_in"),
        ("an index", "stall"),
        ("an index", "sign_in"),
        ("the figure's script", "sign_in"),
        ("the figure's script", "redirect"),
        ("a tile", "stall_midway"),
        ("a tile", "sign_in"),
    ],
)
def test_no_stale_number_shows_and_the_page_recovers(server, open_page, lost, fault):
    page = open_page(FILES[lost], fault)
    slide(page, "cube", "a", 9)
    expect(page.locator(".notice")).to_have_text(re.compile("Loading|did not load"))
    for stale in ("[data-value=code]", ".panel-title", ".legend", ".plot", ".settings"):
        expect(page.locator(stale)).to_be_hidden()
    assert page.locator(".reading").first.text_content() in ("9", "…")
    assert page.locator("[name=a]").get_attribute("aria-valuetext") in ("9", "…")
    assert page.locator("#cube").get_attribute("aria-busy") == "true"
    server.broken = None
    assert_shows(page, 90000)


@pytest.mark.parametrize("fault", ["stall", "sign_in"])
def test_the_sliders_work_without_plotly_which_takes_over_later(server, open_page, fault):
    page = open_page("plotly", fault)
    slide(page, "cube", "a", 9)
    assert_shows(page, 90000)
    assert page.locator(".js-plotly-plot").count() == 0
    server.broken = None
    settle(page, "cube")
    assert_shows(page, 90000)


def test_a_request_that_hangs_holds_up_no_other_state(server, open_page):
    page = open_page(r"/frames/\w+/0\.js", "stall")
    for name, stop in {"a": 11, "b": 10, "c": 9}.items():
        slide(page, "cube", name, stop)
    assert_shows(page, 111009)


def test_stale_numbers_are_hidden_without_the_style_sheet_which_comes_later(server, open_page):
    page = open_page(r"\.css|/frames/")
    slide(page, "cube", "a", 9)
    expect(page.locator("[data-value=code]")).to_be_hidden()
    server.broken = None
    expect(page.locator(".controls")).to_have_css("display", "flex")
    assert_shows(page, 90000)


def test_a_page_that_was_cut_short_loads_again_once_it_is_used(server, open_page):
    page = open_page(r"^/$", "cut_short")
    slide(page, "cube", "a", 9)
    expect(page.locator("[data-value=code]")).to_be_hidden()
    with page.expect_navigation():
        server.broken = None
    assert_shows(page, 0)


@pytest.mark.parametrize("lost", ["the page's script", "an index"])
def test_a_touch_before_a_link_has_loaded_keeps_its_other_controls(server, open_page, lost):
    page = open_page(FILES[lost], address="?cube.a=3&cube.b=0.4&cube.c=5")
    expect(page.locator(".notice")).not_to_be_empty()
    slide(page, "cube", "a", 7)
    server.broken = None
    assert_shows(page, 70405)
    page.wait_for_url("**/?cube.a=7&cube.b=0.4&cube.c=5")


def test_all_that_a_slider_needs_travels_once_and_before_the_pages_script(server, open_page):
    page = open_page(FILES["the page's script"], "delay")
    page.wait_for_function("window.earlyRequests && Promise.all([...earlyRequests.values()].flat())")
    early = [path for path in server.asked if re.search("frames|figure", path)]
    server.broken, server.fault = "frames|figure", "stall"
    server.resumed.set()
    slide(page, "cube", "a", 1)
    assert_shows(page, 10000)
    assert [server.asked.count(path) for path in early] == [1] * len(early)


def test_an_illustration_of_text_alone_loads_nothing_for_a_figure(server, open_page):
    page = open_page(address="words.html")
    slide(page, "words", "n", 6)
    expect(page.locator("[data-value=square]")).to_have_text("49")
    expect(page.locator(".announcer")).to_have_text("It is 49.")
    assert [path for path in server.asked if re.search("figure|plotly", path)] == []
