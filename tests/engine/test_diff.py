import json
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, files_of, heat_book

from sweepbook import Line, Panel, Slider, View, diff, illustration
from sweepbook.cli import main
from sweepbook.sweep.compare import compare
from sweepbook.sweep.run import sweep
from sweepbook.sweep.tables import table_text


def test_this_books_tables_are_the_approved_ones():
    assert [str(change) for change in diff(ROOT)] == []


def table(model):
    return json.loads(table_text(sweep(illustration("demo", n=Slider(0, 2))(model))))


def curve(y, **panel):
    return table(lambda n: View(Panel(Line(np.arange(len(y)), y), **panel)))


def values(*items):
    return table(lambda n: View(values={"v": items[n]}))


@given(
    st.integers(0, 999),
    st.sampled_from([3, 40, 400, 100_000]),
    st.integers(-20, 20),
    st.sampled_from([0, 1e4]),
)
def test_a_curve_may_differ_by_round_off_but_no_more(seed, length, exponent, offset):
    random = np.random.default_rng(seed)
    y = (random.normal(size=length).cumsum() + offset) * 10.0**exponent
    old, moved = curve(y), y.copy()
    moved[random.integers(length)] += 0.01 * np.ptp(y)
    assert compare(old, curve(y * (1 + 1e-14 * random.normal(size=length)))) == []
    for changed in (
        moved,
        y[::-1],
        y.max() + y.min() - y,
        np.where(np.arange(length) == 1, np.nan, y),
        y[1:],
    ):
        assert [change.states for change in compare(old, curve(changed))] == [3]


def test_a_change_shows_in_the_visible_part_of_a_diverging_curve():
    y = 0.1 * 2.0 ** np.arange(61)
    assert compare(curve(y, y_range=(0, 1)), curve(y + 0.01 * (y == 0.2), y_range=(0, 1)))


@pytest.mark.parametrize(
    ("old", "new", "moved"),
    [
        ((1.0, 2.0, 3.0), (1.0000005, 2.0, 3.0), 0),
        ((1.0, 2.0, 3.0), (1.00001, 2.0, 3.1), 2),
        ((1.0, 1e-17, 0.0), (1.0, -3e-16, 1e-16), 0),
        ((1e-19, 2e-19, 3e-19), (1e-19, 2e-19, 3.1e-19), 1),
        ((1e17, 1.0, 2.0), (1e17, 1.1, 2.0), 1),
        ((np.nan, np.inf, 1.0), (np.nan, np.inf, 1.0), 0),
        ((np.nan, np.inf, 1.0), (0.0, -np.inf, np.nan), 3),
        (("a", "b", "c"), ("a", "b", "d"), 1),
        ((1.0, 1.0, 1.0), (1.0, 1.0, 1.0000001), 0),
        ((True, True, False), (True, False, False), 1),
    ],
)
def test_which_values_count_as_moved(old, new, moved):
    assert sum(change.states for change in compare(values(*old), values(*new))) == moved


def edit(book, old, new):
    (book / "heat.py").write_text((book / "heat.py").read_text().replace(old, new))


def test_a_changed_model_fails_until_it_is_approved(tmp_path, capsys):
    book = heat_book(tmp_path)
    assert main(["diff", str(book)]) == 1
    assert "cooling.json is missing" in capsys.readouterr().out
    assert (main(["diff", str(book), "--update"]), main(["diff", str(book)])) == (0, 0)
    edit(book, '"kept": kept', '"kept": kept * (0.5 if mode == 2 and t > 0 else 1)')
    approved = files_of(book / "tests")
    assert main(["diff", str(book)]) == 1
    worst = "t=0.005, mode=2: 0.820868717 -> 0.410434359"
    expected = f"cooling: value kept changed in 100 of 303 states; worst at {worst}"
    assert expected in capsys.readouterr().out
    assert files_of(book / "tests") == approved
    assert (main(["diff", str(book), "--update"]), main(["diff", str(book)])) == (0, 0)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("step=0.005", "step=0.01", "'t' had 101 stops and has 51"),
        ("default=0.2", "default=0.1", "the default of 't' changed"),
        ('label="now"', 'label="then"', "label 'now' -> 'then'"),
        ("np.sin", "np.cos", "panel 1, mark 1 ('now') changed"),
        ('{"kept"', '{"left"', "value kept is gone"),
        ('"cooling"', '"renamed"', "cooling.json is left over"),
    ],
)
def test_each_kind_of_change_is_named(tmp_path, old, new, words):
    book = heat_book(tmp_path, **{"tests/tables/notes.json": "{}"})
    diff(book, update=True)
    edit(book, old, new)
    assert words in "\n".join(map(str, diff(book, update=True)))
    assert diff(book) == []
    assert len(files_of(book / "tests")) == 2


def test_a_table_saved_by_another_editor_matches_and_a_damaged_one_is_named(tmp_path):
    diff(book := heat_book(tmp_path), update=True)
    file = book / "tests/tables/cooling.json"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert diff(book) == []
    file.write_text("{\n<<<<<<< HEAD\n")
    assert "damaged at line 2" in str(diff(book)[0])


def test_a_quick_edit_of_the_same_size_is_seen_though_python_wrote_bytecode(tmp_path):
    book = heat_book(tmp_path)
    env = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}

    def python(*arguments):
        return subprocess.run([sys.executable, *arguments], cwd=book, env=env, capture_output=True).returncode

    assert python("-c", "import heat") == python("-m", "sweepbook", "diff", "--update") == 0
    assert python("-m", "sweepbook", "build") == 0
    before = (book / "heat.py").stat()
    edit(book, "** 2", "** 3")
    os.utime(book / "heat.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (python("-m", "sweepbook", "diff"), python("-m", "sweepbook", "build")) == (1, 0)
    assert (book / "site/tables/cooling.json").read_bytes() != (
        book / "tests/tables/cooling.json"
    ).read_bytes()
