"""The parts of LaTeX that span formulas, which KaTeX leaves to us: definitions, labels and numbered rows."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sweepbook.dollars import COMMAND

DEFINER = re.compile(r"\\(newcommand|renewcommand|providecommand|DeclareMathOperator|g?def)(?![A-Za-z])(\*?)")
MAX_GROUP = 4000
_HEAD = re.compile(
    r"\s*+\{?\s*+(\\[A-Za-z]++|\\.)\s*+\}?\s*+(?:\[(\d)\]\s*+(?:\[([^\[\]]*+)\])?|((?:#\d)++))?\s*+(?=\{)"
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_COMMENT = re.compile(r"(\\val\s*\{[^{}]*+\}|\\.)|%[^\n]*+(?=\n)|(%)", re.DOTALL)
_PLAIN_TEXT = re.compile(r"\\(?:text[a-z]*|mbox)\{[^{}$\\]*+\}")
_OUTER = re.compile(
    r"(\s*+)\\begin\{(equation|displaymath|align|alignat|flalign|gather|multline|eqnarray)(\*?)\}"
)
_INNER = re.compile(r"(\\(?:begin|end)\{)(align|alignat|flalign|gather|multline|eqnarray|equation)\*?\}")
_INNER_FORMS = {"alignat": "alignedat", "gather": "gathered", "multline": "gathered", "equation": "gathered"}
_STRUCTURE = re.compile(r"\\\\(?:\[[^\[\]]*+\])?|\\begin\b|\\end\b|\\.|[{}]", re.DOTALL)
_HAS_ROWS = re.compile(r"&|\\(?:\\|begin|end|label|tag|no)")
_DEPTHS = {"{": 1, "}": -1, r"\begin": 1, r"\end": -1}
_MARK = re.compile(r"\\(label|tag\*?)\s*\{((?:[^{}]|\{[^{}]*+\})*+)\}|\\(?:nonumber|notag)\b|\\tag\s*(\d)")
_SUBEQUATIONS = re.compile(
    r"\s*+\\begin\{subequations\}(?:\s*+\\label\{([^{}]*+)\})?(.*?)(?:\\label\{([^{}]*+)\}\s*+)?\\end\{subequations\}\s*",
    re.DOTALL,
)
_ALIGNMENT = re.compile(r"(\s*+\\begin\{(\w+\*?)\}(?:\{\d+\})?)(.*)(\\end\{\2\}\s*)", re.DOTALL)
_INTERTEXT = re.compile(r"\\(?:short)?intertext\s*+(?=\{)")


class Definition(NamedTuple):
    name: str
    tex: str
    end: int


def define(name: str, body: str, count: int | None = None, default: str | None = None) -> str:
    """A `\\def`, which unlike KaTeX's `\\newcommand` may replace a command and take an optional argument."""
    if count is None:
        count = max(map(int, re.findall(r"(?<![\\#])#([1-9])(?![0-9A-Fa-f]{2})", body)), default=0)
    parameters = "".join(f"#{index + 1}" for index in range(count))
    if default is None:
        return rf"\def{name}{parameters}{{{body}}}"
    chooser = rf"\def{name}{{\@ifnextchar[{{{name}@}}{{{name}@[{default}]}}}}"
    return chooser + rf"\def{name}@[#1]{parameters[2:]}{{{body}}}"


def _group_end(text: str, start: int) -> int | None:
    """The place after the brace that closes the one at `start`."""
    depth = 0
    for brace in _BRACE.finditer(text, start, start + MAX_GROUP):
        if (depth := depth + {"{": 1, "}": -1}.get(brace[0], 0)) == 0:
            return brace.end()
    return None


def read_definition(text: str, start: int) -> Definition | None:
    """The `\\newcommand` or its like that starts here, if it is whole."""
    definer = DEFINER.match(text, start)
    if not definer or not (head := _HEAD.match(text, definer.end())):
        return None
    if (end := _group_end(text, head.end())) is None:
        return None
    body = text[head.end() + 1 : end - 1]
    if definer[1] == "DeclareMathOperator":
        body = rf"\operatorname{definer[2]}{{{body}}}"
    count = int(head[2] or 0) or len(head[4] or "") // 2
    return Definition(head[1], define(head[1], body, count, head[3]), end)


def definitions_in(tex: str) -> str:
    """The definitions in a formula, as typed, with nothing else."""
    read = ((found.start(), read_definition(tex, found.start())) for found in DEFINER.finditer(tex))
    return "".join(tex[start : definition.end] for start, definition in read if definition)


def without_definitions(tex: str) -> tuple[str, dict[str, str]]:
    """A formula less its comments and definitions, with its lines where they were; and the definitions."""
    # On the last line a % would swallow the closing delimiter in LaTeX, so there it can only mean per cent.
    tex = _COMMENT.sub(lambda found: found[1] or (r"\%" if found[2] else ""), tex) if "%" in tex else tex
    # MathJax takes the signs in \text{a_b} as they are, where LaTeX would refuse them.
    tex = _PLAIN_TEXT.sub(lambda found: re.sub("[_&]", r"\\\g<0>", found[0]), tex)
    kept, defined, place, searched = [], {}, 0, 0
    while found := DEFINER.search(tex, searched):
        searched = found.end()
        if definition := read_definition(tex, found.start()):
            kept += [tex[place : found.start()], "\n" * tex.count("\n", found.start(), definition.end)]
            defined[definition.name] = definition.tex
            place = searched = definition.end
    return "".join(kept) + tex[place:], defined


