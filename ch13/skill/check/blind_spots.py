"""Faults that no residual at a point can show: jumps and poles, and detail that falls between samples."""

from dataclasses import replace

import numpy as np

from ch13.maths import Array
from ch13.maths.residuals import rms
from ch13.skill import expression as ex
from ch13.skill.check.analytic import linear_form
from ch13.skill.check.candidate import Formula
from ch13.skill.check.judge import Finding
from ch13.skill.check.residual import largest, residual
from ch13.skill.check.samples import Samples
from ch13.skill.check.statement import Statement
from ch13.skill.expression import Node
from ch13.skill.table import place


def find_breaks(statement: Statement, candidate: Formula, finding: Finding) -> Finding:
    """abs(x − 0.5) has u_xx = 0 at every point tried, and still does not solve u_xx = 0."""
    if finding.verdict == "fail":
        return finding
    for flux in statement.fluxes:
        node = ex.substitute(
            flux.of.node, {n: candidate.derivative(u.orders) for n, u in flux.of.unknowns.items()}
        )
        if where := _break(statement, candidate, node, flux.axis):
            remark = (
                f"{flux.of.text or 'The flux'} jumps or blows up at {where}, so the relation does not hold "
                "there."
            )
            # Waves and shocks carry jumps as weak solutions; ordinary equations and diffusion do not.
            orders = [statement.relation.order(i) for i in range(len(statement.axes))]
            if len(orders) == 1 or (orders == [2, 1] and linear_form(statement.relation)):
                return replace(finding, verdict="fail", remark=remark)
            return replace(
                finding,
                verdict="cannot tell",
                remark=f"{remark} It may be a weak solution; that is not tested.",
            )
    return finding


def _switches(root: Node) -> list[Node]:
    """The parts at whose zeros the formula may break."""
    nodes = [n for n in ex.walk(root) if n.op in ("where", "pow") or (n.op, n.name) == ("call", "log")]
    return list(dict.fromkeys(n.args[0] for n in nodes if ex.names(n.args[0])))


def _break(statement: Statement, candidate: Formula, node: Node, axis: int) -> str:
    name, length = statement.axes[axis].name, statement.axes[axis].length
    lines = [points if i == axis else points[20:-12:12] for i, points in enumerate(candidate.grid)]
    mesh = {
        k: np.moveaxis(m, axis, 0)
        for k, m in zip(statement.names, np.meshgrid(*lines, indexing="ij"), strict=True)
    }
    size = largest(ex.evaluate(node, statement.coordinates(candidate.survey())))
    for switch in _switches(node)[:100]:
        above = ex.evaluate(switch, mesh) > 0
        crossed = above[1:] != above[:-1]
        if not crossed.any():
            continue
        at = {k: m[:-1][crossed] for k, m in mesh.items()}
        low, high = at[name], mesh[name][1:][crossed]
        for _ in range(50):
            middle = (low + high) / 2
            before = (ex.evaluate(switch, at | {name: middle}) > 0) == above[:-1][crossed]
            low, high = np.where(before, middle, low), np.where(before, high, middle)
        step = np.maximum(1e-11 * length, 16 * np.spacing(np.abs(low)))
        v, error = ex.evaluate_with_round_off(node, at | {name: low + np.outer([-1, 1, -1000, 1000], step)})
        slack = 10 * error.sum(axis=0)
        jumps = np.abs(v[1] - v[0]) - slack > np.maximum(0.5 * np.abs(v[3] - v[2]), 1e-5 * size)
        grows = np.abs(v[:2]).max(axis=0) - slack > np.maximum(1.2 * np.abs(v[2:]).max(axis=0), size)
        if (jumps | grows).any():
            return place(
                statement.names, [(at | {name: low})[k][(jumps | grows).argmax()] for k in statement.names]
            )
    return ""


