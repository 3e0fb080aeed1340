import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

HEAT = {"x": (0, 1), "t": (0, 0.5), "initial": "sin(pi*x)", "boundary": ["u(0, t) = 0", "u(1, t) = 0"]}
SPRING = {"t": (0, 6), "initial": ["u(0) = 1", "u_t(0) = 0"]}


def cooling(save, nx, nt, rate=np.pi**2, noise=0.0, fmt="%.17g", offset=0.0):
    x, t = np.linspace(0, 1, nx)[:, None], np.linspace(0, 0.5, nt)
    u = np.exp(-rate * t) * np.sin(np.pi * x) + noise * np.random.default_rng(4).standard_normal((nx, nt))
    return save(x=x, t=t, u=u + offset, fmt=fmt)


@pytest.mark.parametrize(
    ("table", "verdict"),
    [
        ({"nx": 41, "nt": 41}, "pass"),
        ({"nx": 21, "nt": 21}, "pass"),
        ({"nx": 101, "nt": 101, "fmt": "%.6f"}, "pass"),
        ({"nx": 41, "nt": 41, "rate": 9.4}, "fail"),
        ({"nx": 101, "nt": 101, "rate": 1, "noise": 1e-3}, "fail"),
        ({"nx": 41, "nt": 41, "offset": 0.05}, "fail"),
        ({"nx": 4, "nt": 3}, "cannot tell"),
        ({"nx": 6, "nt": 5}, "cannot tell"),
        ({"nx": 41, "nt": 41, "noise": 0.02}, "cannot tell"),
        ({"nx": 41, "nt": 41, "fmt": "%.4f", "rate": 9.6, "noise": 0.01}, "cannot tell"),
    ],
    ids=str,
)
def test_heat_tables(check, save, table, verdict):
    assert check("u_t = u_xx", cooling(save, **table), **HEAT)["verdict"] == verdict


@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    n=st.integers(3, 400),
    noise=st.sampled_from([0, 1e-8, 1e-5, 1e-3, 0.1]),
    fmt=st.sampled_from(["%.17g", "%.7f", "%.4g", "%.3f"]),
    jitter=st.sampled_from([0, 0.4]),
    omega=st.sampled_from([0.3, 2, 11, 60]),
)
def test_no_spacing_noise_or_rounding_gives_a_false_verdict(check, save, n, noise, fmt, jitter, omega):
    rng = np.random.default_rng(n)
    t = (np.arange(n) + np.pad(rng.uniform(-jitter, jitter, n - 2), 1)) * 6 / (n - 1)
    for factor, false in ((1, "fail"), (1.05, "pass")):
        u = np.cos(factor * omega * t) + noise * rng.standard_normal(n)
        assert check(f"u_tt = -{omega}^2*u", save(t=t, u=u, fmt=["%.17g", fmt]), **SPRING)["verdict"] != false


@pytest.mark.parametrize("size", [1e-200, 1, 1e200])
def test_verdicts_do_not_depend_on_scale(check, save, size):
    t = np.linspace(0, 3e-9, 60)
    file = save(t=t, u=size * np.exp(-1e9 * t))
    verdicts = [
        check(f"u' = -{rate}*u", file, t=(0, 3e-9), initial=size)["verdict"] for rate in (1e9, 1.05e9)
    ]
    assert verdicts == ["pass", "fail"]


def test_a_large_offset_does_not_excuse_a_wrong_end(check, save):
    x = np.linspace(0, 1, 37)
    answer = check("u_xx = 0", save(x=x, u=300 + x), x=(0, 1), boundary=["u(0) = 300", "u(1) = 301.5"])
    assert [e["verdict"] for e in answer["equations"]] == ["pass", "pass", "fail"]


def test_a_local_fault_is_found_and_placed(check, save):
    t = np.linspace(0, 6, 1500)
    answer = check("u_tt = -u", save(t=t, u=np.cos(t) + 1e-4 * np.exp(-(((t - 4) / 0.06) ** 2))), **SPRING)
    assert answer["verdict"] == "fail"
    assert "at t = 4.00" in answer["warnings"][0] or "at t = 3.99" in answer["warnings"][0]


