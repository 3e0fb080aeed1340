"""The candidate beside the problem's solution, and beside the user's reference."""

from dataclasses import dataclass

import numpy as np

from ch13.maths import Array
from ch13.maths.residuals import rms
from ch13.skill import BadInput
from ch13.skill.check import files
from ch13.skill.check.analytic import Solution, find_solution
from ch13.skill.check.candidate import Candidate, Formula
from ch13.skill.check.initial_value import integrate
from ch13.skill.check.judge import point
from ch13.skill.check.linear_ode import NoSolution
from ch13.skill.check.residual import largest
from ch13.skill.check.statement import Grid, Statement
from ch13.skill.problem import Problem
from ch13.skill.report import Plot, Report, Series, Sheet, figure
from ch13.skill.table import place


@dataclass(frozen=True)
class Gap:
    """The candidate's distance from the solution, and the error of that, as shares of their range.

    `share` and `error` are RMS. `least_peak` is the largest distance at any point, less its error there.
    """

    kind: str
    share: float
    error: float
    least_peak: float
    grid: Grid
    exact: Array


def thinned(grid: Grid, most: int) -> Grid:
    return [points[np.unique(np.linspace(0, len(points) - 1, most).round().astype(int))] for points in grid]


def _evaluated(solution: Solution, grid: Grid, seen: Grid) -> tuple[Solution, Array, Array, Array]:
    exact = solution.on(grid, True)
    if not np.isfinite(exact).all():
        raise NoSolution("it overflows, or the data in the problem are not finite")
    return solution, exact, solution.on(grid, False), solution.on(seen, True)


def compare_solution(
    statement: Statement, candidate: Candidate, observed: Grid, report: Report, *, may_integrate: bool
) -> Gap | None:
    """Compare with an analytic solution or, failing that, a numerical one."""
    grid, seen, plain = thinned(candidate.survey(), 200), thinned(observed, 500), (0,) * len(observed)
    ours, found = candidate.sample(plain, grid), None
    try:
        found = _evaluated(find_solution(statement), grid, seen)
    except NoSolution as reason:
        lack = f"No analytic solution was compared: {reason}."
        try:
            found = (
                _evaluated(integrate(statement, largest(ours.value)), grid, seen) if may_integrate else None
            )
        except NoSolution as other:
            lack += f" Nor was a numerical one: {other}."
    if not found:
        report.data["analytic"] = None
        report.needs_evidence.append(lack)
        return None
    solution, exact, rough, exact_seen = found
    gap = candidate.sample(plain, seen).value - exact_seen
    skipped = ""
    for x, t in solution.corners:
        if (corner := np.outer(seen[0] == x, seen[1] == t)).any():
            gap[corner], skipped = np.nan, " A corner where the start and an end disagree is left out."
    error = rms(exact - rough) + 1e-12 * rms(exact)
    misfit = _misfit(
        statement,
        gap,
        point(seen, np.nan_to_num(np.abs(gap)).argmax()),
        f"{solution.kind.capitalize()} solution",
        report,
        f"This is {solution.name}, at the observations; it is itself good to about {error:.0e}.{skipped}",
    )
    report.data["analytic"] = {"name": solution.name, **misfit, "own_error": error}
    size = max(float(np.ptp(exact)), float(np.ptp(np.nan_to_num(ours.value))), 1e-9 * rms(exact)) or np.inf
    # Once the two solutions have parted, as chaos makes them, they may still cross.
    doubt = 3 * np.maximum.accumulate(np.abs(exact - rough), axis=-1) + 3e-12 * rms(exact) + ours.error
    peak = float(np.nan_to_num(np.abs(ours.value - exact) - doubt).max())
    shares = rms(ours.value - exact) / size, (3 * error + rms(ours.error)) / size, peak / size
    return Gap(solution.kind, *shares, grid, exact)


def _misfit(
    statement: Statement, gap: Array, worst: list[float], title: str, report: Report, note: str
) -> dict[str, object]:
    known = gap[np.isfinite(gap)]
    size, peak = (rms(known), float(np.abs(known).max())) if known.size else (np.nan, np.nan)
    header = ["Points", f"RMS gap ({statement.unit.text})", "Largest gap", "Largest at"]
    report.sheets.append(
        Sheet(title, [header, [str(known.size), size, peak, place(statement.names, worst)]], note)
    )
    return {
        "points": known.size,
        "rms": size,
        "max": peak,
        "worst": dict(zip(statement.names, worst, strict=True)),
    }


