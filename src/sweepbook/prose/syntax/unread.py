"""Markup that was plainly meant as a formula, a citation or a directive, and that no other rule took."""

import re

from markdown_it.rules_inline import StateInline

# LaTeX's requests for page breaks and spacing, which Pandoc's authors leave in their Markdown.
_LAYOUT = re.compile(
    r"\\(?:newpage|clearpage|pagebreak|noindent|(?:big|med|small)skip|vspace\*?\{[^{}]*+\})(?!\w)"
)
_UNREAD = [
    (re.compile(pattern), message)
    for pattern, message in (
        (
            r"(?<!\$)\$\$(?![$,.;:)!?]|\s*\d[\d,.]*(?:\s|$))",
            "opens or closes no formula. Is its partner missing?",
        ),
        (
            r"\$(?=\\[A-Za-z]{2}|[A-Za-z] ?[=^_(])",
            "opens a formula that is never closed. Write \\$ for a dollar.",
        ),
        (
            r"\\[(\[](?=(?:(?!\\[)\]])(?s:.)){0,200}?(?:\\[A-Za-z]{2}|\^|_\{| = ))",
            "opens a formula that is never closed.",
        ),
        (r"\\(?:begin|end)\{[^{}]*+\}", "is no whole environment for formulas. Other LaTeX is not read."),
        (r"\\[A-Za-z]{2,}+(?=[{\[])|(?<![^\s($])\\[A-Za-z]{2,}+(?![\\\d]|\.\w)", "is TeX outside a formula."),
        (r"\{\{<[^\n]{0,200}?>\}\}", "is a shortcode of Quarto or Hugo, which is not run."),
        (r"\{%-?\s*+\w[^\n]{0,200}?%\}", "is a Liquid tag that is not run."),
        (
            r"\{(?:#|\.(?=[a-z]{2}))[^\W\d][^{}\n]{0,200}+\}",
            "gives attributes, but follows nothing that takes them.",
        ),
        (
            r"\{(?:eq|ref|numref|doc|math|cite(?::\w+)?|prf:ref)\}(?=\s*+[`'\"‘“{])",
            "needs backticks right after it.",
        ),
        (
            r"(?m:^)\[![A-Za-z]+\]",
            "is no alert: GitHub has five kinds, each alone on its line. Try '!!! note'.",
        ),
        (r"(?m:^):::++[^\n]{0,60}", "neither opens nor closes a block."),
        (r"(?m:^)-{1,2}8<-{1,2}", "includes a snippet in MkDocs. Write ```{include} instead."),
    )
]


def unread(state: StateInline, silent: bool) -> bool:
    """Inline rule: such markup stays as typed, with a warning."""
    if silent:
        return False
    if found := _LAYOUT.match(state.src, state.pos, state.posMax):
        state.pos = found.end()
        return True
    for pattern, message in _UNREAD:
        if found := pattern.match(state.src, state.pos, state.posMax):
            token = state.push("unread", "", 0)
            token.content, token.meta["at"] = found[0], state.pos
            token.info = f"'{found[0][:60]}' {message} It is shown as typed; backticks would make it code."
            state.pos = found.end()
            return True
    return False
