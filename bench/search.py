"""Search in books of many pages: from a query to its painted results, and the bytes that it fetches.

uv run bench/search.py
"""

import tempfile
from pathlib import Path

from measure import SWEEPBOOK, chromium, new_page, print_table, served, timed
from wide import pages, written

QUERY = """async (query) => {
    const started = performance.now(), dialog = document.querySelector("dialog.search");
    const input = Object.assign(dialog.querySelector("input"), {value: query});
    dialog.querySelector("ol").replaceChildren();
    input.dispatchEvent(new Event("input"));
    while (!dialog.querySelector("li")) await new Promise(requestAnimationFrame);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return `${Math.round(performance.now() - started)} ms`;
}"""


def row(browser, site):
    with served(site) as (url, sent):
        page, _ = new_page(browser)
        page.goto(url + "index.html", wait_until="networkidle")
        sent.clear()
        page.keyboard.press("/")
        page.wait_for_function("!!document.querySelector('dialog.search input')?.oninput")
        times = [page.evaluate(QUERY, query) for query in ("ordinary prose", "section 345")]
        page.close()
    return [*times, f"{sum(size for name, size in sent.items() if name.endswith('.js')) / 1000:.0f} KB"]


if __name__ == "__main__":
    rows = []
    with chromium() as browser:
        for total in (50, 200):
            with tempfile.TemporaryDirectory() as folder:
                timed([*SWEEPBOOK, "build", written(Path(folder), pages(total))], repeat=1)
                rows.append([total, *row(browser, Path(folder, "site"))])
    print_table(["pages", "words in every section", "one section", "fetched for both"], rows)
