"""CommonMark with our rules added."""

from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote.index import footnote_def

from sweepbook.prose.syntax import containers, maths, spans, typography

_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]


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
    block.at("table", maths.table_with_maths, {"alt": ["paragraph", "reference"]})
    block.at("html_block", containers.html, {"alt": ["paragraph", "reference", "blockquote"]})
    block.before("table", "slashes", containers.slashes, {"alt": _INTERRUPTS})
    block.before("table", "colons", containers.colons, {"alt": _INTERRUPTS})
    block.before("table", "indented", containers.indented, {"alt": _INTERRUPTS})
    block.before("reference", "footnote", footnote_def, {"alt": ["paragraph", "reference"]})
    block.before("lheading", "display", maths.paragraph_with_display)
    inline.before("escape", "formula", maths.formula)
    inline.before("escape", "reference", spans.reference)
    inline.before("escape", "latex_citation", spans.latex_citation)
    inline.before("html_inline", "html_code", spans.html_code)
    for name in ("link", "image", "html_inline"):
        inline.at(name, spans.located(getattr(rules_inline, name)))
    for name in ("value", "footnote_mark", "citation", "attributes", "marked", "span"):
        inline.push(name, getattr(spans, name))
    md.core.ruler.before("inline", "block_attributes", spans.block_attributes)
    md.core.ruler.before("smartquotes", "dashes", typography.dashes)
    return md


@cache
def _between_tags() -> MarkdownIt:
    md = MarkdownIt("zero").enable("entity")
    md.inline.ruler.push("formula", maths.formula)
    md.inline.ruler.push("reference", spans.reference)
    md.inline.ruler.push("value", spans.value)
    return md


def page_tokens(text: str, env: dict[str, Any]) -> list[Token]:
    return _markdown(env["language"]).parse(text, env)


def inline_tokens(text: str, env: dict[str, Any]) -> list[Token]:
    return _markdown(env["language"]).parseInline(text, env)[0].children or []


def html_text_tokens(text: str) -> list[Token]:
    """The text of raw HTML, in which only formulas, references and live values count."""
    return _between_tags().parseInline(text)[0].children or []
