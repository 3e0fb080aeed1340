"""Units, by way of Pint, and the coherent system in which a problem's declared units are all 1."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ch13.maths import Array
from ch13.skill import BadInput
from ch13.skill.problem import to_number

_BASE = {"length": "m", "time": "s", "mass": "kg", "temperature": "K"}
_BASE |= {"current": "A", "substance": "mol", "luminosity": "cd"}
_PLAIN = ("", "1", "-", "none", "dimensionless", "nondimensional")
_POWER = r"(\^|\*\*)\s*(-?\d(\.\d+)?|\(-?\d([./]\d+)?\))(?![\d.]|\s*(\^|\*\*))|⁻?[¹²³⁴](?![¹²³⁴^]|\*\*)"


@dataclass(frozen=True, eq=False)
class Unit:
    """A reading r is `factor * r + offset` in SI. `dimensions` are the powers of the seven base units."""

    text: str
    dimensions: Array
    factor: float = 1.0
    offset: float = 0.0


PLAIN = Unit("1", np.zeros(len(_BASE)))


@cache
def _registry() -> Any:
    try:
        import pint
    except ImportError:
        raise BadInput("Units need the package pint. Add it with `pip install pint`.") from None
    return pint.UnitRegistry()


def unit(text: str, key: str) -> Unit:
    if text.strip().lower() in _PLAIN:
        return PLAIN
    spelt = re.sub(r"^\s*/", "1/", text.replace("−", "-").replace("℃", "°C").replace("º", "°"))
    spelt = re.sub(r"(?<=[a-zA-Z])(-?[1-4])\b", r"^\1", spelt)
    advice = (
        f'{key}: “{text[:40]}” is not a unit. Write it like "W/(m^2*K)" or "degC", or "1" for counts, money '
        "and pure numbers."
    )
    # Pint works out powers with Python's integers, so it is shown only small ones, never stacked.
    bare = re.sub(r"\b1\s*/", "/", re.sub(_POWER, " ", spelt))
    if len(text) > 60 or re.search(r"\*\s*\*|[\d⁰¹²³⁴⁵⁶⁷⁸⁹]|[^\w\s*/()°%·]", bare):
        raise BadInput(advice)
    registry = _registry()
    try:
        parsed = registry.parse_units(spelt)
        zero, one, two = (registry.Quantity(float(r), parsed) for r in range(3))
        factor, offset = (one - zero).to_base_units().magnitude, zero.to_base_units().magnitude
        powers = {name.strip("[]"): float(p) for name, p in parsed.dimensionality.items()}
        linear = math.isclose(two.to_base_units().magnitude, 2 * factor + offset)
    except Exception:  # Pint's parser lets tokenizer, type and assertion errors through.
        raise BadInput(advice) from None
    if not (linear and powers.keys() <= _BASE.keys() and 0 < factor < math.inf):
        raise BadInput(advice)
    return Unit(text.strip(), np.array([powers.get(name, 0.0) for name in _BASE]), factor, offset)


def measurement(value: object, key: str) -> tuple[float, Unit]:
    """A plain number, or a number and then its units: "0.97 cm^2/s"."""
    text = value.replace("−", "-").strip() if isinstance(value, str) else ""
    found = re.fullmatch(
        r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?+)\s*((?:[^\W\d]|[°%(]|1?\s*/[\s(]*[^\W\d]).*)",
        text[:200],
    )
    if found:
        return to_number(float(found[1]), key), unit(found[2], key)
    try:
        return to_number(value, key), PLAIN
    except BadInput:
        raise BadInput(
            f'{key} must be one number, with any units, such as "1.5e-4 m^2/s", not “{str(value)[:40]}”.'
        ) from None


def same(a: Array, b: Array) -> bool:
    return bool(np.allclose(a, b, atol=1e-6))


def convert(values: Array, source: Unit, target: Unit, key: str) -> Array:
    if not same(source.dimensions, target.dimensions):
        raise BadInput(f"{key} is in {source.text}, which cannot be converted to {target.text}.")
    return values * (source.factor / target.factor) + (source.offset - target.offset) / target.factor


class System:
    """The declared units, in order of priority, completed with SI base units."""

    def __init__(self, declared: Sequence[Unit]) -> None:
        self.basis: list[Unit] = []
        self._extend(declared)
        self._declared = len(self.basis)
        self._extend([Unit(text, row) for text, row in zip(_BASE.values(), np.eye(len(_BASE)), strict=True)])

    def _extend(self, units: Sequence[Unit]) -> None:
        for new in units:
            if np.linalg.matrix_rank(np.array([u.dimensions for u in (*self.basis, new)])) > len(self.basis):
                self.basis.append(new)

    def _powers(self, dimensions: Array) -> Array:
        powers = np.linalg.solve(np.array([u.dimensions for u in self.basis]).T, dimensions)
        return np.asarray(powers.round(12), dtype=float)

    def size(self, of: Unit) -> float:
        """One of that unit, in this system."""
        own = math.prod(u.factor**p for u, p in zip(self.basis, self._powers(of.dimensions), strict=True))
        return float(f"{of.factor / own:.14g}")

    def declares(self, dimensions: Array) -> bool:
        """Whether the declared units alone make up these dimensions."""
        return not self._powers(dimensions)[self._declared :].any()

    def label(self, dimensions: Array) -> str:
        above, below = [], []
        for u, p in zip(self.basis, self._powers(dimensions), strict=True):
            text = f"({u.text})" if re.search(r"[*/^ ]", u.text) else u.text
            text += f"^{abs(p):g}" * bool(abs(p) != 1)
            above += [text] * bool(p > 0)
            below += [text] * bool(p < 0)
        under = f"({'·'.join(below)})" if len(below) > 1 else "".join(below)
        return ("·".join(above) or "1") + f"/{under}" * bool(below)
