import numpy as np
import pytest

HEAT = {"name": "heat", "diffusivity": 1, "length": 1, "time": 0.05}
SQUARE = {"expression": "sign(sin(2*pi*x))"}


@pytest.fixture
def apply(run):
    def apply(operator, given, x=0.25, status=0):
        return run("operator", {"operator": operator, "input": given, "observations": {"x": x}}, status)

    return apply


def test_coefficients_a_formula_and_samples_give_the_chapters_heat_output(apply, save):
    x = np.linspace(0, 1, 61) ** 1.2
    samples = {"file": save(x=x, u=np.sin(np.pi * x) + np.sin(2 * np.pi * x))}
    for given in (
        {"basis": "sine", "coefficients": [1, 1]},
        {"expression": "sin(pi*x) + sin(2*pi*x)"},
        samples,
    ):
        answer = apply(HEAT, given)
        assert answer["coefficients"][:2] == pytest.approx([0.6105, 0.1389], abs=5e-5)
        assert answer["values"] == pytest.approx([0.5706], abs=5e-5)


def test_heat_converts_units(apply):
    operator = {"name": "heat", "diffusivity": "1e-4 m^2/s", "length": "10 cm", "time": "5000 ms"}
    assert apply(operator, {"basis": "sine", "coefficients": [1, 1]}, 2.5)["values"] == pytest.approx(
        [0.5706], abs=5e-5
    )
    assert "disagree" in apply(operator | {"time": 5}, SQUARE, status=1)["error"]


@pytest.mark.parametrize(("ends", "k"), [("insulated", 1), ("periodic", 2)])
def test_other_ends_keep_the_mean(apply, ends, k):
    answer = apply(HEAT | {"ends": ends}, {"expression": f"3 + cos({k}*pi*x)"}, 0)
    assert answer["values"] == pytest.approx([3 + np.exp(-0.05 * (k * np.pi) ** 2)])


def test_a_denser_grid_changes_neither_values_nor_truncation(apply):
    coarse, fine = (
        apply(
            HEAT | {"modes": 1}, {"basis": "sine", "coefficients": [1, 1]}, {"from": 0, "to": 1, "count": n}
        )
        for n in (11, 41)
    )
    assert fine["values"][::4] == pytest.approx(coarse["values"])
    assert fine["truncation"] == coarse["truncation"]
    assert fine["truncation"]["l2_error"] == pytest.approx(0.138911 / 2**0.5, rel=1e-5)
    assert coarse["grid"]["interpolation_error"] / fine["grid"]["interpolation_error"] == pytest.approx(
        16, rel=0.05
    )


def test_darcy(apply):
    constant = {"name": "darcy", "permeability": 0.5, "length": 2}
    assert apply(constant, {"expression": 1}, 1)["values"] == pytest.approx([1])
    series = apply(constant | {"modes": 3}, {"expression": 1}, 1)
    assert 1e-3 < abs(series["values"][0] - 1) <= series["truncation"]["tail_bound"]
    varying = {"name": "darcy", "permeability": "1 + x", "length": 1}
    assert apply(varying, {"expression": 1}, 0.5)["values"] == pytest.approx([np.log2(1.5) - 0.5])
    assert "above zero" in apply(varying | {"permeability": "x - 0.5"}, SQUARE, status=1)["error"]


def test_fourier_truncation_matches_the_chapter(apply):
    operator = {"name": "fourier", "length": 1, "kernel": "1/(1 + (k/3)^2)", "k_max": 3}
    assert apply(operator, SQUARE)["truncation"] == pytest.approx(
        {"highest_mode": 3, "l2_error": 0.053158, "tail_bound": 0.136966}, rel=1e-4
    )
    identity = apply(operator | {"kernel": 1, "k_max": 25}, SQUARE)["truncation"]
    assert (identity["l2_error"], identity["tail_bound"]) == (pytest.approx(0.124821, rel=1e-4), "inf")


@pytest.mark.parametrize(
    ("given", "finite"),
    [("x", False), ("step(x - 0.3137)", False), ("abs(x - 0.5)", True), ("exp(sin(2*pi*x))", True)],
)
def test_the_bound_diverges_only_for_a_jump(apply, given, finite):
    answer = apply({"name": "fourier", "length": 1, "kernel": 1, "k_max": 5}, {"expression": given})
    assert (answer["truncation"]["tail_bound"] != "inf") == finite


def test_missing_facts(apply):
    asked = apply({"name": "heat"}, {"coefficients": [1]}, None, status=2)["keys"]
    assert set(asked) == {
        "operator.length",
        "operator.diffusivity",
        "operator.time",
        "input.basis",
        "observations.x",
    }
