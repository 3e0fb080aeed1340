import numpy as np
import pytest
from scipy.integrate import solve_ivp


@pytest.fixture
def discover(run):
    def discover(file, states, status=0, **sections):
        problem = {
            "trajectory": {"file": file, "time": "t", "states": list(states), "provenance": "simulated"},
            "derivatives": {"method": "finite-difference"},
            "library": {"degree": 2, "scaling": "none"},
            "objective": {"method": "stlsq", "threshold": 0.1},
            "validation": {"holdout": 0.25},
        }
        return run("discover", problem | sections, status)

    return discover


def simulate(rates, start, t):
    return solve_ivp(lambda _, s: rates(*s), t[[0, -1]], start, "LSODA", t, rtol=1e-11, atol=1e-11).y


def lorenz(x, y, z):
    return 10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z


def test_lorenz_agrees_with_pysindy(discover, save):
    import pysindy

    t = np.arange(0, 10, 0.002)
    x, y, z = path = simulate(lorenz, [-8, 8, 27], t)
    answer = discover(save(t=t, x=x, y=y, z=z), "xyz", validation={"holdout": 0})
    model = pysindy.SINDy(optimizer=pysindy.STLSQ(threshold=0.1)).fit(path.T, t=t, feature_names=list("xyz"))
    for state, row in zip("xyz", model.coefficients(), strict=True):
        theirs = {
            name.replace(" ", "*"): c for name, c in zip(model.get_feature_names(), row, strict=True) if c
        }
        assert answer["coefficients"][state] == pytest.approx(theirs, rel=1e-6)
    assert sum(map(len, answer["coefficients"].values())) == 7
    assert (answer["verdict"], answer["library"]["collinear"]) == ("no independent evidence", False)


def test_chaos_is_not_held_against_a_true_law(discover, save):
    t = np.arange(0, 60, 0.004)
    x, y, z = simulate(lorenz, [-8, 8, 27], t)
    answer = discover(save(t=t, x=x, y=y, z=z), "xyz", validation={"holdout": 0.5})
    assert (answer["verdict"], "chaos" in answer["summary"]) == ("cannot tell", True)


def test_the_lasso_shrinks_as_the_chapter_says(discover, save):
    t = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    answer = discover(
        save(t=t, q=np.cos(t), p=-np.sin(t), dq=-np.sin(t), dp=-np.cos(t)),
        "qp",
        derivatives={"columns": ["dq", "dp"]},
        library={"terms": [1, "q", "p", "p*q", "q^2 - p^2"], "scaling": "rms"},
        objective={"method": "lasso", "penalty": 0.3},
        validation={"holdout": 0},
    )
    size = 1 - 2**0.5 * 0.3
    assert answer["coefficients"] == {"q": {"p": pytest.approx(size)}, "p": {"q": pytest.approx(-size)}}
    assert "q*p" in answer["library"]["terms"]


@pytest.mark.parametrize("noise", [0, 0.01])
def test_a_conserved_quantity_makes_the_library_collinear(discover, save, noise):
    t = np.linspace(0, 20, 800)
    q, p = np.array([np.cos(t), -np.sin(t)]) + noise * np.random.default_rng(1).standard_normal((2, 800))
    assert discover(save(t=t, q=q, p=p), "qp")["library"]["dependent_terms"] == ["1", "q^2", "p^2"]


def test_held_out_rows_never_reach_the_fit(discover, save):
    t = np.linspace(0, 4, 200)
    library = {"terms": ["x"], "scaling": "rms"}
    clean, broken = (
        discover(save(t=t, x=np.exp(-t) + jump * (t >= t[150]) * t), "x", library=library) for jump in (0, 1)
    )
    assert clean["coefficients"] == broken["coefficients"]
    assert (clean["verdict"], broken["verdict"]) == ("supported", "not supported")


def test_a_rollout_that_diverges_is_said_to(discover, save):
    t = np.linspace(0, 2, 400)
    answer = discover(
        save(t=t, x=1 / (1 - np.minimum(t, 0.8))),
        "x",
        library={"terms": ["x^2"], "scaling": "none"},
        validation={"holdout": 0.65},
    )
    assert (answer["verdict"], answer["rollout"]["diverged"]) == ("diverges", True)


def test_a_copy_of_the_fitted_run_is_not_independent(discover, save):
    t = np.linspace(0, 4, 200)
    files = save(t=t, x=np.exp(-t)), save("copy.csv", t=t, x=np.exp(-t), fmt="%.8f")
    assert discover(files[0], "x", validation={"file": files[1]})["verdict"] == "no independent evidence"


