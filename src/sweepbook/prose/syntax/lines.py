"""What every rule asks of the block parser's state."""

from markdown_it.rules_block import StateBlock

from sweepbook.errors import Where


def line_text(state: StateBlock, line: int) -> str:
    """A line without its indentation or the markers of the quotations around it."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def line_number(state: StateBlock, line: int) -> int:
    """The number in its file of a line of the text that is being parsed."""
    return int(state.env["first_line"]) + line


def where(state: StateBlock, line: int) -> Where:
    return Where(state.env["file"], line_number(state, line))


def parse_within(state: StateBlock, start: int, end: int, indent: int) -> None:
    """Parse these lines as the content of a container."""
    outer = state.blkIndent, state.lineMax, state.parentType
    state.blkIndent, state.lineMax, state.parentType = indent, end, "container"
    state.md.block.tokenize(state, start, end)
    state.blkIndent, state.lineMax, state.parentType = outer
