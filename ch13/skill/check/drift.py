"""Small residuals can add up to a wrong curve, so a pass also needs the curve to be near the solution."""

from dataclasses import replace

import numpy as np

from ch13.maths.residuals import rms
from ch13.skill.check.candidate import Candidate
from ch13.skill.check.comparison import Gap
from ch13.skill.check.judge import Finding
from ch13.skill.check.residual import variation
from ch13.skill.check.samples import Samples
from ch13.skill.check.statement import Statement
from ch13.skill.report import percent


def weigh_drift(
    statement: Statement, candidate: Candidate, findings: list[Finding], gap: Gap | None, tolerance: float
) -> Finding:
    """The finding on the relation, in the light of the distance from the solution, if one is known."""
    relation, allowed = findings[0], max(3 * tolerance, 1e-4)
    passes = all(f.verdict == "pass" for f in findings)
    if gap:
        # With two axes the distance is taken as an RMS, since a series rings where start and end disagree.
        least = gap.least_peak if len(statement.axes) == 1 else gap.share - gap.error
        distance = f"{percent(max(least, gap.share))} of its range from the {gap.kind} solution"
        if least > allowed and passes:
            return _open(relation, f"The residuals are small, yet it is {distance}.")
        if least > allowed and relation.verdict == "cannot tell":
            return replace(relation, remark=f"{relation.remark} The values, though, are {distance}.")
        if isinstance(candidate, Samples) and relation.verdict == "fail":
            if gap.share <= min(gap.error + 1e-10, 0.1 * tolerance):
                return _open(relation, "The finite differences miss it, yet the samples lie on the solution.")
            if gap.share < tolerance:
                remark = f"{relation.remark} It is only {distance}, as a solver's output may be."
                return replace(relation, remark=remark)
        if gap.error <= allowed:
            return relation
    drift = (relation.relative - relation.uncertainty) * _swings(statement, candidate) if passes else 0
    if drift > allowed:
        reach = f"{percent(drift)} of the curve's range" if drift < 1 else "the curve's whole range"
        return _open(
            relation, f"The residual is small, but along {statement.names[-1]} it could add up to {reach}."
        )
    return relation


def _open(finding: Finding, remark: str) -> Finding:
    return replace(finding, verdict="cannot tell", remark=remark)


def _swings(statement: Statement, candidate: Candidate) -> float:
    """How many times the quantity travels its own range along the last axis. A wrong rate errs on each."""
    plain = (0,) * len(statement.axes)
    rate = candidate.sample((*plain[1:], 1), candidate.survey()).value
    return rms(np.nan_to_num(rate)) * statement.axes[-1].length / (variation(candidate, plain) or np.inf)