def test_refinement_removes_the_bias_of_coarse_differences(discover, save):
    t = np.arange(25.0)
    a, b = simulate(lambda a, b: (0.6 * a - 0.03 * a * b, 0.02 * a * b - 0.7 * b), [60, 10], t)
    library = {"terms": {"a": ["a", "a*b"], "b": ["b", "b*a"]}, "scaling": "rms"}
    answer = discover(
        save(t=t, a=a, b=b),
        "ab",
        library=library,
        objective={"method": "stlsq", "threshold": 0.1, "refine": True},
    )
    assert answer["coefficients"]["b"] == pytest.approx({"b": -0.7, "a*b": 0.02}, rel=1e-4)
    assert answer["regression_coefficients"]["b"]["b"] > -0.67


def test_any_terms_on_shuffled_uneven_times_with_a_gap(discover, save):
    rng = np.random.default_rng(2)
    t = np.sort(np.append(rng.uniform(0, 8, 900), rng.uniform(8.3, 15, 900)))
    q, p = simulate(lambda q, p: (p, -3 * np.sin(q)), [2.5, 0], t)
    order = rng.permutation(len(t))
    library = {"terms": ["q", "p", "sin(q)"], "scaling": "none"}
    answer = discover(
        save(t=t[order], q=q[order], p=p[order]),
        "qp",
        library=library,
        derivatives={"method": "smoothed", "window": 5},
    )
    assert answer["coefficients"]["p"] == pytest.approx({"sin(q)": -3}, rel=1e-3)
    assert answer["verdict"] == "supported"
    assert any("gap(s) in t" in warning for warning in answer["warnings"])


def test_a_stiff_law_is_rolled_out(discover, save):
    t = np.linspace(0, 40, 200)
    x, rate = np.cos(t), -np.sin(t)
    library = {"terms": ["x", "sin(t)", "cos(t)"], "scaling": "none"}
    x, rate = x + 0.01 * (t == 0), rate - 0.01 * 1e5 * (t == 0)
    answer = discover(save(t=t, x=x, dx=rate), "x", library=library, derivatives={"columns": ["dx"]})
    assert answer["coefficients"]["x"]["x"] == pytest.approx(-1e5)
    assert answer["verdict"] == "supported"


def test_missing_facts(run):
    asked = run(
        "discover",
        {"trajectory": {"file": "a.csv", "time": "t", "states": ["x"]}, "objective": {"method": "lasso"}},
        2,
    )
    assert set(asked["keys"]) == {
        "trajectory.provenance",
        "derivatives.method",
        "library.terms",
        "library.scaling",
        "objective.penalty",
        "validation.holdout",
    }


def test_a_chaotic_law_is_refined_in_pieces(discover, save):
    t = np.arange(0, 10, 0.01)
    x, y, z = simulate(lorenz, [-8, 8, 27], t)
    library = {"terms": {"x": ["x", "y"], "y": ["x", "y", "x*z"], "z": ["z", "x*y"]}, "scaling": "none"}
    objective = {"method": "stlsq", "threshold": 0.1, "refine": True}
    answer = discover(save(t=t, x=x, y=y, z=z), "xyz", library=library, objective=objective)
    assert answer["coefficients"]["y"] == pytest.approx({"x": 28, "y": -1, "x*z": -1}, rel=1e-5)


@pytest.mark.parametrize(
    ("curve", "terms", "verdict"),
    [
        (np.exp, ["x"], "supported"),
        (lambda t: np.exp(-t), ["x"], "supported"),
        (lambda t: 1 / (1 + 9 * np.exp(-t)), ["x", "x^2"], "cannot tell"),
    ],
    ids=["growth", "decay", "settled"],
)
def test_a_true_law_is_not_rejected_where_the_state_is_huge_tiny_or_settled(
    discover, save, curve, terms, verdict
):
    t = np.linspace(0, 40, 3000)
    library = {"terms": terms, "scaling": "none"}
    assert (
        discover(save(t=t, x=curve(t)), "x", library=library, validation={"holdout": 0.5})["verdict"]
        == verdict
    )


@pytest.mark.parametrize("fmt", ["%.17g", "%.8g", "%.5g"])
def test_terms_that_a_conserved_quantity_repeats_do_not_swamp_the_law(discover, save, fmt):
    t = np.linspace(0, 30, 1500)
    file = save(t=t, q=np.cos(t), p=-np.sin(t), fmt=["%.17g", fmt, fmt])
    answer = discover(file, "qp", library={"degree": 3, "scaling": "none"})
    assert answer["coefficients"] == {
        "q": {"p": pytest.approx(1, rel=1e-3)},
        "p": {"q": pytest.approx(-1, rel=1e-3)},
    }
    assert (answer["verdict"], answer["set_aside"]) == ("supported", ["p^2", "q*p^2", "p^3"])
    assert answer["library"]["collinear"]


def test_a_nearly_repeated_term_that_the_rates_need_is_kept(discover, save):
    t = np.linspace(0, 5, 300)
    x = 300 + 1 / (1 + t)
    answer = discover(save(t=t, x=x, dx=-((x - 300) ** 2)), "x", derivatives={"columns": ["dx"]})
    assert answer["coefficients"]["x"] == pytest.approx({"1": -90_000, "x": 600, "x^2": -1}, rel=1e-5)


