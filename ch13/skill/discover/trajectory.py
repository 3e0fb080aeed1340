"""A trajectory, its derivatives, and the split between what is fitted and what is held out."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np

from ch13.maths import Array
from ch13.skill import BadInput
from ch13.skill.problem import Problem
from ch13.skill.report import Report
from ch13.skill.stencil import noise, stencil
from ch13.skill.table import NoColumn, Table, read_table, sort_rows

METHODS = ("finite-difference", "smoothed")


@dataclass(frozen=True)
class Run:
    t: Array
    x: Array
    rates: Array

    @cached_property
    def spread(self) -> Array:
        """Each state's standard deviation, or failing that its size."""
        return np.where(
            np.ptp(self.x, axis=0) > 0, self.x.std(axis=0), np.where(self.x[0], np.abs(self.x[0]), 1)
        )

    @cached_property
    def scatter(self) -> Array:
        """Each state's noise, or unresolved detail, from the first few thousand samples."""
        return np.array([np.median(noise(self.t[:5000], column)) for column in self.x[:5000].T])


def read_runs(problem: Problem, states: list[str], time: str, report: Report) -> tuple[Run, Run | None]:
    """The data to fit and the data to test on. Each is differentiated alone, so that nothing leaks across."""
    problem.table("trajectory.columns", states)
    rates = problem.texts("derivatives.columns")
    if rates and len(rates) != len(states):
        raise BadInput(
            "derivatives.columns needs one column for each state, in the order of trajectory.states."
        )
    wanted = [time, *(problem.text(f"trajectory.columns.{s}", s) for s in states), *rates]
    date_format = problem.text("trajectory.date_format")

    def read(key: str, names: list[str], origin: datetime | None = None) -> tuple[Array, Table]:
        table = read_table(problem.file(key), names, dates=True, origin=origin, date_format=date_format)
        rows, notes = sort_rows(table, [time])
        report.warnings += notes
        return rows, table

    rows, table = read("trajectory.file", wanted)
    units = table.units
    if table.origin:
        since = table.origin.isoformat(" ").removesuffix("+00:00").removesuffix(" 00:00:00")
        report.assumptions.append(f"{time} counts the days since {since}.")
    named = [f"{name} in {unit}" for name, unit in zip(wanted, units, strict=True) if unit]
    report.assumptions.append(
        f"Coefficients are unscaled, in the table's own units{': ' * bool(named)}{', '.join(named)}."
    )
    if problem.has("validation.file"):
        try:
            held, other = read("validation.file", wanted, table.origin)
        except NoColumn:
            held, other = read("validation.file", wanted[: len(states) + 1], table.origin)
            report.assumptions.append(
                f"{other.name} lacks the derivative columns, so its derivative residuals use finite "
                "differences. The rollout needs neither."
            )
        if bool(table.origin) != bool(other.origin):
            dated, plain = (table, other) if table.origin else (other, table)
            raise BadInput(f"{time} holds dates in {dated.name} but numbers in {plain.name}. Use one kind.")
        theirs = other.units
        if any(a and b and a != b for a, b in zip(units, theirs, strict=False)):
            raise BadInput(
                f"The validation file's units ({', '.join(theirs)}) differ from the trajectory's "
                f"({', '.join(units)})."
            )
        if _overlap(rows, held, len(states)) > 0.5:
            report.warnings.append(
                "The validation file repeats the fitted trajectory, so it is not independent and was not "
                "used."
            )
            held = held[:0]
    else:
        share = problem.number("validation.holdout", 0, 0.9)
        cut = len(rows) - round(share * len(rows))
        rows, held = rows[:cut], rows[cut:]
        if share and len(held) < 3:
            raise BadInput(
                f"validation.holdout leaves {len(held)} row(s) to test on. Hold out at least 3, or set it "
                "to 0."
            )
    if len(rows) < 5 or 0 < len(held) < 3:
        raise BadInput(
            f"There are {len(rows)} rows to fit and {len(held)} to test on. At least 5 and 3 are needed."
        )
    return _differentiate(problem, rows, len(states)), _differentiate(problem, held, len(states)) if len(
        held
    ) else None


def _overlap(rows: Array, held: Array, states: int) -> float:
    """The share of the held-out rows that are fitted rows, to six digits."""
    twins = rows[
        np.minimum(
            np.searchsorted(rows[:, 0], held[:, 0] - 1e-3 * np.diff(rows[:, 0]).min(initial=1)), len(rows) - 1
        )
    ]
    gaps = np.abs(twins[:, 1 : states + 1] - held[:, 1 : states + 1])
    return float(np.mean((gaps <= 1e-5 * np.ptp(rows[:, 1 : states + 1], axis=0)).all(axis=1)))


def _differentiate(problem: Problem, rows: Array, states: int) -> Run:
    t, x = rows[:, 0], rows[:, 1 : states + 1]
    if rows.shape[1] > states + 1:
        return Run(t, x, rows[:, states + 1 :])
    if problem.choice("derivatives.method", METHODS) != "smoothed":
        return Run(t, x, np.gradient(x, t, axis=0, edge_order=2))
    width = min(window(problem), len(t))
    pieces = np.array_split(t, len(t) * width // 1_000_000 + 1)
    return Run(t, x, np.vstack([stencil(t, piece, 1, width, min(3, width - 1))(x) for piece in pieces]))


def window(problem: Problem) -> int:
    return problem.whole("derivatives.window", 5, 501, default=11)