def unsampled(statement: Statement, candidate: Samples, i: int) -> str:
    """A sentence on any stretch of axis i that the table leaves out, at an end or in the middle."""
    axis, nodes = statement.axes[i], candidate.nodes[i]
    if np.isnan(candidate.covers(i, np.array([axis.low, axis.high]))).any():
        return (
            f"The table covers only {axis.name} = {nodes[0]:g} to {nodes[-1]:g}, of {axis.low:g} to "
            f"{axis.high:g}."
        )
    # A graded mesh widens by degrees; a hole is far wider than the steps on both sides of it.
    steps = np.pad(np.diff(nodes), 1, "reflect")
    inside = np.diff(np.clip(nodes, axis.low, axis.high))
    holes = np.flatnonzero(inside > np.maximum(5 * np.maximum(steps[:-2], steps[2:]), 0.05 * axis.length))
    if holes.size:
        return (
            f"The table has no samples between {axis.name} = {nodes[holes[0]]:g} and {nodes[holes[0] + 1]:g}."
        )
    return ""


def doubt_samples(statement: Statement, candidate: Samples, findings: list[Finding]) -> list[Finding]:
    """Withdraw any verdict that depends on what the table cannot show."""
    layered = any(n.op == "where" for flux in statement.fluxes for n in ex.walk(flux.of.node))
    roots = _roots_per_step(statement, candidate)
    # With fewer than five samples to a period, a wave cannot be told from noise.
    aliased = np.abs(roots.imag).max(initial=0) > 2 * np.pi / 5 or _start_is_aliased(statement, candidate)
    thin = np.abs(roots).max(initial=0) > 2.5
    # Where the relation is lost in its own error, a layer may lie between an end and the next sample.
    unresolved = len(statement.axes) == 2 and findings[0].uncertainty > 1
    doubted = []
    for f in findings:
        governs = f.equation.part == "pde"
        differentiates = governs or f.equation.order(-1) > 0
        hidden = unresolved and not governs and f.equation.order(0) > 0
        if f.verdict == "fail" and (hidden or (differentiates and (aliased or (thin and not governs)))):
            f = replace(
                f, verdict="cannot tell", remark="The problem has detail finer than the table's spacing."
            )
        elif f.verdict != "cannot tell" and governs and layered:
            f = replace(
                f,
                verdict="cannot tell",
                remark="Finite differences cannot follow the flux across a jump in a coefficient.",
            )
        doubted.append(f)
    return doubted


def _roots_per_step(statement: Statement, candidate: Samples) -> Array:
    """The rates λ of the linearised relation along its last axis, times the table's step.

    With two axes, the curve is taken as one wave in space, of the wavenumber that the samples show.
    """
    r = residual(statement, statement.relation, candidate, candidate.grid)
    step, wavenumber = np.quantile(np.diff(candidate.nodes[-1]), 0.9), 0.0
    if len(statement.axes) == 2:
        slope = np.gradient(candidate.values, candidate.nodes[0], axis=0)
        wavenumber = rms(slope) / (rms(candidate.values - candidate.values.mean(axis=0)) or np.inf)
    polynomial = np.zeros(statement.relation.order(-1) + 1, complex)
    for name, unknown in statement.relation.unknowns.items():
        *space, last = unknown.orders
        polynomial[-1 - last] += np.median(r.slopes[name]) * (1j * wavenumber) ** sum(space) / step**last
    return np.asarray(np.roots(np.nan_to_num(polynomial, posinf=0, neginf=0)))


def _start_is_aliased(statement: Statement, candidate: Samples) -> bool:
    """Whether an initial condition that holds on the samples is badly missed between them."""
    if len(statement.axes) == 1:
        return False
    x, t = candidate.grid
    for condition in (c for c in statement.conditions if c.part == "initial"):
        on, between = (
            residual(statement, condition, candidate, [p, t])
            for p in (x, x + 0.382 * np.append(np.diff(x), 0))
        )
        if (
            largest(between.value)
            > 10 * largest(on.value) + 2 * largest(between.error) + 0.05 * candidate.size
        ):
            return True
    return False
