"""MyST's roles, as the nodes that do the same."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import partial
from urllib.parse import quote

from sweepbook.prose.syntax.nodes import Node, warning

_TITLED = re.compile(r"(.*?)\s*<([^<>]++)>")
_CITED = re.compile(r"(?:\{([^{}]*+)\})?\s*+([^{},;\s]++)\s*+(?:\{([^{}]*+)\})?")
# Roles of Sphinx's language domains, which name something in code.
_IN_CODE = re.compile(r"(?:py|c|cpp|js):\w+|func|class|meth|mod|attr|obj|data|exc")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A hint only for a slip of the pen, since most unknown names belong to some extension of Sphinx."""
    return "".join(f"Did you mean '{each}'?" for each in get_close_matches(name, known, n=1, cutoff=0.8))


def term_label(term: str) -> str:
    return "term-" + "-".join(term.split())


def _words_and_target(content: str) -> tuple[str, str]:
    """`words <target>`, or a target alone."""
    found = _TITLED.fullmatch(content)
    return (found[1], found[2].strip()) if found else ("", content)


def _element(tag: str, content: str, line: int, **attributes: str) -> list[Node]:
    return [Node("element", line, tag, attrs=attributes, children=[Node("text", line, text=content)])]


def _reference(form: str, content: str, line: int) -> list[Node]:
    words, label = _words_and_target(content)
    return [Node("role_reference", line, form, label, {"words": words})]


def _term(content: str, line: int) -> list[Node]:
    words, term = _words_and_target(content)
    return _reference("named", f"{words or term} <{term_label(term)}>", line)


def _link(content: str, line: int, download: bool = False) -> list[Node]:
    words, path = _words_and_target(content)
    words = words or (path.rpartition("/")[2] if download else "")
    if not download and re.match(r"[\w-]+:(?!//)", path):
        message = f"'{path}' is a page of another project, whose address is not known. Link to it by its URL."
        return [Node("text", line, text=words or path), warning(line, message)]
    attributes = {"href": path if "://" in path else quote(path, safe="/#")} | (
        {"download": ""} if download else {}
    )
    return [Node("link", line, attrs=attributes, children=[Node("text", line, text=words)] * bool(words))]


def _citation(form: str, content: str, line: int) -> list[Node]:
    """`{see}key{p. 3}` gives the words before and after a key."""
    cited = _CITED.findall(content)
    if form == "text":
        nodes = [Node("citation", line, text=rf"\citet[{after}]{{{key}}}") for _, key, after in cited]
        return [part for node in nodes for part in (Node("text", line, text=", "), node)][1:]
    sign = "-@" if form == "year" else "@"
    parts = (
        f"{before} {sign}{{{key}}}{', ' if after else ''}{after}".strip() for before, key, after in cited
    )
    return [Node("citation", line, text=f"[{'; '.join(parts)}]")]


def _abbreviation(content: str, line: int) -> list[Node]:
    short, _, meaning = content.partition("(")
    return _element("abbr", short.strip(), line, title=meaning.removesuffix(")"))


def _code(content: str, line: int) -> list[Node]:
    words, name = _words_and_target(content)
    return _element("code", words or (name.rpartition(".")[2] if name[:1] == "~" else name).lstrip("!"), line)


_TAGS = {
    "code": ("code", "literal", "file", "command", "program", "envvar", "option", "samp"),
    "kbd": ("kbd", "keyboard"),
    "sub": ("sub", "subscript"),
    "sup": ("sup", "superscript"),
    "s": ("del", "delete", "strike"),
    "u": ("u", "underline"),
    "em": ("emphasis", "dfn"),
    "strong": ("strong", "guilabel", "menuselection"),
}
_CITATIONS = {
    "brackets": (
        "cite",
        "cite:p",
        "cite:ps",
        "cite:alp",
        "cite:alps",
        "cite:label",
        "footcite",
        "footcite:p",
    ),
    "text": ("cite:t", "cite:ts", "cite:ct", "cite:cts", "cite:author", "cite:authors", "footcite:t"),
    "year": ("cite:year", "cite:yearpar"),
}
_ROLES: dict[str, Callable[[str, int], list[Node]]] = {
    **{name: partial(_element, tag) for tag, names in _TAGS.items() for name in names},
    **{name: partial(_citation, form) for form, names in _CITATIONS.items() for name in names},
    **dict.fromkeys(("ref", "numref", "prf:ref", "any", "std:ref"), partial(_reference, "named")),
    **dict.fromkeys(("eq", "math:numref"), partial(_reference, "eqref")),
    **dict.fromkeys(
        ("sc", "smallcaps"), lambda text, line: _element("span", text, line, **{"class": "smallcaps"})
    ),
    "math": lambda content, line: [Node("maths", line, "inline", content)],
    "eval": lambda content, line: _element("code", content, line, **{"class": "eval"}),
    "term": _term,
    "doc": _link,
    "download": partial(_link, download=True),
    "abbr": _abbreviation,
    "index": lambda content, line: [Node("text", line, text=_words_and_target(content)[0] or content)],
}


def role_nodes(name: str, content: str, line: int) -> list[Node]:
    if role := _ROLES.get(name) or (_code if _IN_CODE.fullmatch(name) else None):
        return role(content, line)
    hint = did_you_mean(name, _ROLES)
    message = f"There is no role '{name}', so its text is shown as code. {hint}".strip()
    return [*_element("code", content, line), warning(line, message)]
