"""Each operator as a problem file states it, with what it assumes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ch13.maths import darcy
from ch13.skill import BadInput, units
from ch13.skill.operator import operators
from ch13.skill.operator.function import MAX_MODES, Input, function_of
from ch13.skill.operator.operators import Output
from ch13.skill.problem import Problem
from ch13.skill.report import Report


@dataclass(frozen=True)
class Model:
    """`apply(fine)` gives the output. `validity` is what must be true of the real system."""

    text: str
    validity: str
    apply: Callable[[bool], Output]


def _heat(
    problem: Problem, given: Input, kept: int | None, length: float, unit: units.Unit, report: Report
) -> Model:
    (alpha, alpha_unit), (time, time_unit) = (
        units.measurement(problem.get(k), k) for k in ("operator.diffusivity", "operator.time")
    )
    if alpha <= 0 or time < 0:
        raise BadInput(
            "operator.diffusivity must be above zero, and operator.time not below it: heat cannot be run "
            "backwards."
        )
    if not units.same(alpha_unit.dimensions + time_unit.dimensions, 2 * unit.dimensions):
        raise BadInput(
            f"The dimensions disagree: diffusivity ({alpha_unit.text}) × time ({time_unit.text}) must be a "
            f"length ({unit.text}) squared. Give units to all three, or to none."
        )
    alpha *= alpha_unit.factor * time_unit.factor / unit.factor**2
    bases = {"zero": "sine", "insulated": "cosine", "periodic": "fourier"}
    ends = problem.choice("operator.ends", bases, "zero")
    # A periodic mode has twice the wavenumber of a half-wave mode, so it decays four times as fast.
    rate = alpha * (4 if ends == "periodic" else 1)
    return Model(
        f"The operator solves u_t = {alpha:.6g} u_xx on 0 ≤ x ≤ {length:g}, with {ends} ends, up to t = "
        f"{time:g}" + f" {time_unit.text}" * (time_unit is not units.PLAIN) + ".",
        f"the diffusivity is constant, there is no source, and the ends are {ends}",
        partial(operators.diffuse, given, bases[ends], rate, time, kept, length),
    )


def _darcy(
    problem: Problem, given: Input, kept: int | None, length: float, unit: units.Unit, report: Report
) -> Model:
    if re.match(r"[-+.\deE]+ +[^\W\d]", problem.text("operator.permeability")):
        raise BadInput(
            "operator.permeability takes no units. Give it in the units of the length and the input."
        )
    a = function_of(problem, "operator.permeability", "x", length)
    exact = operators.seep(given, a, None, length, True)
    x, u = darcy.finite_difference(given.fine, a, 64, length)
    report.data["finite_difference_gap"] = gap = float(np.abs(u - exact.at(x)).max())
    report.supports.append(
        f"An independent finite-difference solve on 64 points is within {gap:.2g} of the Green formula."
    )
    return Model(
        f"The operator solves −(a u')' = f on 0 ≤ x ≤ {length:g}, with a = "
        f"{problem.text('operator.permeability')}, u = 0 at both ends, and the input as f.",
        "the flow is steady, one-dimensional and obeys Darcy's law, with zero pressure at both ends",
        partial(operators.seep, given, a, kept, length),
    )


def _fourier(
    problem: Problem, given: Input, kept: int | None, length: float, unit: units.Unit, report: Report
) -> Model:
    kernel, k_max = (
        function_of(problem, "operator.kernel", "k", length),
        problem.whole("operator.k_max", 0, MAX_MODES),
    )
    return Model(
        f"The operator multiplies modes k and −k, of period {length:g}/k, by "
        f"{problem.text('operator.kernel')}, and keeps |k| ≤ {k_max}.",
        "the input is periodic, and the process is linear and the same at every position",
        partial(operators.multiply, given, "fourier", kernel, k_max, length),
    )


MODELS = {"heat": _heat, "darcy": _darcy, "fourier": _fourier}