def test_a_validation_file_needs_no_derivative_columns(discover, save):
    t = np.linspace(0, 4, 200)
    fitted, other = save(t=t, x=np.exp(-t), dx=-np.exp(-t)), save("other.csv", t=t, x=3 * np.exp(-t))
    answer = discover(fitted, "x", derivatives={"columns": ["dx"]}, validation={"file": other})
    assert answer["verdict"] == "supported"
    assert 0 < answer["derivative_residuals"]["held_out"]["x"]["relative"] < 1e-3


def test_dates_count_in_days_from_the_earliest_fitted_one(discover, tmp_path):
    for name, hours in (("a.csv", range(480, -1, -6)), ("b.csv", range(720, 960, 6))):
        rows = (f"{np.datetime64('2024-02-20T00:00') + 60 * h};{np.exp(0.2 * h / 24)}\n" for h in hours)
        (tmp_path / name).write_text("t;x\n" + "".join(rows).replace(".", ","))
    answer = discover("a.csv", "x", validation={"file": "b.csv"})
    assert answer["coefficients"]["x"] == pytest.approx({"x": 0.2}, rel=1e-3)
    assert answer["rollout"]["from"] == 30
    assert "t counts the days since 2024-02-20." in answer["assumptions"]


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("01/01/2024", "01/02/2024", "line 3: is “01/02/2024” in February or in January?"),
        ("2024-02-28", "2024-02-30", "line 3: “2024-02-30” is not a date"),
        ("13/01/2024", "01/14/2024", "line 3: “01/14/2024” is not a date like those above it"),
        ("13/01/24", "14/01/24", "line 2: “13/01/24” cannot be read for certain. Set trajectory.date_format"),
        ("31/01/2024", "2024-01-02", "line 3: “2024-01-02” is not a date like those above it"),
        ("31/01/2024", "31/01/2024", "lines 2 and 3. Join any time of day to its date"),
        ("13/01/2024", "14/01/2024 13:00 PM", "line 3: “14/01/2024 13:00 PM” is not a date"),
        ("13/01/2024", "", "line 3: an empty cell is not a date"),
        ("14:30", "14:31", "line 2: “14:30” looks like a date or a time of day"),
    ],
)
def test_a_doubtful_date_is_named(discover, tmp_path, first, second, message):
    (tmp_path / "a.csv").write_text(f"t,x\n{first},1\n{second},2\n")
    assert message in discover("a.csv", "x", 1)["error"]


def test_dates_are_not_validated_on_numbers(discover, save):
    t = np.arange(1, 21)
    dated, plain = save("a.csv", t=20240100 + t, x=np.exp(-t / 9)), save("b.csv", t=t, x=2 * np.exp(-t / 9))
    error = discover(dated, "x", 1, validation={"file": plain})["error"]
    assert "t holds dates in a.csv but numbers in b.csv" in error


def test_a_stated_date_format_settles_the_order(discover, tmp_path):
    rows = (f"01/{n:02}/24,{np.exp(-0.01 * n)}\n" for n in range(1, 13))
    (tmp_path / "a.csv").write_text("t,x\n" + "".join(rows))
    source = {"file": "a.csv", "time": "t", "states": ["x"], "provenance": "simulated"}
    more = {
        "library": {"terms": ["x"], "scaling": "none"},
        "objective": {"method": "stlsq", "threshold": 1e-5},
    }
    for stated, rate in (("%m/%d/%y", -0.01), ("%d/%m/%y", -0.01 / 30.4)):
        answer = discover("a.csv", "x", trajectory=source | {"date_format": stated}, **more)
        assert answer["coefficients"]["x"] == pytest.approx({"x": rate}, rel=0.02)
    for stated in ("%Y", "%d/%d/%y", "%Q"):
        error = discover("a.csv", "x", 1, trajectory=source | {"date_format": stated})["error"]
        assert "line 2: “01/01/24” does not fit trajectory.date_format" in error


@pytest.mark.parametrize("fmt", ["%.17g", "%.8g", "%.3f"])
def test_an_epidemic_in_a_fixed_population(discover, save, fmt):
    t = np.linspace(0, 60, 601)
    s, i, r = simulate(lambda s, i, r: (-3e-4 * s * i, 3e-4 * s * i - 0.1 * i, 0.1 * i), [990, 10, 0], t)
    answer = discover(save(t=t, S=s, I=i, R=r, fmt=fmt), "SIR", library={"degree": 2, "scaling": "rms"})
    assert answer["coefficients"]["I"] == pytest.approx({"I": -0.1, "S*I": 3e-4}, rel=1e-3)
    assert (answer["verdict"], answer["set_aside"]) == ("supported", ["R", "S*R", "I*R", "R^2"])
