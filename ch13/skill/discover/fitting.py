"""The sparse fit and its refinement, with a record of exactly what was asked of them."""

import numpy as np

from ch13.maths import Array, sparse
from ch13.skill import BadInput
from ch13.skill.discover import shooting, trajectory
from ch13.skill.discover.library import Library, redundant
from ch13.skill.discover.trajectory import METHODS, Run
from ch13.skill.problem import Problem
from ch13.skill.report import Report

SETTINGS = {"stlsq": "threshold", "lasso": "penalty"}


def fit(problem: Problem, library: Library, theta: Array, run: Run, report: Report) -> Array:
    method, scaled = (
        problem.choice("objective.method", SETTINGS),
        problem.choice("library.scaling", ("rms", "none")) == "rms",
    )
    setting = problem.number(f"objective.{SETTINGS[method]}", 0)
    scales = sparse.column_scales(theta) if scaled else np.ones(theta.shape[1])
    beta = np.zeros((theta.shape[1], len(library.allowed)))
    names, aside = list(library.terms), []
    for group in dict.fromkeys(map(tuple, library.allowed)):
        states = [i for i, allowed in enumerate(library.allowed) if tuple(allowed) == group]
        spare = redundant(theta, group, run.rates[:, states]) if method == "stlsq" else []
        aside += [names[j] for j in spare]
        if not (terms := [j for j in group if j not in spare]):
            continue
        try:
            beta[np.ix_(terms, states)] = getattr(sparse, method)(
                theta[:, terms] / scales[terms], run.rates[:, states], setting
            )
        except ArithmeticError:
            raise BadInput(
                "The lasso did not converge, as the library is collinear. Remove terms, or raise the penalty."
            ) from None
    report.data["set_aside"] = aside = list(dict.fromkeys(aside))
    if aside:
        report.warnings.append(
            "Set aside before the fit, as earlier terms all but repeat them on these data: "
            f"{', '.join(aside)}. To prefer one, list it earlier in library.terms."
        )
    objective = (
        f"minimise ‖Y − Bβ‖²/2M + {setting:g}‖β‖₁ over the M samples. This shrinks true terms as well as "
        "false ones"
        if method == "lasso"
        else f"solve Y ≈ Bβ by least squares, drop each |β| < {setting:g}, and repeat until none drops"
    )
    derivatives = {
        "": f"the columns {', '.join(problem.texts('derivatives.columns'))}",
        "finite-difference": "second-order finite differences, which magnify noise and flatten fast changes",
        "smoothed": (
            f"cubics fitted to {trajectory.window(problem)} samples at a time; the states are left as given"
        ),
    }[problem.choice("derivatives.method", METHODS)]
    origin = f" ({problem.text('derivatives.provenance')})" * problem.has("derivatives.provenance")
    report.assumptions[:0] = [
        f"The trajectory is {run.file}: "
        f"{problem.text('trajectory.provenance').rstrip('.')}. {len(run.t):,} samples were fitted.",
        f"The derivatives Y come from {derivatives}{origin}.",
        f"The law is a sum of terms from: {', '.join(library.terms)}.",
        f"B holds those terms{' but the ones set aside' * bool(aside)}"
        f"{', each divided by its RMS' if scaled else ', unscaled'}. The objective is to "
        f"{objective}.",
    ]
    return np.asarray(beta / scales[:, None])


def refine(
    problem: Problem, library: Library, xi: Array, runs: list[Run], report: Report
) -> tuple[Array, list[Array]]:
    """The refined coefficients, and each run's refined start."""
    run = trajectory.pooled(runs)
    # Counts and concentrations err in proportion. A state that comes near zero would swamp a fit in logs.
    proportional = bool(np.all(run.x.min(axis=0) > 0.01 * np.abs(run.x).max(axis=0)))
    scale = problem.choice("objective.refine_scale", ("log", "linear"), "log" if proportional else "linear")
    if scale == "log" and run.x.min() <= 0:
        raise BadInput('objective.refine_scale = "log" needs states above zero. Use "linear".')
    found = shooting.shoot(library, xi, runs, scale == "log")
    if found is None:
        report.warnings.append(
            "Refinement found no law that follows the trajectory, so the regression's coefficients stand."
        )
        return xi, [each.x[0] for each in runs]
    report.data |= {
        "refined": True,
        "regression_coefficients": named(library, xi),
        "refined_start": found.starts if len(runs) > 1 else found.starts[0],
    }
    errors = "in logarithms" if scale == "log" else "each state in units of its spread"
    report.assumptions.append(
        "The kept coefficients and the starting state were then fitted to the trajectory by least squares, "
        f"{errors}."
    )
    if found.pieces > len(runs):
        report.assumptions.append(
            f"The motion is too sensitive to fit whole, so {found.pieces} stretches of {found.length:,} "
            "samples were fitted, each from its own start."
        )
    return found.xi, found.starts


def named(library: Library, xi: Array) -> dict[str, dict[str, float]]:
    return {
        state: {term: float(c) for term, c in zip(library.terms, column, strict=True) if c}
        for state, column in zip(library.states, xi.T, strict=True)
    }
