"""The digits in the table of points and in its CSV."""

import csv
import io

import numpy as np
import pytest
from support import write_files

from sweepbook import build

MODEL = """
import numpy as np
from sweepbook import Bars, Heatmap, Image, Line, Panel, Points, Slider, View, illustration

x = np.linspace(0, 6, 200)

@illustration("curves", n=Slider(1, 2))
def curves(n):
    return View(
        Panel(Line(1.7e9 + 10 * x, 101325 + 0.4 * np.sin(x), label="pressure"), y_label="$p$ <b>"),
        Panel(Line(10**x, np.sin(x), label="on logs"), x_scale="log", y_scale="log"),
        Panel(Bars(["=a", "<i>b"], [1234567, 1234571], label="votes")),
        Panel(Line(range(60), 1.3 ** np.arange(60), label="growth"), Line(x, -1e8 * x, label="debt")),
    )

@illustration("others", n=Slider(1, 2))
def others(n):
    return View(
        Panel(Heatmap([3, 1, 2], [5, 6], [[1, 2, np.nan], [4, 5, 6]], label="cells")),
        Panel(Image(np.arange(12, dtype=np.uint8).reshape(2, 2, 3))),
        Panel(Points(np.array(["2020-01-02", "2020-03-04"], "M8[D]"), [1, 2], label="days")),
    )
"""
X = np.linspace(0, 6, 200)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    page = "# Digits\n\n/// illustration | model:curves\n///\n\n/// illustration | model:others\n///\n"
    folder = write_files(tmp_path_factory.mktemp("digits"), {"model.py": MODEL, "content/index.md": page})
    return (build(folder).out / "index.html").as_uri()


def choose(page, id, item):
    page.locator(f"#{id}").get_by_role("button", name="More").click()
    page.locator(f"#{id}").get_by_text(item).click()


def downloaded(page, id):
    with page.expect_download() as download:
        choose(page, id, "Download points")
    marks = {}
    for row in csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))):
        marks.setdefault(row["mark"], []).append(row)
    return marks


def test_each_downloaded_number_is_right_to_the_step_beside_it(address, visit):
    marks = downloaded(visit(address), "curves")
    for mark, name, true, coarsest in [
        ("pressure", "x", 1.7e9 + 10 * X, 0.01),
        ("pressure", "y", 101325 + 0.4 * np.sin(X), 1e-4),
        ("on logs", "x", 10**X, 1e-3 * 10**X),
        ("on logs", "y", np.sin(X), 1e-3),
        ("growth", "y", 1.3 ** np.arange(60), 1e-5 * 1.3 ** np.arange(60)),
        ("debt", "y", -1e8 * X, 1e5),
    ]:
        numbers, steps = (
            np.array([float(row[c]) for row in marks[mark]]) for c in (name, f"{name}_rounded_to")
        )
        assert np.all(np.abs(numbers - true) <= 0.501 * steps), mark
        assert np.all(steps <= coarsest), mark
    assert [(row["x"], row["y"], row["y_rounded_to"]) for row in marks["votes"]] == [
        ("'=a", "1234567", ""),
        ("<i>b", "1234571", ""),
    ]
    assert marks["debt"][-1]["y"] == "-6e+8"


def test_a_grid_has_a_row_for_each_cell_and_a_date_is_written_as_one(address, visit):
    cells, pixels, days = downloaded(visit(address), "others").values()
    assert sorted(row["x"] + row["y"] + row["z"] for row in cells) == [
        "152",
        "165",
        "25",
        "266",
        "351",
        "364",
    ]
    assert sorted(tuple(row[c] for c in ("x", "y", "red", "green", "blue")) for row in pixels)[:2] == [
        ("0", "0", "0", "1", "2"),
        ("0", "1", "6", "7", "8"),
    ]
    assert [row["x"] for row in days] == ["2020-01-02", "2020-03-04"]


def test_the_table_shows_the_same_digits(address, visit):
    page = visit(address)
    choose(page, "curves", "Table of points")
    table = page.locator("dialog table")
    table.locator("td").first.wait_for()
    assert table.locator("th").evaluate_all("all => all.map(sweepbook.visibleText)") == [
        "x",
        "p <b>",
        "x, rounded to",
        "p <b>, rounded to",
    ]
    second = table.locator("tbody tr").nth(1).locator("td")
    assert second.all_inner_texts() == ["1700000000.3", "101325.0121", "0.01", "0.0001"]
    page.locator("dialog select").select_option(index=2)
    assert second.all_inner_texts() == ["<i>b", "1234571"]
