"""Labels with TeX in the dialect of matplotlib's mathtext, which sets formulas in print."""

import re
from functools import lru_cache
from typing import NamedTuple

from matplotlib.mathtext import MathTextParser

from sweepbook.dollars import split_formulas, tex_as_text

# What TeX has and mathtext lacks, and what stands for it there.
_SPELLINGS = {"tfrac": "frac", "le": "leq", "ge": "geq", "bm": "boldsymbol", "textrm": "text", "mbox": "text"}
_SPELLINGS |= {"lvert": "vert", "rvert": "vert", "lVert": "Vert", "rVert": "Vert", "implies": "Rightarrow"}
_TOKEN = r"\s*(\\[A-Za-z]+|[^\s{}\\])"
_BARE_ARGUMENT = re.compile(rf"(\\(?:sqrt(?!\s*\[)|math[a-z]+|boldsymbol|frac))(?![A-Za-z]){_TOKEN}")
_BARE_DENOMINATOR = re.compile(rf"(\\frac\{{[^{{}}]*\}}){_TOKEN}")


class Mathtext(NamedTuple):
    """`unset` lists the formulas that mathtext cannot set, which `text` has as plain text."""

    text: str
    unset: tuple[str, ...]


def _formula(tex: str) -> str | None:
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
        parts.append(formula or (tex_as_text(part) if index % 2 else part).replace("$", r"\$"))
    return Mathtext("".join(parts), tuple(unset))
