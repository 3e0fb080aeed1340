"""The facts that a check needs, and the formulas as they were typed."""

import re
from dataclasses import dataclass

from ch13.skill import BadInput, formula
from ch13.skill import expression as ex
from ch13.skill.expression import Node
from ch13.skill.problem import Problem

LAYOUT = {
    "quantity": "name units",
    "domain": "*",
    "parameters": "*",
    "definitions": "*",
    "model": "relation initial boundary",
    "observations": "*",
    "candidate": "expression file columns units rows uncertainty",
    "reference": "evidence file expression columns units uncertainty",
    "tolerance": "relative",
}
MAX_ORDER, MAX_ITEMS = 6, 100


@dataclass(frozen=True)
class Draft:
    """`equations` holds the relation first, then each condition, with its key. Definitions are filled in."""

    quantity: str
    variables: list[str]
    equations: list[tuple[str, Node]]
    formulas: dict[str, Node]

    def orders(self, name: str) -> tuple[int, ...] | None:
        """How often a name such as u_xx differentiates along each axis. None if it is not the quantity."""
        stem, _, by = (name, "", "") if name == self.quantity else name.rpartition("_")
        if stem != self.quantity or not set(by) <= set(self.variables) or name.endswith("_"):
            return None
        return tuple(by.count(v) for v in self.variables)


def gather(problem: Problem) -> Draft:
    """Parse what is there, and ask for everything that is not."""
    relation = problem.text("model.relation")
    subscripts = re.findall(r"([^\W\d]\w*?)(?:_([xt]+)\b|')", relation[: formula.MAX_LENGTH][:2000])
    quantity = formula.spelling(problem.text("quantity.name", subscripts[0][0] if subscripts else "u"))
    if not quantity.isidentifier():
        raise BadInput(
            f'quantity.name must be the symbol used in the relation, such as "u", not “{quantity}”.'
        )
    used = {v for stem, by in subscripts if stem == quantity for v in by}
    variables = sorted({*problem.table("domain"), *used} or {"x", "t"}, key=lambda v: (v == "t", v))
    if len(set(variables) - {"t"}) > 1 or not all(len(v) == 1 and v.isalpha() for v in variables):
        raise BadInput(f"[domain] takes t and one letter for position, not {', '.join(variables)}.")
    problem.table("observations", variables)

    problem.require("What is the quantity's symbol, such as u or T?", "quantity.name")
    problem.require('In what units is the quantity? ("1" if it has none.)', "quantity.units")
    problem.require('What relation governs it, such as "u_t = alpha*u_xx"?', "model.relation")
    if not problem.has("model.relation", "parameters"):
        problem.questions["parameters"] = (
            "What are the material parameters, with their units, if there are any?"
        )
    for v in variables:
        _require_axis(problem, v)
    problem.require(
        "What is the candidate: a formula, or a file of samples?", "candidate.expression", "candidate.file"
    )
    if not problem.has("reference.file", "reference.expression"):
        problem.require('What reference evidence is there? ("none" is an answer.)', "reference.evidence")

    draft = _parse(problem, quantity, variables)
    known = {
        *variables,
        *(formula.spelling(n) for n in problem.table("parameters") if problem.has(f"parameters.{n}")),
    }
    for key, node in [*draft.equations, *draft.formulas.items()]:
        for name in sorted(ex.names(node) - known):
            if draft.orders(name) is None:
                _require_name(problem, name, key, quantity)
            elif key in draft.formulas:
                raise BadInput(f"{key} must give {quantity} outright, so it cannot use {name}.")
    _require_conditions(problem, draft)
    problem.ask()
    return draft


def _require_axis(problem: Problem, v: str) -> None:
    key = f"domain.{v}"
    problem.require(f"Does it depend on {v}? If so, over what range, and in what units?", key)
    if problem.table(key, ("from", "to", "units")):
        problem.require(f"Where does {v} start?", f"{key}.from")
        problem.require(f"Where does {v} end?", f"{key}.to")
        problem.require(f'In what units is {v}? ("1" if it has none.)', f"{key}.units")
    problem.require_points(f"At which values of {v} is it observed?", f"observations.{v}")


def _require_name(problem: Problem, name: str, key: str, quantity: str) -> None:
    if name in ("x", "t"):
        _require_axis(problem, name)
    elif re.fullmatch(rf"d\d?{quantity}|d[xt]\d?", name) and name not in problem.table("parameters"):
        problem.questions[f"parameters.{name}"] = (
            f"What is {name}? Write a derivative as {quantity}_x or {quantity}_t."
        )
    else:
        problem.questions.setdefault(
            f"parameters.{name}", f"What is {name} in {key}? Give its value and units."
        )


