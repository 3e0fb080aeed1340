import numpy as np
import pytest
from scipy.integrate import solve_ivp

T = np.linspace(0, 12, 601)
LAW = {"q": {"p": 1}, "p": {"q": -2, "p": -0.3, "force": 1.5}}


def force(t, run):
    return np.sin((0.7 + run) * t) + 0.3 * run


@pytest.fixture
def files(save):
    def motion(run):
        def rate(t, y):
            return [y[1], -2 * y[0] - 0.3 * y[1] + 1.5 * force(t, run)]

        return solve_ivp(rate, (0, 12), [1 - run, run], t_eval=T, rtol=1e-10, atol=1e-10).y

    return [save(f"run{n}.csv", t=T, q=motion(n)[0], p=motion(n)[1], force=force(T, n)) for n in range(3)]


def problem(file, validation=None, **more):
    return {
        "trajectory": {
            "file": file,
            "time": "t",
            "states": ["q", "p"],
            "inputs": ["force"],
            "provenance": "simulated",
        },
        "derivatives": {"method": "finite-difference"},
        "library": {"degree": 2, "scaling": "none"},
        "objective": {"method": "stlsq", "threshold": 0.05},
        "validation": validation or {"holdout": 0.25},
    } | more


def test_several_driven_runs_give_the_law_that_pysindy_finds(run, files, tmp_path):
    import pysindy

    found = run("discover", problem(files[:2], {"file": files[2]}))
    assert found["verdict"] == "supported"
    assert found["coefficients"] == {state: pytest.approx(terms, rel=2e-3) for state, terms in LAW.items()}
    tables = [np.loadtxt(tmp_path / file, delimiter=",", skiprows=1) for file in files[:2]]
    model = pysindy.SINDy(optimizer=pysindy.STLSQ(threshold=0.05, alpha=0))
    model.fit([table[:, 1:3] for table in tables], t=[T, T], u=[table[:, 3:] for table in tables])
    ours = [c for terms in found["coefficients"].values() for c in terms.values()]
    assert ours == pytest.approx(model.coefficients()[model.coefficients() != 0], rel=1e-6)


def test_refinement_fits_every_run_from_its_own_start(run, files):
    objective = {"method": "lasso", "penalty": 0.02, "refine": True}
    library = {"terms": {"q": ["p"], "p": ["q", "p", "force"]}, "scaling": "rms"}
    found = run("discover", problem(files, objective=objective, library=library))
    assert found["coefficients"] == {state: pytest.approx(terms, rel=1e-4) for state, terms in LAW.items()}
    np.testing.assert_allclose(found["refined_start"], [[1, 0], [0, 1], [-1, 2]], atol=1e-3)
    assert [each["verdict"] for each in found["runs"]] == ["supported"] * 3


def test_the_worst_run_gives_the_verdict(run, files, save):
    other = save("other.csv", t=T, q=np.cos(3 * T), p=-3 * np.sin(3 * T), force=0 * T)
    found = run("discover", problem(files[:2], {"file": [files[2], other]}))
    assert (found["verdict"], [each["verdict"] for each in found["runs"]]) == (
        "not supported",
        ["supported", "not supported"],
    )
    assert "other.csv" in found["summary"]


def test_a_rollout_at_rest_does_not_step_over_a_pulse(run, save):
    t = np.linspace(0, 100, 5001)

    def pulse(at):
        push = np.exp(-(((t - at) / 0.2) ** 2))
        rate = lambda s, y: np.exp(-(((s - at) / 0.2) ** 2)) - y  # noqa: E731
        return save(
            f"{at}.csv", t=t, force=push, q=solve_ivp(rate, (0, 100), [0], t_eval=t, max_step=0.05).y[0]
        )

    given = problem(pulse(5), {"file": pulse(71)}, library={"terms": ["q", "force"], "scaling": "none"})
    given["trajectory"]["states"] = ["q"]
    assert run("discover", given)["rollout"]["relative"]["q"] < 0.01


@pytest.mark.parametrize(
    ("header", "said"),
    [
        ("t,q,p,push", "odd/run0.csv has no column named force"),
        ("t,q (m),p,force", "q is in m in odd/run0.csv, but in cm"),
    ],
)
def test_a_run_that_differs_is_named(run, files, tmp_path, header, said):
    rows = (tmp_path / files[0]).read_text().partition("\n")[2]
    (tmp_path / "odd").mkdir()
    (tmp_path / "odd/run0.csv").write_text(f"{header}\n{rows}")
    (tmp_path / "cm.csv").write_text(f"t,q (cm),p,force\n{rows}")
    assert said in run("discover", problem([files[1], "cm.csv", "odd/run0.csv"]), 1)["error"]


@pytest.mark.parametrize(("refine", "accuracy"), [(False, 0.05), (True, 1e-4)])
def test_a_switched_input_is_held_between_samples(run, save, refine, accuracy):
    heater, q = np.random.default_rng(0).integers(0, 2, 50).repeat(3), [0.0]
    for on in heater[:-1]:
        q.append(q[-1] * np.exp(-0.3) + 2 * on * (1 - np.exp(-0.3)) / 0.3)
    given = problem(
        save(t=np.arange(150), q=q, force=heater), library={"terms": ["q", "force"], "scaling": "none"}
    )
    given["trajectory"]["states"], given["objective"]["refine"] = ["q"], refine
    found = run("discover", given)
    assert found["coefficients"]["q"] == pytest.approx({"q": -0.3, "force": 2}, rel=accuracy)
    assert found["verdict"] == "supported"
