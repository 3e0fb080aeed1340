import json
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import HEAT, ROOT, files_of, heat_book

from sweepbook import (
    Bars,
    Contour,
    Follow,
    Line,
    Panel,
    Points,
    Slider,
    Symlog,
    Value,
    View,
    diff,
    illustration,
)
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
        ((1048576, 2**60, 2), (1048577, 2**60 + 1, 2), 2),
        ((1048576.0, 1e12, np.nan), (1048577.0, 1e12 + 1, np.nan), 2),
        ((123456789.49999, 1e7, 2.5), (123456789.50001, 1e7 + 2e-9, 2.5), 0),
        ((1 + 2j, 1 + 1e-13j, 3), (1 + 2.0000001j, 1 - 1e-13j, 3), 0),
        ((6e15, 7e15, 8e15), (6e15 + 2, 7e15, 8e15), 0),
        ((1 + 2j, 1j, 3), (1 - 2j, 1j, 3j), 2),
        (("x = 0.30000000000000004", "[ 1.5  1e-17]", "-0.00"), ("x = 0.3", "[1.5 -2e-17]", "0.00"), 0),
        (("x = 0.31", "1048576 cells", "x1 = 2"), ("x = 0.3", "1048577 cells", "x2 = 2"), 3),
        (([[1.5, 1e-17]],) * 3, ([[1.5, 0.0]], [[1.5000001, 1e-17]], [[1.5, -1e-16]]), 0),
        (([["a"], [1.5]],) * 3, ([["b"], [1.5]], [["a"], [1.6]], [["a"], [1.5], [1.5]]), 3),
    ],
)
def test_which_values_count_as_moved(old, new, moved):
    assert sum(change.states for change in compare(values(*old), values(*new))) == moved


X = np.linspace(0, 1, 200)
LOG_CURVES = {
    "level at 1": np.ones(200),
    "near 1": 1 + 1e-3 * X,
    "zeros of a sine": np.abs(np.sin(np.pi * np.arange(200) / 20)),
    "a spectrum": np.abs(np.fft.rfft(np.exp(np.cos(np.arange(398) * 2 * np.pi / 398)))),
    "convergence": np.abs(1 - np.cumsum(0.5 ** np.arange(1, 201))) + 1e-17,
    "a decay that ends near round-off": 10 ** (-14.5 * X),
}


@pytest.mark.parametrize("y", LOG_CURVES.values(), ids=LOG_CURVES)
@pytest.mark.parametrize("seed", range(3))
def test_on_a_log_axis_round_off_passes_and_a_change_does_not(y, seed):
    noise = 2e-16 * y.max() * np.random.default_rng(seed).uniform(-1, 1, len(y))
    old, top = curve(y, y_scale="log"), np.argsort(y)[-3]
    assert compare(old, curve(np.abs(y + noise), y_scale="log")) == []
    assert compare(old, curve(y + noise, y_scale="log")) == []
    for changed in (1.001 * y, np.where(np.arange(len(y)) == top, y / 2, y)):
        assert compare(old, curve(changed, y_scale="log"))


@pytest.mark.parametrize("y", [10 ** (-40 * X), 10 ** (25 * X), np.exp(-90 * (X - 0.3) ** 2)])
def test_on_a_log_axis_a_smooth_tail_is_no_round_off(y):
    tail = y < 1e-14 * y.max()
    assert compare(curve(y, y_scale="log"), curve(np.where(tail, 2 * y, y), y_scale="log"))


def test_an_axis_may_be_logarithmic_in_some_states_only():
    def switching(factor):
        return table(lambda n: View(Panel(Points([1, 2], [factor, 90]), y_scale="linear" if n else "log")))

    assert [change.states for change in compare(switching(77.0), switching(77.01))] == [3]


def panel(*marks, **options):
    return table(lambda n: View(Panel(*(marks or [Line(X, X + 1)]), **options)))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (lambda: panel(x_ticks={0: "0", 1: "π"}), lambda: panel(x_ticks={0: "0", 1: "2π"}), "x ticks"),
        (lambda: panel(y_range=(0, 3)), lambda: panel(y_range=(0, 30)), "y range"),
        (lambda: panel(x_range=(1.7e9, 1.7e9 + 9)), lambda: panel(x_range=(1.7e9, 1.7e9 + 90)), "x range"),
        (panel, lambda: panel(y_range=Follow()), "y range '' -> 'follows the state'"),
        (lambda: panel(y_scale="symlog"), lambda: panel(y_scale=Symlog(0.1)), "y scale"),
        (
            lambda: panel(Contour(X, X, X + X[:, None], levels=[1])),
            lambda: panel(Contour(X, X, X + X[:, None], levels=[1.5])),
            "levels '1.0' -> '1.5'",
        ),
        (lambda: panel(Line(1.7e9 + 9 * X, X)), lambda: panel(Line(1.7e9 + 9 * X + 90, X)), "x low"),
        (
            lambda: panel(Line(1.7e9 + 9 * X, X), Points(1.7e9 + 1.5, 0)),
            lambda: panel(Line(1.7e9 + 9 * X, X), Points(1.7e9 + 2.5, 0)),
            "mark 2 changed",
        ),
        (lambda: panel(Bars([1, 2], [1048576, 3])), lambda: panel(Bars([1, 2], [1048577, 3])), "y checksum"),
    ],
)
def test_what_changes_a_figures_meaning_is_reported(old, new, words):
    assert words in "\n".join(map(str, compare(old(), new())))
    assert compare(new(), old())


