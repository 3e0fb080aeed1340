"""The runs, their derivatives, and the split between what is fitted and what is held out."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ch13.maths import Array
from ch13.skill import BadInput
from ch13.skill.problem import Problem
from ch13.skill.report import Report
from ch13.skill.stencil import noise, stencil
from ch13.skill.table import NoColumn, Table, read_table, sort_rows

METHODS = ("finite-difference", "smoothed")
MAX_RUNS = 500


@dataclass(frozen=True)
class Run:
    """One file's samples, or a part of them.

    `measured` has a column for each input, and `stepped` says which of those keep each value until the next
    sample. `inputs` are the same as the `rates` feel them, which differs beside a step.
    """

    file: str
    t: Array
    x: Array
    inputs: Array
    rates: Array
    measured: Array
    stepped: tuple[bool, ...] = ()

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


def pooled(runs: Sequence[Run]) -> Run:
    """The samples of all the runs, one after another, for a regression. Its times do not rise."""
    if len(runs) == 1:
        return runs[0]
    parts = zip(*((run.t, run.x, run.inputs, run.rates, run.measured) for run in runs), strict=True)
    t, x, inputs, rates, measured = map(np.concatenate, parts)
    return Run(", ".join(run.file for run in runs), t, x, inputs, rates, measured)


class _Reader:
    """Reads each file's rows in order of time, and holds it to the columns and units of the first."""

    def __init__(self, problem: Problem, variables: list[str], report: Report) -> None:
        self.problem, self.report = problem, report
        self.first: Table | None = None
        self.units: dict[str, tuple[str, str]] = {}
        time, *measured = variables
        problem.table("trajectory.columns", measured)
        self.needed = [time, *(problem.text(f"trajectory.columns.{name}", name) for name in measured)]
        self.rates = problem.texts("derivatives.columns")

    def files(self, key: str) -> list[str]:
        files = self.problem.texts(key)
        if len(files) > MAX_RUNS:
            raise BadInput(f"{key} lists more than the limit of {MAX_RUNS} files.")
        if twice := [file for file, count in Counter(map(os.path.normpath, files)).items() if count > 1]:
            raise BadInput(f"{key} lists {twice[0]} twice. Remove the repeat.")
        return files

    def rows(self, file: str, *, with_rates: bool = True) -> Array:
        names, time = self.needed + self.rates * with_rates, self.needed[0]
        date_format, origin = (
            self.problem.text("trajectory.date_format"),
            self.first.origin if self.first else None,
        )
        table = read_table(self.problem.path.parent / file, names, True, origin, date_format, name=file)
        first = self.first = self.first or table
        if bool(first.origin) != bool(table.origin):
            dated, plain = (first, table) if first.origin else (table, first)
            raise BadInput(f"{time} holds dates in {dated.name} but numbers in {plain.name}. Use one kind.")
        for name, unit in zip(names, table.units, strict=True):
            earlier, where = self.units.setdefault(name, (unit, file)) if unit else ("", "")
            if unit != earlier:
                raise BadInput(
                    f"The units differ: {name} is in {unit} in {file}, but in {earlier} in {where}."
                )
        rows, notes = sort_rows(table, [time])
        self.report.warnings += [note for note in notes if note not in self.report.warnings]
        return rows

    def rows_to_test(self, file: str) -> Array:
        try:
            return self.rows(file)
        except NoColumn:
            rows = self.rows(file, with_rates=False)
        self.report.assumptions.append(
            f"{file} lacks the derivative columns, so its derivative residuals use finite differences. "
            "The rollout needs neither."
        )
        return rows

    def describe_units(self) -> None:
        if self.first and self.first.origin:
            since = self.first.origin.isoformat(" ").removesuffix("+00:00").removesuffix(" 00:00:00")
            self.report.assumptions.append(f"{self.needed[0]} counts the days since {since}.")
        named = [f"{name} in {unit}" for name, (unit, _) in self.units.items()]
        self.report.assumptions.append(
            f"Coefficients are unscaled, in the table's own units{': ' * bool(named)}{', '.join(named)}."
        )


