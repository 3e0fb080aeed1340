"""What an author stored with commit de22e8c: book/ and its tables, a link, and the keys in words.txt.

None of it may be edited to make a test pass.
"""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import settle

from sweepbook import build, diff
from sweepbook.words import WORDS

HERE = Path(__file__).parent
LINK = (
    "index.html?decay--pin.rate=1&decay--pin.scale=linear&decay--pin.band=false"
    "&decay.rate=1.5&decay.scale=log&decay.band=true"
)


@pytest.fixture
def book(tmp_path):
    return shutil.copytree(HERE / "book", tmp_path / "book")


def test_its_tables_still_pass(book):
    assert diff(book) == []


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [
        ("y[::20], symbol", "y[::20] ** 1.1, symbol", "decay"),
        ("y=[k, tolerance]", "y=[k, 2 * tolerance]", "field"),
    ],
)
def test_its_tables_still_catch_a_change(book, before, after, changed):
    models = book / "models.py"
    models.write_text(models.read_text(encoding="utf-8").replace(before, after), encoding="utf-8")
    assert {change.illustration for change in diff(book)} == {changed}


def test_it_builds_with_its_own_templates_and_its_link_opens(book, visit):
    page = visit(f"{build(book, strict=True).out.as_uri()}/{LINK}")
    settle(page, "decay")
    expect(page.locator("#decay .sentence [data-value=left]")).to_have_text("0.25%")
    expect(page.locator("#decay .pinned-value").first).to_contain_text("1.83%")
    expect(page.locator("#decay [name=band]")).to_be_checked()
    expect(page.locator("#decay .notice")).to_be_empty()
    expect(page.locator(".own-theorem")).to_contain_text("See Abbildung 1 and a slower rate. From the model.")
    expect(page.locator("footer.own")).to_have_text("Released: A released book, 0 more")


def test_every_word_that_could_be_translated_still_can():
    assert set((HERE / "words.txt").read_text(encoding="utf-8").split()) <= WORDS.keys()
