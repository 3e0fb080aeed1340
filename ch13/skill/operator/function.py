"""The input function: coefficients in a stated basis, a formula, or samples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ch13.maths import Array, fourier
from ch13.skill import BadInput, formula, units
from ch13.skill import expression as ex
from ch13.skill.problem import Problem, nearest
from ch13.skill.projection import Function
from ch13.skill.report import Report
from ch13.skill.stencil import stencil
from ch13.skill.table import read_table, sort_rows

MAX_MODES = 2048
BASES = {
    "sine": "sin(kπx/L) for k = 1, 2, …",
    "cosine": "cos(kπx/L) for k = 0, 1, …",
    "fourier": "1, cos(2πx/L), sin(2πx/L), cos(4πx/L), sin(4πx/L), …",
    "polynomial": "1, x, x², …",
}


@dataclass(frozen=True)
class Input:
    """`rough` is a cruder reading of the same input; what it changes in the output measures the error."""

    text: str
    fine: Function
    rough: Function
    basis: str = ""
    coefficients: Array | None = None


def function_of(problem: Problem, key: str, variable: str, length: float) -> Function:
    """A formula in one variable, and L, that refuses to give anything but finite numbers."""
    node = formula.parse(problem.text(key), key)
    if unknown := ex.names(node) - {variable, "L"}:
        raise BadInput(
            f"{key} must be a formula, and {min(unknown)} is not known there. "
            f"{nearest('', (variable, 'L', 'pi'))}"
        )

    def f(at: Array) -> Array:
        values = ex.evaluate(node, {variable: at, "L": length})
        bad = ~np.isfinite(values) & (np.abs(at) <= MAX_MODES if variable == "k" else True)
        if bad.any():
            raise BadInput(
                f"{key} has no finite value at {variable} = {at[bad][0]:g}. Correct it, or say what it is "
                f"there with where({variable} > …, …, …)."
            )
        return values

    return f


def complex_form(coefficients: Array) -> NDArray[np.complex128]:
    """c_0, c_1, … from the constant and the cosine and sine amplitudes."""
    pairs = np.append(coefficients[1:], np.zeros(1 - len(coefficients) % 2)).reshape(-1, 2)
    return np.append(coefficients[0], (pairs[:, 0] - 1j * pairs[:, 1]) / 2)


def in_basis(basis: str, a: Array, length: float) -> Function:
    if basis == "polynomial":
        return lambda x: np.asarray(np.polyval(a[::-1], x), dtype=float)
    if basis == "fourier":
        return lambda x: fourier.series(complex_form(a), x, length)
    # Half-wave series are Fourier series of twice the period, which are summed without a large matrix.
    c = np.append(0, -0.5j * a) if basis == "sine" else np.append(a[0], a[1:] / 2)
    return lambda x: fourier.series(c, x, 2 * length)


def read_input(problem: Problem, length: float, unit: units.Unit, report: Report) -> Input:
    if problem.has("input.coefficients"):
        basis, a = problem.choice("input.basis", BASES), problem.numbers("input.coefficients", MAX_MODES)
        f = in_basis(basis, a, length)
        return Input(f"{len(a)} coefficient(s) of {BASES[basis]}", f, f, basis, a)
    if problem.has("input.expression"):
        f = function_of(problem, "input.expression", "x", length)
        return Input(problem.text("input.expression"), f, f)
    problem.table("input.columns", ("x", "u"))
    names = [problem.text(f"input.columns.{name}", name) for name in ("x", "u")]
    table = read_table(problem.file("input.file"), names)
    rows, notes = sort_rows(table, names[:1])
    report.warnings += notes
    x, u = rows.T
    if table.units[0] and unit is not units.PLAIN:
        x = units.convert(
            x, units.unit(table.units[0], table.name), unit, f"{table.name}, column {names[0]},"
        )
    if len(x) < 4 or x[0] > 1.05 * (x[1] - x[0]) or length - x[-1] > 1.05 * (x[-1] - x[-2]):
        raise BadInput(
            f"{table.name} has {len(x)} samples from {x[0]:g} to {x[-1]:g}. The operator needs the whole "
            f"function: at least four, from 0 to {length:g}."
        )
    if outside := int(np.sum((x < -1e-4 * length) | (x > 1.0001 * length))):
        report.warnings.append(
            f"{outside} sample(s) of {table.name} lie outside 0 to {length:g}, where the input is not used."
        )
    report.assumptions.append(
        "Between samples the input follows local cubics. Detail finer than their spacing is lost."
    )
    return Input(f"{len(x)} samples in {table.name}", _cubic(x, u), lambda at: np.interp(at, x, u))


def _cubic(x: Array, u: Array) -> Function:
    """On each interval, the cubic through the four nearest samples, as a series about its right end."""
    taylor = [stencil(x, x[1:], n, 4, 3)(u) / factorial for n, factorial in enumerate((1, 1, 2, 6))]

    def f(at: Array) -> Array:
        i = np.clip(np.searchsorted(x, at), 1, len(x) - 1)
        return np.asarray(sum(c[i - 1] * (at - x[i]) ** n for n, c in enumerate(taylor)))

    return f
