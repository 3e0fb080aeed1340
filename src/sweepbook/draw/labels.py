"""Labels that may hold TeX between dollar signs, by the rule that prose has."""

from functools import lru_cache

from sweepbook.dollars import split_formulas, tex_as_text


def has_tex(text: str) -> bool:
    return ("$" in text or "\\(" in text) and len(split_formulas(text)) > 1


@lru_cache(maxsize=1024)
def without_tex(text: str) -> str:
    """The label with each formula as near as plain text can come, for where markup cannot stand."""
    if not has_tex(text):
        return text
    return "".join(
        tex_as_text(part) if index % 2 else part for index, part in enumerate(split_formulas(text))
    )
