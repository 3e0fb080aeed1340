import numpy as np
import pytest
from scipy.integrate import solve_ivp

from ch13.skill.check.answer import answer
from ch13.skill.example_data import example_files

START = ["u(0) = 1", "u'(0) = 0"]


@pytest.mark.parametrize(
    ("curve", "end", "verdict"),
    [
        ("cos(1.000004*t)", 500_000, "cannot tell"),
        ("cos(1.000004*t)", 2_000, "cannot tell"),
        ("cos(1.000004*t)", 10, "pass"),
        ("cos(t)", 500_000, "pass"),
    ],
)
def test_a_formula_passes_only_while_it_stays_on_the_solution(check, curve, end, verdict):
    assert check("u'' + u = 0", curve, t=(0, end), initial=START)["verdict"] == verdict


@pytest.mark.parametrize(("gravity", "verdict"), [(9.81, "pass"), (9.81 * 1.008, "cannot tell")])
def test_a_pendulums_table_is_compared_with_the_integrated_motion(check, save, gravity, verdict):
    t = np.linspace(0, 200, 10_001)
    motion = solve_ivp(
        lambda _, y: [y[1], -gravity * np.sin(y[0])], (0, 200), [1, 0], "DOP853", t, rtol=1e-9, atol=1e-9
    )
    found = check("u'' + 9.81*sin(u) = 0", save(t=t, u=motion.y[0]), t=(0, 200), initial=START)
    assert found["verdict"] == verdict
    assert (
        (found["analytic"]["max"] > 1)
        == ("from the numerical solution" in found["summary"])
        == (verdict != "pass")
    )


def test_a_small_error_near_a_tipping_point_is_followed_up(check, save):
    t = np.linspace(0, 30, 601)
    early = 1 / (1 + np.exp(-1.006 * t) * (1e8 - 1))
    found = check(
        "u' = u*(1 - u)", save(t=t, u=early), t=(0, 30), initial="u(0) = 1e-8", tolerance={"relative": 0.007}
    )
    assert found["verdict"] == "cannot tell"
    assert "from the numerical solution" in found["summary"]


@pytest.mark.parametrize(("speed", "verdict"), [("1", "pass"), ("1.000004", "cannot tell")])
def test_a_wave_with_no_solution_to_compare_may_not_drift_either(check, speed, verdict):
    found = check(
        "u_tt = u_xx",
        f"sin(pi*x)*cos({speed}*pi*t)",
        x=(0, 1),
        t=(0, 100_000),
        initial=["sin(pi*x)", "u_t(x, 0) = 0"],
        boundary=["u(0, t) = 0", "u(1, t) = 0"],
    )
    assert found["verdict"] == verdict


def test_each_exact_curve_in_the_report_names_its_time(tmp_path):
    (tmp_path / "a.toml").write_bytes(example_files()["check-cooling.toml"])
    labels = [series.label for series in answer(tmp_path / "a.toml").plots[0].series]
    assert len(set(labels)) == 6
    assert [label.replace("candidate", "exact") for label in labels[::2]] == labels[1::2]
