"""The operator command, from the problem file to the report."""

from pathlib import Path

import numpy as np

from ch13.maths import Array
from ch13.skill import BadInput, units
from ch13.skill.operator.function import BASES, MAX_MODES, read_input
from ch13.skill.operator.models import MODELS, Model
from ch13.skill.operator.operators import Output
from ch13.skill.problem import Problem
from ch13.skill.projection import midpoints
from ch13.skill.report import Plot, Report, Series, Sheet, figure

_NEEDS = {
    "heat": {"diffusivity": "What is the diffusivity?", "time": "At what time is the output wanted?"},
    "darcy": {"permeability": "What is the permeability: a number, or a formula in x?"},
    "fourier": {
        "kernel": 'What multiplies mode k? Give a formula in k, such as "1/(1 + (k/3)^2)".',
        "k_max": "What is the highest mode to keep?",
    },
}
_OPTIONS = {"heat": ("modes", "ends"), "darcy": ("modes",), "fourier": ()}
LAYOUT = {
    "operator": "name length diffusivity time ends modes permeability kernel k_max",
    "input": "basis coefficients expression file columns",
    "observations": "x",
}


def answer(path: Path) -> Report:
    problem = Problem(path, LAYOUT)
    name = _gather(problem)
    report = Report(f"An operator on a function: {path.name}", "computed")
    length, unit = units.measurement(problem.get("operator.length"), "operator.length")
    if length <= 0:
        raise BadInput("operator.length must be above zero.")
    x = problem.points("observations.x", 0, length)
    given = read_input(problem, length, unit, report)
    kept = problem.whole("operator.modes", 1, MAX_MODES) if problem.has("operator.modes") else None
    model = MODELS[name](problem, given, kept, length, unit, report)
    output = model.apply(True)
    values = output.at(x)
    error = float(np.abs(model.apply(False).at(x) - values).max())

    shown = _shown(values)
    several = f"At the {len(x)} observations the output lies between {shown.min():.6g} and {shown.max():.6g}."
    report.summary = several if len(x) > 1 else f"The output at x = {x[0]:g} is {values[0]:.6g}."
    report.data = {
        "operator": name,
        "basis": output.basis or None,
        "coefficients": output.coefficients,
        "x": x,
        "values": values,
    } | report.data
    report.assumptions[:0] = [model.text, f"The input is {given.text}" + "." * (given.text[-1] != "…")]
    report.assumptions.append(
        "Plain numbers are in one consistent set of units."
        if unit is units.PLAIN
        else f"Positions are in {unit.text}."
    )
    report.sheets.append(_listing("Output", ["x", "Value"], x, values))
    if output.coefficients is not None:
        count = np.arange(len(output.coefficients), dtype=float) + (output.basis == "sine")
        report.sheets.append(
            _listing(
                f"Output coefficients of {BASES[output.basis]}",
                ["Number", "Coefficient"],
                count,
                output.coefficients,
            )
        )
    _grid(output, np.unique(x), report)
    _limits(output, error, model, report)
    dense = midpoints(length, 600)
    report.plots += [
        Plot("The input function.", "x", "input", [Series("input", dense, given.fine(dense))]),
        Plot(
            "The output. The grid only picks where to look.",
            "x",
            "output",
            [Series("output", dense, output.at(dense)), Series("observations", x, values, "points")],
        ),
    ]
    return report


def _gather(problem: Problem) -> str:
    name = problem.choice("operator.name", _NEEDS)
    problem.require(
        'Which operator: "heat" (with diffusivity and time), "darcy" (permeability) or "fourier" (kernel '
        "and k_max)?",
        "operator.name",
    )
    problem.require("How long is the interval, which starts at x = 0?", "operator.length")
    if name:
        problem.table("operator", ("name", "length", *_NEEDS[name], *_OPTIONS[name]))
        for key, question in _NEEDS[name].items():
            problem.require(question, f"operator.{key}")
    problem.require(
        "What is the input: coefficients in a stated basis, an expression, or a file of samples?",
        "input.coefficients",
        "input.expression",
        "input.file",
    )
    if problem.has("input.coefficients"):
        problem.require(f"In which basis are the coefficients: {', '.join(BASES)}?", "input.basis")
    basis = problem.choice("input.basis", BASES)
    if name == "heat" and basis in ("cosine", "fourier"):
        problem.require('Are the ends held at "zero", "insulated" or "periodic"?', "operator.ends")
    if name == "fourier" and basis in ("sine", "cosine") and problem.has("input.coefficients"):
        raise BadInput(
            f"The {basis} basis, {BASES[basis]}, is not periodic on the interval. "
            f"Use the fourier basis: {BASES['fourier']}"
        )
    problem.require_points("Where is the output wanted?", "observations.x")
    problem.ask()
    return name


