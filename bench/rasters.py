"""Time books of photographs and large fields: building, the preview, Python's calls, and the page.

uv run --group bench bench/rasters.py [--rows ROW,...] [CASE ...]
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import drivers
from measure import BENCH, SWEEPBOOK, chromium, emptied, new_page, print_table, served, time_moves, timed
from measure import zipped as zipped_file

MODEL = """
import numpy as np
from models import photograph, wide_ripples

from sweepbook import Contour, Heatmap, Image, Panel, Slider, View, illustration

x = np.linspace(-1, 1, 256)


def imshow(pixels):
    from matplotlib.figure import Figure

    figure = Figure()
    figure.subplots().imshow(pixels)
    return figure


@illustration("race", n=Slider(0, {states} - 1))
def race(n):
    return View(Panel({drawn}, alt="A raster"), values={{"peak": n}})
"""
CASES = {
    "photo": (50, "Image(photograph(n, 1280, 960))"),
    "small-photo": (50, "Image(photograph(n, 320, 240))"),
    "imshow": (50, "imshow(photograph(n, 1280, 960))"),
    "small-imshow": (50, "imshow(photograph(n, 320, 240))"),
    "heatmap": (2000, "Heatmap(x, x, wide_ripples(n / 300))"),
    "contour": (2000, "Contour(x, x, wide_ripples(n / 300))"),
}
ROWS = ["build", "python", "serve", "page"]
PROSE = "# Race\n\n/// illustration | model:race\nThis is state {{ peak }}.\n///\n"


def build(book, states):
    command = [*SWEEPBOOK, "build", book]
    runs = {"cold": timed(command, repeat=1), "unchanged": timed(command, repeat=1)}
    (book / "content/index.md").write_text(f"{PROSE}\nAn edit.\n")
    runs["prose edit"] = timed(command, repeat=1)
    # Twenty files stand for the rest, since gzip would take longer than the build.
    files = sorted(file for file in (book / "site/frames").rglob("*") if file.is_file())
    sample = files[:: 1 + len(files) // 20]
    ratio = sum(len(zipped_file(file)) for file in sample) / sum(file.stat().st_size for file in sample)
    size = sum(file.stat().st_size for file in files) / states / 1000
    return described(runs) | {"a state on disk, KB": f"{size:.1f}", "gzipped, KB": f"{size * ratio:.1f}"}


def python(book):
    calls = {"build": "", "export_html": "", "diff": "update=True"}
    return described(
        {
            f"{name}()": timed(
                [sys.executable, "-c", f"import sweepbook; sweepbook.{name}({str(book)!r}, {more})"], repeat=1
            )
            for name, more in calls.items()
        }
    )


def described(runs):
    return {name: f"{run.seconds:.2f} s, {run.megabytes:.0f} MB" for name, run in runs.items()}


def serve(book, browser):
    """Seconds from saving the prose until the preview shows it."""
    command = [*SWEEPBOOK, "serve", book, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page, _ = new_page(browser)
            page.goto(re.search(r"http://\S+", server.stdout.readline())[0])
            page.wait_for_selector(".illustration")
            time.sleep(3)
            saved = time.time()
            (book / "content/index.md").write_text(f"{PROSE}\nPreviewed.\n")
            page.wait_for_function("document.body?.textContent.includes('Previewed')")
            seconds = time.time() - saved
            page.close()
        finally:
            server.terminate()
    return {"preview, s": f"{seconds:.2f}"}


def drive(site, browser):
    move = drivers.SWEEPBOOK.whole_move
    with served(site) as (url, sent):
        page, session = new_page(browser)
        page.goto(url + "index.html", wait_until="commit")
        page.wait_for_function(drivers.SWEEPBOOK.can_move)
        page.evaluate(move, {"axis": 0, "stop": 1})
        needed = sum(size for name, size in dict(sent).items() if not name.endswith(".woff2"))
        page.wait_for_timeout(2000)
        busy, _ = time_moves(session, move, [{"axis": 0, "stop": stop} for stop in range(2, 22)])
        page.close()
    return {"until the slider works, KB": f"{needed / 1000:.0f}", "a move, ms": f"{busy:.1f}"}


def measure(name, book, rows, browser):
    states, drawn = CASES[name]
    (book / "content").mkdir(parents=True)
    (book / "content/index.md").write_text(PROSE)
    (book / "model.py").write_text(MODEL.format(states=states, drawn=drawn))
    shutil.copy(BENCH / "models.py", book)
    results = build(book, states)
    results |= drive(book / "site", browser) if "page" in rows else {}
    results |= serve(book, browser) if "serve" in rows else {}
    results |= python(book) if "python" in rows else {}
    emptied(book)
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}")
    parser.add_argument("--rows", default=",".join(ROWS), help="what to measure (default: %(default)s)")
    options = parser.parse_args()
    rows, names = options.rows.split(","), options.cases or list(CASES)
    if unknown := set(rows) - set(ROWS) | set(names) - set(CASES):
        parser.error(f"no such row or case: {', '.join(unknown)}")
    with chromium() as browser, tempfile.TemporaryDirectory() as work:
        results = [measure(name, Path(work, name), rows, browser) for name in names]
    print_table(["", *names], [[row, *(each[row] for each in results)] for row in results[0]])


if __name__ == "__main__":
    main()
