import pytest
from support import ROOT, axe_violations, served, settle

from sweepbook import build, diff
from sweepbook.book import read_book
from sweepbook.model.marks import KINDS
from sweepbook.sweep.batch import Options

GALLERY = ROOT / "gallery"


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
    assert {mark.kind for layout in layouts for mark in layout.marks} == set(KINDS)
    assert {"category" if a.categories else a.scale.kind for a in axes} == {
        "linear",
        "log",
        "symlog",
        "category",
    }
    assert {len(sweep.panels) for sweep in book.sweeps.values()} >= {1, 2, 3, 4}


@pytest.mark.parametrize("name", ["1-statistics.html", "3-economics.html", "6-physics.html"])
def test_its_figures_are_accessible(site, visit, name):
    page = visit(site + name)
    for illustration in page.locator(".illustration").all():
        settle(page, illustration.get_attribute("id"))
    assert axe_violations(page) == []


def test_a_checkbox_takes_a_mark_out_of_the_legend(site, visit):
    page = visit(site + "1-statistics.html")
    settle(page, "correlation")
    page.get_by_role("checkbox", name="Show a sample").uncheck()
    page.locator("#correlation .legend").get_by_text("sample").wait_for(state="detached")
    assert page.locator("#correlation .legend li").all_text_contents() == ["density", "principal axes"]
