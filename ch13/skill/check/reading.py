"""From the formulas as typed to a statement in numbers, with the sheet of what was assumed."""

import re
from dataclasses import replace

import numpy as np

from ch13.skill import BadInput, formula, units
from ch13.skill import expression as ex
from ch13.skill.check import temperature
from ch13.skill.check.dimensions import Measure, Measured
from ch13.skill.check.questions import Draft, highest_orders
from ch13.skill.check.statement import Axis, Equation, Flux, Part, Statement, Unknown
from ch13.skill.expression import Node
from ch13.skill.problem import Problem
from ch13.skill.report import Report, Sheet


def read_statement(problem: Problem, draft: Draft, report: Report) -> Statement:
    own = units.unit(problem.text("quantity.units"), "quantity.units")
    axes = tuple(_axis(problem, v) for v in draft.variables)
    system = units.System([*(axis.unit for axis in axes), own])
    if odd := next((axis for axis in axes if system.size(axis.unit) != 1), None):
        raise BadInput(f"domain.{odd.name} cannot be in {odd.unit.text}. Use a length, a time, rad or 1.")
    given = {
        formula.spelling(name): units.measurement(value, f"parameters.{name}")
        for name, value in problem.table("parameters").items()
        if problem.has(f"parameters.{name}")
    }
    draft = replace(draft, equations=draft.equations + _periodic(problem, draft, axes))
    levels = temperature.levels(draft, own, {name: unit for name, (_, unit) in given.items()})

    names = {axis.name: Measured(ex.symbol(axis.name), axis.unit.dimensions) for axis in axes}
    rows = [["Fact", "As given"], ["Quantity", f"{draft.quantity}, in {own.text}"]]
    rows += [[f"Domain in {a.name}", f"{a.low:g} to {a.high:g}, in {a.unit.text}"] for a in axes]
    converted = {}
    for name, (value, unit) in given.items():
        converted[name] = (value + (name in levels) * (unit.offset - own.offset) / unit.factor) * system.size(
            unit
        )
        names[name] = Measured(ex.number(converted[name]), unit.dimensions, has_units=unit is not units.PLAIN)
        used = f", used as {converted[name]:.8g} {system.label(unit.dimensions)}" * (converted[name] != value)
        rows.append([f"Parameter {name}", f"{value:.8g}{f' {unit.text}' * (unit is not units.PLAIN)}{used}"])
        if re.search(r"\b(rp[ms]|revolution|turn|cycle)", unit.text):
            report.warnings.append(
                f"{name}, in {unit.text}, is read as an angle: each turn counts 2π. If the formulas supply "
                'the 2π themselves, give it in "Hz" or "1/min".'
            )
    for name in {draft.quantity}.union(*(ex.names(node) for _, node in draft.equations)) - set(names):
        lost = np.array(draft.orders(name)) @ np.array([axis.unit.dimensions for axis in axes])
        names[name] = Measured(ex.symbol(name), own.dimensions - lost, system.size(own), has_quantity=True)
    all_si = all(u.factor == 1 for u in (own, *(a.unit for a in axes), *(u for _, u in given.values())))
    reader = _Equations(draft, axes, Measure(system, names, all_si, report.assumptions))

    relation, *conditions = (reader.equation(key, node) for key, node in draft.equations)
    candidate, reference = (
        reader.explicit(f"{section}.expression") for section in ("candidate", "reference")
    )
    rows += [[f"Definition {n}", problem.text(f"definitions.{n}")] for n in problem.table("definitions")]
    rows += [["Relation", relation.text], *([f"{c.part.title()} condition", c.text] for c in conditions)]
    rows.append(["Candidate", problem.text("candidate.expression") or problem.text("candidate.file")])
    rows.append(
        [
            "Reference",
            next(filter(None, (problem.text(f"reference.{k}") for k in ("evidence", "file", "expression")))),
        ]
    )
    report.sheets.append(Sheet("Assumption sheet", rows))
    report.data |= {"assumption_sheet": rows[1:], "parameters": converted}
    return Statement(
        draft.quantity, own, axes, relation, tuple(conditions), tuple(reader.fluxes), candidate, reference
    )


def _axis(problem: Problem, v: str) -> Axis:
    low, high = problem.number(f"domain.{v}.from"), problem.number(f"domain.{v}.to")
    if not low < high:
        raise BadInput(f"domain.{v} must run from a smaller number to a larger one.")
    return Axis(v, low, high, units.unit(problem.text(f"domain.{v}.units"), f"domain.{v}.units"))


def _periodic(problem: Problem, draft: Draft, axes: tuple[Axis, ...]) -> list[tuple[str, Node]]:
    """Periodic ends agree in the value and in every derivative below the relation's order."""
    if "periodic" not in map(str.lower, problem.texts("model.boundary") + problem.texts("model.initial")):
        return []
    first, rest = axes[0], "".join(f", {axis.name}" for axis in axes[1:])
    conditions = []
    for order in range(highest_orders(draft, draft.equations[0][1])[0]):
        name = draft.quantity + f"_{first.name * order}" * bool(order)
        exact, shown = (
            f"{name}({first.low:{f}}{rest}) = {name}({first.high:{f}}{rest})" for f in (".17g", "g")
        )
        node = formula.equation(exact, "model.boundary", (), draft.quantity, "")
        conditions.append(("model.boundary", replace(node, text=shown)))
    return conditions


