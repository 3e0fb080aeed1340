"""Inline rules: live values, references, citations, footnote marks and `{#id .class}` attributes."""

import re
from collections.abc import Callable

from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline import emphasis as commonmark_emphasis

Rule = Callable[[StateInline, bool], bool]

# Scripts that put no spaces between words, with their punctuation. A pattern that holds them takes
# milliseconds to compile, so that waits until it is used.
UNSPACED = (
    "\u0e00-\u0e7f\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
)
NOT_IN_A_WORD = rf"(?<![^\W{UNSPACED}])(?<!/)"
CITATION_KEY = r"\{[^\s{}]++\}|\w++(?:[:.#$%&+?/-]\w++)*+"
_ATTRIBUTE = re.compile(
    r"""\s*+(?:([#.])([^\s{}"']++)|([\w-]++)=(?:"([^"]*+)"|'([^']*+)'|([^\s{}]++))|(-))"""
)
_BRACES = re.compile(r"[ \t]?\{:?([^{}\n]*+)\}")
_NO_CONTENTS = re.compile(r"\[TOC\]|\[\[_?TOC_?\]\]|[^\n]*+\n\{:\s*toc\s*\}", re.IGNORECASE)
_MARKED = re.compile(r"(?<![\w=])==(?=[^\s=])((?:[^=]|=(?!=)){1,1000}+)(?<!\s)==(?![\w=])")
_SPAN_ATTRIBUTES = re.compile(r"\]\{([^{}]*+)\}")
_BLOCK_ATTRIBUTES = re.compile(r"\{(?::| *[.#][^\W\d])")
_TITLE_ATTRIBUTES = re.compile(r"\{(?:[#.: -]|[\w-]{3,}=)")
_ABBREVIATIONS = re.compile(r"(?:\*\[[^\[\]\n]++\]: ?[^\n]*+\n?)++")
_CARRIERS = ("image", "link_close", "strong_close", "em_close", "code_inline", "maths")


def _rule(kind: str, pattern: str) -> Rule:
    def rule(state: StateInline, silent: bool) -> bool:
        found = re.compile(pattern).match(state.src, state.pos, state.posMax)
        # While a link's label is being measured, a bracket taken here would count as a link inside it.
        if not found or (silent and found[0][0] == "["):
            return False
        if not silent:
            token = state.push(kind, "", 0)
            token.content, token.meta["at"] = found[0], state.pos
        state.pos = found.end()
        return True

    return rule


value = _rule("value", r"\{\{[^{}]++\}\}")
reference = _rule("reference", r"\\(?:eqref|ref|autoref|[cC]ref)\{[^{}]++\}")
footnote_mark = _rule("footnote_mark", r"\[\^[^\s\[\]]++\]")
citation = _rule(
    "citation",
    rf"\[(?=[^\[\]]*?{NOT_IN_A_WORD}@[\w{{])[^\[\]]*+\]|{NOT_IN_A_WORD}(?<![@.])@(?:{CITATION_KEY})",
)
latex_citation = _rule(
    "citation", r"\\(?:cite[pt]?|(?:paren|auto|text)cite)\*?(?:\[[^\[\]]*+\]){0,2}\{[^{}]++\}"
)
html_code = _rule("html_inline", r"<(code|tt|samp)>[^<]*+</\1>")


