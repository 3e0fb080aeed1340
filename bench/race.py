"""Build the same models with Sweepbook and its peers, drive the pages in Chromium, and print the ratios.

uv run --group bench bench/race.py [--quick] [--rows ROW,...] [MODEL ...]
"""

import argparse
import json
import math
import random
import shutil
import sys
import tempfile
from itertools import count
from pathlib import Path

import drivers
from measure import (
    BENCH,
    SWEEPBOOK,
    as_on_a_phone,
    chromium,
    emptied,
    new_page,
    print_table,
    served,
    time_moves,
    timed_in_turn,
    zipped,
    zipped_size,
)
from models import MODELS, Field

PANELS = {"Panel": ("panel_embed.py",), "Panel, embed_json": ("panel_embed.py", "json")}
OTHER_PEERS = {"Plotly frames": ("plotly_frames.py",), "numpy alone": ("bare_numpy.py",)}
QUICK_MODELS = [
    "heat-50",
    "resonance-250",
    "ringing-10000",
    "point-over-field-50",
    "field-50",
    "sharp-field-50",
]
ROWS = ["build", "bytes", "phone", "move", "jump"]
LARGEST_FOR_PEERS = 10_000
LARGEST_PAGE_FOR_A_PHONE = 3e6
PROSE = "# Race\n\n/// illustration | model:race\nThe peak is {{ peak }}, so $y \\le \\val{peak}$.\n///\n"
# From the page's first byte: move a slider as soon as there is one, and note when the move is painted.
FIRST_MOVE = """window.firstMove = (async () => {
    while (!(CAN_MOVE)()) await new Promise((done) => setTimeout(done, 10));
    await (WHOLE_MOVE)(MOVE);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return {since_start: performance.now() / 1000, clock: Date.now() / 1000};
})()"""


def write_book(folder, name):
    (folder / "content").mkdir(parents=True)
    (folder / "content/index.md").write_text(PROSE)
    (folder / "model.py").write_text(
        (BENCH / "contestants/sweepbook_model.py").read_text().replace("NAME", name)
    )
    shutil.copy(BENCH / "models.py", folder)
    return folder


