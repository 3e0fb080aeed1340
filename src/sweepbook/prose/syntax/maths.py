"""Finding formulas, so that Markdown never reads their insides and money stays money."""

import re
from html import unescape

from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_inline import StateInline

from sweepbook.errors import BookError, Where
from sweepbook.prose.syntax.lines import line_text
from sweepbook.prose.tex import DEFINER, read_definition

_ENVIRONMENT = (
    r"\\begin\{((?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|aligned|gathered|split"
    r"|cases|array|[pbBvV]?matrix|CD)\*?)\}"
)
_OPENER = re.compile(rf"\$\$|\\\\?[\[(]|{_ENVIRONMENT}")
_CLOSERS = {"$$": "$$", r"\[": r"\]", r"\(": r"\)", r"\\[": r"\\]", r"\\(": r"\\)"}
_ON_A_LINE = re.compile(rf"(\$\$|\\\\?\[|{_ENVIRONMENT})|\\.|``[^`]*+``|`[^`]*+`|\$[^\s$][^$]*+(?<!\s)\$")
_DOLLARS = re.compile(
    r"\$(?:`([^`]++)`|((?:\\(?:text[a-z]*|mbox)\{(?:[^{}]|\{[^{}]*+\})*+\}|\\.|[^$\\`])++))\$", re.DOTALL
)
_LINE_END = re.compile(r"[ \t.,;:]*+(?:\{#[^{}\n]*+\}[ \t]*+)?(?:\n|\Z)")
_NEEDS_DISPLAY = re.compile(
    r"\\(?:tag|label)\b|\\begin\{(?:equation|align|gather|multline|eqnarray)|^[ \t]*\n"
)
_BRACKETED_WORDS = re.compile(r"[\d\s,–-]*+|(?=.*[^\W\d_]{3})[^\\^_=+<>{}|/]*+", re.DOTALL)
_UNDERLINE = re.compile(r"(?:=+|-+)\s*")
_NEVER_IN_MATHS = re.compile(r"///|```|~~~|#{1,6} ")
_TEX_SIGN = re.compile(r"[\\^_=]")
_ENTITY = re.compile(r"&(?:lt|gt|amp);")
_PIPE = "\x00"  # The parser has replaced every real one.


def _is_maths(found: re.Match[str]) -> bool:
    """Whether a pair of dollar signs holds a formula, and is not two prices."""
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


def _closer(opener: str, environment: str | None) -> str:
    return rf"\end{{{environment}}}" if environment else _CLOSERS[opener]


def _find(state: StateInline, closer: str, start: int) -> int:
    """`str.find`, which remembers its last answer so that many unclosed openers cost one search."""
    seen = state.env.setdefault("closers", {})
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
    return ("display" if alone or _NEEDS_DISPLAY.search(tex) else "inline", tex, end) if tex.strip() else None


def formula(state: StateInline, silent: bool) -> bool:
    """Inline rule: a formula in any delimiters, or a bare `\\newcommand`."""
    source, start = state.src, state.pos
    if source[start] not in "$\\":
        return False
    read = None
    if opener := _OPENER.match(source, start, state.posMax):
        read = _delimited(state, opener)
    elif found := _DOLLARS.match(source, start, state.posMax):
        read = ("inline", found[1] or found[2], found.end()) if _is_maths(found) else None
    elif DEFINER.match(source, start) and (definition := read_definition(source, start)):
        read = "inline", source[start : definition.end], definition.end
    if not read:
        return False
    if not silent:
        token = state.push("maths", read[0], 0)
        token.content, token.meta["at"] = _ENTITY.sub(lambda found: unescape(found[0]), read[1]), start
    state.pos = read[2]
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
    searched = state.env.setdefault("unclosed", {})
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
    if opener.string.strip() == opener[1] and (opener[1] == "$$" or opener[2]):
        where = Where(state.env["file"], line + 1)
        raise BookError(f"The formula that starts here is never closed. End it with {closer}.", where)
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


def _hide_pipes(line: str) -> str:
    pieces, place, done = [], 0, 0
    while "|" in line[:4096] and (found := _DOLLARS.search(line, place)):
        if not _is_maths(found) or found[0][1].isspace() or found[0][-2].isspace():
            place = found.start() + 1
            continue
        pieces += [line[done : found.start()], found[0].replace("|", _PIPE)]
        place = done = found.end()
    return "".join(pieces) + line[done:]


def table_with_maths(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """GitHub's table, in which a bar inside a formula does not end the cell."""
    if start + 2 > end or line_text(state, start + 1)[:1] not in ("|", "-", ":"):
        return False
    if "masked" not in state.env:
        state.env["masked"] = "\n".join(map(_hide_pipes, state.src.split("\n")))
    source, first = state.src, len(state.tokens)
    state.src = state.env["masked"]
    found = table(state, start, end, silent)
    state.src = source
    for token in state.tokens[first:]:
        # A lone \| is GitHub's way to write one bar; a pair is TeX's norm.
        if token.content.count("\\" + _PIPE) == 1:
            token.content = token.content.replace("\\" + _PIPE, "|")
        token.content = token.content.replace(_PIPE, "|")
    return found
