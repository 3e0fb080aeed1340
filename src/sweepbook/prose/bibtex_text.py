"""The LaTeX in a BibTeX field as Unicode text, by way of pylatexenc."""

import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple

from pylatexenc import latex2text, latexwalker
from pylatexenc.latex2text import MacroTextSpec
from pylatexenc.macrospec import MacroSpec

# Addresses hold ~, % and _ as they are, so they are set aside before the rest is parsed.
_ADDRESS = re.compile(r"\\(?:url|path|nolinkurl|href)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_BARE_ADDRESS = re.compile(r"https?://[^\s{}]+")
_FORMULA_EDGE = "\0"
_STYLES = (
    "em it bf sc rm sf sl tt itshape bfseries scshape upshape normalfont relax protect xspace allowbreak"
)
_WRAPPERS = "textsf texttt textup textnormal textmd mbox hbox mkbibemph mkbibitalic mkbibbold NoCaseChange"
_TEXTS = {
    **dict.fromkeys([*_STYLES.split(), "/", "-", "@"], ""),
    **{name: name for name in ("TeX", "LaTeX", "BibTeX")},
    "newblock": " ",
    "slash": "/",
    "textunderscore": "_",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textquotedbl": '"',
    # The journals that the Astrophysics Data System names by a command.
    "aap": "Astronomy & Astrophysics",
    "aapr": "Astronomy & Astrophysics Review",
    "aaps": "Astronomy & Astrophysics Supplement Series",
    "aj": "The Astronomical Journal",
    "ao": "Applied Optics",
    "apj": "The Astrophysical Journal",
    "apjl": "The Astrophysical Journal Letters",
    "apjs": "The Astrophysical Journal Supplement Series",
    "apss": "Astrophysics and Space Science",
    "araa": "Annual Review of Astronomy and Astrophysics",
    "baas": "Bulletin of the American Astronomical Society",
    "grl": "Geophysical Research Letters",
    "icarus": "Icarus",
    "jcap": "Journal of Cosmology and Astroparticle Physics",
    "jcp": "The Journal of Chemical Physics",
    "jgr": "Journal of Geophysical Research",
    "mnras": "Monthly Notices of the Royal Astronomical Society",
    "nat": "Nature",
    "pasa": "Publications of the Astronomical Society of Australia",
    "pasj": "Publications of the Astronomical Society of Japan",
    "pasp": "Publications of the Astronomical Society of the Pacific",
    "physrep": "Physics Reports",
    "planss": "Planetary and Space Science",
    "procspie": "Proceedings of the SPIE",
    "prl": "Physical Review Letters",
    **{f"pr{letter.lower()}": f"Physical Review {letter}" for letter in "ABCDE"},
    "solphys": "Solar Physics",
    "ssr": "Space Science Reviews",
}
_SCRIPTS = {
    "textsubscript": ("_", str.maketrans("0123456789+-=()", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎")),
    "textsuperscript": ("^", str.maketrans("0123456789+-=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾")),
}
_WITH_ARGUMENT = {
    **dict.fromkeys(_WRAPPERS.split(), "%s"),
    **dict.fromkeys(("enquote", "mkbibquote"), "“%s”"),
    "mkbibparens": "(%s)",
    "noopsort": "",
}


class FieldText(NamedTuple):
    """`parts` are text and formulas by turns, text first. `unknown` are the commands left as typed."""

    parts: tuple[str, ...]
    addresses: tuple[str, ...]
    unknown: tuple[str, ...]


def address(latex: str) -> str:
    """A web address or a DOI, less the escapes and braces that exporters add."""
    spelt = latex.replace(r"\textasciitilde", "~").replace(r"\textunderscore", "_").replace(r"$\sim$", "~")
    return re.sub(r"\\(?:url\b)?|[{}\s]", "", spelt)


def _formula(tex: str) -> str:
    return f"{_FORMULA_EDGE}{tex}{_FORMULA_EDGE}"


def _script(node: Any, l2tobj: Any) -> str:
    sign, characters = _SCRIPTS[node.macroname]
    text: str = l2tobj.nodelist_to_text(node.nodeargd.argnlist).replace(_FORMULA_EDGE, "")
    if all(ord(character) in characters for character in text):
        return text.translate(characters)
    escaped = re.sub("([%&#_$])", r"\\\1", text)
    return _formula(rf"{{}}{sign}{{\text{{{escaped}}}}}")


def _ensured_maths(node: Any) -> str:
    return _formula(node.nodeargd.argnlist[0].latex_verbatim())


@cache
def _contexts() -> tuple[Any, Any]:
    """What pylatexenc knows of each command: its arguments, and its text."""
    parsing, texts = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    taking_one = [*_WITH_ARGUMENT, *_SCRIPTS, "ensuremath"]
    parsing.add_context_category("bibtex", [MacroSpec(name, "{") for name in taking_one], prepend=True)
    replacements = _TEXTS | _WITH_ARGUMENT | dict.fromkeys(_SCRIPTS, _script) | {"ensuremath": _ensured_maths}
    macros = [MacroTextSpec(name, replacement) for name, replacement in replacements.items()]
    texts.add_context_category("bibtex", macros, prepend=True)
    return parsing, texts


class _Converter(latex2text.LatexNodes2Text):  # type: ignore[misc]
    """Keeps formulas and unknown commands as they were typed, where pylatexenc would drop them."""

    def __init__(self) -> None:
        super().__init__(_contexts()[1], strict_latex_spaces=True)
        self.unknown: list[str] = []

    def macro_node_to_text(self, node: Any) -> str:
        if self.latex_context.get_macro_spec(node.macroname):
            return str(super().macro_node_to_text(node))
        self.unknown.append(f"\\{node.macroname}")
        return str(node.latex_verbatim())

    def math_node_to_text(self, node: Any) -> str:
        opening, closing = node.delimiters
        return _formula(node.latex_verbatim().removeprefix(opening).removesuffix(closing))


def field_text(latex: str) -> FieldText:
    addresses = []

    def literal(found: re.Match[str]) -> str:
        addresses.append(address(found[found.lastindex or 0]))
        if found[0].startswith(r"\href"):
            return ""
        escaped = re.sub(r"([_&#])", r"\\\1", addresses[-1])
        return escaped.replace("~", r"{\textasciitilde}").replace("-", "-{}")

    latex = re.sub(f"{_ADDRESS.pattern}|{_BARE_ADDRESS.pattern}", literal, latex.replace(_FORMULA_EDGE, ""))
    # In a field, a bare % or & is meant as itself, and so is a dollar sign that has no partner.
    bare = "%&$" if len(re.findall(r"(?<!\\)\$", latex)) % 2 else "%&"
    latex = re.sub(rf"(?<!\\)([{bare}])", r"\\\1", latex)
    converter = _Converter()
    try:
        text = converter.latex_to_text(latex, latex_context=_contexts()[0], tolerant_parsing=False)
    # pylatexenc lets the last three through for a command that lacks its argument.
    except (latexwalker.LatexWalkerError, AttributeError, LookupError, TypeError):
        return FieldText((latex,), tuple(addresses), (latex[:40],))
    parts = unicodedata.normalize("NFC", text).strip().split(_FORMULA_EDGE)
    return FieldText(tuple(parts), tuple(addresses), tuple(converter.unknown))
