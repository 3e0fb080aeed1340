"""CommonMark with our rules added."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote.index import footnote_def

from sweepbook.prose.syntax import containers, maths, myst, spans, tables, typography
from sweepbook.prose.syntax.unread import unread

_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
# Our inline rules, by the character at which they can match, in the order in which they are tried.
_BEFORE_COMMONMARK: dict[str, Sequence[spans.Rule]] = {
    "$": (maths.formula, unread),
    "\\": (maths.formula, spans.reference, spans.latex_citation, unread),
    "<": (spans.html_code,),
    "*": (spans.emphasis,),
}
_AFTER_COMMONMARK: dict[str, Sequence[spans.Rule]] = {
    "{": (myst.role, spans.attributes, unread, spans.value),
    "[": (spans.footnote_mark, spans.span, spans.citation, unread),
    "@": (spans.citation,),
    "=": (spans.marked,),
    "^": (spans.inline_footnote,),
    ":": (unread,),
    "-": (unread,),
}
_BETWEEN_TAGS: dict[str, Sequence[spans.Rule]] = {
    "$": (maths.formula,),
    "\\": (maths.formula, spans.reference),
    "{": (spans.value,),
}


def _by_first_character(rules: dict[str, Sequence[spans.Rule]]) -> spans.Rule:
    def rule(state: StateInline, silent: bool) -> bool:
        candidates = rules.get(state.src[state.pos])
        return candidates is not None and any(each(state, silent) for each in candidates)

    return rule


@cache
def _markdown(language: str) -> MarkdownIt:
    options: dict[str, Any] = {"alerts": True, "tasklists": True, "maxNesting": 100}
    options |= {"typographer": True, "quotes": typography.quotes(language)}
    md = (
        MarkdownIt("commonmark", options)
        .enable(["table", "strikethrough", "smartquotes"])
        .use(deflist_plugin)
    )
    block, inline = md.block.ruler, md.inline.ruler
    block.at("table", tables.table, {"alt": ["paragraph", "reference"]})
    block.at("html_block", containers.html, {"alt": ["paragraph", "reference", "blockquote"]})
    block.before("table", "slashes", containers.slashes, {"alt": _INTERRUPTS})
    block.before("table", "directive", myst.directive, {"alt": _INTERRUPTS})
    block.before("table", "line_markup", myst.line_markup, {"alt": _INTERRUPTS})
    block.before("table", "colons", containers.colons, {"alt": _INTERRUPTS})
    block.before("table", "indented", containers.indented, {"alt": _INTERRUPTS})
    block.before("table", "table_caption", tables.caption, {"alt": ["blockquote"]})
    block.before("reference", "footnote", footnote_def, {"alt": ["paragraph", "reference"]})
    block.before("lheading", "display", maths.paragraph_with_display)
    inline.before("escape", "before_commonmark", _by_first_character(_BEFORE_COMMONMARK))
    for name in ("link", "image", "html_inline"):
        inline.at(name, spans.located(getattr(rules_inline, name)))
    inline.push("after_commonmark", _by_first_character(_AFTER_COMMONMARK))
    md.core.ruler.before("inline", "block_attributes", spans.block_attributes)
    md.core.ruler.before("smartquotes", "dashes", typography.dashes)
    return md


@cache
def _between_tags() -> MarkdownIt:
    md = MarkdownIt("zero").enable("entity")
    md.inline.ruler.push("between_tags", _by_first_character(_BETWEEN_TAGS))
    return md


def page_tokens(text: str, first_line: int, env: dict[str, Any]) -> list[Token]:
    """In `env["scratch"]` the rules keep what holds for this text alone."""
    env.update(first_line=first_line, scratch={})
    return _markdown(env["language"]).parse(text, env)


def inline_tokens(text: str, env: dict[str, Any]) -> list[Token]:
    env["scratch"] = {}
    return _markdown(env["language"]).parseInline(text, env)[0].children or []


def html_text_tokens(text: str, env: dict[str, Any]) -> list[Token]:
    """The text of raw HTML, in which only formulas, references and live values count."""
    env["scratch"] = {}
    return _between_tags().parseInline(text, env)[0].children or []