def test_how_a_figure_is_dressed_is_not_reported():
    assert compare(panel(), panel(Line(X, X + 1, color="green", dash="dot"), title="New", x_label="t")) == []
    assert compare(panel(y_range=(0, 0.1 + 0.2)), panel(y_range=(0, 0.3))) == []


def test_the_report_of_a_long_text_shows_where_it_differs():
    (change,) = compare(values(*["a" * 900 + " is up"] * 3), values(*["a" * 900 + " is down"] * 3))
    assert change.detail.endswith("a is down'")
    assert len(change.detail) < 200


TRAINED = """
import numpy as np
from sweepbook import Line, Panel, Slider, Tolerance, Value, View, illustration

LOSS, ERROR, STEPS = 1.0, 1.0, 1000

@illustration("run", Tolerance(0.05), tolerance=Slider(1, 2), error=Value(tolerance=0.5))
def cooling(tolerance):
    x = np.arange(100)
    loss = np.exp(-LOSS * x / 10)
    return View(Panel(Line(x, loss), y_scale="log"), values={"error": ERROR, "loss": LOSS, "steps": STEPS})
"""


@pytest.mark.parametrize(
    ("numbers", "asked", "moved"),
    [
        ("1.02, 1.4, 1001", 1e-6, []),
        ("1.02, 3.0, 1001", 1e-6, ["value error"]),
        ("1.2, 1.4, 2000", 1e-6, ["value loss", "value steps", "panel 1, mark 1"]),
        ("1.2, 1.9, 1001", 0.3, []),
    ],
)
def test_an_illustration_and_a_value_have_tolerances_of_their_own(tmp_path, numbers, asked, moved):
    page = "/// illustration | heat:cooling\n///\n"
    diff(book := heat_book(tmp_path, **{"heat.py": TRAINED, "content/index.md": page}), update=True)
    edit(book, "1.0, 1.0, 1000", numbers)
    assert [change.quantity for change in diff(book, tolerance=asked)] == moved


def test_the_table_of_another_edition_is_not_left_over(tmp_path):
    lab = HEAT.replace('"cooling"', '"lab-rod"')
    page = "---\nprofile: lab\n---\n/// illustration | lab:cooling\n///\n"
    book = heat_book(tmp_path, **{"lab.py": lab, "content/lab.md": page})
    assert main(["diff", str(book), "--update", "--profile", "lab"]) == 0
    (book / "lab.py").write_text(lab + "import a_package_that_only_the_lab_has\n")
    (book / "tests/tables/old.json").write_bytes((book / "tests/tables/cooling.json").read_bytes())
    assert [change.illustration for change in diff(book, update=True)] == ["old"]
    (book / "lab.py").write_text(lab.replace('"lab-rod"', '"lab-" + "rod"').replace("** 2", "** 3"))
    assert diff(book, update=True) == []
    assert {change.illustration for change in diff(book, profile="lab")} == {"lab-rod"}


def test_a_table_of_format_1_is_checked_and_then_moved_on(tmp_path):
    diff(book := heat_book(tmp_path), update=True)
    file = book / "tests/tables/cooling.json"
    today = file.read_text()
    file.write_text(
        json.dumps(
            {k: v for k, v in json.loads(today).items() if k not in ("axes", "counts")} | {"format": 1}
        )
    )
    assert diff(book) == []
    edit(book, "** 2", "** 3")
    assert len(diff(book)) == 2
    edit(book, "** 3", "** 2")
    assert diff(book, update=True) == []
    assert file.read_text() == today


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


def test_a_value_far_from_zero_is_held_to_its_spread():
    stamps = 1.7e9 + 0.5 + np.arange(3)
    assert compare(values(*stamps), values(*stamps * (1 + 1e-15))) == []
    assert [change.states for change in compare(values(*stamps), values(*stamps + 20))] == [3]


def test_a_values_unit_is_part_of_it():
    def with_unit(unit):
        model = illustration("demo", v=Value(unit=unit))(lambda: View(values={"v": 1.5}))
        return json.loads(table_text(sweep(model)))

    assert [change.detail for change in compare(with_unit("m"), with_unit("km"))] == ["changed: 'm' -> 'km'"]
