import pytest
from support import ROOT, axe_violations, plotted, served, settle, slide

from sweepbook import build, diff
from sweepbook.book import read_book
from sweepbook.draw.plotly import marks_json
from sweepbook.model.marks import CHANNELS
from sweepbook.sweep.batch import Options

GALLERY = ROOT / "gallery"
PAGES = {
    "1-statistics.html": ["intervals", "correlation"],
    "2-signals.html": ["harmonics", "resonance"],
    "3-economics.html": ["tax", "loan", "industries"],
    "4-learning.html": ["training"],
}
# What Plotly really painted for each trace, whatever it was asked for.
PAINTED = """graph => graph._fullData.map(({ uid, type }) => {
    const group = [...graph.querySelectorAll(".trace, .hm, .contour")].find((each) => {
        const datum = each.__data__;
        return (datum[0] ?? datum).trace.uid === uid;
    });
    const shapes = [...(group?.querySelectorAll("path, image, text") ?? [])];
    return shapes.map((each) => [each.getAttribute("d") ?? each.getAttribute("href") ?? each.textContent,
        each.getAttribute("transform"), each.getAttribute("x")].join(" ")).join("").trim();
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with served(build(GALLERY, out=tmp_path_factory.mktemp("gallery"), strict=True, cache=False).out) as url:
        yield url


@pytest.fixture(scope="module")
def book():
    return read_book(GALLERY, Options(cache=False))


def test_the_gallery_matches_its_approved_tables():
    assert diff(GALLERY) == []


def test_it_shows_every_mark_axis_and_number_of_panels(book):
    layouts = [
        scene.layout for each in book.drawings.values() for scene in each.scenes(each.sweep.grid.default)
    ]
    axes = [axis for layout in layouts for axis in (layout.x, layout.y)]
    assert {mark.kind for layout in layouts for mark in layout.marks} == {*CHANNELS, "plotly"}
    assert {"category" if a.categories else a.scale.kind for a in axes} == {
        "linear",
        "log",
        "symlog",
        "category",
    }
    assert {len(sweep.panels) for sweep in book.sweeps.values()} == {1, 2, 3, 4}


def painted(page, id, panel):
    return page.locator(f"#{id} .js-plotly-plot").nth(panel).evaluate(PAINTED)


@pytest.mark.parametrize("name", PAGES)
def test_every_mark_is_painted_and_is_painted_anew_when_its_numbers_move(site, book, visit, name):
    page = visit(site + name)
    for id in PAGES[name]:
        drawing = book.drawings[id]
        grid = drawing.sweep.grid
        axis = next(axis for axis, control in enumerate(grid.controls) if control.kind == "slider")
        moved = tuple(stop - 2 * (place == axis) for place, stop in enumerate(grid.default))
        settle(page, id)
        before = [painted(page, id, panel) for panel in range(len(drawing.layouts))]
        slide(page, id, grid.names[axis], moved[axis])
        page.wait_for_function(
            "([id, state]) => sweepbook.illustrations.some("
            "(each) => each.id === id && String(each.shown) === String(state))",
            arg=[id, moved],
        )
        for panel, (old, new) in enumerate(
            zip(drawing.scenes(grid.default), drawing.scenes(moved), strict=True)
        ):
            after = painted(page, id, panel)
            assert all(before[panel])
            assert all(after)
            trace = 0
            for mark, was, now in zip(marks_json(new.layout), old.arrays, new.arrays, strict=True):
                differs = [a.tobytes() for a in was] != [a.tobytes() for a in now]
                assert (after[trace] != before[panel][trace]) == differs or old.layout != new.layout, mark
                trace += len(mark["traces"])
    assert axe_violations(page) == []


@pytest.mark.parametrize("name", ["2-signals.html", "3-economics.html"])
def test_plotly_puts_its_axes_where_the_first_picture_had_them(site, visit, name):
    """Compared by the centre of each tick's label, in panels that are near their natural size."""
    centres = """(plots, selector) => plots.map((plot) => [...plot.querySelectorAll(selector)].map((text) => {
        const [box, outer] = [text, plot].map((each) => each.getBoundingClientRect());
        return [text.textContent, box.x + box.width / 2 - outer.x, box.y + box.height / 2 - outer.y];
    }))"""
    url, plots = site + name, ".panels:not(.of-1) .plot"
    still = visit(url, java_script_enabled=False).locator(plots).evaluate_all(centres, "text")
    page = visit(url)
    for id in PAGES[name]:
        settle(page, id)
    for first, ticks in zip(
        still, page.locator(plots).evaluate_all(centres, ".xtick text, .ytick text"), strict=True
    ):
        assert len(ticks) >= 6
        for text, x, y in ticks:
            assert any(text == t and abs(x - a) < 5 and abs(y - b) < 5 for t, a, b in first), text


def test_a_checkbox_takes_a_mark_away_and_a_3d_figure_follows_its_slider(site, visit):
    page = visit(site + "1-statistics.html")
    settle(page, "correlation")
    page.get_by_role("checkbox", name="Show a sample").uncheck()
    page.locator("#correlation .legend").get_by_text("sample").wait_for(state="detached")
    assert [trace["name"] for trace in plotted(page, "correlation", 1)][-2:] == ["density", "principal axes"]

    settle(page, "bell")
    page.locator("#bell canvas").first.wait_for()
    slide(page, "bell", "rho", 4)
    page.locator("#bell .sentence").get_by_text("0.159").wait_for()
    (surface,) = plotted(page, "bell")
    assert (surface["type"], surface["z"][20][20]) == ("surface", pytest.approx(0.159155, rel=1e-4))
