"""Quotation marks in the book's language, and dashes from hyphens."""

import re

from markdown_it.rules_core import StateCore

_NARROW = "\u202f"
_LANGUAGES = {
    ("„", "“", "‚", "‘"): ("de", "cs", "sk", "sl", "bg", "is", "lt", "et"),
    ("„", "”", "«", "»"): ("pl", "ro", "hu"),
    ("«", "»", "“", "”"): ("es", "it", "ca", "el", "pt-pt"),
    ("«", "»", "„", "“"): ("ru", "uk"),
    ("«", "»", "‹", "›"): ("de-ch", "fr-ch"),
    ("«", "»", "‘", "’"): ("no", "nb", "nn"),
    ("”", "”", "’", "’"): ("sv", "fi"),
    ("«" + _NARROW, _NARROW + "»", "“", "”"): ("fr",),
}
_QUOTES = {tag: marks for marks, tags in _LANGUAGES.items() for tag in tags}
# Hyphens that start a word are an option such as --strict, and those in an arrow or an address are no dash.
_DASH = re.compile(r"(?P<address>\bhttps?://\S++)|(?<![-<!|])(?:(?<=\S)-{2,3}(?![->|])|-{2,3}(?!\S))")


def quotes(language: str) -> tuple[str, ...]:
    """The opening and closing double marks, and then the single ones."""
    tag = language.lower()
    return _QUOTES.get(tag) or _QUOTES.get(tag.partition("-")[0], tuple("“”‘’"))


def dashes(state: StateCore) -> None:
    """`--` is an en dash and `---` an em dash, as in LaTeX, Jekyll and Pandoc."""
    for block in state.tokens:
        for token in block.children or () if "--" in block.content else ():
            if token.type == "text":
                token.content = _DASH.sub(
                    lambda found: found["address"] or "–—"[len(found[0]) - 2], token.content
                )
