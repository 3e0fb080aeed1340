"""The YAML between `---` lines at the top of a page."""

import re
from typing import Any

from sweepbook.errors import BookError, Where

_FRONT = re.compile(r"\s*+---[ \t]*+\n(.*?)^(?:---|\.\.\.)[ \t]*+$", re.DOTALL | re.MULTILINE)
_STARTS_AS_YAML = re.compile(r"(?:\s|#[^\n]*+)*+[\"']?[\w-]++[\"']?[ \t]*:(?:\s|$)")


def split_front_matter(text: str, file: str) -> tuple[dict[str, Any], str]:
    """The front matter, and the page with blank lines in its place so that line numbers hold."""
    found = _FRONT.match(text)
    if not found or not (_STARTS_AS_YAML.match(found[1]) or not found[1].strip()):
        return {}, text
    import yaml

    first = text.count("\n", 0, found.start(1)) + 1
    try:
        meta = yaml.safe_load(found[1]) or {}
        if not isinstance(meta.get("title") or "", str) or meta.get("title") is False:
            # YAML would make a number of 1.10 and a boolean of No.
            meta["title"] = str(yaml.load(found[1], yaml.BaseLoader)["title"])
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise BookError(
            f"The front matter is not valid YAML: {getattr(error, 'problem', error)}. "
            "Put quotes around a value that holds a colon or starts with a sign.",
            Where(file, first + (mark.line if mark else 0)),
        ) from None
    return meta, "\n" * found[0].count("\n") + text[found.end() :]