def read_runs(
    problem: Problem, states: list[str], inputs: list[str], time: str, report: Report
) -> tuple[list[Run], list[Run]]:
    """The runs to fit and those to test on. Each is differentiated alone, so that nothing leaks across."""
    reader = _Reader(problem, [time, *states, *inputs], report)
    if reader.rates and len(reader.rates) != len(states):
        raise BadInput(
            "derivatives.columns needs one column for each state, in the order of trajectory.states."
        )
    fitted = {file: reader.rows(file) for file in reader.files("trajectory.file")}
    reader.describe_units()
    held = {}
    for file in reader.files("validation.file"):
        rows = reader.rows_to_test(file)
        if any(_overlap(seen, rows, len(states)) > 0.5 for seen in fitted.values()):
            report.warnings.append(
                f"The validation file {file} repeats the fitted trajectory, so it is not independent and was "
                "not used."
            )
        else:
            held[file] = rows
    if share := problem.number("validation.holdout", 0, 0.9):
        for file, rows in fitted.items():
            cut = len(rows) - round(share * len(rows))
            fitted[file], held[file] = rows[:cut], rows[cut:]
            if len(held[file]) < 3:
                raise BadInput(
                    f"validation.holdout leaves {len(held[file])} row(s) of {file} to test on. Hold out at "
                    "least 3, or set it to 0."
                )
    for part, use, fewest in ((fitted, "fit", 5), (held, "test on", 3)):
        for file, rows in part.items():
            if len(rows) < fewest:
                raise BadInput(f"{file} has {len(rows)} rows to {use}. At least {fewest} are needed.")
    to_fit, to_test = (
        [_run(problem, file, rows, len(states), len(inputs)) for file, rows in part.items()]
        for part in (fitted, held)
    )
    return to_fit, to_test


def _overlap(rows: Array, held: Array, states: int) -> float:
    """The share of the held-out rows that are fitted rows, to six digits."""
    twins = rows[
        np.minimum(
            np.searchsorted(rows[:, 0], held[:, 0] - 1e-3 * np.diff(rows[:, 0]).min(initial=1)), len(rows) - 1
        )
    ]
    gaps = np.abs(twins[:, 1 : states + 1] - held[:, 1 : states + 1])
    return float(np.mean((gaps <= 1e-5 * np.ptp(rows[:, 1 : states + 1], axis=0)).all(axis=1)))


def _run(problem: Problem, file: str, rows: Array, states: int, inputs: int) -> Run:
    t, (x, measured, rates) = rows[:, 0], np.split(rows[:, 1:], [states, states + inputs], axis=1)
    stated = problem.choice("trajectory.between_samples", ("held", "smooth"))
    stepped = tuple(stated == "held" if stated else _moves_in_steps(column) for column in measured.T)
    if rates.size:
        return Run(file, t, x, measured, rates, measured, stepped)
    felt = measured
    if any(stepped):
        # A difference of states spans several samples, so it feels that difference of the input's integral.
        integrals = np.cumsum(np.roll(measured, 1, axis=0) * np.diff(t, prepend=t[0])[:, None], axis=0)
        felt = np.where(stepped, _derivatives(problem, t, integrals), measured)
    return Run(file, t, x, felt, _derivatives(problem, t, x), measured, stepped)


def _moves_in_steps(values: Array) -> bool:
    """Whether an input often stands still, and otherwise jumps, as a switch or a set point does."""
    jumps = np.abs(np.diff(values))
    return bool(
        jumps.any() and np.mean(jumps == 0) > 0.3 and np.median(jumps[jumps > 0]) > 0.05 * np.ptp(values)
    )


def _derivatives(problem: Problem, t: Array, x: Array) -> Array:
    if problem.choice("derivatives.method", METHODS) != "smoothed":
        return np.asarray(np.gradient(x, t, axis=0, edge_order=2))
    width = min(window(problem), len(t))
    pieces = np.array_split(t, len(t) * width // 1_000_000 + 1)
    return np.vstack([stencil(t, piece, 1, width, min(3, width - 1))(x) for piece in pieces])


def window(problem: Problem) -> int:
    return problem.whole("derivatives.window", 5, 501, default=11)
