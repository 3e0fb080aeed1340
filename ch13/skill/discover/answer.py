"""The discover command, from the problem file to the report."""

from pathlib import Path

import numpy as np

from ch13.maths import Array
from ch13.maths.residuals import mean_square, rms
from ch13.skill import BadInput
from ch13.skill.discover import trajectory
from ch13.skill.discover.fitting import SETTINGS, fit, named, refine
from ch13.skill.discover.library import Library, dependence, read_library
from ch13.skill.discover.trajectory import Run, pooled
from ch13.skill.discover.validation import validate
from ch13.skill.problem import Problem
from ch13.skill.report import Report, Sheet, percent

MAX_CELLS, MAX_STATES = 100_000_000, 30
LAYOUT = {
    "trajectory": "file time states inputs between_samples columns date_format provenance",
    "derivatives": "method columns window provenance",
    "library": "terms degree scaling",
    "objective": "method threshold penalty refine refine_scale",
    "validation": "holdout file tolerance",
}


def answer(path: Path) -> Report:
    problem = Problem(path, LAYOUT)
    states, inputs, time = _gather(problem)
    report = Report(f"A law from a trajectory: {path.name}")
    library = read_library(problem, states, inputs, time)
    runs, held = trajectory.read_runs(problem, states, inputs, time, report)
    fitted = pooled(runs)
    if len(fitted.t) * len(library.terms) > MAX_CELLS:
        raise BadInput(f"Rows × terms is past the limit of {MAX_CELLS:,}. Use fewer of either.")
    theta = library.columns(fitted.t, fitted.x, fitted.inputs)
    xi = fit(problem, library, theta, fitted, report)
    starts = [run.x[0] for run in runs]
    report.data["refined"] = False
    if problem.flag("objective.refine") and xi.any():
        xi, starts = refine(problem, library, xi, runs, report)

    law = named(library, xi)
    report.data = {"coefficients": law, "independent_evidence": bool(held)} | report.data
    report.sheets.append(
        Sheet("The law", [["Rate", "Equals"], *([f"{s}'", _written(law[s])] for s in states)])
    )
    _derivative_residuals(library, xi, theta, fitted, pooled(held) if held else None, report)
    validate(
        library, xi, starts, runs, held, problem.number("validation.tolerance", 0, 1, default=0.1), report
    )
    _collinearity(library, theta, runs, report)
    _caveats(problem, law, runs, held, report)
    return report


def _gather(problem: Problem) -> tuple[list[str], list[str], str]:
    problem.require("Which file holds the trajectory? Give a list for several runs.", "trajectory.file")
    problem.require("Which column is time?", "trajectory.time")
    problem.require("Which columns are the states?", "trajectory.states")
    problem.require(
        "Where did the trajectory come from: measured or simulated, and how?", "trajectory.provenance"
    )
    problem.require(
        'Where do the derivatives come from: method "finite-difference" or "smoothed", or columns of the '
        "file?",
        "derivatives.method",
        "derivatives.columns",
    )
    problem.require(
        "Which terms may the law use: a list, or every product up to a degree?",
        "library.terms",
        "library.degree",
    )
    problem.require('Are the columns scaled before the fit: "rms" or "none"?', "library.scaling")
    problem.require(
        'Which sparse objective: "stlsq" with a threshold, or "lasso" with a penalty?', "objective.method"
    )
    if method := problem.choice("objective.method", SETTINGS):
        problem.table("objective", ("method", SETTINGS[method], "refine", "refine_scale"))
        problem.require(f"What is the {SETTINGS[method]}?", f"objective.{SETTINGS[method]}")
    problem.require(
        "Which data are kept from the fit: a last share (0 for none), or a file with another run?",
        "validation.holdout",
        "validation.file",
    )
    states, time = problem.texts("trajectory.states"), problem.text("trajectory.time")
    inputs = problem.texts("trajectory.inputs")
    if len(states) + len(inputs) > MAX_STATES:
        raise BadInput(f"trajectory.states and trajectory.inputs have more than the limit of {MAX_STATES}.")
    if both := [name for name in inputs if name in (*states, time)]:
        raise BadInput(f"trajectory.inputs names {both[0]}, which is a state or the time. It cannot be both.")
    if odd := next((s for s in (*states, *inputs) if not s.isidentifier()), ""):
        raise BadInput(
            f"The name “{odd}” cannot stand in a formula. Give it a short name, such as x, and add columns "
            f'= {{ x = "{odd}" }}.'
        )
    if states and isinstance(problem.get("library.terms"), dict):
        problem.table("library.terms", states)
        for state in states:
            problem.require(f"Which terms may the law for {state} use?", f"library.terms.{state}")
    problem.ask()
    return states, inputs, time


