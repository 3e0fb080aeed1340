"""What authors hand over as data and as values: masked arrays, quantities, tables and complex numbers."""

import json
from collections import namedtuple
from datetime import UTC, date, datetime
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pint
import pytest
import xarray as xr

from sweepbook import (
    Band,
    BookError,
    Choice,
    Claim,
    ErrorBars,
    Line,
    Panel,
    Slider,
    Value,
    View,
    illustration,
)
from sweepbook.model.arrays import DATE, read_numbers
from sweepbook.model.values import ValueTable
from sweepbook.sweep.packing import unpack
from sweepbook.sweep.run import sweep
from sweepbook.sweep.tables import flat_values, table_text

UNITS = pint.UnitRegistry()
MASKED = np.ma.masked_equal([12, -1, 14], -1)
DAY = 86_400_000
nan = np.nan


@pytest.mark.parametrize(
    ("data", "expected", "names", "unit"),
    [
        (MASKED, [12, nan, 14], (), ""),
        (list(MASKED), [12, nan, 14], (), ""),
        ([MASKED, MASKED], [[12, nan, 14]] * 2, (), ""),
        (np.ma.masked, nan, (), ""),
        (np.ma.array(["a", "b"], mask=[1, 0]), [nan, 0], ("b",), ""),
        ([1, None, pd.NA, Decimal("0.5"), Fraction(1, 4)], [1, nan, nan, 0.5, 0.25], (), ""),
        (pd.array([3, None], dtype="Int64"), [3, nan], (), ""),
        (pd.Series([True, None], dtype="boolean"), [1, nan], (), ""),
        (pd.Series(["b", None, "a", "b"]), [0, nan, 1, 0], ("b", "a"), ""),
        (pd.Categorical(["b", "a"]), [0, 1], ("b", "a"), ""),
        (pd.DataFrame({"a": [1, 2], "b": [3.0, None]}), [[1, 3], [2, nan]], (), ""),
        (iter(range(2)), [0, 1], (), ""),
        ({"a": 1, "b": 2}.keys(), [0, 1], ("a", "b"), ""),
        ("word", 0, ("word",), ""),
        ([], [], (), ""),
        (xr.DataArray([1, 2], attrs={"units": "K"}), [1, 2], (), ""),
        (xr.DataArray([1, 2] * UNITS.cm), [1, 2], (), "centimeter"),
        (UNITS.Quantity(MASKED, "m"), [12, nan, 14], (), "meter"),
        ([1 * UNITS.m, 50 * UNITS.cm], [1, 0.5], (), "meter"),
        ([[1] * UNITS.m, [50] * UNITS.cm], [[1], [0.5]], (), "meter"),
        (np.array(["1970-01-02", "NaT"], "M8[D]"), [DAY, nan], (), DATE),
        ([date(1970, 1, 3), None], [2 * DAY, nan], (), DATE),
        (datetime(1970, 1, 2, tzinfo=UTC), DAY, (), DATE),
        (pd.date_range("1970-01-02", periods=2, tz="Asia/Tokyo"), [DAY, 2 * DAY], (), DATE),
    ],
)
def test_data_is_read_with_its_gaps_and_its_unit(data, expected, names, unit):
    read = read_numbers(data, "y")
    np.testing.assert_array_equal(read.array, np.array(expected, dtype=float), strict=True)
    assert read[1:] == (names, unit)


def swept(items, *claims, **declared):
    made = illustration("demo", *claims, n=Slider(0, len(items) - 1), v=Value(**declared))
    return sweep(made(lambda n: View(values={"v": items[n]})))


def shown(item, **declared):
    return swept([item, item], **declared).text("v").at((0,)).replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("item", "declared", "text"),
    [
        (MASKED[1], {}, "undefined"),
        (MASKED[1:2], {}, "undefined"),
        (MASKED[:1], {}, "12"),
        (pd.NaT, {}, "undefined"),
        (xr.DataArray([1.0, 2.0]).mean(), {}, "1.50"),
        (xr.DataArray([True]).all(), {}, "yes"),
        (pd.Series([2.5]), {}, "2.50"),
        (Decimal("2.5"), {}, "2.50"),
        (np.float32(0.5), {}, "0.500"),
        (150 * UNITS.cm, {"unit": "m"}, "1.50 m"),
        (150 * UNITS.cm / UNITS.m, {}, "1.50"),
        (3 - 4j, {}, "3.00 − 4.00i"),
        (np.complex64(3 + 4j), {"unit": "Ω", "format": ".1f"}, "(3.0 + 4.0i) Ω"),
        (np.exp(1j * np.pi), {}, "−1.00 + 0i"),
        (1 - 1e-4j, {"format": ".2f"}, "1.00 + 0.00i"),
        (1 + 2e-5j, {}, "1.00 + 2.00 × 10⁻⁵ i"),
        (complex(nan, 1), {}, "undefined"),
        (1e-9, {"floor": 1e-9, "format": ".0e", "unit": "m"}, "less than 1 × 10⁻⁹ m"),
        (2e-9, {"floor": 1e-9, "format": ".0e"}, "2 × 10⁻⁹"),
        ([["n", "p"], [1, 0.5], [2, None]], {"format": ".1f"}, "n, p; 1, 0.5; 2, —"),
        ([{"n": 1000, "p": 0.5}], {"format": {"n": ",d", "p": ".0%"}}, "n, p; 1,000, 50%"),
    ],
)
def test_how_a_value_is_shown(item, declared, text):
    assert shown(item, **declared) == text


