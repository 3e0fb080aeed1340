import numpy as np
import pytest

ZERO_ENDS = ["u(0, t) = 0", "u(1, t) = 0"]
HEAT = {"relation": "u_t = u_xx", "x": (0, 1), "t": (0, 0.5), "initial": "sin(pi*x)", "boundary": ZERO_ENDS}
EXACT = "exp(-pi^2*t)*sin(pi*x)"


def failing(answer):
    return {part for part, found in answer["parts"].items() if found["verdict"] != "pass"}


@pytest.mark.parametrize(
    ("candidate", "residuals"),
    [
        ("0", {"initial": 0.526}),
        ("exp(-t)*sin(pi*x)", {"pde": 25.67}),
        (f"{EXACT} + 0.2", {"boundary": 0.04, "initial": 0.04}),
        (EXACT, {}),
    ],
)
def test_the_chapters_four_candidates_fail_only_their_own_parts(check, candidate, residuals):
    seen = {"x": {"from": 0.05, "to": 0.95, "count": 19}, "t": {"from": 0.02, "to": 0.5, "count": 20}}
    answer = check(candidate=candidate, observations=seen, **HEAT)
    assert answer["residuals"] == pytest.approx({"pde": 0, "boundary": 0, "initial": 0} | residuals, rel=1e-3)
    assert failing(answer) == set(residuals)
    assert (answer["analytic"]["max"] < 1e-9) == (not residuals)


def case(relation, right, wrong, **problem):
    return pytest.param(relation, right, wrong, problem, id=right[:40])


