"""Block rules for what holds other Markdown: `///` and `:::`, MkDocs' indented forms, and raw HTML."""

import re

from markdown_it.rules_block import StateBlock, html_block

from sweepbook.errors import BookError, Where
from sweepbook.prose.syntax.lines import line_text
from sweepbook.prose.syntax.spans import read_attributes

ADMONITIONS = (
    *("note", "abstract", "info", "tip", "hint", "important", "success", "attention", "warning", "caution"),
    *("failure", "danger", "error", "bug", "example", "quote"),
)
_SLASHES = re.compile(r"/{3,}+\s*+(?:([A-Za-z][\w-]*+)\s*+(?:\|(.*))?)?")
_COLONS = re.compile(r":{3,}+\s*+(?:\{([^{}]*+)\}|([A-Za-z][\w-]*+))?")
_OPTION = re.compile(r"([A-Za-z][\w-]*+):(?:\s(.*)|$)")
_ADMONITION = re.compile(r"(!!!|\?\?\?\+?) ?([\w-]++)(.*)")
_TAB = re.compile(r"===([!+]{0,2}) +([\"'])(.*)\2")
_HOLDS_MARKDOWN = re.compile(r"<[^<>]*\smarkdown\b[^<>]*>\s*")
_VERBATIM = re.compile(r"<(?:!--|script|pre|style|textarea)", re.IGNORECASE)


def slashes(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """One opener with its options, or one closer. The tree pairs them."""
    if state.is_code_block(start) or not (text := line_text(state, start)).startswith("///"):
        return False
    if silent:
        return True
    found = _SLASHES.fullmatch(text.rstrip())
    if not found:
        raise BookError(
            f"'{text[:60]}' does not open a block. Write '/// name' or '/// name | argument', "
            "and close it with '///' alone on a line.",
            Where(state.env["file"], start + 1),
        )
    token = state.push("opener" if found[1] else "closer", (found[1] or "").lower(), 0)
    token.content, token.map = (found[2] or "").strip(), [start, start + 1]
    state.line = start + 1
    if found[1]:
        token.meta["options"], token.meta["lines"] = _options(state, start, end)
    return True


def colons(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Quarto's `::: {.callout-note}` or any other fenced div, as the block that does the same."""
    if state.is_code_block(start) or not (found := _COLONS.fullmatch(line_text(state, start).rstrip())):
        return False
    attributes = read_attributes(found[1] or f".{found[2]}") if found[1] or found[2] else None
    depth = state.env.get("divs", 0)
    if attributes is None and (found[1] or not depth):
        return False
    if silent:
        return True
    state.line, state.env["divs"] = start + 1, depth + (-1 if attributes is None else 1)
    token = state.push("closer" if attributes is None else "opener", "html", 0)
    token.map, token.markup = [start, start + 1], ":::"
    if attributes is None:
        return True
    classes = attributes.get("class", "").split()
    kind = next((name.removeprefix("callout-") for name in classes if name.startswith("callout-")), "")
    if kind or (found[2] or "") in ADMONITIONS:
        token.tag = "details" if "collapse" in attributes else "admonition"
        token.content = attributes.get("title", "")
        token.meta["options"] = {"type": kind or found[2], "open": str(attributes.get("collapse") == "false")}
    else:
        token.content = ".".join(["div", *classes])
        token.meta["options"] = {"id": attributes["id"]} if "id" in attributes else {}
    return True


def _options(state: StateBlock, start: int, end: int) -> tuple[dict[str, str], dict[str, int]]:
    values: dict[str, list[str]] = {}
    lines: dict[str, int] = {}
    key, indent = "", 0
    while (line := state.line) < end and not state.isEmpty(line) and state.sCount[line] > state.sCount[start]:
        text, where = line_text(state, line).rstrip(), Where(state.env["file"], line + 1)
        if key and state.sCount[line] > indent:
            values[key].append(text)
        elif found := _OPTION.fullmatch(text):
            key, indent = found[1], state.sCount[line]
            if key in values:
                raise BookError(f"The option '{key}' is given twice. Keep one.", where)
            values[key], lines[key] = [found[2] or ""], line + 1
        elif state.is_code_block(line):
            raise BookError(
                "Only options, written 'key: value', are indented under a block's first line. "
                "Start the block's text level with its '///'.",
                where,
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
    outer = state.blkIndent, state.lineMax, state.parentType
    state.blkIndent, state.lineMax, state.parentType = indent, last, "container"
    state.md.block.tokenize(state, start + 1, last)
    state.blkIndent, state.lineMax, state.parentType = outer
    state.push("container_close", head[0], -1)
    state.line = last
    return True


def html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark's HTML block, which also ends at a `///` and after a tag marked `markdown`."""
    text = line_text(state, start)
    if (
        not silent
        and text.startswith("<")
        and not _VERBATIM.match(text)
        and html_block(state, start, end, True)
    ):
        last = start + 1
        while last < end and not state.isEmpty(last) and state.sCount[last] >= state.blkIndent:
            if line_text(state, last).startswith("///") or _HOLDS_MARKDOWN.fullmatch(
                line_text(state, last - 1)
            ):
                break
            last += 1
        end = last
    return html_block(state, start, end, silent)
