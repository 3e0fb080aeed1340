from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ch13.skill import BadInput
from ch13.skill.dates import are_dates, read_dates
from ch13.skill.table import read_table

DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%Y", "%d %B %Y", "%B %d, %Y"]
DAYS += ["%A, %B %d, %Y", "%d%b%Y"]
CLOCKS = [" %H:%M:%S", "T%H:%M:%S.000", ", %I:%M:%S %p"]
moments = st.datetimes(datetime(1800, 1, 1), datetime(2200, 1, 1)).map(
    lambda moment: moment.replace(microsecond=0, tzinfo=UTC)
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(moments, min_size=1, max_size=4), st.sampled_from(DAYS), st.sampled_from(CLOCKS))
def test_dates_are_read_rightly_unless_day_and_month_could_swap(column, day, clock):
    cells = [moment.strftime(day + clock) for moment in column]
    assert are_dates(cells)
    either_order = day in DAYS[2:5] and all(each.day <= 12 for each in column)
    if either_order and any(each.day != each.month for each in column):
        with pytest.raises(BadInput, match="whether the day or the month comes first"):
            read_dates(cells, range(4), "a.csv")
    else:
        assert read_dates(cells, range(4), "a.csv") == column


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-09-12", "2024-09-13T08:00+02:00"),
        ("20240912", "202409130600"),
        ("12th September 2024", "13th September 2024 6:00 a.m."),
        ("2024-09-11 24:00", "2024-09-13 06:00:00 UTC"),
        ("9/12/2024", "9/13/2024 6:00"),
        ("12.9.2024", "13.9.2024 06:00:00,0"),
        ('"Sept. 12, 2024"', '"SEP 13, 2024 6:00am"'),
    ],
)
def test_a_later_row_settles_the_spelling_of_a_table(tmp_path, cells):
    (tmp_path / "a.csv").write_text("t;x\n{};1\n{};2\n".format(*cells))
    table = read_table(tmp_path / "a.csv", ["t", "x"], dates=True)
    assert table.values.tolist() == [[0, 1], [1.25, 2]]
    assert table.origin == datetime(2024, 9, 12, tzinfo=UTC)


@pytest.mark.parametrize("cell", ["2024", "1.5", "1.234.567,5", "1 234 567", "1.234.567", "1e-3", "-0.5"])
def test_a_number_is_no_date(cell):
    assert not are_dates([cell])


def test_a_count_that_only_starts_like_a_date_stays_a_number():
    assert not are_dates(map(str, range(200_001, 200_020)))


@pytest.mark.parametrize("spelling", ["%Y-%m", "%Y%m", "%m/%Y", "%b %Y", "%B-%Y"])
def test_a_month_is_its_first_day(spelling):
    months = [datetime(2023, 12, 1, tzinfo=UTC), datetime(2024, 1, 1, tzinfo=UTC)]
    cells = [month.strftime(spelling) for month in months]
    assert are_dates(cells)
    assert read_dates(cells, [2, 3], "a.csv") == months


def test_an_offset_after_utc_is_ahead_of_it():
    (moment,) = read_dates(["13 Jan 2024 01:00 UTC+1"], [2], "a.csv")
    assert moment == datetime(2024, 1, 13, tzinfo=UTC)


@pytest.mark.parametrize(
    "cell", ["20240132", "20241315", "2024-13-01", "2024-01-20 10:00 CST", "20/01/24", "2024"]
)
def test_one_cell_that_is_no_certain_date_is_named(cell):
    cells = [f"202401{day:02}" for day in range(1, 20)] + [cell]
    assert are_dates(cells)
    with pytest.raises(BadInput, match=f"line 21: “{cell}”"):
        read_dates(cells, range(2, 22), "a.csv")
