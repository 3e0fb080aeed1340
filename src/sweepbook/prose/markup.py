"""Reading and writing HTML tags."""

import re
from collections.abc import Mapping
from html import escape, unescape

from sweepbook.prose.mathml import MATH, as_text

VOID = frozenset(
    [
        "area",
        "base",
        "br",
        "col",
        "embed",
        "hr",
        "img",
        "input",
        "link",
        "meta",
        "param",
        "source",
        "track",
        "wbr",
    ]
)
PIECE = re.compile(
    r"(?P<comment><!--.*?(?:-->|\Z)|<[!?][^<>]*+>)"
    r"|(?P<verbatim><(?P<holder>script|style|textarea)\b.*?(?:</(?P=holder)\s*>|\Z))"
    r"""|<(?P<closing>/?)(?P<tag>[A-Za-z][\w:-]*+)(?P<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+)>"""
    r"|(?P<text>[^<]++(?:<(?![A-Za-z/!?])[^<]*+)*+|<)",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([A-Za-z_][\w:.-]*+)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++)))?""")
# In an address, `&copy=1` is a parameter and no entity.
_ENTITY = re.compile(r"&#?\w+;")


def attributes_of(text: str) -> dict[str, str]:
    """The attributes in what follows a tag's name."""
    return {
        name: _ENTITY.sub(lambda found: unescape(found[0]), double or single or bare)
        for name, double, single, bare in _ATTRIBUTE.findall(text.removesuffix("/"))
    }


def start_tag(name: str, attributes: Mapping[str, str], closed: bool = False) -> str:
    written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{written}{' /' if closed or name in VOID else ''}>"


def element(name: str, attributes: Mapping[str, str], content: str = "") -> str:
    return start_tag(name, attributes) + ("" if name in VOID else f"{content}</{name}>")


def plain_text(html: str) -> str:
    """What some HTML says, on one line."""
    words, drawn = [], 0
    for piece in PIECE.finditer(MATH.sub(lambda found: escape(as_text(found[0])), html)):
        if piece["tag"] == "span" and (drawn or 'class="katex-html"' in piece[0]):
            drawn += -1 if piece["closing"] else 1
        elif not drawn:
            words.append(piece["text"] or " " * (piece["tag"] in ("p", "br", "li", "div")))
    return re.sub(r"[ \t\n]+", " ", unescape("".join(words))).strip()


def ids_in(html: str) -> list[str]:
    return [unescape(id) for id in re.findall(r'\sid="([^"]*)"', html)]