class _Equations:
    def __init__(self, draft: Draft, axes: tuple[Axis, ...], measure: Measure) -> None:
        self.draft, self.axes, self.measure = draft, axes, measure
        self.unknowns: dict[str, Unknown] = {}
        self.fluxes: list[Flux] = []

    def explicit(self, key: str) -> Node | None:
        """A formula for the quantity, in the quantity's units."""
        if key not in self.draft.formulas:
            return None
        whole = formula.difference(ex.symbol(self.draft.quantity), self.draft.formulas[key], "")
        return ex.minus(ex.add(*self.measure(whole, key, "formula").node.args[1:]))

    def equation(self, key: str, typed: Node) -> Equation:
        governs = key == "model.relation"
        explicit = (
            key == "model.initial"
            and sum(n.op == "at" for n in ex.walk(typed)) == 1
            and typed.args[0].op == "at"
        )
        measured = self.measure(typed, key, "relation" if governs else "formula" if explicit else "condition")
        label = (
            "its own units" if measured.dimensions is None else self.measure.system.label(measured.dimensions)
        )
        node = ex.fold(measured.node, lambda node, args: self._resolve(replace(node, args=tuple(args)), key))
        found = self._bind(typed.text, "pde", node, f"{measured.scale:g} " * (measured.scale != 1) + label)
        held = {tuple(place is not None for place in unknown.at) for unknown in found.unknowns.values()}
        if governs and held == {(False,) * len(self.axes)}:
            return found
        if governs or len(held) != 1 or not any(next(iter(held))):
            raise BadInput(
                f"{key}: in “{typed.text}”, {self.draft.quantity} must "
                + (
                    "appear, and not at a fixed place."
                    if governs
                    else "be given its place, as in u(0, t) or y(0)."
                )
            )
        for i, axis in enumerate(self.axes):
            places = {unknown.at[i] for unknown in found.unknowns.values()}
            if len(places) > 1 and axis.name in ex.names(node):
                raise BadInput(
                    f"{key}: “{typed.text}” holds at several places, so {axis.name} has no one value."
                )
            if (place := found.at[i]) is not None:
                node = ex.substitute(node, {axis.name: ex.number(place)})
        initial = key == "model.initial" if len(self.axes) == 1 else found.at[0] is None
        return replace(found, node=node, part="initial" if initial else "boundary")

    def _bind(self, text: str, part: Part, node: Node, label: str) -> Equation:
        return Equation(
            text,
            part,
            node,
            {n: self.unknowns[n] for n in sorted(ex.names(node) & set(self.unknowns))},
            label,
        )

    def _symbol(self, orders: tuple[int, ...], at: tuple[float | None, ...] = ()) -> Node:
        unknown = Unknown(orders, at or (None,) * len(self.axes))
        by = "".join(axis.name * order for axis, order in zip(self.axes, orders, strict=True))
        name = self.draft.quantity + f"_{by}" * bool(by) + f"{at}" * any(p is not None for p in at)
        self.unknowns[name] = unknown
        return ex.symbol(name)

    def _resolve(self, node: Node, key: str) -> Node:
        """Give each derivative one name, find each place, and carry out each diff."""
        if node.op == "diff":
            axis = self.draft.variables.index(node.name) if node.name in self.draft.variables else -1
            if axis < 0 or key != "model.relation":
                raise BadInput(
                    f"{key}: diff belongs in the relation, and is taken by "
                    f"{' or '.join(self.draft.variables)}."
                )
            self.fluxes.append(Flux(self._bind(node.args[0].text, "pde", node.args[0], ""), axis))
            return ex.derivative(node.args[0], lambda name: self._raise(name, axis))
        orders = self.draft.orders(node.name) if node.op in ("name", "at") else None
        if orders is None:
            return node
        if node.op == "at":
            return self._symbol(orders, self._place(node, key))
        for axis in np.flatnonzero(orders).tolist() if key == "model.relation" else ():
            for below in range(orders[axis]):
                lower = self._symbol(tuple(below if i == axis else 0 for i in range(len(orders))))
                self.fluxes.append(Flux(self._bind(lower.name, "pde", lower, ""), axis))
        return self._symbol(orders)

    def _raise(self, name: str, axis: int) -> Node:
        if name not in self.unknowns:
            return ex.ONE if name == self.axes[axis].name else ex.ZERO
        return self._symbol(tuple(n + (i == axis) for i, n in enumerate(self.unknowns[name].orders)))

    def _place(self, node: Node, key: str) -> tuple[float | None, ...]:
        advice = (
            f"{key}: write {node.text} as {node.name}({', '.join(self.draft.variables)}), with a constant "
            "for a fixed place."
        )
        if len(node.args) != len(self.axes):
            raise BadInput(advice)
        places: list[float | None] = []
        for axis, argument in zip(self.axes, node.args, strict=True):
            if argument.op == "name" and argument.name == axis.name:
                places.append(None)
                continue
            if ex.names(argument):
                raise BadInput(advice)
            value = float(ex.evaluate(argument))
            if not abs(value - np.clip(value, axis.low, axis.high)) <= 1e-9 * axis.length:
                raise BadInput(f"{key}: {node.text} lies outside the domain, {axis.low:g} to {axis.high:g}.")
            places.append(min(max(value, axis.low), axis.high))
        return tuple(places)
