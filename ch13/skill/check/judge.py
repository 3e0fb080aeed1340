"""Pass, fail or cannot tell, for one equation."""

import itertools
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ch13.maths import Array
from ch13.maths.residuals import rms
from ch13.skill.check.candidate import Formula
from ch13.skill.check.residual import Residual, condition_size, largest, natural_size, residual
from ch13.skill.check.samples import Samples
from ch13.skill.check.statement import Equation, Grid, Statement
from ch13.skill.report import percent
from ch13.skill.stencil import running
from ch13.skill.table import place

Verdict = Literal["pass", "fail", "cannot tell"]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Finding:
    """The residual and its own error, as shares of `scale`."""

    equation: Equation
    verdict: Verdict
    relative: float
    uncertainty: float
    scale: float
    remark: str = ""


def point(grid: Grid, flat: int | np.intp) -> list[float]:
    index = np.unravel_index(flat, [len(axis) for axis in grid])
    return [float(axis[i]) for axis, i in zip(grid, index, strict=True)]


def judge_formula(statement: Statement, equation: Equation, candidate: Formula, tolerance: float) -> Finding:
    """Every point must pass. The relation is judged against its terms nearby, so no region drowns another."""
    r = residual(statement, equation, candidate, candidate.grid)
    excess = np.where(r.trusted, np.maximum(np.abs(r.value) - r.error - 1e-290, 0), 0)
    if equation.part == "pde":
        scale = _nearby(np.max(list(r.terms.values()), axis=0))
    else:
        scale = np.full(excess.shape, condition_size(statement, equation, candidate, r))
    scale = np.where(
        excess > 0, np.maximum(scale, excess * (equation.part == "pde" or not scale.any())), scale
    )
    shares = np.where(excess > 0, excess / scale, 0)
    worst = shares.argmax()
    numbers = (float(shares.flat[worst]), 0.0, float(scale.flat[worst] if shares.any() else rms(scale)))
    if numbers[0] > tolerance:
        remark = f"It is off by {percent(numbers[0])} at {place(statement.names, point(r.grid, worst))}."
        rounded = (
            " A rounded constant or a cut-off series could cause that; if so, set tolerance.relative."
            * (numbers[0] < 1e-3)
        )
        return Finding(equation, "fail", *numbers, remark + rounded)
    if not r.trusted.all():
        where = place(statement.names, point(r.grid, r.trusted.argmin()))
        return Finding(
            equation, "cannot tell", *numbers, f"It overflows, or is not a real number, at {where}."
        )
    if equation.part == "pde":
        u = candidate.sample((0,) * len(r.grid), r.grid)
        size = np.maximum(_nearby(np.abs(u.value)), np.median(np.abs(u.value)))
        if np.mean((u.error > max(tolerance, 1e-9) * size) & (size > 0)) > 0.05:
            return Finding(
                equation,
                "cannot tell",
                *numbers,
                "Large terms in the candidate cancel, and round-off hides what is left.",
            )
    return Finding(equation, "pass", *numbers)