def drags(model, state, total=45):
    """A drag along each slider in turn. It changes `state` as it goes."""
    for axis, stops in enumerate(model.stops.values()):
        for stop in range(1, min(len(stops), 1 + total // len(state))):
            state[axis] = stop
            yield drivers.make_move(model, state, axis)


def jumps(model, state, total=30):
    """Moves of a random slider to a random other stop, the same for every contestant."""
    chance, lengths = random.Random(0), list(map(len, model.stops.values()))
    for _ in range(total):
        axis = chance.randrange(len(state))
        state[axis] = (state[axis] + chance.randrange(1, lengths[axis])) % lengths[axis]
        yield drivers.make_move(model, state, axis)


def first_move(browser, site, model, driver, *, phone):
    """Open a page and move a slider at once: the seconds until that shows, and the KB asked for by then."""
    move = drivers.make_move(model, [1] + [0] * (len(model.stops) - 1), 0)
    script = FIRST_MOVE.replace("CAN_MOVE", driver.can_move).replace("WHOLE_MOVE", driver.whole_move)
    with served(site, asked := {}) as (url, sent):
        page, session = new_page(browser, *((360, 740) if phone else ()))
        if phone:
            as_on_a_phone(session)
        page.add_init_script(script.replace("(MOVE)", f"({json.dumps(move)})"))
        page.goto(url + "index.html", wait_until="commit")
        shown = page.evaluate("firstMove")
        if driver.check:
            driver.check(page, model, move)
        page.close()
    needed = [name for name in sent if asked[name] <= shown["clock"] and not name.endswith(".woff2")]
    return shown["since_start"], sum(sent[name] for name in needed) / 1000


def time_page(browser, site, model, driver, rows):
    """Drags and jumps, on a page that has loaded all that it will by itself."""
    results, state = {}, [0] * len(model.stops)
    with served(site) as (url, _):
        page, session = new_page(browser)
        page.goto(url + "index.html")
        page.wait_for_function(driver.loaded)
        page.wait_for_timeout(1000)
        if "move" in rows:
            moves = list(drags(model, state))
            results["move, main thread, ms"], results["move, to the drawn frame, ms"] = time_moves(
                session, driver.whole_move, moves
            )
            if driver.check:
                driver.check(page, model, moves[-1])
            page.wait_for_timeout(1000)
        if "jump" in rows:
            # Checks between the jumps would give the page time to fetch ahead, so they come afterwards.
            results["jump and 150 ms, main thread, ms"], _ = time_moves(
                session, driver.whole_move, list(jumps(model, state)), after_ms=150
            )
            for move in jumps(model, state, 5) if driver.check else ():
                page.evaluate(driver.whole_move, move)
                driver.check(page, model, move)
        page.close()
    return results


def states_size(site):
    """The gzipped bytes that a site spends on its states, where it keeps them in files of their own."""
    folders = [
        folder for folder in site.iterdir() if folder.is_dir() and folder.name not in ("assets", "tables")
    ]
    return sum(map(zipped_size, folders))


def drive(browser, site, model, driver, rows):
    results = {}
    page_size = len(zipped(site / "index.html"))
    if "bytes" in rows:
        # A page that holds every state needs all of itself, and nothing else.
        whole = page_size > LARGEST_PAGE_FOR_A_PHONE
        results["until a slider works, KB"] = (
            page_size / 1000 if whole else first_move(browser, site, model, driver, phone=False)[1]
        )
        results["whole site, MB"] = zipped_size(site) / 1e6
        if size := states_size(site):
            results["the states, KB each"] = size / 1000 / math.prod(map(len, model.stops.values()))
    if "phone" in rows and page_size <= LARGEST_PAGE_FOR_A_PHONE:
        results["until a slider works on a phone, s"], _ = first_move(
            browser, site, model, driver, phone=True
        )
    if {"move", "jump"} & set(rows):
        results |= time_page(browser, site, model, driver, rows)
    return results


def race(browser, name, work, rows, quick):
    model = MODELS[name]
    states = math.prod(map(len, model.stops.values()))
    book, edits = write_book(work / "book", name), count()
    command = [*SWEEPBOOK, "build", book]
    builds = {
        "cold": (command, lambda: emptied(book / "site", book / ".sweepbook")),
        "edit": (command, lambda: (book / "content/index.md").write_text(f"{PROSE}\nEdit {next(edits)}.\n")),
    }
    peers = PANELS | ({} if quick or isinstance(model, Field) else OTHER_PEERS)
    peers = peers if states <= LARGEST_FOR_PEERS else {}
    for peer, (script, *options) in peers.items():
        site = work / peer
        builds[peer] = (
            [sys.executable, BENCH / "contestants" / script, name, site, *options],
            lambda site=site: (emptied(site), site.mkdir()),
        )
    runs = timed_in_turn(builds, repeat=7 if "build" in rows and states < 1000 else 1)
    results = {"Sweepbook": build_rows(runs["cold"], runs["edit"]) if "build" in rows else {}}
    results["Sweepbook"] |= drive(browser, book / "site", model, drivers.SWEEPBOOK, rows)
    for peer in peers:
        results[peer] = build_rows(runs[peer], runs[peer]) if "build" in rows else {}
        if (work / peer / "index.html").exists():
            driver = drivers.PANEL if peer in PANELS else drivers.PLOTLY_FRAMES
            results[peer] |= drive(browser, work / peer, model, driver, rows)
    return results


def build_rows(cold, warm):
    return {"cold build, s": cold.seconds, "prose edit, s": warm.seconds, "peak memory, MB": cold.megabytes}


def report(name, results):
    def ratio(measure, peers):
        theirs = [results[peer][measure] for peer in peers if measure in results.get(peer, {})]
        return f"{results['Sweepbook'][measure] / min(theirs):.3f}" if theirs else ""

    rows = [
        [
            measure,
            *(f"{float(f'{each[measure]:.3g}'):g}" if measure in each else "" for each in results.values()),
            ratio(measure, PANELS),
            ratio(measure, ["Plotly frames"]),
        ]
        for measure in results["Sweepbook"]
    ]
    print_table([name, *results, "÷ the better Panel", "÷ Plotly frames"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="*", metavar="MODEL", help=f"any of {', '.join(MODELS)}")
    parser.add_argument("--quick", action="store_true", help="only Panel as a peer, and six of the models")
    parser.add_argument("--rows", default=",".join(ROWS), help="what to measure (default: %(default)s)")
    options = parser.parse_args()
    rows = options.rows.split(",")
    if unknown := set(rows) - set(ROWS) | set(options.models) - set(MODELS):
        parser.error(f"no such row or model: {', '.join(unknown)}")
    with chromium() as browser:
        for name in options.models or (QUICK_MODELS if options.quick else MODELS):
            with tempfile.TemporaryDirectory() as work:
                report(name, race(browser, name, Path(work), rows, options.quick))


if __name__ == "__main__":
    main()
