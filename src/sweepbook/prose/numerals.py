"""A value's text inside a formula: as TeX, and in brackets where it would be misread."""

import re
from typing import NamedTuple

_WINDOW = 120
_SPACE = r"(?:\s|~|\\[,;:! ])"
_TRAILING_SPACE = re.compile(rf"{_SPACE}+$")
_LEADING_SPACE = re.compile(rf"^{_SPACE}+")
_WRAPPER = re.compile(r"(?:\\(?:math[a-z]{2}|boldsymbol|bm|(?:text)?color\{#?\w+\})|(?<![\w}\]^]))\{$")
_TEXT = r"\\(?:text(?!color|style)[a-z]*|mbox)\{[^{}]*"
_IN_TEXT = re.compile(rf"{_TEXT}(?:\{{[^{{}}]*\}}[^{{}}]*)*$")
# What a number can follow with no risk that its minus sign reads as a subtraction.
_FRESH_START = re.compile(
    rf"(?:^|[=<>(\[{{,;:&^_≈≤≥≠→$]|\\\\(?:\[[^\[\]]*\])?|{_TEXT}\}}|\\begin\{{\w+\*?\}}(?:\{{[^{{}}]*\}})?"
    r"|\\left\\?.|\\(?:n?approx(?:eq)?|n?sim(?:eq)?|n?[lg]eq?(?:slant)?|neq?|lt|gt|ll|gg|equiv|cong|doteq|propto"
    r"|lesssim|gtrsim|coloneqq|to|mapsto|in|mid|implies|iff|[A-Za-z]*arrow|q?quad|colon|over|[a-z]+style"
    r"|l(?:angle|floor|ceil|brace|brack|[vV]ert)))$"
)
_OPERATOR = re.compile(r"(?:[-+−*×·]|\\(?:times|cdot|pm|mp))$")
_EXPONENT = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_MAGNITUDE = rf"(?:[\d.,]+|∞)(?:\s×\s10{_EXPONENT.pattern})?%?"
_NUMBER = re.compile(rf"\(?(?:<\s)?[−+]?{_MAGNITUDE}(?P<imaginary>\s[−+]\s{_MAGNITUDE}\s?i)?\)?")
# What can follow a sum with no risk that it reads as a factor of the last term.
_TERM_END = re.compile(r"$|[-+−=<>)\]},.;:&≈≠|$]|\\\\|\\(?:right|end|approx|neq?|q?quad|pm|to)\b")
_PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_IN_MATHS = str.maketrans(
    {"i": r"\mathrm{i}", "−": "-", ",": "{,}", "%": r"\%", "∞": r"\infty ", "×": r"\times ", "\u00a0": ""}
)
_ESCAPED = str.maketrans(
    {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "-": "{-}", "\n": " "}
    | {sign: "\\" + sign for sign in "{}$&#_%"}
)


class NumberContext(NamedTuple):
    """Whether a place in a formula brackets a signed number, a product such as 2 × 10⁻⁵ or a complex
    number, and whether it is text."""

    signed: bool = False
    product: bool = False
    text: bool = False
    complex: bool = False

    def bracketed(self, number: str) -> str:
        risky = (self.signed and number.startswith(("−", "+"))) or (self.product and "×" in number)
        if self.complex and (found := _NUMBER.fullmatch(number)) and found["imaginary"]:
            risky = True
        return f"({number})" if risky else number

    def tex(self, written: str) -> str:
        """A group that shows `written`, whatever characters it holds."""
        written = self.bracketed(written)
        if not _NUMBER.fullmatch(written):
            return rf"\text{{{written.translate(_ESCAPED)}}}"
        maths = _EXPONENT.sub(lambda found: f"^{{{found[0].translate(_PLAIN)}}}", written).translate(
            _IN_MATHS
        )
        return rf"\text{{\({maths}\)}}" if self.text else f"{{{maths}}}"


def context_at(tex: str, start: int, end: int) -> NumberContext:
    """How a number is read that stands in `tex` between these places."""
    before, after = tex[max(start - _WINDOW, 0) : start], tex[end : end + _WINDOW]
    if (text := _IN_TEXT.search(before)) and text[0].count("$") % 2 == 0:
        return NumberContext(text=True)
    while True:
        before, after = _TRAILING_SPACE.sub("", before), _LEADING_SPACE.sub("", after)
        if not (after.startswith("}") and (wrapper := _WRAPPER.search(before))):
            break
        before, after = before[: wrapper.start()], after[1:]
    if after.startswith(("^", "!")):
        return NumberContext(signed=True, product=True, complex=True)
    if _FRESH_START.search(before) or (before.endswith("|") and before.count("|") % 2 == 1):
        return NumberContext(complex=not _TERM_END.match(after))
    return NumberContext(signed=True, product=not _OPERATOR.search(before), complex=True)
