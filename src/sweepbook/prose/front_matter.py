"""A page's front matter: YAML between `---` lines at its top, or TOML between `+++` lines."""

import re
import tomllib
from typing import Any

from sweepbook.errors import BookError, Where

# What people put above it: comments of HTML, Liquid, MyST and Markdown, and lines that start with #.
_OPENER = re.compile(
    r"(?P<above>(?:[\s\ufeff\u200b]|<!--(?s:.*?)-->|\{%-?\s*comment(?s:.*?)endcomment\s*-?%\}"
    r"|\[[^\]\n]*+\]: (?:#|<>).*|%.*|(?P<hash>#.*))*+)(?P<fence>-{3,}+|\+{3,}+)[ \t]*+(?:ya?ml|toml)?\n"
)
_CLOSERS = {
    "-": re.compile(r"^ {0,3}(?:-{3,}|\.\.\.)[ \t]*$", re.MULTILINE),
    "+": re.compile(r"^ {0,3}\+{3,}[ \t]*$", re.MULTILINE),
}
_FIRST_KEY = {
    "-": re.compile(r"(?:\s|#[^\n]*+)*+[\"']?[\w.-]++[\"']?[ \t]*:(?:\s|$)|[ \t]*+\w[\w .-]{0,40}+:(?:\s|$)"),
    "+": re.compile(r"(?:\s|#[^\n]*+)*+(?:[\"']?\w[\w .-]*+[\"']?[ \t]*[=:]|\[[\w.]++\]\n)"),
}
_WITHHOLDS = r"[ \t{\"']*+(?:draft|published|profiles?)[\"']?[ \t]*+[:=]"
_KNOWN_KEY = re.compile(rf"^(?:{_WITHHOLDS}|title[ \t]*+[:=])", re.IGNORECASE | re.MULTILINE)
# The same keys with no lines around them, or with dashes that a word processor has joined; or in JSON.
_UNFENCED = re.compile(
    rf"\s*+(?:[-–—]{{1,3}}[ \t]*\n)?(?:[\w ]{{1,40}}:[^\n]*+\n)*?{_WITHHOLDS}[ \t]*+\S++[ \t]*+(?:\n|\Z)"
    rf"|\s*+(?:;;;)?\s*+\{{?\s*+(?=\")(?:[^\n]|\n(?![\n}}])){{0,4000}}?(?=\"){_WITHHOLDS}",
    re.IGNORECASE,
)


def _from_yaml(source: str, where: Where) -> Any:
    import yaml

    try:
        meta = yaml.load(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}
        for key in meta if isinstance(meta, dict) else ():
            if str(key).lower() in ("title", "chapter") and type(meta[key]) is float:
                meta[key] = yaml.load(source, yaml.BaseLoader)[key]  # YAML has made a number of 1.10.
            elif str(key).lower() == "title" and not isinstance(meta[key], str | None):
                meta[key] = str(yaml.load(source, yaml.BaseLoader)[key])  # Or a boolean of No.
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise BookError(
            f"The front matter is not valid YAML: {getattr(error, 'problem', error)}. "
            "Put quotes around a value that holds a colon or starts with a sign.",
            Where(where.file, (where.line or 1) + (mark.line if mark else 0)),
        ) from None
    return meta


def _from_toml(source: str, where: Where) -> Any:
    try:
        return tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        message = f"The front matter between '+++' lines is not valid TOML, as in draft = true: {error}."
        raise BookError(message, where) from None


def split_front_matter(text: str, file: str) -> tuple[dict[str, Any], str]:
    """The front matter, with each key in lower case too, and the page with blank lines in its place."""
    if not (opener := _OPENER.match(text)):
        if unfenced := _UNFENCED.match(text):
            where = Where(file, unfenced[0].rstrip().count("\n") + 1)
            raise BookError(
                "This looks like front matter. Put a line of '---' above it and one below.", where
            )
        return {}, text
    sign, where = opener["fence"][0], Where(file, opener[0].count("\n") + 1)
    closer = _CLOSERS[sign].search(text, opener.end())
    source = (
        text[opener.end() : closer.start()] if closer else text[opener.end() :].lstrip().partition("\n\n")[0]
    )
    # Text between two rules is no front matter, and under a heading that is the likelier meaning.
    is_plausible = closer and not opener["hash"] and (_FIRST_KEY[sign].match(source) or not source.strip())
    if not (is_plausible or _KNOWN_KEY.search(source)):
        return {}, text
    if not closer:
        raise BookError(f"The front matter is never closed. End it with '{sign * 3}' alone on a line.", where)
    meta = (_from_yaml if sign == "-" else _from_toml)(source, where)
    if not isinstance(meta, dict):
        raise BookError("The front matter cannot be read. Write each line as 'key: value'.", where)
    meta |= {lowered: value for key, value in meta.items() if (lowered := str(key).lower()) not in meta}
    # A line that starts with # is the page's heading, unless the front matter gives one.
    kept = opener["above"] if opener["hash"] and "title" not in meta else ""
    return meta, kept + "\n" * text.count("\n", len(kept), closer.end()) + text[closer.end() :]
