"""Block rules for what holds other Markdown: `///` and `:::`, MkDocs' indented forms, and raw HTML."""

import re

from markdown_it.rules_block import StateBlock, html_block

from sweepbook.errors import BookError
from sweepbook.prose.syntax.lines import line_number, line_text, parse_within, where
from sweepbook.prose.syntax.spans import read_attributes

ADMONITIONS = (
    *("note", "abstract", "info", "tip", "hint", "important", "success", "attention", "warning", "caution"),
    *("failure", "danger", "error", "bug", "example", "quote", "seealso"),
)
STATEMENTS = (
    *("theorem", "lemma", "corollary", "proposition", "conjecture", "criterion", "axiom", "assumption"),
    *("definition", "property", "observation", "remark", "example", "algorithm", "exercise"),
)
_SLASHES = re.compile(r"/{3,}+\s*+(?:([A-Za-z][\w-]*+)\s*+(?:\|(.*))?)?")
_COLONS = re.compile(r":{3,}+\s*+(?:\{((?:\"[^\"]*+\"|[^{}])*+)\}|([A-Za-z][\w-]*+))?\s*+(.*?)[\s:]*")
_LABEL = re.compile(r"(?:^|\s)\{#([^\s{}]++)\}$")
_OPTION = re.compile(r"([A-Za-z][\w-]*+):(?:\s(.*)|$)")
_ADMONITION = re.compile(r"(!!!|\?\?\?\+?) ?([\w-]++)(.*)")
_TAB = re.compile(r"===([!+]{0,2}) +([\"'])(.*)\2")
_HOLDS_MARKDOWN = re.compile(r"<[^<>]*\smarkdown\b[^<>]*>\s*")
_VERBATIM = re.compile(r"<(?:!--|script|pre|style|textarea)", re.IGNORECASE)


def slashes(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """One opener with its options, or one closer. The tree pairs them."""
    if state.is_code_block(start) or not (text := line_text(state, start)).startswith("///"):
        return False
    found = _SLASHES.fullmatch(text.rstrip())
    if not found and state.env["dialect"] == "jupyter":
        return False
    if silent:
        return True
    if not found:
        raise BookError(
            f"'{text[:60]}' does not open a block. Write '/// name' or '/// name | argument', "
            "and close it with '///' alone on a line.",
            where(state, start),
        )
    token = state.push("opener" if found[1] else "closer", (found[1] or "").lower(), 0)
    token.content, token.map = (found[2] or "").strip(), [start, start + 1]
    state.line, token.markup = start + 1, "///"
    if found[1]:
        token.meta["options"], token.meta["lines"] = _options(state, start, end)
    if label := _LABEL.search(token.content):
        token.content = token.content[: label.start()].rstrip()
        token.meta["options"].setdefault("label", label[1])
    return True


def _div_attributes(found: re.Match[str]) -> dict[str, str] | None:
    """What a line of colons says of the div that it opens. `:::tip Title` is a callout."""
    braced, name, rest = found.groups()
    if name in ADMONITIONS:
        return {"class": f"callout-{name}", "title": rest.removeprefix("[").removesuffix("]")}
    if rest:
        return None
    return {"class": name} if name else read_attributes(braced) if braced.strip() else {}


def colons(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The opener or the closer of a fenced div, such as Quarto's `::: {.callout-note}`."""
    if state.is_code_block(start) or not (found := _COLONS.fullmatch(line_text(state, start).rstrip())):
        return False
    is_closer, depth = not found[0].strip(": "), state.env.get("divs", 0)
    attributes = None if found[1] is None and not found[2] else _div_attributes(found)
    if attributes is None and not (is_closer and depth):
        if re.search(r"content-(?:hidden|visible)|-profile", found[0]):
            message = 'This div cannot be read. Write it as ::: {.content-visible when-profile="teacher"}.'
            raise BookError(message, where(state, start))
        return False
    if not silent:
        state.line, state.env["divs"] = start + 1, depth + (-1 if is_closer else 1)
        token = state.push("closer" if is_closer else "opener", "div", 0)
        token.map, token.markup, token.meta = (
            [start, start + 1],
            ":::",
            {"kind": "div", "options": attributes},
        )
    return True


def _options(state: StateBlock, start: int, end: int) -> tuple[dict[str, str], dict[str, int]]:
    values: dict[str, list[str]] = {}
    lines: dict[str, int] = {}
    key, indent = "", 0
    while (line := state.line) < end and not state.isEmpty(line) and state.sCount[line] > state.sCount[start]:
        text = line_text(state, line).rstrip()
        if key and state.sCount[line] > indent:
            values[key].append(text)
        elif found := _OPTION.fullmatch(text):
            key, indent = found[1], state.sCount[line]
            if key in values:
                raise BookError(f"The option '{key}' is given twice. Keep one.", where(state, line))
            values[key], lines[key] = [found[2] or ""], line_number(state, line)
        elif state.is_code_block(line):
            raise BookError(
                "Only options, written 'key: value', are indented under a block's first line. "
                "Start the block's text level with its '///'.",
                where(state, line),
            )
        else:
            break
        state.line += 1
    return {name: _unquoted(" ".join(parts).strip()) for name, parts in values.items()}, lines


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(r"\"[^\"]*\"|'[^']*'", text) else text


def _indented_head(text: str) -> tuple[str, str, dict[str, str]] | None:
    """The block, title and options that a `!!!`, `???` or `===` line stands for."""
    if found := _TAB.fullmatch(text):
        flags = {"new": "!", "select": "+"}
        return "tab", found[3], {name: "true" for name, sign in flags.items() if sign in found[1]}
    if not (found := _ADMONITION.fullmatch(text)):
        return None
    marker, kind, title = found[1], found[2].lower(), found[3].strip()
    classes, quote, quoted = title.partition('"')
    options = {"type": kind}
    if quote and quoted.endswith('"'):
        title, options = quoted[:-1], {"type": f"{kind} {classes}".strip()}
        options |= {} if title else {"titled": "false"}
    elif title in ("inline", "inline end"):
        title = ""
    options |= {"open": "true"} if marker == "???+" else {}
    return "admonition" if marker == "!!!" else "details", _unquoted(title), options


def indented(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A MkDocs admonition, fold or tab, whose content is indented beneath it."""
    if state.is_code_block(start) or not (head := _indented_head(line_text(state, start).rstrip())):
        return False
    if silent:
        return True
    first = state.skipEmptyLines(start + 1)
    own = state.sCount[start]
    indent = min(max(state.sCount[first], own + 2), own + 4)
    last = start + 1
    while last < end and (state.isEmpty(last) or state.sCount[last] >= indent):
        last += 1
    token = state.push("container_open", head[0], 1)
    token.content, token.map, token.meta["options"] = head[1], [start, last], head[2]
    parse_within(state, start + 1, last, indent)
    state.push("container_close", head[0], -1)
    state.line = last
    return True


def html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark's HTML block, which also ends at a `///` or `:::` and after a tag marked `markdown`."""
    text = line_text(state, start)
    if (
        not silent
        and text.startswith("<")
        and not _VERBATIM.match(text)
        and html_block(state, start, end, True)
    ):
        last = start + 1
        while last < end and not state.isEmpty(last) and state.sCount[last] >= state.blkIndent:
            if line_text(state, last).startswith(("///", ":::")) or _HOLDS_MARKDOWN.fullmatch(
                line_text(state, last - 1)
            ):
                break
            last += 1
        end = last
    return html_block(state, start, end, silent)
