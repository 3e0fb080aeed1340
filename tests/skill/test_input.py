from contextlib import suppress

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from ch13.skill import BadInput, units
from ch13.skill import expression as ex
from ch13.skill.formula import parse
from ch13.skill.table import read_table, sort_rows

seeded = settings(derandomize=True, max_examples=60, deadline=None)
SMOOTH = ("sin", "cos", "tanh", "sech", "atan", "erf", "erfc")
formulas = st.recursive(
    st.sampled_from(
        [
            "x",
            "2",
            "0.3",
            "pi",
            "x^2",
            "2**x",
            "sqrt(x)",
            "log(x)",
            "tan(x)",
            "asin(x)",
            "acos(x)",
            "x^x",
            "sinh(x)",
            "cosh(x)",
            "exp(x)",
        ]
    ),
    lambda inner: (
        st.builds("{}({})".format, st.sampled_from([*SMOOTH, "-"]), inner)
        | st.builds("({}) {} ({})".format, inner, st.sampled_from("+-*"), inner)
        | st.builds("({})/(1 + ({})^2)".format, inner, inner)
    ),
    max_leaves=5,
)


@seeded
@given(formulas)
def test_values_and_derivatives_agree_with_sympy(text):
    ours, theirs = parse(text, "key"), sympy.sympify(text, rational=True)
    for _ in range(3):
        value, error = ex.evaluate_with_round_off(ours, {"x": 0.625})
        assert abs(value - float(theirs.evalf(40, subs={"x": sympy.Rational(5, 8)}))) <= 4 * error + 1e-30
        ours, theirs = ex.partial(ours, "x"), theirs.diff("x")


@seeded
@given(st.text("x19e.+-*/^(),_' <=[]λ²", max_size=20))
def test_any_text_is_a_formula_or_a_clear_error(text):
    with suppress(BadInput):
        node = parse(text, "key")
        assert ex.evaluate(node, dict.fromkeys(ex.names(node), 0.5)).shape == ()


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9",
        "(" * 500 + "x" + ")" * 500,
        "-" * 9000 + "x",
        "x^" * 5000 + "x",
        "9" * 5000,
        "x.real",
        "open('f')",
        "[x for x in x]",
        "1j",
        "sum(x, n, 1, 1e15)",
        "sum(sum(sum(x, a, 1, 99), b, 1, 99), c, 1, 99)",
        "x # + 1",
    ],
    ids=lambda text: text[:12],
)
def test_code_and_monsters_are_refused(text):
    with pytest.raises(BadInput, match="cannot read"):
        parse(text, "key")


@pytest.mark.parametrize(
    "text",
    [
        "1 m**9**9**9",
        "1 9**9**9",
        "1 m^(9^9^9)",
        "1 (m^9)^99",
        "1 m⁹⁹⁹",
        "1,5 m",
        "1 furlongs_x",
        "1 m/",
        "1 dB",
    ],
)
def test_bad_units_are_refused(text):
    with pytest.raises(BadInput, match="key"):
        units.measurement(text, "key")


@pytest.mark.parametrize(
    ("text", "si"),
    [
        ("2 cm^2/s", 2e-4),
        ("2cm2 s-1", 2e-4),
        ("3 1/min", 0.05),
        ("3/min", 0.05),
        ("5 %", 0.05),
        ("1e-3", 1e-3),
        ("1/4", 0.25),
        ("−2 µm", -2e-6),
        ("21/s", 21),
    ],
)
def test_measurements(text, si):
    value, unit = units.measurement(text, "key")
    assert value * unit.factor == pytest.approx(si)


def load(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    return sort_rows(read_table(tmp_path / "a.csv", ["t", "T"]), ["t"])


@pytest.mark.parametrize(
    "text",
    [
        "t,T\n0,1.5\n1,1200.25\n",
        "\ufeffT against t\r\n\r\n# note\r\nt;T\r\n0;1,5\r\n;\r\n1;1.200,25\r\n",
        ',T,t,remark\n0,"1,200.25",1,late\n1,1.5,0,"early, cold"\n',
        "# t T\n 0   1.5\n 1\t1.20025e3\n",
        "t (s)\tT [K]\n0\t1,5\n1\t1 200,25",
        "t,T\ns,K\n0,1.5\n1,1200.25\n",
    ],
)
def test_tables_load_as_people_save_them(tmp_path, text):
    assert load(tmp_path, text)[0].tolist() == [[0, 1.5], [1, 1200.25]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t,T\n0,1\n1,\n2,NA\n", "line 3, T is empty; line 4, T is “NA”"),
        ("t,T\n0,1\n1,nan\n", "line 3"),
        ("t,T\n0,1\n1,2\n0,3\n", "t = 0 on lines 2 and 4"),
        ("t,T\n0,1,5\n1,2,5\n", "3 cells under 2"),
        ('t,T\n0,"1,200"\n', "decimal mark"),
        ("time,heat\n0,1\n", "no column named t or T"),
        ("t,T,T\n0,1,2\n", "one column of its own"),
        ("t,T\n", "no rows"),
        ("t,T\n0,1\n#N/A,2\n#DIV/0!,3\n", "line 3, t is “#N/A”; line 4"),
    ],
)
def test_a_doubtful_table_is_refused_by_line(tmp_path, text, message):
    with pytest.raises(BadInput, match=message):
        load(tmp_path, text)


def test_a_missing_year_is_named(tmp_path):
    rows = "".join(f"{year},1\n" for year in np.delete(np.arange(1900, 1910), 4))
    assert "1903 to 1905" in load(tmp_path, f"t,T\n{rows}")[1][0]


def test_a_misspelt_key_is_not_ignored(run):
    assert "Did you mean threshold?" in run("discover", {"objective": {"treshold": 1}}, 1)["error"]
