"""Rules that find MyST's syntax: directives, roles, targets, comments and breaks between cells."""

import re
from typing import NamedTuple

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from sweepbook.errors import BookError
from sweepbook.prose.syntax.lines import line_number, line_text, parse_within, where

_NAME = r"[A-Za-z][\w:+-]*+"
_FENCE = re.compile(rf"(`{{3,}}+|~{{3,}}+|:{{3,}}+)\s*+\{{\s*+({_NAME})\s*+\}}(.*)")
_OPTION = re.compile(r":([\w-]++):(?:\s++(.*))?")
_ROLE = re.compile(rf"\{{({_NAME})\}}(`++)((?:[^`]++|(?!\2(?!`))`++)++)\2")
_TARGET = re.compile(r"\(([^()\s][^()]*+)\)=")
_BREAK = re.compile(r"\+{3,}\s*+(?:\{.*\})?")
_INCLUDE = re.compile(r"\{\{<\s*+include\s++[\"']?(.+?)[\"']?\s*>\}\}")
SIGNS = re.compile(rf"\{{{_NAME}\}}`|(?:```|~~~|:::) ?\{{{_NAME}\}}|^\([^()\n]++\)=$", re.MULTILINE)

# Cells of Quarto and of MyST notebooks. They stay fences, for a notebook's reader to run.
CELLS = {"code-cell", "python", "r", "julia", "ojs", "bash", "sh", "sql", "stan", "dot", "mermaid", "tikz"}
# Directives whose body is not Markdown.
VERBATIM = {
    *("math", "code", "code-block", "sourcecode", "raw", "raw-cell", "csv-table", "eval-rst", "toctree"),
    *("index", "bibliography", "literalinclude", "include", "glossary"),
}
# These open a block that ends only at its `-end`, so that code cells can stand within it.
_GATED = re.compile(r"(exercise|solution)-(start|end)")


class Body(NamedTuple):
    """A directive's content as typed, and the line on which it starts."""

    text: str
    line: int


def _closing_line(state: StateBlock, start: int, end: int, marker: str) -> tuple[int, bool]:
    """Where a fence ends, and whether it is closed there. Colons pair up even if the outer are no longer."""
    depth = 0
    for line in range(start + 1, end):
        text = line_text(state, line).rstrip()
        if text and state.sCount[line] < state.blkIndent:
            return line, False
        if text.startswith(marker) and state.sCount[line] - state.sCount[start] < 4:
            if text.strip(marker[0]):
                depth += marker[0] == ":"
            elif (depth := depth - 1) < 0:
                return line, True
    return end, False


def _yaml_options(state: StateBlock, start: int, end: int) -> dict[str, str]:
    import yaml

    try:
        given = yaml.load(state.getLines(start, end, state.sCount[start - 1], False), yaml.BaseLoader) or {}
        return {
            key: ", ".join(value) if isinstance(value, list) else str(value) for key, value in given.items()
        }
    except (yaml.YAMLError, AttributeError, TypeError):
        message = (
            "These options are not valid YAML. Write 'key: value', with quotes around a value with a colon."
        )
        raise BookError(message, where(state, start)) from None


def _options(state: StateBlock, start: int, end: int) -> tuple[dict[str, str], int]:
    """The options at the top of a directive's body, and the line after them."""
    if start < end and line_text(state, start).rstrip() == "---":
        closers = (line for line in range(start + 1, end) if line_text(state, line).rstrip() == "---")
        if (last := next(closers, None)) is not None:
            return _yaml_options(state, start + 1, last), last + 1
    options: dict[str, str] = {}
    key, line = "", start
    while line < end and (text := line_text(state, line).rstrip()):
        if found := _OPTION.fullmatch(text):
            key, value = found[1].lower(), found[2] or ""
            options[key] = value[1:-1] if re.fullmatch(r"\"[^\"]*\"|'[^']*'", value) else value
        elif key and key not in ("label", "name") and state.sCount[line] > state.sCount[line - 1]:
            options[key] += f" {text}"
        else:
            break
        line += 1
    return options, line


def directive(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A fence of backticks, tildes or colons, followed by `{name}`."""
    found = None if state.is_code_block(start) else _FENCE.fullmatch(line_text(state, start).rstrip())
    if not found or (found[1][0] == "`" and "```" in found[3]):
        return False
    if silent:
        return True
    marker, name, argument = found[1], found[2].lower(), found[3].strip()
    (closing, is_closed), indent = _closing_line(state, start, end, marker), state.sCount[start]
    if not is_closed:
        token = state.push("warning", "", 0)
        token.content = f"The directive '{name}' is not closed. End it with {marker} alone on a line."
        token.map = [start, closing]
    state.env["has_myst"] = state.env.get("has_myst") or name == "code-cell" or name not in CELLS
    if name in CELLS:
        token = state.push("fence", "code", 0)
        token.info, token.content = found[0][len(marker) :], state.getLines(start + 1, closing, indent, True)
        token.map, state.line = [start, closing + 1], closing + is_closed
        return True
    options, first = _options(state, start + 1, closing)
    body = Body(state.getLines(first, closing, indent, True), line_number(state, first))
    if gate := _GATED.fullmatch(name):
        token = state.push("opener" if gate[2] == "start" else "closer", gate[1], 0)
        token.markup = f"```{{{gate[1]}-end}}"
    else:
        token = state.push("container_open", name, 1)
    token.content, token.map = argument, [start, closing + 1]
    token.meta |= {"kind": "directive", "options": options, "data": body}
    if name not in VERBATIM:
        parse_within(state, first, closing, min(indent, state.sCount[state.skipEmptyLines(first)]))
    if not gate:
        state.push("container_close", name, -1)
    state.line = closing + is_closed
    return True


def line_markup(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """What fills one line: a target `(name)=`, a `%` comment, a break `+++`, or Quarto's `include`."""
    text = line_text(state, start).rstrip()
    if text[:1] not in "(%+{" or state.is_code_block(start):
        return False
    target, include = _TARGET.fullmatch(text), _INCLUDE.fullmatch(text)
    is_dropped = state.env["dialect"] == "myst" and (text.startswith("%") or _BREAK.fullmatch(text))
    if not (target or include or is_dropped):
        return False
    if not silent:
        state.line = start + 1
        if target:
            state.env["has_myst"] = True
            token = state.push("target", "", 0)
            token.content, token.map = target[1].strip(), [start, start + 1]
        elif include:
            token = state.push("container_open", "include", 1)
            token.content, token.map, token.meta["kind"] = include[1], [start, start + 1], "directive"
            state.push("container_close", "include", -1)
    return True


def role(state: StateInline, silent: bool) -> bool:
    """Inline rule: a name in braces, and its content in backticks."""
    if not (found := _ROLE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.env["has_myst"] = True
        token = state.push("role", found[1].lower(), 0)
        token.content, token.meta["at"] = found[3].replace("\n", " ").strip(), state.pos
    state.pos = found.end()
    return True
