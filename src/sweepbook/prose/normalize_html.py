"""Makes a page that holds raw HTML well formed, so that it can break neither the layout nor the EPUB."""

import re
from collections import Counter
from html import escape, unescape

from sweepbook.prose.markup import PIECE, VOID, attributes_of, element, start_tag

_BLOCKS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "center",
        "details",
        "div",
        "dl",
        "figcaption",
        "figure",
        "footer",
        "form",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "nav",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "ul",
    ]
)
_ENDED_BY = {
    "li": ("li",),
    "dt": ("dt", "dd"),
    "dd": ("dt", "dd"),
    "td": ("td", "th"),
    "th": ("td", "th"),
    "tr": ("td", "th", "tr"),
    "tbody": ("td", "th", "tr", "thead"),
    "option": ("option",),
}
_NAMESPACES = {"svg": "http://www.w3.org/2000/svg", "math": "http://www.w3.org/1998/Math/MathML"}
_OBSOLETE = {
    "center": ("div", "text-align:center"),
    "font": ("span", ""),
    "big": ("span", "font-size:larger"),
    "tt": ("code", ""),
    "strike": ("s", ""),
    "nobr": ("span", "white-space:nowrap"),
}
_AS_STYLE = {
    "align": "text-align",
    "valign": "vertical-align",
    "color": "color",
    "bgcolor": "background-color",
}
_UNWANTED = re.compile(
    r"on\w+|markdown|border|cellpadding|cellspacing|frameborder|face|size|[hv]space|loading|.*:.*"
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def without_control_characters(html: str) -> str:
    return _NOT_XML.sub("", html)


def modern(name: str, attributes: dict[str, str]) -> tuple[str, dict[str, str]]:
    """A tag with its presentational habits moved into `style`, and nothing that XHTML refuses."""
    name, style = _OBSOLETE.get(name, (name, ""))
    styles, kept = [style], {}
    for given, value in attributes.items():
        key = given.lower()
        if key in ("width", "height") and not (name in ("img", "video") and value.isdigit()):
            styles.append(f"{key}:{value}{'px' if value.isdigit() else ''}")
        elif key in _AS_STYLE:
            floats = name == "img" and key == "align" and value in ("left", "right")
            styles.append(f"{'float' if floats else _AS_STYLE[key]}:{value}")
        elif key == "style":
            styles.append(value.strip().rstrip(";"))
        elif key in ("epub:type", "xml:lang", "xmlns:epub") or not _UNWANTED.fullmatch(key):
            kept["id" if (name, key) == ("a", "name") else key] = value
    if name == "img":
        kept.setdefault("alt", "")
    return name, kept | ({"style": ";".join(filter(None, styles))} if any(styles) else {})


class _Mender:
    def __init__(self, strict: bool) -> None:
        self.strict = strict
        self.out: list[str] = []
        self.stack: list[tuple[str, str]] = []
        self.open: Counter[str] = Counter()

    def close(self, name: str) -> None:
        while self.open[name]:
            closed, written = self.stack.pop()
            self.open[closed] -= 1
            self.out.append(f"</{written}>")
            if closed == name:
                return

    def start(self, piece: re.Match[str]) -> None:
        name = piece["tag"].lower()
        foreign = name in _NAMESPACES or bool(self.open["svg"] or self.open["math"])
        if name in _BLOCKS and not foreign:
            self.close("p")
        while self.stack and self.stack[-1][0] in _ENDED_BY.get(name, ()):
            self.close(self.stack[-1][0])
        empty = name in VOID or piece["attributes"].endswith("/")
        written, tag = piece["tag"], piece[0]
        if self.strict:
            attributes = attributes_of(piece["attributes"])
            if name in ("iframe", "embed"):
                address = attributes.get("src", "")
                self.out.append(element("a", {"href": address}, escape(address)) if "://" in address else "")
                return
            if name in _NAMESPACES:
                attributes["xmlns"] = _NAMESPACES[name]
                attributes |= {"xmlns:xlink": "http://www.w3.org/1999/xlink"} if name == "svg" else {}
            elif not foreign:
                written, attributes = modern(name, attributes)
            tag = start_tag(written, attributes, empty)
        elif empty and not foreign and name not in VOID:
            tag += f"</{written}>"
        self.out.append(tag)
        if not empty:
            self.stack.append((name, written))
            self.open[name] += 1


def normalized_html(html: str, strict: bool) -> str:
    """`html` with every element closed once and in order. `strict` gives XHTML, with no script."""
    mender = _Mender(strict)
    for piece in PIECE.finditer(html):
        if piece["tag"] and piece["closing"]:
            mender.close(piece["tag"].lower())
        elif piece["tag"]:
            mender.start(piece)
        elif piece["text"]:
            mender.out.append(escape(unescape(piece[0]), quote=False) if strict else piece[0])
        elif not piece["comment"] and (not strict or (mender.open["svg"] and piece["holder"] == "style")):
            mender.out.append(piece[0])
    return "".join(mender.out) + "".join(f"</{written}>" for _, written in reversed(mender.stack))
