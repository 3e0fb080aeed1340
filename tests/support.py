"""What many tests share: tiny books, a server for their sites, and ways to work a page."""

import os
import textwrap
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

HEAT = """
import numpy as np
from sweepbook import Choice, Line, Panel, Slider, View, illustration

x = np.linspace(0, 1, 201)

@illustration(
    "cooling",
    t=Slider(0, 0.5, step=0.005, default=0.2, label="Time (t)"),
    mode=Choice([1, 2, 4], label="Sine mode"),
)
def cooling(t, mode):
    kept = np.exp(-((mode * np.pi) ** 2) * t)
    return View(
        Panel(Line(x, kept * np.sin(mode * np.pi * x), label="now"), x_label="x", y_label="u"),
        values={"kept": kept},
        claims={"The rod never heats up": kept <= 1},
    )
"""
COOLING = r"""
/// illustration | heat:cooling
At t = {{ t }} every point keeps {{ kept:.1% }} of its heat, since $e^{-k^2\pi^2 t} \approx \val{kept}$.
///
"""


def need(found, hint):
    """Skip a test whose tool is missing, except in CI, where that is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(hint)
    return found


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return root


def heat_book(root, **files):
    return write_files(root, {"heat.py": HEAT, "content/index.md": "# Heat\n" + COOLING, **files})


def files_of(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@contextmanager
def served(site):
    """The URL of a site that is served under a sub-path, as on GitHub Pages."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


def settle(page, id):
    """Wait until Plotly has taken an illustration over and it shows what its controls say."""
    page.locator(f"[id='{id}'] .figure").scroll_into_view_if_needed()
    page.wait_for_function(
        """id => {
            const root = document.getElementById(id);
            return root.getAttribute("aria-busy") !== "true"
                && !root.querySelector(".panel .plot-area:not(:has(.js-plotly-plot))");
        }""",
        arg=id,
    )


def slide(page, id, name, index):
    """Move a slider as a drag does, with no change event."""
    page.locator(f"[id='{id}'] input[name='{name}']").evaluate(
        "(input, index) => { input.value = index;input.dispatchEvent(new Event('input', {bubbles: true})); }",
        index,
    )


def axe_violations(page):
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    found = page.evaluate("axe.run()")["violations"]
    return [(each["id"], [node["html"][:160] for node in each["nodes"][:3]]) for each in found]
