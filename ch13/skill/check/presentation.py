"""The findings of a check as sheets, sentences and plots."""

import numpy as np

from ch13.maths.residuals import mean_square
from ch13.skill.check import comparison
from ch13.skill.check.candidate import Candidate
from ch13.skill.check.judge import Finding, Verdict, point
from ch13.skill.check.residual import Residual, residual
from ch13.skill.check.statement import Statement
from ch13.skill.report import Plot, Report, Series, Sheet, percent
from ch13.skill.table import place

_PARTS = {"pde": "the relation", "boundary": "the boundary conditions", "initial": "the initial conditions"}


def _worst(findings: list[Finding]) -> Verdict:
    verdicts = {f.verdict for f in findings}
    return "fail" if "fail" in verdicts else "cannot tell" if "cannot tell" in verdicts else "pass"


def sheets(
    statement: Statement, findings: list[Finding], residuals: list[Residual], report: Report
) -> list[Sheet]:
    squares: dict[str, float | None] = dict.fromkeys(_PARTS)
    parts = {}
    rows: list[list[str | float]] = [
        ["Part", "Mean square", "In the square of", "Points", "Largest", "Largest at"]
    ]
    for part in _PARTS:
        if not (
            ours := [(f, r) for f, r in zip(findings, residuals, strict=True) if f.equation.part == part]
        ):
            continue
        pooled = np.concatenate([r.value[np.isfinite(r.value)] for _, r in ours])
        squares[part] = square = mean_square(pooled) if pooled.size else np.nan
        if absent := sum(r.value.size for _, r in ours) - pooled.size:
            report.warnings.append(
                f"The mean square for {_PARTS[part]} leaves out {absent} point(s) with no value."
            )
        sizes, r = max(
            ((np.nan_to_num(np.abs(r.value), nan=-1), r) for _, r in ours), key=lambda pair: pair[0].max()
        )
        worst, peak = point(r.grid, sizes.argmax()), abs(r.value.flat[sizes.argmax()])
        units = "; ".join(dict.fromkeys(f.equation.units for f, _ in ours))
        rows.append(
            [
                part.replace("pde", "relation"),
                square,
                units,
                str(pooled.size),
                peak,
                place(statement.names, worst),
            ]
        )
        parts[part] = {
            "verdict": _worst([f for f, _ in ours]),
            "units": units,
            "points": pooled.size,
            "max": peak,
            "worst": dict(zip(statement.names, worst, strict=True)),
        }
    normalisation = (
        "Each is the plain mean of (left side − right side)² at the observations, unweighted, with a part's "
        "conditions pooled in one mean. For a formula, round-off counts as zero."
    )
    judged: list[list[str | float]] = [["Equation", "Verdict", "Residual", "Own error", "As shares of"]]
    for f in findings:
        shares = (percent(s) if np.isfinite(s) else "not known" for s in (f.relative, f.uncertainty))
        judged.append(
            [f.equation.text[:70], f.verdict, *shares, f"{f.scale:.3g} {f.equation.units}".removesuffix(" 1")]
        )
    report.data |= {"residuals": squares, "normalisation": normalisation, "parts": parts}
    report.data["equations"] = [
        {"equation": f.equation.text, "part": f.equation.part}
        | {k: v for k, v in vars(f).items() if k != "equation"}
        for f in findings
    ]
    scales = (
        "The relation is measured against its largest derivative term, and a condition against how much "
        "its terms vary."
    )
    return [
        Sheet("Residuals at the observations", rows, normalisation),
        Sheet("Verdicts across the domain", judged, scales),
    ]


def _listed(items: list[str], word: str) -> str:
    return f" {word} ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def conclude(findings: list[Finding], tolerance: float, report: Report) -> None:
    groups: dict[str, list[str]] = {}
    for part, words in _PARTS.items():
        if ours := [f for f in findings if f.equation.part == part]:
            groups.setdefault(_worst(ours), []).append(words)
    within = f"to within {percent(tolerance)}" if tolerance >= 1e-4 else f"to a relative {tolerance:g}"
    wording = {
        "fail": "The candidate does not satisfy {}.",
        "cannot tell": "The evidence does not settle {}.",
        "pass": f"The candidate satisfies {{}} {within}.",
    }
    sentences = {
        v: w.format(_listed(groups[v], "and" if v == "pass" else "or"))
        for v, w in wording.items()
        if v in groups
    }
    report.verdict, report.summary = _worst(findings), " ".join(sentences.values())
    if report.verdict == "cannot tell" and findings[0].verdict == "cannot tell":
        report.summary += f" {findings[0].remark}"
    report.data["tolerance"] = tolerance
    report.assumptions.append(
        "The facts are those on the assumption sheet. Numbers without units are in the declared units."
    )
    report.supports[:0] = [s for v, s in sentences.items() if v != "cannot tell"] or [
        "No conclusion, for or against."
    ]
    report.warnings[:0] = [f"{f.equation.text[:70]}: {f.remark}" for f in findings if f.remark]
    if "cannot tell" in groups:
        report.needs_evidence.insert(
            0, "A finer or cleaner table, or a better-behaved formula, could settle what is open."
        )
    relation, *conditions = (f.equation for f in findings)
    held = [np.flatnonzero([at is not None for at in c.at]).tolist() for c in conditions]
    if any(held.count([axis]) < relation.order(axis) for axis in range(len(relation.at))):
        report.summary += " Too few conditions were given to single out one solution."
        report.needs_evidence.insert(
            0, "The missing initial or boundary conditions: other curves satisfy the same relation."
        )
    report.needs_evidence.append(
        "Whether the relation and its parameters are right for the real system: residuals test only the "
        "mathematics."
    )


def plots(statement: Statement, candidate: Candidate, gap: comparison.Gap | None) -> list[Plot]:
    grid = gap.grid if gap else comparison.thinned(candidate.survey(), 200)
    x = grid[0]
    u = candidate.sample((0,) * len(grid), grid).value.reshape(len(x), -1)
    r = residual(statement, statement.relation, candidate, grid)
    curves: list[Series] = []
    misses: list[Series] = []
    for j in np.unique(np.array([0, (u.shape[1] - 1) // 3, u.shape[1] - 1])):
        when = f"t = {grid[1][j]:.3g}" if len(grid) > 1 else ""
        curves.append(Series(f"candidate, {when}" if when else "candidate", x, u[:, j]))
        curves += (
            [Series(f"exact, {when}" if when else gap.kind, x, gap.exact.reshape(u.shape)[:, j], "dashed")]
            if gap
            else []
        )
    for label, values in (("residual", r.value), ("its own error", r.error)):
        misses.append(
            Series(label, x, np.abs(values).reshape(u.shape).max(axis=1), "dashed" if misses else "line")
        )
    title = "The size of the relation's residual" + ", at its worst over time." * (len(grid) > 1)
    return [
        Plot(
            f"The candidate and the {gap.kind} solution." if gap else "The candidate.",
            statement.label(0),
            statement.label(),
            curves,
        ),
        Plot(
            title.rstrip(".") + ".",
            statement.label(0),
            f"|residual| ({statement.relation.units})",
            misses,
            log=True,
        ),
    ]
