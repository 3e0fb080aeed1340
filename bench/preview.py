"""Time `sweepbook serve` from saving a file to the browser's paint of the change, and time `--help`.

Run: uv run bench/preview.py [REPEATS]
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import BENCH, SWEEPBOOK, chromium, new_page, print_table, timed
from wide import pages, written

ROOT = BENCH.parent
PAUSE_SECONDS = 4
"""An author reads between two saves, and meanwhile the next process gets ready."""

PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(Date.now() / 1000))))"


def edits(browser, book, url, file, changed, repeats):
    """Seconds for each edit. `changed(text, word)` gives a text that makes the page show the word."""
    command = [*SWEEPBOOK, "serve", book, "--port", "0"]
    original, seconds = (book / file).read_text(encoding="utf-8"), []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page, _ = new_page(browser)
            page.goto(re.search(r"http://\S+", server.stdout.readline())[0] + url)
            page.wait_for_selector(".prose")
            time.sleep(2 * PAUSE_SECONDS)
            for number in range(repeats):
                word = f"edit{number}done"
                time.sleep(PAUSE_SECONDS)
                saved = time.time()
                (book / file).write_text(changed(original, word), encoding="utf-8")
                page.wait_for_function("word => document.body?.textContent.includes(word)", arg=word)
                seconds.append(page.evaluate(PAINTED) - saved)
            page.close()
        finally:
            server.terminate()
    return f"{statistics.median(seconds):.2f}", f"{max(seconds):.2f}"


def prose(text, word):
    return text.replace("\n\n", f"\n\n{word}\n\n", 1)


def model(text, word):
    return text.replace("the weight", word)


def main(repeats):
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        new, gallery, chapter = (Path(folder, name) for name in ("new", "gallery", "chapter"))
        subprocess.run([*SWEEPBOOK, "new", new], check=True, capture_output=True)
        shutil.copytree(ROOT / "gallery", gallery, ignore=shutil.ignore_patterns(".*", "site"))
        for name in ("ch13", "content", "templates"):
            shutil.copytree(ROOT / name, chapter / name)
        for name in ("pyproject.toml", "LICENSE"):
            shutil.copy(ROOT / name, chapter)
        cases = {
            "a new book, prose": (new, "01-spring.html", "content/01-spring.md", prose),
            "a new book, model": (new, "01-spring.html", "spring.py", model),
            "the gallery, prose": (gallery, "2-signals.html", "content/2-signals.md", prose),
            "chapter 13, prose": (chapter, "chapter-13.html", "content/chapter-13.md", prose),
            "200 pages, prose": (
                written(Path(folder, "long"), pages(200)),
                "p100.html",
                "content/p100.md",
                prose,
            ),
        }
        rows = [(name, *edits(browser, *case, repeats)) for name, case in cases.items()]
    print_table(["from save to paint", "median (s)", "worst (s)"], rows)
    print(f"sweepbook --help: {timed([*SWEEPBOOK, '--help'], repeat=9).seconds:.3f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
