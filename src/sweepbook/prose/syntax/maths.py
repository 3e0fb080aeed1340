"""Finding formulas, so that Markdown never reads their insides and money stays money."""

import re
from html import unescape

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from sweepbook.dollars import DOLLARS, is_formula
from sweepbook.errors import BookError
from sweepbook.prose.syntax.lines import line_text, where
from sweepbook.prose.tex import DEFINER, read_definition

_ENVIRONMENT = (
    r"\\begin\{((?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|aligned|gathered|split"
    r"|cases|array|[pbBvV]?matrix|CD|subequations|alignedat|smallmatrix)\*?)\}"
)
_OPENER = re.compile(rf"\$\$|\\\\?[\[(]|{_ENVIRONMENT}")
_CLOSERS = {"$$": "$$", r"\[": r"\]", r"\(": r"\)", r"\\[": r"\\]", r"\\(": r"\\)"}
_ON_A_LINE = re.compile(rf"(\$\$|\\\\?\[|{_ENVIRONMENT})|\\.|``[^`]*+``|`[^`]*+`|\$[^\s$][^$]*+(?<!\s)\$")
_LINE_END = re.compile(r"[ \t.,;:]*+(?:(?:\{#[^{}\n]*+\}|\([^()\s]++\))[ \t]*+)?(?:\n|\Z)")
_MYST_LABEL = re.compile(r"[ \t]*+\(([^()\s]++)\)[ \t]*+(?=\n|\Z)")
_NEEDS_DISPLAY = re.compile(
    r"\\(?:tag|label)\b|\\begin\{(?:equation|align|gather|multline|eqnarray|subequations)|^[ \t]*\n"
)
_BRACKETED_WORDS = re.compile(r"[\d\s,–-]*+|(?=.*[^\W\d_]{3})[^\\^_=+<>{}|/]*+", re.DOTALL)
_UNDERLINE = re.compile(r"(?:=+|-+)\s*")
_NEVER_IN_MATHS = re.compile(r"///|:::|```|~~~|#{1,6} ")
_ENTITY = re.compile(r"&(?:lt|gt|amp);")


def _holds_formula(state: StateInline, found: re.Match[str]) -> bool:
    """Jupyter takes any two dollar signs for a formula, so there only two prices are not one."""
    return is_formula(found) or (state.env["dialect"] == "jupyter" and not re.match(r"[\s\d,.]*\d", found[2]))


def _closer(opener: str, environment: str | None) -> str:
    return rf"\end{{{environment}}}" if environment else _CLOSERS[opener]


def _find(state: StateInline, closer: str, start: int) -> int:
    """`str.find`, which remembers its last answer so that many unclosed openers cost one search."""
    seen = state.env["scratch"].setdefault("closers", {})
    source, since, place = seen.get(closer, (None, 0, 0))
    if source is not state.src or start < since or 0 <= place < start:
        place = state.src.find(closer, start)
        seen[closer] = state.src, start, place
    return int(place) if place + len(closer) <= state.posMax else -1


def _delimited(state: StateInline, opener: re.Match[str]) -> tuple[str, str, int] | None:
    """The form, TeX and end of the formula that `opener` starts."""
    source, start = state.src, opener.start()
    closer = _closer(opener[0], opener[1])
    if (close := _find(state, closer, opener.end())) < 0:
        return None
    end = close + len(closer)
    if opener[1]:
        return "display", source[start:end], end
    tex = source[opener.end() : close]
    lead = source[max(start - 40, 0) : start].rstrip(" \t")
    alone = lead[-1:] in ("", "\n") and bool(_LINE_END.match(source, end))
    if opener[0].startswith("\\\\"):
        # Whoever doubles the delimiter's backslash has escaped the formula for Markdown too.
        tex = re.sub(r"\\([_*]|\\(?=[\\{}|,;!]))", r"\1", tex)
    if opener[0].endswith("("):
        return "inline", tex, end
    if opener[0].endswith("["):
        # Markdown escapes brackets in the same way: \[1\], \[sic\].
        return None if not alone and _BRACKETED_WORDS.fullmatch(tex[:200]) else ("display", tex, end)
    # Only Jekyll's authors write $$ for a formula within a line.
    is_display = alone or state.env["dialect"] != "markdown" or _NEEDS_DISPLAY.search(tex)
    return ("display" if is_display else "inline", tex, end) if tex.strip() else None