def _nearby(sizes: Array) -> Array:
    for axis in range(sizes.ndim):
        sizes = running(sizes, sizes.shape[axis] // 40 + 1, axis, "max")
    return sizes


def judge_samples(
    statement: Statement, equation: Equation, candidate: Samples, tolerance: float, observed: Grid
) -> Finding:
    """Fail if residual − error exceeds the tolerance; pass if residual + error does not."""
    r = residual(statement, equation, candidate, candidate.grid)
    if not np.isfinite(r.value).all():
        short = any(
            np.isnan(candidate.covers(i, np.array([p]))[0])
            for u in equation.unknowns.values()
            for i, p in enumerate(u.at)
            if p is not None
        )
        remark = (
            "The table does not reach that far."
            if short
            else "The table is too short, or the equation is undefined on it."
        )
        return Finding(equation, "cannot tell", np.nan, np.inf, np.nan, remark)
    everywhere = np.ones(r.value.shape, bool)
    fixed = None if equation.part == "pde" else condition_size(statement, equation, candidate, r)

    def measure(mask: Mask) -> tuple[float, float, float]:
        size, error = rms(r.value[mask]), rms(r.error[mask])
        scale = _relation_size(statement, candidate, r, mask) if fixed is None else fixed
        scale = max(scale, size - error) if fixed is None or not scale else scale
        return (size / scale, error / scale, scale) if scale else (0.0, np.inf if error else 0.0, 0.0)

    whole, doubt = measure(everywhere), ""
    # A point beside an unresolved one may only look resolved.
    sound = _nearby(np.where(r.trusted, 0.0, 1.0)) == 0
    patches = sorted((b & sound for b in _patches(r.value.shape)), key=lambda b: -largest(r.value[b]))
    for mask in (m for m in (sound, *patches) if m.any()):
        size, error, scale = numbers = measure(mask)
        # A large estimate of error is itself unsure, so it is given up to three times the room.
        excess = size - error * min(3, 1 + 5 * error)
        if not (excess > max(10 * tolerance, 0.1) or excess * scale > tolerance * max(scale, whole[2])):
            continue
        where = place(
            statement.names, point(r.grid, np.where(mask, np.abs(r.value) - r.error, -np.inf).argmax())
        )
        if scale >= 1e-3 * whole[2] or excess * scale > tolerance * whole[2]:
            return Finding(
                equation,
                "fail",
                *numbers,
                f"It is off by {percent(size)} ± {percent(error)}, most clearly at {where}.",
            )
        doubt = f"It is not met near {where}, where its terms are under a thousandth of their usual size."
    if doubt:
        return Finding(equation, "cannot tell", *whole, doubt)
    if whole[0] < 1e-10 and tolerance < whole[1] < np.inf and r.trusted.all():
        # Rounding and noise do not cancel to ten digits by chance: these are exact short decimals.
        return Finding(equation, "pass", whole[0], 0.0, whole[2])
    if whole[0] + whole[1] * (not r.as_given) <= tolerance:
        return Finding(equation, "pass", *whole, _caveats(r, *whole, tolerance) if fixed is None else "")
    inside = everywhere
    for axis, seen, held in zip(np.ix_(*r.grid), observed, equation.at, strict=True):
        inside = inside & ((held is not None) | ((axis >= seen.min()) & (axis <= seen.max())))
    if inside.mean() >= 0.5 and sum((numbers := measure(inside))[:2]) <= tolerance:
        return Finding(
            equation,
            "pass",
            *numbers,
            "This holds over the observed range; outside it the table cannot tell.",
        )
    margin = (
        f"{percent(whole[0])} ± {percent(whole[1])}" if whole[1] < 10 else "far smaller than its own error"
    )
    return Finding(
        equation, "cannot tell", *whole, f"The table is too coarse or noisy: the residual is {margin}."
    )


def _relation_size(statement: Statement, candidate: Samples, r: Residual, mask: Mask) -> float:
    """The RMS of the largest derivative term. Where all vanish, as in u_xx = 0, their natural size."""
    size = max(rms(term[mask]) for term in r.terms.values())
    if size > rms(r.error[mask]):
        return size
    unknowns = statement.relation.unknowns
    natural = [
        rms(r.slopes[name][mask]) * natural_size(statement, candidate, unknowns[name].orders)
        for name in r.terms
    ]
    return max(size, min((n for n in natural if 0 < n < np.inf), default=0.0))


def _patches(shape: tuple[int, ...]) -> list[Mask]:
    """Patches of the grid, so that a local fault is not averaged away."""
    most = 8 if min(shape) > 1 and len(shape) > 1 else 32
    blocks = []
    for patch in itertools.product(*(np.array_split(np.arange(n), min(most, max(1, n // 5))) for n in shape)):
        blocks.append(np.zeros(shape, bool))
        blocks[-1][np.ix_(*patch)] = True
    return blocks


def _caveats(r: Residual, relative: float, error: float, scale: float, tolerance: float) -> str:
    remarks = ["The residual is within the tolerance, but clearly not zero."] * (relative > 2 * error + 1e-9)
    if weak := [name for name, term in r.terms.items() if rms(term) < 2 * tolerance * scale]:
        remarks.append(
            f"The term in {' and '.join(weak)} is so small here that its coefficient is not tested."
        )
    return " ".join(remarks)