def located(inner: Rule) -> Rule:
    """`inner`, noting where its token starts so that a warning can give the line."""

    def rule(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not inner(state, silent):
            return False
        for token in state.tokens[count : count + 2]:
            token.meta.setdefault("at", start)
        return True

    return rule


def read_attributes(text: str) -> dict[str, str] | None:
    """The attributes in `#id .class key=value`, or None if the text is anything else."""
    read: dict[str, str] = {}
    place, text = 0, text.rstrip()
    while found := _ATTRIBUTE.match(text, place):
        place = found.end()
        if found[1] == "." or found[7]:
            read["class"] = f"{read.get('class', '')} {found[2] or 'unnumbered'}".strip()
        elif found[1]:
            read["id"] = found[2]
        elif found[3]:
            read[found[3]] = found[4] or found[5] or found[6] or ""
    return read if 0 < place == len(text) else None


def attributes(state: StateInline, silent: bool) -> bool:
    """Attributes that follow an image, a link, emphasis, code or a displayed formula."""
    if silent or not state.tokens:
        return False
    last = state.tokens[-1]
    is_display = last.type == "maths" and last.tag == "display"
    if last.type not in _CARRIERS or (last.type == "maths" and not is_display):
        return False
    found = _BRACES.match(state.src, state.pos, state.posMax)
    if not found or state.pending not in (("", " ") if is_display or last.type == "image" else ("",)):
        return False
    if (read := read_attributes(found[1])) is None:
        return False
    last.meta["attributes"] = last.meta.get("attributes", {}) | read
    state.pending, state.pos = "", found.end()
    return True


def _enclose(state: StateInline, tag: str, inside: tuple[int, int], end: int, given: dict[str, str]) -> None:
    """An element around the Markdown between two places."""
    state.push(f"{tag}_open", tag, 1).meta.update(attributes=given, at=state.pos)
    outer = state.posMax
    state.pos, state.posMax = inside
    state.md.inline.tokenize(state)
    state.pos, state.posMax = end, outer
    state.push(f"{tag}_close", tag, -1)


def marked(state: StateInline, silent: bool) -> bool:
    """MkDocs' `==highlighted==`."""
    if silent or not (found := _MARKED.match(state.src, state.pos, state.posMax)):
        return False
    _enclose(state, "mark", found.span(1), found.end(), {})
    return True


def span(state: StateInline, silent: bool) -> bool:
    """Pandoc's `[text]{.class}`."""
    close = -1 if silent or "]{" not in state.src else parseLinkLabel(state, state.pos)
    found = _SPAN_ATTRIBUTES.match(state.src, close, state.posMax) if close > 0 else None
    if not found or not (given := read_attributes(found[1])):
        return False
    _enclose(state, "span", (state.pos + 1, close), found.end(), given)
    return True


def inline_footnote(state: StateInline, silent: bool) -> bool:
    """Pandoc's `^[The text.]`. Text of one word is more likely a regular expression."""
    start = state.pos + 2
    close = -1 if silent or not state.src.startswith("^[", state.pos) else parseLinkLabel(state, start - 1)
    if close < 0 or not (state.env["dialect"] == "quarto" or " " in state.src[start:close]):
        return False
    _enclose(state, "inline_footnote", (start, close), close + 1, {})
    return True


def emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark's stars, which may also stand between punctuation and a script that has no spaces."""
    start, count = state.pos, len(state.delimiters)
    if not commonmark_emphasis.tokenize(state, silent):
        return False
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos] if state.pos < state.posMax else " "
    if not (before + after).isascii() and re.search(f"[{UNSPACED}]", before + after):
        for delimiter in state.delimiters[count:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def block_attributes(state: StateCore) -> None:
    """Take attributes off the end of a heading, and a line such as `{: .class }` off a paragraph."""
    for opener, token in zip(state.tokens, state.tokens[1:], strict=False):
        if token.type != "inline":
            continue
        text = token.content
        if _NO_CONTENTS.fullmatch(text) or _ABBREVIATIONS.fullmatch(text):
            token.content = ""
            continue
        start = text.rfind("{")
        above = text[:start].rstrip(" ")
        # Without a colon the line is MkDocs', which only ever stands under a paragraph's text.
        own_line = (above.endswith("\n") and _BLOCK_ATTRIBUTES.match(text, start)) or (
            not above and text.startswith("{:", start)
        )
        is_title = opener.type in ("heading_open", "table_caption_open")
        if own_line or (is_title and start >= 0 and _TITLE_ATTRIBUTES.match(text, start)):
            found = _BRACES.fullmatch(text, start)
            if found and (read := read_attributes(found[1])) is not None:
                opener.meta["attributes"], token.content = read, text[:start].rstrip()
        elif text.startswith("{:") and token.map:
            first, _, rest = text.partition("\n")
            if (found := _BRACES.fullmatch(first.rstrip())) and (read := read_attributes(found[1])):
                opener.meta["attributes"], token.content = read, rest
                token.map = [token.map[0] + 1, token.map[1]]
        if opener.type == "heading_open":
            opener.meta["source"] = token.content
