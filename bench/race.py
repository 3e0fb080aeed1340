"""Build the same models with Sweepbook and its peers, drive the pages in Chromium, and print the ratios.

uv run --group bench bench/race.py [MODEL ...]
"""

import math
import shutil
import sys
import tempfile
from itertools import count
from pathlib import Path

import numpy as np
from measure import (
    BENCH,
    SWEEPBOOK,
    chromium,
    emptied,
    new_page,
    print_table,
    served,
    time_moves,
    timed,
    zipped_size,
)
from models import MODELS

PEERS = {
    "Panel": ("panel_embed.py",),
    "Panel, embed_json": ("panel_embed.py", "json"),
    "Plotly frames": ("plotly_frames.py",),
    "numpy alone": ("bare_numpy.py",),
}
LARGEST_FOR_PEERS = 10_000
PROSE = "# Race\n\n/// illustration | model:race\nThe peak is {{ peak }}, so $y \\le \\val{peak}$.\n///\n"

# For each kind of page: how to move a slider, and how to read the first curve of each panel as drawn.
PLOTLY = {
    "move": """(axis, stop) => {
        const input = document.querySelectorAll("input[type=range]")[axis];
        input.value = stop;
        input.dispatchEvent(new Event("input", {bubbles: true}));
    }""",
    "read": """() => [...document.querySelectorAll(".js-plotly-plot")].flatMap((graph) =>
        Object.values(Object.groupBy(graph.calcdata ?? [], (points) => points[0].trace.xaxis))
            .map(([points]) => points.map((point) => point.y)))""",
    "ready": """() => document.querySelector(".js-line") && document.querySelector("input[type=range]")""",
}
BOKEH = {
    "move": """(axis, stop) => {
        window.sliders ??= [...Bokeh.documents[0].all_models].filter((model) => model.type === "Slider");
        sliders[axis].value = stop;
    }""",
    "read": """() => (window.sources ??= [0, 1]
        .map((n) => Bokeh.documents[0].get_model_by_name(`source${n}`)).filter(Boolean))
        .map((source) => source.data.y0)""",
    "ready": """() => window.Bokeh?.documents.length
        && [...Bokeh.index.query((view) => view.model.type === "Figure")]
        .some((view) => view.has_finished())""",
}
CHECKED_MOVE = """async ({axis, stop, expected}) => {
    (%(move)s)(axis, stop);
    const right = () => {
        const drawn = (%(read)s)();
        return expected.every((points, panel) =>
            points.every(([at, y, slack]) => Math.abs(drawn[panel][at] - y) <= slack));
    };
    for (let frames = 0; !right(); frames++) {
        if (frames > 600) throw new Error("The page shows the wrong state");
        await new Promise(requestAnimationFrame);
    }
}"""


def write_book(folder, name):
    (folder / "content").mkdir(parents=True)
    (folder / "content/index.md").write_text(PROSE)
    (folder / "model.py").write_text(
        (BENCH / "contestants/sweepbook_model.py").read_text().replace("NAME", name)
    )
    shutil.copy(BENCH / "models.py", folder)
    return folder


def moves(model, total=45):
    """A drag along each slider in turn, with points of the curves that each move must show."""
    stops, state = list(model.stops.values()), [0] * len(model.stops)
    for axis, each in enumerate(stops):
        for state[axis] in range(1, min(len(each), 1 + total // len(stops))):
            panels = model.curves(*(values[index] for values, index in zip(stops, state, strict=True)))
            places = range(7, len(model.x), 23)
            expected = [[(at, y[at], 1e-4 * np.ptp(y) + 1e-12) for at in places] for y, *_ in panels]
            yield {"axis": axis, "stop": state[axis], "expected": expected}


def drive(browser, site, model, driver):
    def weight(sent):
        return sum(size for name, size in sent.items() if not name.endswith(".woff2")) / 1000

    with served(site) as (url, sent):
        static = browser.new_page(java_script_enabled=False)
        static.goto(url + "index.html", timeout=180_000)
        without_scripts = weight(sent) if static.locator("svg path").count() > 3 else None
        static.close()
        page, session = new_page(browser)
        page.goto(url + "index.html")
        page.wait_for_function(driver["ready"])
        working = weight(sent)
        page.wait_for_timeout(1500)
        busy, waited = time_moves(session, CHECKED_MOVE % driver, moves(model))
        page.close()
    return {
        "first figure, KB": without_scripts or working,
        "sliders work, KB": working,
        "whole site, MB": zipped_size(site) / 1e6,
        "move, main thread, ms": busy,
        "move, to the drawn frame, ms": waited,
    }


def race(browser, name, work):
    model, results = MODELS[name], {}
    states = math.prod(map(len, model.stops.values()))
    repeat = 5 if states < 1000 else 3 if states <= LARGEST_FOR_PEERS else 1
    book, edits = write_book(work / "book", name), count()
    command = [*SWEEPBOOK, "build", book]
    cold = timed(command, repeat=repeat, before=lambda: emptied(book / "site", book / ".sweepbook"))
    warm = timed(
        command, before=lambda: (book / "content/index.md").write_text(f"{PROSE}\nEdit {next(edits)}.\n")
    )
    results["Sweepbook"] = {
        "cold build, s": cold.seconds,
        "prose edit, s": warm.seconds,
        "peak memory, MB": cold.megabytes,
    }
    results["Sweepbook"] |= drive(browser, book / "site", model, PLOTLY)
    for peer, (script, *options) in PEERS.items() if states <= LARGEST_FOR_PEERS else ():
        site = work / peer
        run = timed(
            [sys.executable, BENCH / "contestants" / script, name, site, *options],
            repeat=5 if states < 1000 else 1,
            before=lambda site=site: (emptied(site), site.mkdir()),
        )
        results[peer] = {
            "cold build, s": run.seconds,
            "prose edit, s": run.seconds,
            "peak memory, MB": run.megabytes,
        }
        if (site / "index.html").exists():
            results[peer] |= drive(browser, site, model, BOKEH if "Panel" in peer else PLOTLY)
    return results


def report(name, results):
    def ratio(measure, peers):
        theirs = [results[peer][measure] for peer in peers if peer in results]
        return f"{results['Sweepbook'][measure] / min(theirs):.2f}" if theirs else ""

    rows = [
        [
            measure,
            *(f"{float(f'{each[measure]:.3g}'):g}" if measure in each else "" for each in results.values()),
            ratio(measure, ["Panel", "Panel, embed_json"]),
            ratio(measure, ["Plotly frames"]),
        ]
        for measure in results["Sweepbook"]
    ]
    print_table([name, *results, "÷ the better Panel", "÷ Plotly frames"], rows)


if __name__ == "__main__":
    with chromium() as browser:
        for name in sys.argv[1:] or MODELS:
            with tempfile.TemporaryDirectory() as work:
                report(name, race(browser, name, Path(work)))