def formula(state: StateInline, silent: bool) -> bool:
    """Inline rule: a formula in any delimiters, or a bare `\\newcommand`."""
    source, start = state.src, state.pos
    read = None
    if opener := _OPENER.match(source, start, state.posMax):
        read = _delimited(state, opener)
    elif found := DOLLARS.match(source, start, state.posMax):
        read = ("inline", found[1] or found[2], found.end()) if _holds_formula(state, found) else None
    elif DEFINER.match(source, start) and (definition := read_definition(source, start)):
        read = "inline", source[start : definition.end], definition.end
    if not read:
        return False
    label = _MYST_LABEL.match(source, read[2], state.posMax) if source.startswith("$$", start) else None
    # In plain Markdown, (1) or (a) is a number that the author has typed.
    label = (
        label if label and (state.env["dialect"] == "myst" or re.match(r"[^\W\d].{2}", label[1])) else None
    )
    if not silent:
        token = state.push("maths", read[0], 0)
        token.meta["attributes"] = {"id": label[1]} if label else {}
        token.content, token.meta["at"] = _ENTITY.sub(lambda found: unescape(found[0]), read[1]), start
    state.pos = label.end() if label else read[2]
    return True


def _left_open(text: str, place: int) -> re.Match[str] | None:
    """The opener of a display that this line does not close."""
    while found := _ON_A_LINE.search(text, place):
        place = found.end()
        if found[1]:
            closer = _closer(found[1], found[2])
            if (close := text.find(closer, place)) < 0:
                return found
            place = close + len(closer)
    return None


def _closing(state: StateBlock, line: int, opener: re.Match[str]) -> tuple[int, int] | None:
    """The line and column at which a display ends. One that starts its line may hold blank lines."""
    closer, leads = _closer(opener[1], opener[2]), opener.start() == 0
    searched = state.env["scratch"].setdefault("unclosed", {})
    last = line + 1
    if last < searched.get((closer, leads), 0):
        return None
    while last < state.lineMax and (leads or not state.isEmpty(last)):
        text = line_text(state, last)
        if _NEVER_IN_MATHS.match(text):
            break
        if closer in text:
            return last, text.index(closer) + len(closer)
        last += 1
    searched[closer, leads] = last
    is_alone = opener.string.strip() == opener[1] and (opener[1] == "$$" or opener[2])
    if is_alone and state.env["dialect"] != "jupyter":
        message = f"The formula that starts here is never closed. End it with {closer}."
        raise BookError(message, where(state, line))
    return None


def paragraph_with_display(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A paragraph with a display of several lines, none of which may start a list or a heading."""
    terminators = state.md.block.ruler.getRules("paragraph")
    outer, state.parentType = state.parentType, "paragraph"
    line, column, spans = start, 0, False
    while True:
        opener = _left_open(line_text(state, line), column)
        if opener and (closing := _closing(state, line, opener)):
            (line, column), spans = closing, True
            continue
        line, column = line + 1, 0
        if line >= state.lineMax or state.isEmpty(line):
            break
        if state.sCount[line] >= 0 and not state.is_code_block(line):
            if (
                not spans
                and _UNDERLINE.fullmatch(line_text(state, line))
                and state.sCount[line] >= state.blkIndent
            ):
                break
            if any(rule(state, line, state.lineMax, True) for rule in terminators):
                break
    state.parentType = outer
    if not spans:
        return False
    state.line = line
    state.push("paragraph_open", "p", 1).map = [start, line]
    token = state.push("inline", "", 0)
    token.content = state.getLines(start, line, state.blkIndent, False).strip()
    token.map, token.children = [start, line], []
    state.push("paragraph_close", "p", -1)
    return True
