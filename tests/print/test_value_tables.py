"""Values that are tables or complex numbers, on the site and in print."""

import csv
import io
import zipfile
from xml.etree import ElementTree

import pytest
from support import axe_violations, served, slide, write_files

from sweepbook import BookError, build
from sweepbook.book import read_book
from sweepbook.prose.numerals import context_at
from sweepbook.publish.export.epub import make_epub

MODEL = r"""
from sweepbook import Slider, Value, View, illustration

@illustration("powers", n=Slider(1, 3, default=2), z=Value(format=".0f"), rows=Value("Powers", format=".1f"))
def powers(n):
    rows = [("name", "power $z^k$")] + [(f"<b>{k}</b>", (1 + 1j) ** k) for k in range(1, n + 1)]
    return View(values={"z": (1 + 1j) ** n, "rows": rows, "half": n / 2})
"""
PAGE = r"""
# Powers

/// illustration | model:powers
It is {{ z }}, and its square is $\val{z}^2$.

{{ rows }}

/// readouts
///
///

{{ powers.rows:.2f @ n=1 }}
"""
ROWS = [["<b>1</b>", "1.0 + 1.0i"], ["<b>2</b>", "0.0 + 2.0i"], ["<b>3</b>", "−2.0 + 2.0i"]]


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path, {"model.py": MODEL, "content/index.md": PAGE})


def spaced(texts):
    return [text.replace("\u00a0", " ") for text in texts]


@pytest.fixture
def site(folder):
    with served(build(folder, strict=True).out) as url:
        yield url


def test_a_table_and_a_complex_number_follow_the_controls(site, visit):
    page = visit(site)

    def rows(table):
        return [spaced(row.locator("th, td").all_inner_texts()) for row in table.locator("tbody tr").all()]

    in_prose, in_readouts, fixed = page.locator(".value-table table").all()
    assert rows(in_prose) == rows(in_readouts) == ROWS[:2]
    slide(page, "powers", "n", 2)
    in_prose.locator("tbody tr").nth(2).wait_for()
    assert rows(in_prose) == rows(in_readouts) == ROWS
    assert rows(fixed) == [["<b>1</b>", "1.00 + 1.00i"]]
    assert in_prose.locator("thead .katex").is_visible()
    assert spaced(page.locator("p [data-value='z']").all_inner_texts()) == ["−2 + 2i", "(−2 + 2i)"]
    assert page.locator(".readout:has(button)").evaluate_all("all => all.map(r => r.dataset.name)") == [
        "half"
    ]
    assert axe_violations(page) == []
    with page.expect_download() as download:
        page.locator("[data-tool='download.values']").dispatch_event("click")
    first, *_, last = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert (last["z (real)"], last["rows [row 3, power $z^k$] (imaginary)"]) == ("-2", "2")
    assert first["rows [row 3, name]"] == ""


def test_they_are_printed(folder, epubcheck):
    made, warnings = make_epub(read_book(folder))
    (folder / "book.epub").write_bytes(made)
    epubcheck(folder / "book.epub")
    archive = zipfile.ZipFile(io.BytesIO(made))
    page = ElementTree.fromstring(
        archive.read(next(name for name in archive.namelist() if "chapter" in name))
    )
    rows = page.find(".//*[@class='table value-table']").findall(".//{*}tbody/{*}tr")
    assert ([spaced(cell.text for cell in row) for row in rows], warnings) == (ROWS[:2], [])


def test_a_table_cannot_stand_in_a_formula(folder):
    (folder / "content/index.md").write_text(PAGE.replace(r"\val{z}", r"\val{rows}"))
    with pytest.raises(BookError, match=r"index\.md:5: 'rows' is a table"):
        build(folder)


@pytest.mark.parametrize(
    ("tex", "bracketed"),
    [
        ("a = V", False),
        (r"\frac{V}{2}", False),
        ("a = V + b", False),
        ("a = V x", True),
        ("1 - V", True),
        ("V^2", True),
    ],
)
def test_a_complex_number_is_bracketed_where_it_would_be_misread(tex, bracketed):
    setting = context_at(tex, tex.index("V"), tex.index("V") + 1)
    assert ("(" in setting.tex("1\u00a0+\u00a02i")) == bracketed
    assert r"1+2\mathrm{i}" in setting.tex("1\u00a0+\u00a02i")
