"""Temperatures on a scale with its own zero: which parameters are levels, and which are differences."""

from collections.abc import Sequence

from ch13.skill import BadInput
from ch13.skill import expression as ex
from ch13.skill.check.questions import Draft
from ch13.skill.expression import Node
from ch13.skill.units import Unit, same


def levels(draft: Draft, own: Unit, parameters: dict[str, Unit]) -> set[str]:
    """The parameters that are temperatures on the quantity's scale, and so need their zero moved.

    A parameter is a level if it is set equal to the quantity, or subtracted from it. Doubt is refused.
    """
    alike = {name: unit for name, unit in parameters.items() if same(unit.dimensions, own.dimensions)}
    roots = [node for _, node in draft.equations] + list(draft.formulas.values())
    sums = [[_signed(term) for term in n.args] for root in roots for n in ex.walk(root) if n.op == "add"]
    found, summed = set(), set()
    for terms in sums:
        ours = [sign for sign, term in terms if _is(term, {draft.quantity})]
        others = [
            (sign, term)
            for sign, term in terms
            if _is(term, set(alike)) or (term.op == "number" and term.value)
        ]
        summed |= {term.name for _, term in others}
        if len(ours) == len(others) == 1 and ours[0] == -others[0][0]:
            found.add(others[0][1].name)
    used = set().union(*map(ex.names, roots))
    for name, unit in alike.items():
        foreign = abs(unit.offset - own.offset) > 1e-6 and "delta" not in unit.text and "Δ" not in unit.text
        if foreign and name in used and name not in found and (unit.offset or name in summed):
            raise BadInput(
                f"parameters.{name} is in {unit.text} and {draft.quantity} is in {own.text}. Is it a "
                f"temperature or a difference? Give a temperature in {own.text}, or a difference in "
                "delta_degC."
            )
    found = {
        name for name in found & set(alike) if "delta" not in alike[name].text and "Δ" not in alike[name].text
    }
    if own.offset:
        readings = {draft.quantity, *found, *(name for name, unit in alike.items() if unit.offset)}
        _refuse_powers(draft.equations, readings, own)
    return found


def _is(node: Node, names: set[str]) -> bool:
    return node.op in ("name", "at") and node.name in names


def _signed(term: Node) -> tuple[int, Node]:
    sign = 1
    while term.op == "mul" and len(term.args) == 2 and term.args[0] is not term and _is_minus(term.args[0]):
        sign, term = -sign, term.args[1]
    return sign, term


def _is_minus(node: Node) -> bool:
    return node.op == "number" and node.value == -1


def _refuse_powers(equations: Sequence[tuple[str, Node]], readings: set[str], own: Unit) -> None:
    """T^4 and exp(-E/(R*T)) nearly always mean absolute temperature, which a reading in °C is not."""
    for key, root in equations:
        for base in (node.args[0] for node in ex.walk(root) if node.op == "pow"):
            for factor in base.args if base.op == "mul" else (base,):
                if _is(factor, readings):
                    name, zero = factor.text or factor.name, own.offset / own.factor
                    raise BadInput(
                        f"{key} takes a power of {name}, or divides by it, in {own.text}. For absolute "
                        f"temperature write ({name} + {zero:.6g}) there, or work in K."
                    )