def preamble(tex: str, macros: Mapping[str, str]) -> str:
    """The definitions that a formula needs, so that changing a macro resets only the formulas that use it."""
    needed: dict[str, str] = {}
    waiting = [tex]
    while waiting:
        for name in COMMAND.findall(waiting.pop()):
            if name in macros and name not in needed:
                needed[name] = macros[name]
                waiting.append(macros[name])
    return "".join(needed.values())


@dataclass(frozen=True)
class Row:
    """A row of a display. `tag` is the author's own, and `counted` asks for the next number."""

    tex: str
    ending: str
    labels: tuple[str, ...]
    tag: str
    counted: bool


@dataclass(frozen=True)
class Display:
    """A display as rows that can each take a number. `opening` is blank unless there are several."""

    opening: str
    rows: tuple[Row, ...]
    closing: str


def made_nestable(tex: str) -> str:
    """`tex`, with each environment that must stand alone changed to one that may stand anywhere."""
    if "\\end" not in tex:
        return tex
    if "{eqnarray" in tex:
        tex = re.sub(r"&([^&\n]{0,16})&", r"&\1 ", tex)
    return _INNER.sub(lambda found: found[1] + _INNER_FORMS.get(found[2], "aligned") + "}", tex)


def _split(body: str) -> Iterator[tuple[str, str]]:
    depth = start = 0
    for found in _STRUCTURE.finditer(body):
        depth += _DEPTHS.get(found[0], 0)
        if depth == 0 and found[0].startswith("\\\\"):
            yield body[start : found.start()], found[0]
            start = found.end()
    yield body[start:], ""


def _has_alignment(row: str) -> bool:
    """Whether a row has an `&` of its own."""
    depth = 0
    for sign in re.findall(r"\\begin\b|\\end\b|\\.|[{}&]", row) if "&" in row else ():
        if (depth := depth + _DEPTHS.get(sign, 0)) == 0 and sign == "&":
            return True
    return False


def _row(tex: str, ending: str, numbered: bool, label: str = "") -> Row:
    marks = list(_MARK.finditer(tex))
    labels = tuple(filter(None, [*(mark[2].strip() for mark in marks if mark[1] == "label"), label]))
    tag = next((mark[2] or mark[3] for mark in marks if mark[0].startswith(r"\tag")), "") or ""
    refused = any(mark[0].startswith(r"\no") for mark in marks)
    counted = not tag and bool(labels or (numbered and not refused and tex.strip()))
    return Row(_MARK.sub("", tex), ending, labels, tag, counted)


def read_display(tex: str, label: str = "") -> Display:
    """Number rows as LaTeX does. A label anywhere also asks for a number."""
    if not _HAS_ROWS.search(tex):
        return Display("", (Row(tex, "", (label,) if label else (), "", bool(label)),), "")
    # Authors add backslashes to a row's end for processors that read Markdown inside formulas.
    tex = re.sub(r"(?<!\\)\\{3,}+(?=\s)", r"\\\\", tex)
    outer = _OUTER.match(tex)
    body, closer, rest = tex.rpartition(rf"\end{{{outer[2]}{outer[3]}}}") if outer else ("", "", "")
    if not outer or not closer or closer in body or _MARK.sub("", rest).strip():
        rows = list(_split(tex))
        # Rows with no environment around them are set as Sphinx and MathJax set them.
        is_aligned = any(_has_alignment(row) for row, _ in rows)
        if is_aligned or any(row.strip() for row, _ in rows[1:]):
            name = "aligned" if is_aligned else "gathered"
            tex = rf"\begin{{{name}}}{tex}\end{{{name}}}"
        return Display("", (_row(made_nestable(tex), "", False, label),), "")
    lead, name, numbered, body = outer[1], outer[2], not outer[3], body[outer.end() :] + rest
    if name in ("equation", "displaymath"):
        return Display(
            "", (_row(lead + made_nestable(body), "", numbered and name == "equation", label),), ""
        )
    rows = list(_split(re.sub(r"&([^&\n]{0,16})&", r"&\1 ", body) if name == "eqnarray" else body))
    if len(rows) > 1 and not rows[-1][0].strip():
        rows[-2:] = [(rows[-2][0], "")]
    if name == "multline" or len(rows) == 1 or label:
        return Display("", (_row(made_nestable(tex), "", numbered, label),), "")
    name = name if name in ("gather", "alignat") else "align"
    read = tuple(_row(made_nestable(row), ending, numbered) for row, ending in rows)
    return Display(rf"{lead}\begin{{{name}*}}", read, rf"\end{{{name}*}}")


class Subequations(NamedTuple):
    """`body` holds the displays, and starts `lines_above` lines into the formula."""

    label: str
    body: str
    lines_above: int


def read_subequations(tex: str) -> Subequations | None:
    if not (found := _SUBEQUATIONS.fullmatch(tex)):
        return None
    return Subequations((found[1] or found[3] or "").strip(), found[2], tex.count("\n", 0, found.start(2)))


def split_at_intertext(tex: str) -> list[str]:
    """Displays and the words of each `\\intertext` by turns, so that the words wrap as any others do."""
    if "intertext" not in tex or not (outer := _ALIGNMENT.fullmatch(tex)):
        return [tex]
    opening, body, closing = outer[1], outer[3], outer[4]
    pieces, place = [], 0
    while (found := _INTERTEXT.search(body, place)) and (end := _group_end(body, found.end())):
        pieces += [opening + body[place : found.start()] + closing, body[found.end() + 1 : end - 1]]
        place = end
    return [*pieces, opening + body[place:] + closing]