def test_small_residuals_that_add_up_are_not_a_pass(check, save):
    t = np.linspace(0, 300, 3000)
    answer = check("u_tt = -u", save(t=t, u=np.cos(1.003 * t)), t=(0, 300), initial=SPRING["initial"])
    assert answer["verdict"] == "cannot tell"


def test_a_layer_between_two_samples_is_not_a_failure(check, save):
    x = np.linspace(0, 1, 31)
    file = save(x=x, u=x + 1e-4 * np.exp(-1e4 * x))
    assert (
        check("1e-4*u_xx + u_x = 1", file, x=(0, 1), boundary=["u_x(0) = 0", "u(1) = 1"])["verdict"] != "fail"
    )


def test_a_table_that_stops_short_cannot_pass(check, save):
    t = np.linspace(0, 3, 200)
    answer = check("u_tt = -u", save(t=t, u=np.cos(t)), **SPRING)
    assert answer["verdict"] == "cannot tell"
    assert "covers only t = 0 to 3" in answer["warnings"][0]


def test_a_periodic_matrix_without_its_last_point(check, tmp_path):
    x, t = np.arange(64) / 64, np.linspace(0, 1, 81)
    rows = np.column_stack([x, np.sin(2 * np.pi * (x[:, None] - t))])
    np.savetxt(tmp_path / "m.csv", rows, delimiter=",", header="x," + ",".join(map(str, t)), comments="")
    problem = {"x": (0, 1), "t": (0, 1), "initial": "sin(2*pi*x)", "boundary": "periodic"}
    found = [
        check(r, {"file": "m.csv", "rows": "x"}, **problem)["verdict"] for r in ("u_t = -u_x", "u_t = u_x")
    ]
    assert found == ["pass", "fail"]


def test_a_hole_in_the_grid_is_named(check, save, tmp_path):
    path = tmp_path / cooling(save, 5, 5)
    path.write_text(
        "".join(line for line in path.read_text().splitlines(True) if not line.startswith("0.5,0.25,"))
    )
    assert "x = 0.5, t = 0.25" in check("u_t = u_xx", path.name, status=1, **HEAT)["error"]


def test_exact_short_decimals_pass_and_rounded_ones_do_not_fail(check, save):
    x, ends = np.linspace(0, 1, 11), {"x": (0, 1), "boundary": ["u(0) = 0", "u(1) = 0"]}
    assert check("-u_xx = 1", save(x=x, u=x * (1 - x) / 2, fmt="%.3f"), **ends)["verdict"] == "pass"
    assert check("-u_xx = 1", save(x=x, u=x * (1 - x) / 2, fmt="%.2f"), **ends)["verdict"] == "cannot tell"


def test_a_wave_sampled_about_once_a_period_is_not_a_failure(check, save):
    x, t = np.linspace(0, 1, 46)[:, None], np.linspace(0, 1, 11)
    file = save(x=x, t=t, u=np.sin(2 * np.pi * (x - 10.3 * t)))
    problem = {"x": (0, 1), "t": (0, 1), "initial": "sin(2*pi*x)", "boundary": "periodic"}
    assert check("u_t = -10.3*u_x", file, **problem)["verdict"] == "cannot tell"


def test_a_curve_that_is_gone_by_the_second_sample_is_not_a_pass(check, save):
    file = cooling(save, 21, 9, rate=200, fmt="%.3f")
    assert check("u_t = 15*u_xx", file, **HEAT)["verdict"] == "cannot tell"


def test_a_long_hole_cannot_pass_but_a_missing_row_or_a_graded_mesh_can(check, save):
    even = np.linspace(0, 6, 400)
    meshes = np.delete(even, slice(100, 160)), np.delete(even, 100), 6 * np.linspace(0, 1, 50) ** 2
    hole, *rest = (check("u_tt = -u", save(t=t, u=np.cos(t)), **SPRING) for t in meshes)
    assert [answer["verdict"] for answer in (hole, *rest)] == ["cannot tell", "pass", "pass"]
    assert "no samples between t = 1.48872 and 2.40602" in hole["warnings"][0]