PROBLEMS = [
    case("u_t = u*(1 - u)", "1/(1 + 9*exp(-t))", "1/(1 + 9*exp(-1.001*t))", t=(0, 20), initial="0.1"),
    case("u'' = -4*u", "cos(2*t)", "cos(2*t) + 1e-4*sin(2*t)", t=(0, 100), initial=["u(0) = 1", "u'(0) = 0"]),
    case("u' = u", "exp(t)", "exp(t) + exp(-t) - exp(-2*t)", t=(0, 60), initial="1"),
    case("u' = u", "0", "exp(t)", t=(0, 60), initial="0"),
    case("u' = -1e9*u", "1e-20*exp(-1e9*t)", "1e-20*exp(-1.1e9*t)", t=(0, 1e-8), initial="1e-20"),
    case("u' = -1e-17*u", "2e30*exp(-1e-17*t)", "2e30*exp(-2e-17*t)", t=(0, 1e17), initial="2e30"),
    case("u' = 1e6 - u", "1e6 + exp(-t)", "1e6 + exp(-1.01*t)", t=(0, 5), initial="1e6 + 1"),
    case("u_xx = 0", "1 - x/2", "1 - x/3", x=(0, 1), boundary=["u(0) = 1", "u_x(1) + u(1) = 0"]),
    case("u_xx = 0", "0.5", "abs(x - 0.5)", x=(0, 1), boundary=["u(0) = 0.5", "u(1) = 0.5"]),
    case(
        "1e-5*u_xx + u_x = 0",
        "1 - exp(-1e5*x)",
        "1 - exp(-2e5*x)",
        x=(0, 1),
        boundary=["u(0) = 0", "u(1) = 1"],
    ),
    case(
        "u_xx + 2/x*u_x + u = 0",
        "sin(x)/x",
        "cos(x/sqrt(3))",
        x=(0, 3),
        boundary=["u(0) = 1", "u(3) = sin(3)/3"],
    ),
    case(
        "u_xxxx = 24",
        "x^2*(1 - x)^2",
        "x^4 - 2*x^3 + x",
        x=(0, 1),
        boundary=["u(0) = 0", "u(1) = 0", "u_x(0) = 0", "u_x(1) = 0"],
    ),
    case(
        "diff(where(x < 0.5, 1, 3)*u_x, x) = 0",
        "min(1.5*x, 0.5 + x/2)",
        "x",
        x=(0, 1),
        boundary=["u(0) = 0", "u(1) = 1"],
    ),
    case(
        "-diff((1 + x)*u_x, x) = 0", "log(1 + x)", "x*log(2)", x=(0, 1), boundary=["u(0) = 0", "u(1) = ln(2)"]
    ),
    case(**HEAT, right=EXACT, wrong=f"{EXACT} + 1e-3*t*sin(20*pi*x)"),
    case(
        "u_t = u_xx",
        "erfc(x/(2*sqrt(t)))",
        "erfc(x/sqrt(t))",
        x=(0, 20),
        t=(0, 1),
        initial="0",
        boundary=["u(0, t) = 1", "u(20, t) = 0"],
    ),
    case(
        "u_t + u_x = 0",
        "sin(2*pi*(x - t))",
        "sin(2*pi*(x + t))",
        x=(0, 1),
        t=(0, 3),
        initial="sin(2*pi*x)",
        boundary="periodic",
    ),
    case("u_t = u_xx", "1", "x^2 - x + 2*t", x=(0, 1), t=(0, 1), initial="none", boundary="periodic"),
    case(
        "u_tt = 4*u_xx",
        "sin(pi*x)*cos(2*pi*t)",
        "sin(pi*x)*(cos(2*pi*t) + sin(2*pi*t))",
        x=(0, 1),
        t=(0, 2),
        initial=["sin(pi*x)", "u_t(x, 0) = 0"],
        boundary=ZERO_ENDS,
    ),
    case(
        "u_t + 6*u*u_x + u_xxx = 0",
        "2*sech(x - 4*t)^2",
        "2*sech(x - 3.9*t)^2",
        x=(-30, 30),
        t=(0, 2),
        initial="2*sech(x)^2",
        boundary=["u(-30, t) = 0", "u(30, t) = 0", "u_x(30, t) = 0"],
    ),
    case(
        "u_t = u_xx",
        "sum(sin(n*pi*x)*exp(-(n*pi)^2*t)/2^n, n, 1, 30)",
        "exp(-pi^2*t)*sin(pi*x)/4",
        x=(0, 1),
        t=(0, 1),
        initial="2*sin(pi*x)/(5 - 4*cos(pi*x))",
        boundary=ZERO_ENDS,
    ),
    case(
        "u_t = alpha*u_xx",
        "20 + 5*exp(-0.97*60*(pi/10)^2*t)*sin(pi*x/10)",
        "20 + 5*exp(-0.97*(pi/10)^2*t)*sin(pi*x/10)",
        x=(0, 10, "cm"),
        t=(0, 1, "min"),
        units="°C",
        initial="20 + 5*sin(pi*x/L)",
        boundary=["u(0, t) = T0", "u(L, t) = T0"],
        parameters={"alpha": "9.7e-5 m²/s", "L": "100 mm", "T0": "293.15 K"},
    ),
    case(
        "u' = -k*(u - air)",
        "68 + 32*exp(-t/10)",
        "20 + 80*exp(-t/10)",
        t=(0, 30, "min"),
        units="degF",
        initial="100",
        parameters={"k": "6 1/h", "air": "20 degC"},
    ),
    case(
        "EI*u_xx = M",
        "5*x^2",
        "0.005*x^2",
        x=(0, 2, "m"),
        units="mm",
        boundary=["u(0) = 0", "u_x(0) = 0"],
        parameters={"EI": "100 kN*m^2", "M": "1000 N*m"},
    ),
    case(
        "EI*u_xx = M",
        "M*x^2/(2*EI)",
        "M*x^2/EI",
        x=(0, 2, "m"),
        units="mm",
        boundary=["u(0) = 0", "u(2) = 20"],
        parameters={"EI": "100 kN*m^2", "M": "1000 N*m"},
    ),
    case(
        "u_t + u*u_x = 0",
        "0.01*x/(1 + t)",
        "x/(1 + t)",
        x=(0, 1, "cm"),
        t=(0, 1, "s"),
        units="m/s",
        initial="0.01*x",
        boundary="u(0, t) = 0",
    ),
    case(
        "k*u_xx = 0",
        "100 - 2.5*x",
        "100 - 250*x",
        x=(0, 10, "cm"),
        units="degC",
        boundary=["u(0) = 100", "-k*u_x(10) = h*(u(10) - air)"],
        parameters={"k": "2 W/(m*K)", "h": "10 W/(m^2*degC)", "air": "25 degC"},
    ),
    case(
        "u' = -lambda*(u + 273.15)^4",
        "(1e-9 + 3e-10*t)^(-1/3) - 273.15",
        "726.85*exp(-t)",
        t=(0, 9, "s"),
        units="degC",
        initial="726.85",
        parameters={"lambda": "1e-10 1/(K^3*s)"},
    ),
]


