"""GitHub's tables, in which a bar inside a formula does not end the cell, and Pandoc's captions."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_block import table as github_table
from markdown_it.rules_block.table import escapedSplit

from sweepbook.dollars import DOLLARS, is_formula
from sweepbook.prose.syntax.lines import line_text

_BAR = "\x00"  # The parser has replaced every real one.
_FORMULA = re.compile(r"\\\((?:(?!\\\().)*?\\\)|\\\[(?:(?!\\\[).)*?\\\]|\{math\}`[^`]*+`|\$")
_CAPTION = re.compile(r"(?:[Tt]able)?: +(?=\S)")


def _hide_bars(line: str) -> str:
    pieces, place, done = [], 0, 0
    while "|" in line[:4096] and (found := _FORMULA.search(line, place)):
        place = found.start() + 1
        if found[0] == "$":
            found = DOLLARS.match(line, found.start())
            if not found or not is_formula(found) or _may_span_cells(found[0]):
                continue
        pieces += [line[done : found.start()], found[0].replace("|", _BAR)]
        place = done = found.end()
    return "".join(pieces) + line[done:]


def _may_span_cells(formula: str) -> bool:
    """As `$ | $` does, in a row of currency signs."""
    return (formula[1].isspace() or formula[-2].isspace()) and not re.search(r"\\[A-Za-z]|[\^_]", formula)


def _warn_of_lost_cells(state: StateBlock, start: int, columns: int) -> None:
    for line in range(start + 2, state.line):
        cells = escapedSplit(line_text(state, line).strip().removeprefix("|"))
        if any(map(str.strip, cells[columns:])):
            token = state.push("warning", "", 0)
            token.map = [line, line + 1]
            token.content = (
                f"This row has more cells than the table's {columns} columns, and the rest is left out. "
                "Write a bar that does not end a cell as \\|."
            )


def table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if start + 2 > end or line_text(state, start + 1)[:1] not in ("|", "-", ":"):
        return False
    scratch = state.env["scratch"]
    if "masked" not in scratch:
        scratch["masked"] = "\n".join(map(_hide_bars, state.src.split("\n")))
    source, first = state.src, len(state.tokens)
    state.src = scratch["masked"]
    found = github_table(state, start, end, silent)
    if tokens := state.tokens[first:]:
        # The warnings go before the table, so that they do not part it from its caption.
        del state.tokens[first:]
        _warn_of_lost_cells(state, start, sum(token.type == "th_open" for token in tokens))
        state.tokens += tokens
    state.src = source
    for token in tokens:
        # A lone \| is GitHub's way to write one bar; a pair is TeX's norm.
        if token.content.count("\\" + _BAR) == 1:
            token.content = token.content.replace("\\" + _BAR, "|")
        token.content = token.content.replace(_BAR, "|")
    return found


def caption(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`: Caption {#tbl-name}` under a table, or with its label above one."""
    if state.is_code_block(start) or not (marker := _CAPTION.match(line_text(state, start))):
        return False
    if silent:
        return state.parentType == "table"
    last = start + 1
    while last < end and re.match(r"(?!///|:::|```|\||#)\S", line_text(state, last)):
        last += 1
    text = state.getLines(start, last, state.blkIndent, False).strip()[marker.end() :]
    if not (state.tokens and state.tokens[-1].type == "table_close") and "{#tbl-" not in text:
        return False
    state.push("table_caption_open", "p", 1).map = [start, last]
    token = state.push("inline", "", 0)
    token.content, token.map, token.children = text, [start, last], []
    state.push("table_caption_close", "p", -1)
    state.line = last
    return True
