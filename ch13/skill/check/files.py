"""The candidate's and the reference's tables, in the declared units."""

import re
from dataclasses import replace

import numpy as np

from ch13.maths import Array
from ch13.skill import BadInput, units
from ch13.skill.check.samples import Samples
from ch13.skill.check.statement import Statement
from ch13.skill.problem import Problem
from ch13.skill.report import Report
from ch13.skill.table import Table, place, read_matrix, read_table, sort_rows


def read_columns(problem: Problem, key: str, statement: Statement, report: Report, extra: str = "") -> Table:
    """The axes, the quantity, and any `extra` column, which holds a spread in the quantity's units."""
    section, names = key.partition(".")[0], [*statement.names, statement.quantity]
    for option in ("columns", "units"):
        problem.table(f"{section}.{option}", names)
    if down := problem.text(f"{section}.rows"):
        if len(statement.axes) != 2 or down not in statement.names:
            raise BadInput(f"{section}.rows names the axis that runs down a table with one axis across.")
        table = read_matrix(problem.file(key))
        table = replace(table, values=table.values[:, [0, 1, 2] if down == names[0] else [1, 0, 2]])
    else:
        wanted = [problem.text(f"{section}.columns.{name}", name) for name in names]
        table = read_table(problem.file(key), wanted + [extra] * bool(extra))
    values = table.values.copy()
    for i, (name, own) in enumerate(
        zip(names, [*(a.unit for a in statement.axes), statement.unit], strict=True)
    ):
        text = problem.text(f"{section}.units.{name}", table.units[i])
        # A header such as u(x, t) gives arguments, not units.
        if text and text != own.text and not set(re.split(r"[,\s]+", text)) <= set(statement.names):
            where = f"{table.name}, column {name} (override it with {section}.units.{name})"
            theirs = units.unit(text, where)
            values[:, i] = units.convert(values[:, i], theirs, own, where)
            if name == statement.quantity:
                values[:, len(names) :] *= theirs.factor / own.factor
            report.assumptions.append(f"{name} in {table.name} was converted from {text} to {own.text}.")
    return replace(table, values=values)


def spread(problem: Problem, key: str, statement: Statement) -> float:
    """A standard deviation, as a number in the quantity's units or with units of its own."""
    value, unit = units.measurement(problem.get(key), key)
    if value < 0 or not (unit is units.PLAIN or units.same(unit.dimensions, statement.unit.dimensions)):
        raise BadInput(f"{key} must be a standard deviation in {statement.unit.text}, and not negative.")
    return value if unit is units.PLAIN else value * unit.factor / statement.unit.factor


def read_samples(problem: Problem, statement: Statement, report: Report) -> Samples:
    table = read_columns(problem, "candidate.file", statement, report)
    rows, notes = sort_rows(table, statement.names)
    report.warnings += notes
    nodes = [np.unique(column) for column in rows.T[:-1]]
    shape = [len(n) for n in nodes]
    if min(shape) < 2:
        raise BadInput(f"{table.name} needs at least two values of {statement.names[int(np.argmin(shape))]}.")
    if len(rows) != np.prod(shape):
        raise BadInput(
            f"{table.name} has gaps: its {len(rows):,} rows do not fill a grid of {shape[0]:,} × "
            f"{shape[1]:,}. The first missing is {place(statement.names, _first_gap(rows, nodes))}. Give "
            "every position at every time."
        )
    stated = (
        spread(problem, "candidate.uncertainty", statement) if problem.has("candidate.uncertainty") else None
    )
    return Samples(statement.axes, nodes, rows[:, -1].reshape(shape), stated)


def _first_gap(rows: Array, nodes: list[Array]) -> list[float]:
    places, counts = np.unique(rows[:, 0], return_counts=True)
    x = places[np.argmax(counts < len(nodes[1]))]
    return [x, np.setdiff1d(nodes[1], rows[rows[:, 0] == x, 1])[0]]