@pytest.mark.parametrize(("relation", "right", "wrong", "problem"), PROBLEMS)
def test_a_solution_passes_and_its_near_miss_fails(check, relation, right, wrong, problem):
    answer = check(relation, right, **problem)
    assert answer["verdict"] == "pass", answer["warnings"]
    if answer["analytic"]:
        assert (
            answer["analytic"]["rms"]
            <= 1e-7 * max(e["scale"] for e in answer["equations"][1:]) + 5 * answer["analytic"]["own_error"]
        )
    assert check(relation, wrong, **problem)["verdict"] == "fail"


def test_a_solution_that_blows_up_inside_the_domain_fails(check):
    assert check("u' = u^2", "1/(1 - t)", t=(0, 0.9), initial="1")["verdict"] == "pass"
    assert "blows up at t = 1" in check("u' = u^2", "1/(1 - t)", t=(0, 2), initial="1")["warnings"][0]


@pytest.mark.parametrize(
    ("relation", "candidate", "problem"),
    [
        (
            "u_t + u_x = 0",
            "step(x - t)",
            {"x": (-1, 2), "t": (0, 1), "initial": "step(x)", "boundary": "u(-1, t) = 0"},
        ),
        ("u' = -80*u", "cosh(80*x) - sinh(80*x)", {"x": (0, 1), "boundary": "u(0) = 1"}),
        ("u'' = 1e6*u", "cosh(1000*x)/cosh(700)", {"x": (0, 1), "boundary": "none"}),
    ],
)
def test_shocks_cancellation_and_overflow_get_no_verdict(check, relation, candidate, problem):
    assert check(relation, candidate, **problem)["verdict"] == "cannot tell"


@pytest.mark.parametrize(
    ("relation", "solution", "conditions", "name"),
    [
        ("-2*u'' = x", "x*(1 - x^2)/12", ["u(0) = 0", "u(1) = 0"], "Darcy"),
        ("u'' + 2*u' + u = 0", "x*exp(-x)", ["u(0) = 0", "u'(0) = 1"], "constant coefficients"),
        ("u'' + u = 2*cos(x)", "x*sin(x)", ["u(0) = 0", "u(1) = sin(1)"], "constant coefficients"),
        ("u'' = 40000*u", "exp(-200*x)", ["u(0) = 1", "u'(1) = 0"], "constant coefficients"),
    ],
)
def test_the_analytic_solution_is_found_without_the_candidate(check, relation, solution, conditions, name):
    analytic = check(relation, f"{solution} + 0.25", x=(0, 1), boundary=conditions)["analytic"]
    assert name in analytic["name"]
    assert [analytic["rms"], analytic["max"]] == pytest.approx([0.25, 0.25], abs=1e-9)


def test_an_eigenvalue_problem_is_not_given_one_solution(check):
    answer = check("u'' + pi^2*u = 0", "3*sin(pi*x)", x=(0, 1), boundary=["u(0) = 0", "u(1) = 0"])
    assert (answer["verdict"], answer["analytic"]) == ("pass", None)


