"""Chapter 13: its cold build, its bytes, and a slider move beside `Plotly.react` on the same panels.

uv run bench/chapter.py
"""

import statistics
import tempfile
from pathlib import Path

from measure import BENCH, SWEEPBOOK, chromium, new_page, print_table, served, time_moves, timed

ROUNDS = 3
MOVE = """async ({id, stop}) => {
    const root = document.getElementById(id), input = root.querySelector("[type=range]");
    if (input) input.value = stop % (Number(input.max) + 1);
    else root.querySelectorAll("[type=radio]")[stop % 4].checked = true;
    root.querySelector("input").dispatchEvent(new Event("input", {bubbles: true}));
    while (root.getAttribute("aria-busy") === "true") await new Promise(requestAnimationFrame);
}"""
# The peer is a graph of the same size beside ours, with the same traces and Plotly's own axes.
KEEP = f"""async (move) => {{
    await ({MOVE})(move);
    window.plotly = await sweepbook.loadOnce(sweepbook.page.scripts.plotly);
    const graphs = [...document.querySelectorAll(`#${{move.id}} .js-plotly-plot`)];
    (window.kept ??= {{}})[move.stop] = graphs.map((graph, number) => {{
        const layout = {{...structuredClone(graph.layout), datarevision: move.stop}};
        layout.margin = {{t: 10, r: 10, b: 30, l: 40}};
        layout.xaxis.visible = layout.yaxis.visible = true;
        return [peers.children[number], structuredClone(graph.data), layout];
    }});
}}"""
ADD_PEERS = """document.body.insertAdjacentHTML("beforeend",
    `<div id="peers" style="position: fixed; top: 0; display: flex; pointer-events: none">
    ${"<div></div>".repeat(4)}</div>`)"""
REACT = "({stop}) => Promise.all(kept[stop].map((figure) => plotly.react(...figure, {staticPlot: true})))"


def kilobytes(sent, keep=lambda name: True):
    return f"{sum(size for name, size in sent.items() if keep(name)) / 1000:.0f} KB"


def one_round(page, session, id, moves):
    """The three take turns, so that a slow spell of the machine falls on all of them."""
    ours, _ = time_moves(session, MOVE, moves)
    theirs, _ = time_moves(session, REACT, moves)
    page.evaluate("[...peers.children].forEach(plotly.purge)")
    pin = page.locator(f"#{id} .pin")
    pin.click()
    page.wait_for_selector(f"#{id} .pinned-note")
    pinned, _ = time_moves(session, MOVE, moves)
    pin.click()
    return ours, pinned, theirs


def main(site):
    build = timed([*SWEEPBOOK, "build", BENCH.parent, "--no-cache", "--out", site])
    rows = []
    with chromium() as browser, served(site) as (url, sent):
        browser.new_page(java_script_enabled=False).goto(url + "chapter-13.html")
        first = kilobytes(sent, lambda name: not name.endswith(".woff2"))
        page, session = new_page(browser)
        page.goto(url + "chapter-13.html")
        page.evaluate(ADD_PEERS)
        for id in page.locator(".illustration").evaluate_all("all => all.map(each => each.id)"):
            page.locator(f"#{id} .figure").scroll_into_view_if_needed()
            page.wait_for_selector(f"#{id} .js-plotly-plot")
            moves = [{"id": id, "stop": stop} for stop in range(2, 23)]
            for move in moves:
                page.evaluate(KEEP, move)
            rounds = [one_round(page, session, id, moves) for _ in range(ROUNDS)]
            ours, pinned, theirs = map(statistics.median, zip(*rounds, strict=True))
            rows.append(
                [
                    id,
                    *(f"{ms:.1f}" for ms in (ours, pinned, theirs)),
                    f"{ours / theirs:.2f}",
                    f"{pinned / theirs:.2f}",
                ]
            )
        used = kilobytes(sent)
        script = (
            f"{sum(size for name, size in sent.items() if name.startswith('assets/page.')) / 1000:.1f} KB"
        )
    sizes = [
        ["Before the first figure, fonts aside", first],
        ["All eight in use, fonts too", used],
        ["The script on every page", script],
    ]
    print_table(["Chapter 13", ""], [["Cold build, with its downloads", f"{build.seconds:.1f} s"], *sizes])
    print_table(["Main thread, ms", "move", "move, pinned", "Plotly.react", "ratio", "ratio, pinned"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