def compare_reference(
    problem: Problem, statement: Statement, candidate: Candidate, observed: Grid, report: Report
) -> str:
    """Add the misfit to the report, and return a sentence about it."""
    evidence = problem.text("reference.evidence")
    key = "reference.evidence" if evidence.lower().endswith((".csv", ".tsv", ".txt")) else ""
    key = "reference.file" if problem.has("reference.file") else key
    if (key and statement.reference) or (evidence.lower() == "none" and (key or statement.reference)):
        raise BadInput('[reference] takes one of a file, an expression, or evidence = "none".')
    stated = problem.get("reference.uncertainty")
    column = stated if key and isinstance(stated, str) and stated[0] not in "0123456789.+-" else ""
    spread: Array | float = (
        files.spread(problem, "reference.uncertainty", statement) if stated and not column else 0.0
    )
    if key:
        rows = _inside(statement, files.read_columns(problem, key, statement, report, column).values, report)
        points, values = rows[:, : len(observed)], rows[:, len(observed)]
        spread = rows[:, -1] if column else spread
    elif statement.reference:
        points = np.stack(np.meshgrid(*observed, indexing="ij"), axis=-1).reshape(-1, len(observed))
        values = Formula(statement, statement.reference, observed).at(points)
    else:
        report.data["reference"] = None
        named = "" if evidence.lower() == "none" else f" The evidence named ({evidence}) came with no file."
        report.needs_evidence.append(
            "No reference data were compared, so nothing shows that the model describes the real "
            f"system.{named}"
        )
        return ""
    ours = candidate.at(points)
    gap, known = ours - values, np.isfinite(ours - values)
    if not known.all():
        report.warnings.append(
            f"The candidate has no value at {(~known).sum()} of the {known.size} reference points."
        )
    size = figure(rms(gap[known])) if known.any() else "an unknown amount"
    sentence = (
        f"It misses the reference by {size}{f' {statement.unit.text}' * (statement.unit.text != '1')} RMS"
    )
    extra: dict[str, object] = {}
    if np.all(np.asarray(spread) > 0) and known.any():
        ratio, n = rms((gap / spread)[known]), known.sum()
        # Wilson and Hilferty's approximation to the 99.9% point of χ²/n.
        within = bool(ratio**2 <= (1 - 2 / (9 * n) + 3.09 * np.sqrt(2 / (9 * n))) ** 3)
        sentence += f", {ratio:.3g} times the stated uncertainty: {'no ' * within}more than noise explains"
        extra = {"in_uncertainties": ratio, "consistent": within}
        (report.supports if within else report.warnings).append(
            f"The candidate {'agrees' if within else 'disagrees'} with the reference, given its uncertainty."
        )
    else:
        report.needs_evidence.append(
            "Whether the misfit is small depends on the reference's uncertainty: give reference.uncertainty."
        )
    report.needs_evidence.append(
        "If the parameters were fitted to this reference, agreement with it is not independent evidence."
    )
    worst = points[np.nan_to_num(np.abs(gap)).argmax()].tolist()
    report.data["reference"] = _misfit(statement, gap, worst, "Reference", report, "") | extra
    order = np.argsort(points[:, 0])
    series = [
        Series("reference", points[order, 0], values[order], "points"),
        Series("candidate", points[order, 0], ours[order], "line" if len(observed) == 1 else "points"),
    ]
    report.plots.append(
        Plot("The candidate at the reference's points.", statement.label(0), statement.label(), series)
    )
    return f" {sentence}."


def _inside(statement: Statement, rows: Array, report: Report) -> Array:
    inside = np.ones(len(rows), bool)
    for axis, column in zip(statement.axes, rows.T, strict=False):
        inside &= np.abs(column - np.clip(column, axis.low, axis.high)) <= 1e-4 * axis.length
    if not inside.any():
        raise BadInput("Every row of the reference lies outside the domain. Are its units the declared ones?")
    if not inside.all():
        first = place(statement.names, rows[inside.argmin()])
        report.warnings.append(
            f"{(~inside).sum()} reference row(s) outside the domain were not compared, the first at {first}."
        )
    return rows[inside]