@pytest.mark.parametrize(
    ("relation", "parameters", "message"),
    [
        ("u_t = a*u_x", {"a": "1 m^2/s"}, "dimensions disagree"),
        ("u_t = u_xx", {}, "lacks a factor in cm^2/s"),
        ("u_t = a*u_xx*exp(a)", {"a": "1 m^2/s"}, "must be a pure number"),
        ("u_t = -a*u^4", {"a": "1 1/(s*K^3)"}, "(u + 273.15)"),
        ("u_t = b*(2*u + T)", {"b": "1 1/s", "T": "300 K"}, "a temperature or a difference"),
        ("k*u_xx = 5", {"k": "1 W/(m*K)"}, "Make it a parameter with units"),
    ],
)
def test_wrong_or_doubtful_units_are_refused(check, relation, parameters, message):
    problem = {"x": (0, 1, "cm"), "t": (0, 1, "s"), "initial": "0", "boundary": ZERO_ENDS}
    assert message in check(relation, "0", units="degC", parameters=parameters, status=1, **problem)["error"]


def test_a_reference_is_converted_and_judged_apart_from_the_mathematics(check, save):
    x = np.linspace(0, 1, 9)
    file = save(**{"x (mm)": 1000 * x, "u [K]": 273.15 + x + 0.3, "sd": 0.1})
    problem = {"x": (0, 1, "m"), "units": "degC", "boundary": ["u(0) = 0", "u(1) = 1"]}
    answer = check("u_xx = 0", "x", reference={"file": file, "uncertainty": "sd"}, **problem)
    assert answer["verdict"] == "pass"
    assert answer["reference"]["rms"] == pytest.approx(0.3)
    assert answer["reference"]["consistent"] is False


def test_every_missing_fact_is_asked_for_at_once(run):
    problem = {
        "model": {"relation": "T_t = kappa*T_xx + q", "boundary": "T(0, t) = 0"},
        "domain": {"x": {"from": 0}},
    }
    assert set(run("check", problem, status=2)["keys"]) == {
        *("quantity.name", "quantity.units", "domain.x.to", "domain.x.units", "domain.t"),
        *("parameters.kappa", "parameters.q", "model.boundary", "model.initial"),
        *("observations.x", "observations.t", "candidate.expression", "reference.evidence"),
    }


def test_a_formula_cannot_meet_a_condition_by_jumping_at_the_edge(check):
    assert failing(check(candidate="where(t > 0, 0, sin(pi*x))", **HEAT)) == {"initial"}


def test_round_off_in_the_analytic_solution_is_not_held_against_the_candidate(check):
    assert (
        check("u'' = 3*u", "exp(-sqrt(3)*t)", t=(0, 40), initial=["u(0) = 1", "u'(0) = -sqrt(3)"])["verdict"]
        == "pass"
    )


def test_a_corner_where_start_and_end_disagree_is_no_gap_from_the_analytic_solution(check):
    problem = {"x": (0, 10), "t": (0, 0.1), "initial": "0", "boundary": ["u(0, t) = 1", "u(10, t) = 0"]}
    seen = {"x": [0, 0.5, 10], "t": [0, 0.1]}
    found = check("u_t = u_xx", "erfc(x/(2*sqrt(t)))", observations=seen, **problem)["analytic"]
    assert (found["points"], found["max"]) == (5, pytest.approx(0, abs=1e-6))


@pytest.mark.parametrize("relation", ["du/dt = d^2u/dx^2", "∂u/∂t = ∂²u/∂x²", "du / dt - d2u/dx2 = 0"])
def test_derivatives_may_be_written_as_quotients(check, relation):
    problem = HEAT | {"relation": relation, "boundary": ["u(0, t) = 0", "du/dx(1, t) = -pi*exp(-pi^2*t)"]}
    assert check(candidate=EXACT, **problem)["verdict"] == "pass"


def test_a_quotient_is_no_derivative_if_its_names_are_taken_or_its_orders_differ(check):
    ramp = {"t": (0, 1), "initial": "0"}
    assert check("u_t = du/dt", "3*t", parameters={"du": 6, "dt": 2}, **ramp)["verdict"] == "pass"
    assert "parameters.du" in check("du/dt^2 = 9", "3*t", status=2, **ramp)["keys"]


def test_turns_are_said_to_count_two_pi(check):
    answer = check("u_t = -w*u", "exp(-2*pi*t)", t=(0, 1, "s"), initial="1", parameters={"w": "60 rpm"})
    assert (answer["verdict"], "each turn counts 2π" in answer["warnings"][0]) == ("pass", True)
