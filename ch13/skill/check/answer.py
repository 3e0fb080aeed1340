"""The check command, from the problem file to the report."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ch13.skill import BadInput
from ch13.skill.check import blind_spots, comparison, presentation
from ch13.skill.check.candidate import Candidate, Formula
from ch13.skill.check.drift import weigh_drift
from ch13.skill.check.files import read_samples
from ch13.skill.check.judge import Finding, judge_formula, judge_samples
from ch13.skill.check.questions import LAYOUT, gather
from ch13.skill.check.reading import read_statement
from ch13.skill.check.residual import residual
from ch13.skill.check.samples import Samples
from ch13.skill.check.statement import Grid, Statement
from ch13.skill.problem import Problem
from ch13.skill.report import Report

MAX_OBSERVATIONS = 1_000_000


def answer(path: Path) -> Report:
    problem = Problem(path, LAYOUT)
    report = Report(f"Is the curve right? {path.name}")
    statement = read_statement(problem, gather(problem), report)
    observed = [problem.points(f"observations.{a.name}", a.low, a.high) for a in statement.axes]
    if np.prod([len(points) for points in observed]) > MAX_OBSERVATIONS:
        raise BadInput(f"[observations] makes more than {MAX_OBSERVATIONS:,} points. Give fewer.")
    tolerance = problem.number(
        "tolerance.relative", 1e-14, 0.5, default=1e-5 if statement.candidate else 0.01
    )
    candidate: Candidate
    if statement.candidate:
        candidate = Formula(statement, statement.candidate, observed)
        findings = _judge_formula(statement, candidate, tolerance, report)
    else:
        candidate = read_samples(problem, statement, report)
        findings = _judge_samples(statement, candidate, tolerance, observed, report)

    later = len(report.sheets)
    # A formula that leaves no residual but round-off is a solution, and needs no integration to show it.
    exact = isinstance(candidate, Formula) and not any(f.relative for f in findings)
    unsettled = not exact and all(f.verdict != "fail" for f in findings)
    gap = comparison.compare_solution(statement, candidate, observed, report, may_integrate=unsettled)
    misfit = comparison.compare_reference(problem, statement, candidate, observed, report)
    findings[0] = weigh_drift(statement, candidate, findings, gap, tolerance)
    residuals = [residual(statement, f.equation, candidate, observed) for f in findings]
    if isinstance(candidate, Formula):
        residuals = [replace(r, value=np.where(np.abs(r.value) <= r.error, 0, r.value)) for r in residuals]
    report.sheets[later:later] = presentation.sheets(statement, findings, residuals, report)
    report.plots[:0] = presentation.plots(statement, candidate, gap)
    presentation.conclude(findings, tolerance, report)
    report.summary += misfit
    return report


def _judge_formula(
    statement: Statement, candidate: Formula, tolerance: float, report: Report
) -> list[Finding]:
    first, *rest = (
        judge_formula(statement, e, candidate, tolerance) for e in (statement.relation, *statement.conditions)
    )
    count = np.prod([len(points) for points in candidate.grid])
    report.assumptions.append(
        f"Derivatives are exact. The verdict takes the worst of {count:,} irregular points across the "
        "domain, after allowing for round-off. That is a numerical test, not a proof."
    )
    return [blind_spots.find_breaks(statement, candidate, first), *rest]


def _judge_samples(
    statement: Statement, candidate: Samples, tolerance: float, observed: Grid, report: Report
) -> list[Finding]:
    equations = (statement.relation, *statement.conditions)
    findings = [judge_samples(statement, e, candidate, tolerance, observed) for e in equations]
    for i in range(len(statement.axes)):
        if reach := blind_spots.unsampled(statement, candidate, i):
            if findings[0].verdict == "pass":
                findings[0] = replace(
                    findings[0], verdict="cannot tell", remark=f"It holds where there are samples. {reach}"
                )
            else:
                report.warnings.append(reach)
    report.data["noise"] = noise = float(np.median(candidate.noise))
    report.assumptions.append(
        f"The curve is smooth between its {candidate.values.size:,} samples, and any noise (at most about "
        f"{noise:.2g}) is independent from one to the next. Derivatives come from local polynomials; their "
        "own error allows for spacing, rounding and four standard deviations of noise. The verdict takes "
        f"the RMS over {np.prod([len(points) for points in candidate.grid]):,} inner samples, and over "
        "patches of them."
    )
    return blind_spots.doubt_samples(statement, candidate, findings)