def _parse(problem: Problem, quantity: str, variables: list[str]) -> Draft:
    declared = [quantity, *variables]
    declared += [
        formula.spelling(n) for section in ("parameters", "definitions") for n in problem.table(section)
    ]
    if clash := next((n for n in declared[: MAX_ITEMS + 1] if declared.count(n) > 1), ""):
        raise BadInput(f"The name {clash} is given to two things. Rename one.")
    conditions = [(key, text) for key in ("model.boundary", "model.initial") for text in problem.texts(key)]
    if len(declared) + len(conditions) > MAX_ITEMS:
        raise BadInput(f"There are more than {MAX_ITEMS} parameters, definitions and conditions.")
    prime = variables[0] if len(variables) == 1 else ""
    defined: dict[str, Node] = {}
    for name in problem.table("definitions"):
        key = f"definitions.{name}"
        node = ex.substitute(formula.parse(problem.text(key), key, declared, quantity, prime), defined)
        if ahead := ex.names(node) & (
            set(map(formula.spelling, problem.table("definitions"))) - set(defined)
        ):
            raise BadInput(f"{key} uses {min(ahead)}, which must be defined above it.")
        defined[formula.spelling(name)] = node

    equations = []
    for key, text in [("model.relation", t) for t in problem.texts("model.relation")] + conditions:
        if text.lower() in ("none", "periodic") and key != "model.relation":
            continue
        if key == "model.initial" and not re.search("(?<![<>])=", text):
            start = ex.number(problem.number(f"domain.{variables[-1]}.from"))
            held = ex.Node("at", (*map(ex.symbol, variables[:-1]), start), quantity, text=quantity)
            shown = f"{quantity}({', '.join([*variables[:-1], f'{start.value:g}'])}) = {text}"
            node = formula.difference(held, formula.parse(text, key, declared), shown)
        else:
            node = formula.equation(text, key, declared, quantity, prime)
        equations.append((key, ex.substitute(node, defined)))
    formulas = {
        key: ex.substitute(
            formula.parse(re.sub(rf"^{quantity}\s*(\([\w, ]*\))?\s*=", "", problem.text(key)), key, declared),
            defined,
        )
        for key in ("candidate.expression", "reference.expression")
        if problem.has(key)
    }
    return Draft(quantity, variables, equations, formulas)


def highest_orders(draft: Draft, relation: Node) -> tuple[int, ...]:
    """The relation's order along each axis."""

    def visit(node: Node, args: list[tuple[int, ...] | None]) -> tuple[int, ...] | None:
        if node.op in ("name", "at"):
            return draft.orders(node.name)
        if not (found := [a for a in args if a]):
            return None
        raised = [node.op == "diff" and node.name == v for v in draft.variables]
        return tuple(max(each) + up for *each, up in zip(*found, raised, strict=True))

    return ex.fold(relation, visit) or (0,) * len(draft.variables)


def _require_conditions(problem: Problem, draft: Draft) -> None:
    """A relation of order n along an axis needs n conditions there, or the answer “none”."""
    related = problem.has("model.relation")
    orders = highest_orders(draft, draft.equations[0][1]) if related else (1,) * len(draft.variables)
    if max(orders) > MAX_ORDER or not (any(orders) or problem.questions):
        raise BadInput(
            f"model.relation must hold a derivative of {draft.quantity}, of order {MAX_ORDER} at most."
        )
    for v, order in zip(draft.variables, orders, strict=True):
        key, u = "model.initial" if v == "t" else "model.boundary", draft.quantity
        keys = [key] if len(orders) == 2 else ["model.initial", "model.boundary"]
        given = {"".join(text.lower().split()) for k in keys for text in problem.texts(k)}
        if len(given) >= order or "periodic" in given or "none" in map(str.lower, problem.texts(key)):
            continue
        at = ", ".join("0" if other == v else other for other in draft.variables)
        count = f" The relation needs {order}, and {len(given)} given." if related else ""
        problem.questions[key] = (
            f'What are the {key[6:]} conditions?{count} Write each like "{u}({at}) = 1" or '
            f'"{u}_{v}({at}) = 0"; "none" leaves them untested.'
        )