def _shown(values: Array) -> Array:
    return np.where(np.abs(values) > 1e-13 * np.abs(values).max(), values, 0)


def _listing(title: str, header: list[str], keys: Array, values: Array) -> Sheet:
    rows = [[f"{key:g}", f"{value:.6g}"] for key, value in zip(keys[:25], _shown(values), strict=False)]
    return Sheet(
        title, [header, *rows], f"These are the first 25 of {len(keys)}; --json gives all." * (len(keys) > 25)
    )


def _grid(output: Output, x: Array, report: Report) -> None:
    """Halve the spacing, and measure both what moves and what does not."""
    if len(x) < 2:
        report.data["grid"] = {
            "points": 1,
            "interpolation_error": None,
            "interpolation_error_denser": None,
            "change_in_values": 0.0,
        }
        rows: list[list[str | float]] = [
            ["Points", "Effect"],
            ["1", "More points would show more of the same function, and leave this value as it is."],
        ]
        report.sheets.append(Sheet("What a denser grid changes", rows))
        return
    denser, probe = np.union1d(x, (x[1:] + x[:-1]) / 2), x[0] + midpoints(float(np.ptp(x)), 4001)
    truth, on_grid, on_denser = (output.at(points) for points in (probe, x, denser))
    now, then = (
        float(np.abs(np.interp(probe, *pair) - truth).max()) for pair in ((x, on_grid), (denser, on_denser))
    )
    change = float(np.abs(on_denser[np.isin(denser, x)] - on_grid).max())
    report.data["grid"] = {
        "points": len(x),
        "interpolation_error": now,
        "interpolation_error_denser": then,
        "change_in_values": change,
    }
    rows = [
        ["Points", "Largest error of straight lines between them"],
        [str(len(x)), now],
        [str(len(denser)), then],
    ]
    report.sheets.append(
        Sheet(
            "What a denser grid changes",
            rows,
            f"The values at the points that both grids share change by {change:.2g}.",
        )
    )


def _limits(output: Output, error: float, model: Model, report: Report) -> None:
    report.data["truncation"] = {
        "highest_mode": output.kept,
        "l2_error": output.l2_error,
        "tail_bound": output.tail_bound,
    }
    report.data |= {"input_error": error, "validity": model.validity}
    rows: list[list[str | float]] = [
        ["Error", "Size", "What would lower it"],
        ["Truncation, RMS over the interval", output.l2_error, "more modes"],
        ["Truncation, bound at any point", output.tail_bound, "more modes"],
        ["Reading the input, estimated", error, "finer samples of the input"],
        ["The model itself", "not tested", "measurements"],
    ]
    note = "No mode is dropped." if output.kept is None else f"Modes up to k = {output.kept} are kept."
    report.sheets.append(Sheet("What a denser grid cannot change", rows, note))
    if np.isinf(output.tail_bound):
        report.warnings.append(
            "The sum that bounds the truncation error diverges, so it says nothing: near a jump, the error "
            "does not shrink with more modes."
        )
    if np.isinf(output.l2_error):
        report.warnings.append(
            "The untruncated output has infinite energy, so these values do not converge as more modes are "
            "kept."
        )
    if output.l2_error > 1e-9 * np.abs(output.coefficients if output.coefficients is not None else 0).max():
        report.summary += f" Truncation costs {figure(output.l2_error)} RMS, on any grid."
    report.supports.insert(
        0,
        "These are the stated operator's values for this input, to within the errors listed. Nothing was "
        "learned or trained.",
    )
    report.needs_evidence.append(f"That {model.validity}. No grid or number of modes can show this.")