def test_a_count_stays_whole_beside_an_undefined_state():
    assert swept([1048577, None]).text("v").items() == ["1048577", "undefined"]


FIT = ValueTable(("term", "size"), (("x", 1.5), ("y", None)))
Row = namedtuple("Row", "term size")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([("term", "size"), ("x", 1.5), ("y", nan)], FIT),
        ([{"term": "x", "size": 1.5}, {"term": "y"}], FIT),
        ([Row("x", 1.5), Row("y", None)], FIT),
        ({"term": ["x", "y"], "size": np.ma.array([1.5, 0], mask=[0, 1])}, FIT),
        (pd.DataFrame({"term": ["x", "y"], "size": [1.5, nan]}, index=[7, 2]), FIT),
        (pd.DataFrame({"term": ["x", "y"], "size": [1.5, nan]}).set_index("term"), FIT),
        (pd.Series([1.5, nan], pd.Index(["x", "y"], name="term"), name="size"), FIT),
        (np.array([("x", 1.5), ("y", nan)], [("term", "U1"), ("size", float)]), FIT),
        ({"x": 1.5, "y": None}, FIT._replace(headings=())),
        (np.eye(2, dtype=int), ValueTable((), ((1, 0), (0, 1)))),
        (pd.DataFrame({"a": [1]}, index=["r"]), ValueTable(("", "a"), (("r", 1),))),
        (pd.DataFrame({"day": pd.to_datetime(["2020-01-02"])}), ValueTable(("day",), (("2020-01-02",),))),
        (pd.DataFrame(columns=["a"]).reset_index(drop=True), ValueTable(("a",), ())),
        ([], ValueTable((), ())),
    ],
)
def test_anything_laid_out_as_a_table_is_one(given, expected):
    assert swept([given, given]).values["v"].pool == [expected]


@pytest.mark.parametrize(
    ("item", "declared", "words"),
    [
        (2 * UNITS.m, {}, "'v' is in meter. Declare the unit"),
        (2 * UNITS.m, {"unit": "s"}, "cannot be converted to s"),
        ([[1, 2], [3]], {}, "'v' is a table, but its rows have from 1 to 2 cells"),
        ({"a": [1], "b": [1, 2]}, {}, "its columns differ in length"),
        (np.zeros((100, 100)), {}, "10,000 cells, and the limit is 2,000"),
        ([[1, [2, 3]]], {}, "a cell is list"),
        ([{"size": 1}], {"format": {"szie": ".1f"}}, "Did you mean 'size'"),
        ([1, 2], {}, "a table is a list of rows"),
    ],
)
def test_a_value_that_cannot_be_shown_is_named(item, declared, words):
    with pytest.raises(BookError, match="at n=0") as caught:
        shown(item, **declared)
    assert words in str(caught.value)


def test_a_spreadsheet_gets_a_column_for_each_part():
    def columns(*items):
        return {name: column.items() for name, column in flat_values(swept(items)).items()}

    assert columns(1 + 2j, 3.5) == {"v (real)": [1, 3.5], "v (imaginary)": [2, 0]}
    assert columns([["a"], [1.5]], [["a"], [2], [3]]) == {"v [row 1, a]": [1.5, 2], "v [row 2, a]": [None, 3]}


@pytest.mark.parametrize(
    ("items", "declared", "expected"),
    [
        ([1.7e9 + 0.25, 1.7e9 + 0.5], {}, [1700000000.25, 1700000000.5]),
        ([12345678901.0, 1.0], {}, [12345678901, 1]),
        ([np.pi, 1.0], {"format": ".12f"}, [3.14159265359, 1]),
        ([np.pi, 1.0], {}, [3.14159265, 1]),
    ],
)
def test_a_table_keeps_the_digits_that_tell_states_apart_or_that_the_page_shows(items, declared, expected):
    assert json.loads(table_text(swept(items, **declared)))["values"]["v"]["data"] == expected


def test_a_claim_can_read_complex_numbers_and_tables():
    assert swept([1j, 2j], Claim("It turns", lambda table: table.change("v", "n").imag >= 0)).claims
    assert swept([[[1]], [[2]]], Claim("It is 2", lambda table: table.at("v", n=1).rows[0][0] == 2)).claims


@pytest.mark.parametrize(
    "marks",
    [
        lambda n: [Line([0, 1], [1, 2] * UNITS.m), Line([0, 1], [100, 200] * UNITS.cm)],
        lambda n: Line([0, 1], [1, 2] * [UNITS.m, UNITS.cm][n]),
        lambda n: Band([0, 1], [1, 2] * UNITS.m, [300, 400] * UNITS.cm),
    ],
)
def test_an_axis_has_one_unit(marks):
    with pytest.raises(BookError, match="the y axis has numbers in meter and in centimeter"):
        sweep(illustration("demo", n=Slider(0, 1))(lambda n: View(Panel(marks(n)))))


def test_a_control_may_change_the_unit_together_with_the_label():
    def model(unit):
        return View(Panel(Line([0, 1], ([1, 2] * UNITS.m).to(unit)), y_label=unit))

    series = sweep(illustration("demo", unit=Choice(["m", "cm"]))(model)).panels[0].series[0, 1]
    assert [unpack(packed).tolist() for packed in series.packed.items()] == [[1, 2], [100, 200]]


def test_error_bars_take_their_error_in_any_unit():
    assert ErrorBars([0], [2] * UNITS.m, [50] * UNITS.cm).low.tolist() == [1.5]
