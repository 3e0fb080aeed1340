"""After any move a figure is what a fresh page draws, and every painter draws it alike."""

import random
from pathlib import Path

import pytest
from drawn_panels import differing, move, painted, pixels, wait_for_state, without_plotly
from support import ROOT, served, write_files

from sweepbook import build
from sweepbook.book import read_book
from sweepbook.publish.first_picture import has_axes
from sweepbook.sweep.batch import Options

MIXED = Path(__file__).with_name("mixed_marks.py")
SEEDS = range(5)
RUN = 6
MOST_DIFFERING_PIXELS = 12


@pytest.fixture(scope="module", params=["mixed", "chapter", "gallery"])
def pages(request, tmp_path_factory):
    """The URL of each page of a book, with the grid of each of its illustrations that has marks."""
    root = {"chapter": ROOT, "gallery": ROOT / "gallery"}.get(request.param)
    if not root:
        blocks = "".join(f"\n/// illustration | mixed:mixed_{seed}\n///\n" for seed in SEEDS)
        files = {"mixed.py": MIXED.read_text(encoding="utf-8"), "content/index.md": f"# Mixed\n{blocks}"}
        root = write_files(tmp_path_factory.mktemp("mixed"), files)
    site = build(root, out=tmp_path_factory.mktemp("marks") / "site").out
    sweeps = [each for each in read_book(root, Options()).sweeps.values() if any(map(has_axes, each.panels))]
    texts = {page.name: page.read_text(encoding="utf-8") for page in sorted(site.glob("*.html"))}
    grids = {name: {s.id: s.grid for s in sweeps if f'id="{s.id}"' in text} for name, text in texts.items()}
    assert {id for own in grids.values() for id in own} == {each.id for each in sweeps}
    with served(site) as url:
        yield {url + name: own for name, own in grids.items() if own}


def step(page, id, grid, state, axis, rng, **options):
    """Move one control alone to another stop, and return the new state."""
    stop = rng.choice([stop for stop in range(grid.shape[axis]) if stop != state[axis]] or [0])
    state = (*state[:axis], stop, *state[axis + 1 :])
    move(page, id, grid.names[axis], stop)
    wait_for_state(page, id, state, **options)
    return state


def link(url, grids, states):
    return f"{url}?" + "&".join(grid.query(id, states[id]) for id, grid in grids.items())


def test_each_control_alone_and_a_run_of_moves_draw_what_a_fresh_page_draws(pages, visit):
    rng = random.Random(0)
    for url, grids in pages.items():
        page, states = visit(url), {id: grid.default for id, grid in grids.items()}
        most = max(len(grid.shape) for grid in grids.values())
        for turn in range(most + 1):
            moved = {id: grid for id, grid in grids.items() if grid.shape and turn <= len(grid.shape)}
            drawn = {}
            for id, grid in moved.items():
                wait_for_state(page, id, states[id])
                alone = turn < len(grid.shape)
                for axis in [turn] if alone else rng.choices(range(len(grid.shape)), k=RUN):
                    states[id] = step(page, id, grid, states[id], axis, rng)
                drawn[id] = painted(page, id)
            fresh = visit(link(url, moved, states))
            for id, grid in moved.items():
                wait_for_state(fresh, id, states[id])
                assert len(drawn[id]) > 8
                assert drawn[id] == painted(fresh, id), (id, grid.describe(states[id]))
            fresh.close()


def test_plotly_draws_what_the_first_picture_showed_before_and_after_moves(pages, visit):
    rng = random.Random(1)
    for number, (url, grids) in enumerate(pages.items()):
        screen = {"viewport": {"width": (1280, 380)[number % 2], "height": 1800}}
        still = visit(url, java_script_enabled=False, **screen)
        early, full = visit(url, before=without_plotly, **screen), visit(url, **screen)
        for id, grid in grids.items():
            panels, state = f"[id='{id}'] .panels", grid.default
            wait_for_state(full, id, state)
            assert differing(pixels(still, panels), pixels(full, panels)) <= MOST_DIFFERING_PIXELS, id
            wait_for_state(early, id, state, plotly=False)
            for axis in range(len(grid.shape)):
                state = step(early, id, grid, state, axis, rng, plotly=False)
                move(full, id, grid.names[axis], state[axis])
                wait_for_state(full, id, state)
            assert early.locator(".plot-area .js-plotly-plot").count() == 0
            found = differing(pixels(early, panels), pixels(full, panels))
            assert found <= MOST_DIFFERING_PIXELS, (id, grid.describe(state))
        for page in (still, early, full):
            page.close()


STILL = """
from sweepbook import Bars, Checkbox, Points, Panel, View, illustration

@illustration("still", on=Checkbox(default=True))
def still(on):
    return View(Panel(Bars([1, 2], [3, 4]), Points(1.5, 3.5, color="ink") if on else None, y_range=(0, 5)))
"""


def test_the_comparison_sees_a_single_missing_point(visit, tmp_path):
    files = {"one.py": STILL, "content/index.md": "# One\n\n/// illustration | one:still\n///\n"}
    page = visit((build(write_files(tmp_path, files)).out / "index.html").as_uri())
    wait_for_state(page, "still", [1])
    before = painted(page, "still"), pixels(page, ".panels")
    move(page, "still", "on", 0)
    wait_for_state(page, "still", [0])
    assert painted(page, "still") != before[0]
    assert differing(pixels(page, ".panels"), before[1]) > 2 * MOST_DIFFERING_PIXELS
