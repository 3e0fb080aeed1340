"""Labels with TeX in the dialect of matplotlib's mathtext, which sets formulas in print."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from matplotlib.mathtext import MathTextParser

from sweepbook.dollars import split_formulas

# What TeX has and mathtext lacks, and what stands for it there.
_SPELLINGS = {"tfrac": "frac", "le": "leq", "ge": "geq", "bm": "boldsymbol", "textrm": "text", "mbox": "text"}
_SPELLINGS |= {"lvert": "vert", "rvert": "vert", "lVert": "Vert", "rVert": "Vert", "implies": "Rightarrow"}
_SIZES = re.compile(r"\\(?:[Bb]igg?[lrm]?|displaystyle|textstyle)(?![A-Za-z])")
_TOKEN = r"\s*(\\[A-Za-z]+|[^\s{}\\])"
_BARE_ARGUMENT = re.compile(rf"(\\(?:sqrt(?!\s*\[)|math[a-z]+|boldsymbol|frac))(?![A-Za-z]){_TOKEN}")
_BARE_DENOMINATOR = re.compile(rf"(\\frac\{{[^{{}}]*\}}){_TOKEN}")
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_ARGUMENT = re.compile(rf"\s*\{{((?:[^{{}}]|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}})*)\}}|{_TOKEN}")
MOST_EXPANSIONS = 200


class Mathtext(NamedTuple):
    """`unset` lists the formulas that mathtext cannot set, which `text` has as typed."""

    text: str
    unset: tuple[str, ...]


def _formula(tex: str) -> str | None:
    tex = _SIZES.sub("", tex)
    tex = re.sub(r"(?<=\\)[A-Za-z]+", lambda name: _SPELLINGS.get(name[0], name[0]), " ".join(tex.split()))
    tex = "$" + _BARE_DENOMINATOR.sub(r"\1{\2}", _BARE_ARGUMENT.sub(r"\1{\2}", tex)) + "$"
    try:
        MathTextParser("path").parse(tex)
    except ValueError:
        return None
    return tex


@lru_cache(maxsize=1024)
def mathtext(label: str) -> Mathtext:
    parts, unset = [], []
    for index, part in enumerate(split_formulas(label)):
        formula = _formula(part) if index % 2 else None
        unset += [part] if index % 2 and not formula else []
        parts.append(formula or (f"${part}$" if index % 2 else part).replace("$", r"\$"))
    return Mathtext("".join(parts), tuple(unset))


def _expanded(tex: str, macros: Mapping[str, str]) -> str:
    """A formula with each macro replaced by its body. One that lacks an argument, or never ends, stays."""
    text, place = tex, 0
    for _ in range(MOST_EXPANSIONS):
        use = next((each for each in _COMMAND.finditer(text, place) if each[1] in macros), None)
        if not use:
            return text
        body, end, arguments = macros[use[1]], use.end(), []
        for _ in range(max(map(int, re.findall(r"#(\d)", body)), default=0)):
            if not (argument := _ARGUMENT.match(text, end)):
                return tex
            arguments.append(argument[2] or argument[1])
            end = argument.end()
        filled = "".join(
            f" {arguments[int(p) - 1]} " if n % 2 else p for n, p in enumerate(re.split(r"#(\d)", body))
        )
        text, place = f"{text[: use.start()]} {filled} {text[end:]}", use.start()
    return tex


def with_macros(label: str, macros: Mapping[str, str]) -> str:
    """The label with a book's macros, which mathtext does not know, written out in its formulas."""
    parts, named = split_formulas(label), {name.removeprefix("\\"): body for name, body in macros.items()}
    written = [_expanded(part, named) if index % 2 else part for index, part in enumerate(parts)]
    if written == parts:
        return label
    return "".join(rf"\({part}\)" if index % 2 else part for index, part in enumerate(written))
