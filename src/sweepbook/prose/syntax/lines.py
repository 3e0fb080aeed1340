"""What every rule asks of the block parser's state."""

from markdown_it.rules_block import StateBlock


def line_text(state: StateBlock, line: int) -> str:
    """A line without its indentation or the markers of the quotations around it."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
