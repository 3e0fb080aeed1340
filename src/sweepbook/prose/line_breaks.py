"""Lets a displayed formula break where a typesetter would, and only if its line is too narrow.

The formula is regrouped into nested boxes. A browser moves a box to the next line whole, and breaks within
it only if it is wider than a line. So it breaks at a `\\quad` first, then before a relation, and last before
an operator.
"""

from collections.abc import Callable
from typing import NamedTuple

from sweepbook.prose.markup import element, parse_html

_GAPS = ("margin-right:1em;", "margin-right:2em;")


class _Atom(NamedTuple):
    """One of the things side by side in a formula. `strut` is what gives its line enough height."""

    role: str
    html: str
    strut: str


def _split(atoms: list[_Atom], breaks_between: Callable[[_Atom, _Atom], bool]) -> list[list[_Atom]]:
    """Runs of atoms. Spaces stay with what they follow."""
    runs, last = [[atoms[0]]], atoms[0]
    for atom in atoms[1:]:
        if atom.role != "mspace":
            runs += [[]] * breaks_between(last, atom)
            last = atom
        runs[-1].append(atom)
    return runs


def _box(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else element("span", {"class": "breakable"}, "".join(parts))


def _unbreakable(atoms: list[_Atom]) -> str:
    struts = dict.fromkeys(atom.strut for atom in atoms)
    return element("span", {"class": "katex-base"}, "".join([*struts, *(atom.html for atom in atoms)]))


def _statement(atoms: list[_Atom]) -> str:
    steps = _split(atoms, lambda last, atom: atom.role == "mrel" and last.role != "mrel")
    # A left-hand side is not left alone on its line.
    steps[:2] = [[atom for step in steps[:2] for atom in step]]
    terms = (_split(step, lambda last, atom: atom.role == "mbin") for step in steps)
    return _box([_box(list(map(_unbreakable, step))) for step in terms])


def may_be_long(tex: str, html: str) -> bool:
    """Whether a display could be too wide for a phone. Each relation or operator ends a `base`."""
    return len(tex) > 60 or "quad" in tex or html.count("katex-base") > 2


def with_line_breaks(html: str) -> str:
    """KaTeX's markup for a display, regrouped. It looks the same wherever it fits."""
    body = parse_html(html)
    drawn = body.css_first(".katex-html")
    bases = list(drawn.iter()) if drawn else []
    if not drawn or not bases or any(base.attrs.get("class") != "katex-base" for base in bases):
        return html
    atoms = []
    for base in bases:
        strut, *parts = base.iter()
        for part in parts:
            role = (part.attrs.get("class") or "").partition(" ")[0]
            is_gap = role == "mspace" and part.attrs.get("style") in _GAPS
            atoms.append(_Atom("gap" if is_gap else role, part.html or "", strut.html or ""))
    if not atoms:
        return html
    statements = _split(atoms, lambda last, atom: last.role == "gap" and atom.role != "gap")
    drawn.inner_html = element("span", {"class": "breakable"}, "".join(map(_statement, statements)))
    return body.inner_html or ""
