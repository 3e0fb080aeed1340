"""Put numbers in place of parameters, and see that the terms of every sum have the same dimensions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ch13.maths import Array
from ch13.skill import BadInput
from ch13.skill import expression as ex
from ch13.skill.expression import Node
from ch13.skill.units import PLAIN, System, same

Rigour = Literal["relation", "condition", "formula"]


@dataclass(frozen=True)
class Measured:
    """A part of a formula. Its value times `scale` is in the coherent system; `dimensions` may be unknown.

    A part that holds neither the quantity nor a parameter with units is bare: it is taken to be written in
    the declared units of whatever it is added to.
    """

    node: Node
    dimensions: Array | None
    scale: float = 1.0
    has_quantity: bool = False
    has_units: bool = False

    @property
    def bare(self) -> bool:
        return not (self.has_quantity or self.has_units)


@dataclass(frozen=True)
class Measure:
    """`names` measures each axis, parameter and derivative. With `all_si`, a bare number can only be SI."""

    system: System
    names: Mapping[str, Measured]
    all_si: bool
    notes: list[str]

    def __call__(self, root: Node, key: str, rigour: Rigour) -> Measured:
        def visit(node: Node, args: list[Measured]) -> Measured:
            try:
                return self._visit(node, args, rigour)
            except BadInput as error:
                raise BadInput(f"{key}: {error}") from None

        return ex.fold(root, visit)

    def _visit(self, node: Node, args: list[Measured], rigour: Rigour) -> Measured:
        rebuilt = replace(node, args=tuple(a.node for a in args))
        joined = Measured(
            rebuilt, PLAIN.dimensions, 1.0, any(a.has_quantity for a in args), any(a.has_units for a in args)
        )
        known = [a.dimensions for a in args if a.dimensions is not None]
        match node.op:
            case "number":
                return joined
            case "name":
                return replace(
                    self.names[node.name], node=replace(self.names[node.name].node, text=node.name)
                )
            case "at":
                return replace(self.names[node.name], node=rebuilt)
            case "add":
                terms, whole = self._agree(args, rigour)
                return replace(whole, node=replace(node, args=terms))
            case "where":
                terms, whole = self._agree(args[1:], rigour)
                chosen = replace(node, args=(args[0].node, *terms))
                return replace(whole, node=chosen, has_quantity=joined.has_quantity)
            case "mul":
                dimensions = np.sum(known, axis=0) if len(known) == len(args) else None
                return replace(joined, dimensions=dimensions, scale=float(np.prod([a.scale for a in args])))
            case "diff":
                by = self.names[node.name].dimensions
                return replace(
                    args[0], node=rebuilt, dimensions=known[0] - by if known and by is not None else None
                )
            case "pow" if not ex.names(args[1].node) and np.isfinite(p := ex.evaluate(args[1].node)):
                dimensions = None if args[0].dimensions is None else args[0].dimensions * p
                return replace(args[0], node=rebuilt, dimensions=dimensions, scale=float(args[0].scale ** p))
        for a in args:
            if not (
                a.bare or a.dimensions is None or rigour == "formula" or same(a.dimensions, PLAIN.dimensions)
            ):
                raise BadInput(
                    f"the dimensions disagree: in {node.text}, {a.node.text} must be a pure number, but it "
                    f"is in {self.system.label(a.dimensions)}."
                )
        pure = replace(node, args=tuple(ex.mul(ex.number(a.scale), a.node) for a in args))
        return replace(joined, node=pure, has_units=False)

    def _agree(self, terms: list[Measured], rigour: Rigour) -> tuple[tuple[Node, ...], Measured]:
        """The terms in the units of the leading one, and a measure of their sum."""
        lead = min(terms, key=lambda term: (not term.has_quantity, term.bare, term.dimensions is None))
        nodes, dimensions = [], lead.dimensions
        for term in terms:
            convertible = (
                term.dimensions is None or lead.dimensions is None or same(term.dimensions, lead.dimensions)
            )
            ratio = (
                term.dimensions is not None
                and same(term.dimensions, PLAIN.dimensions)
                and not term.has_quantity
            )
            if lead.bare:
                dimensions = dimensions if convertible and term.dimensions is not None else None
            elif term.bare or (ratio and not convertible):
                self._allow_bare(term, lead, rigour)
            elif convertible:
                term = replace(term, node=ex.mul(ex.number(term.scale / lead.scale), term.node))
            else:
                self._allow_mismatch(term, lead, rigour)
            nodes.append(term.node)
        return tuple(nodes), replace(lead, dimensions=dimensions, has_units=any(t.has_units for t in terms))

    def _allow_bare(self, term: Measured, lead: Measured, rigour: Rigour) -> None:
        if rigour == "formula" or lead.dimensions is None or same(lead.dimensions, PLAIN.dimensions):
            return
        if not ex.names(term.node) and ex.evaluate(term.node) == 0:
            return
        if not (self.all_si or self.system.declares(lead.dimensions)):
            raise BadInput(
                f"the units of {term.node.text} beside {lead.node.text} do not follow from the declared "
                "ones. Make it a parameter with units."
            )
        if rigour == "relation":
            self.notes.append(
                f"In the relation, {term.node.text} has no units and is read in those of {lead.node.text}."
            )

    def _allow_mismatch(self, term: Measured, lead: Measured, rigour: Rigour) -> None:
        assert term.dimensions is not None
        assert lead.dimensions is not None
        if rigour == "formula" and term.scale == lead.scale == 1:
            return
        if rigour == "condition" and not (term.has_units or lead.has_units):
            self.notes.append(
                f"The numbers that join {lead.node.text} to {term.node.text} are in the declared units."
            )
            return
        label = self.system.label
        raise BadInput(
            f"the dimensions disagree: {lead.node.text} is in {label(lead.dimensions)}, but "
            f"{term.node.text} is in {label(term.dimensions)}. The second lacks a factor in "
            f"{label(lead.dimensions - term.dimensions)}. "
            "Correct the formula or the units of a parameter; or, for a scaled problem, declare every unit "
            'as "1".'
        )