def _written(terms: dict[str, float]) -> str:
    text = " ".join(
        f"{'−' if c < 0 else '+'} {abs(c):.5g}" + f" {term}" * (term != "1") for term, c in terms.items()
    )
    return text.removeprefix("+ ") or "0"


def _derivative_residuals(
    library: Library, xi: Array, theta: Array, fitted: Run, held: Run | None, report: Report
) -> None:
    parts = {"fitted": (fitted, theta)} | (
        {"held_out": (held, library.columns(held.t, held.x, held.inputs))} if held else {}
    )
    found: dict[str, dict[str, dict[str, float]]] = {"fitted": {}}
    rows: list[list[str | float]] = [["Data", "Rate", "RMS residual", "As a share of the rate"]]
    for part, (run, columns) in parts.items():
        for state, rate, gap in zip(library.states, run.rates.T, (columns @ xi - run.rates).T, strict=True):
            share = rms(gap) / max(rms(rate), rms(gap), 1e-300)
            found.setdefault(part, {})[state] = {
                "mean_square": mean_square(gap),
                "rms": rms(gap),
                "relative": share,
            }
            rows.append([part.replace("_", " "), f"{state}'", rms(gap), percent(share)])
    report.data["derivative_residuals"] = found
    report.sheets.append(Sheet("Derivative residuals", rows))
    worst = max(each["relative"] for each in found["fitted"].values())
    report.supports.append(
        f"Only that the law matches the fitted derivatives to within {percent(worst)} RMS."
    )


def _collinearity(library: Library, theta: Array, runs: list[Run], report: Report) -> None:
    run, scatter = pooled(runs), np.median([each.scatter for each in runs], axis=0)
    every, names = len(theta) // 20_000 + 1, list(library.terms)
    t, x, theta = run.t[::every], run.x[::every], theta[::every]
    nudge = 1e-3 * scatter * np.random.default_rng(0).standard_normal(x.shape)
    # Staying inside the data's range keeps terms such as sqrt(x) defined.
    nudged = np.clip(x + nudge, x.min(axis=0), x.max(axis=0))
    jitter = 1e3 * (library.columns(t, nudged, run.inputs[::every]) - theta)
    found = [
        dependence(theta[:, terms], jitter[:, terms], [names[j] for j in terms])
        for terms in set(map(tuple, library.allowed))
    ]
    condition, tied = max(c for c, _ in found), [n for n in names if any(n in terms for _, terms in found)]
    report.data["library"] = {
        "terms": names,
        "condition_number": condition,
        "collinear": bool(tied),
        "dependent_terms": tied,
    }
    if tied:
        report.summary += " The library is collinear, so other laws may fit as well."
        report.warnings.append(
            f"The library is collinear on this trajectory (condition number {condition:.3g}): a combination "
            f"of {', '.join(tied)} is all but zero, so the data cannot tell those terms apart."
        )
        report.needs_evidence.append(
            "A run from another starting state, or a smaller library, to separate the collinear terms."
        )


def _caveats(
    problem: Problem, law: dict[str, dict[str, float]], runs: list[Run], held: list[Run], report: Report
) -> None:
    if len(report.supports) > 1:
        report.supports[0] = report.supports[0].replace("Only that the", "The")
    if empty := [state for state, terms in law.items() if not terms]:
        report.warnings.append(
            f"No term survives for {', '.join(empty)}. If it does change, lower the threshold or penalty"
            + ', or set scaling = "rms"' * (problem.choice("library.scaling", ("rms", "none")) == "none")
            + "."
        )
    if problem.has("derivatives.columns"):
        slopes = np.vstack([np.gradient(run.x, run.t, axis=0, edge_order=2) for run in runs])
        if any(rms(a - b) > 0.5 * rms(a) for a, b in zip(slopes.T, pooled(runs).rates.T, strict=True)):
            report.warnings.append(
                "The derivative columns are far from the states' own slopes. Check their order and units."
            )
    if inputs := problem.texts("trajectory.inputs"):
        stepped = np.any([run.stepped for run in (*runs, *held)], axis=0)
        report.assumptions += [
            f"The input {name} is taken as exact, and as {'held' if is_held else 'smooth'} between samples."
            for name, is_held in zip(inputs, stepped, strict=True)
        ]
        report.needs_evidence.append(
            "That the inputs were set freely: one that follows the state, as in feedback, hides its effect."
        )
    if not held:
        report.needs_evidence.append(
            "Independent data: hold some out, or give another run as validation.file."
        )
    elif not problem.has("validation.file") and len(runs) == 1:
        report.needs_evidence.append(
            "The held-out data continue the same run. Another start would test the law in other states."
        )
    report.needs_evidence.append(
        "That these terms are the mechanism: a term outside the library, or a state not measured, cannot "
        "be found."
    )
