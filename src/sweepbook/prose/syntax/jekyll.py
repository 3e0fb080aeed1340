"""The few Liquid tags that have a plain Markdown meaning. Lines keep their numbers."""

import re

_CODE = (
    r"(?P<code>^[ \t>]*+(?P<fence>```++|~~~++)[^`\n]*+\n(?s:.*?)(?:^[ \t>]*+(?P=fence)|\Z)"
    r"|``[^`\n]*+``|`[^`\n]*+`)"
)
# Each tag that has a closer: the closer, and what stands for the two.
_PAIRS = {
    "raw": ("endraw", "", ""),
    "highlight": ("endhighlight", "````", "````"),
    "math": ("endmath", "$$", "$$"),
    "m": ("em", r"\(", r"\)"),
}
_TAG = re.compile(
    _CODE + r"|(?P<comment>\{%-?\s*+comment\s*+-?%\}(?s:.*?)(?:(?P<ended>\{%-?\s*+endcomment\s*+-?%\})|\Z))"
    r"|\{%-?\s*+(?P<tag>\w++)(?P<argument>[^%{}\n]*+)%\}"
    r"|(?:(?<=\]\()|(?<=\]: )|(?<==[\"']))(?P<base>(?:\{\{\s*+site\.(?:baseurl|url|github\.url)\s*+\}\})++)"
    r"|\{\{\s*+[\"'](?P<path>[^\"'{}\n]*+)[\"']\s*+\|\s*+(?:relative_url|absolute_url|prepend:[^{}\n]*+)\s*+\}\}",
    re.MULTILINE,
)


def without_liquid(text: str, has_front_matter: bool) -> str:
    """Links, listings, formulas and citations as Markdown, and no comments. Any other tag stays as typed."""
    if "{%" not in text and "{{" not in text:
        return text
    present = set(re.findall(r"\{%-?\s*+(\w+)", text))
    forms: dict[str, str] = {}
    for name, (closer, opening, closing) in _PAIRS.items():
        forms |= {name: opening, closer: closing} if {name, closer} <= present else {}
    raw = False

    def plain(found: re.Match[str]) -> str:
        nonlocal raw
        tag, words = found["tag"] or "", (found["argument"] or "").strip("- ").split()
        alone = (
            text[found.start() - 1 : found.start()] in "\n" and text[found.end() : found.end() + 1] in "\n"
        )
        if tag in ("raw", "endraw") and tag in forms and (alone or has_front_matter):
            raw = tag == "raw"
            return ""
        if found["code"] or raw:
            return found[0]
        if found["comment"]:
            return "\n" * found[0].count("\n") if found["ended"] else found[0]
        if not tag:
            return "" if found["base"] else "/" + found["path"].lstrip("/")
        if tag in forms and "raw" not in tag:
            return forms[tag] + (words[0] if tag == "highlight" and words else "")
        if tag == "link" and words:
            return "/" + words[0].lstrip("/")
        if tag == "cite" and words:
            return "[" + "; ".join(f"@{key}" for key in " ".join(words).split("--")[0].split()) + "]"
        return found[0]

    return _TAG.sub(plain, text)
