"""Which dollar signs hold a formula, and a formula as plain text. Prose and figures share both rules."""

import re
import unicodedata

DOLLARS = re.compile(
    r"\$(?:`([^`]++)`|((?:\\(?:text[a-z]*|mbox)\{(?:[^{}]|\{[^{}]*+\})*+\}|\\.|[^$\\`])++))\$", re.DOTALL
)
COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_TEX_SIGN = re.compile(r"[\\^_=]")
_START = re.compile(r"\\\(((?:[^\\]|\\[^()])++)\\\)|\\\$|\$", re.DOTALL)
_SIGNS = {
    **{"infty": "∞", "times": "×", "to": "→", "partial": "∂", "nabla": "∇", "ell": "ℓ", "cdot": "·"},
    **{"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "approx": "≈", "pm": "±"},
    **{"sqrt": "√", "sum": "∑", "int": "∫", "in": "∈", "circ": "∘", "hbar": "ℏ"},
}
_FRACTION = re.compile(r"\\[dt]?frac\s*(?:\{([^{}]*+)\}|(\d))\s*(?:\{([^{}]*+)\}|(\d))")
_ROOT = re.compile(r"\\sqrt\s*\{([^{}]*+)\}")


def is_formula(found: re.Match[str]) -> bool:
    """Whether a match of `DOLLARS` holds a formula, and is not two prices."""
    text, start, end = found.string, found.start(), found.end()
    if (tex := found[2]) is None:
        return True
    is_tex = bool(_TEX_SIGN.search(tex))
    if tex[0] == ")" or (tex[-1] == "(" and tex[-2:] != "\\(") or tex.isspace():
        return len(tex) == 1 and not tex.isspace()
    if text[end : end + 1].isdigit():
        return "\\" in tex and not tex[0].isdigit() and not tex[-1].isspace()
    after_amount = text[max(start - 2, 0) : start].rstrip()[-1:].isdigit()
    if tex[0] in ",.;" and not is_tex and re.search(r"\d ?$", tex):
        return False
    if tex[0].isspace() or tex[-1].isspace():
        if tex[0].isdigit() or (after_amount and tex[0] in " ,.;"):
            return "\\" in tex and not text[end : end + 1].isalpha()
        return is_tex or not (re.search(r"[^\W\d]{2}|\|", tex) or re.match(r" \d", text[end : end + 2]))
    if tex[0].isdigit() and tex[-1] in "[-–/*\"'“":
        return is_tex
    return is_tex or tex[0].isalpha() or not text[start - 1 : start].isdigit()


def split_formulas(text: str) -> list[str]:
    """Plain text and TeX by turns, starting and ending with text. `\\$` is a dollar sign."""
    parts, place = [""], 0
    while start := _START.search(text, place):
        parts[-1] += text[place : start.start()]
        place = start.end()
        if start[1]:
            parts += [start[1], ""]
        elif (found := DOLLARS.match(text, start.start())) and is_formula(found):
            parts, place = [*parts, found[1] or found[2], ""], found.end()
        else:
            parts[-1] += "$"
    parts[-1] += text[place:]
    return parts


def _bracketed(tex: str) -> str:
    return tex if re.fullmatch(r"\s*\\?[\w.]+\s*", tex) else f"({tex})"


def _sign(command: re.Match[str]) -> str:
    name = command[0][1:]
    try:
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
        return unicodedata.lookup(f"GREEK {case} LETTER {letter}")
    except KeyError:
        styling = re.fullmatch(r"math.*|text.*|bold.*|bm|operatorname|left|right|[,;!]", name)
        return _SIGNS.get(name, "" if styling else name)


def tex_as_text(tex: str) -> str:
    """A short formula as plain text, for titles, which are needed before anything is typeset."""
    tex = _ROOT.sub(lambda found: "√" + _bracketed(found[1]), tex)
    tex = _FRACTION.sub(lambda f: f"{_bracketed(f[1] or f[2] or '')}/{_bracketed(f[3] or f[4] or '')}", tex)
    return re.sub(r"[{}]", "", COMMAND.sub(_sign, tex)).strip()
