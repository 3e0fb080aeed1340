"""Makes a page that holds raw HTML well formed, so that it can break neither the layout nor the EPUB."""

import re
from html import escape

from selectolax.lexbor import LexborNode

from sweepbook.prose.markup import VOID, element, parse_html, start_tag

_NAMESPACES = {
    "svg": {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"},
    "math": {"xmlns": "http://www.w3.org/1998/Math/MathML"},
}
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
    r"on\w+|markdown|border|cellpadding|cellspacing|frameborder|face|size|[hv]space|loading"
)
_XML_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_PREFIXED = ("epub:type", "xml:lang", "xmlns:epub", "xml:space")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def without_control_characters(html: str) -> str:
    return _NOT_XML.sub("", html)


def modernized_tag(name: str, attributes: dict[str, str]) -> tuple[str, dict[str, str]]:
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
        elif key in _PREFIXED or (_XML_NAME.fullmatch(key) and not _UNWANTED.fullmatch(key)):
            kept["id" if (name, key) == ("a", "name") else key] = value
    if name == "img":
        kept.setdefault("alt", "")
    return name, kept | ({"style": ";".join(filter(None, styles))} if any(styles) else {})


def _xhtml_tags(node: LexborNode, within: str) -> tuple[str, str | None]:
    """What stands before an element's content and after it; None after, if the content is left out.

    `within` is "svg" or "math" inside one of those.
    """
    name, attributes = node.tag or "", {key: value or "" for key, value in node.attributes.items()}
    if name in ("script", "textarea") or (name == "style" and within != "svg"):
        return "", None
    if name in ("iframe", "embed"):
        address = attributes.get("src", "")
        return element("a", {"href": address}, escape(address)) if "://" in address else "", None
    if not _XML_NAME.fullmatch(name):
        return "", ""
    if within or name in _NAMESPACES:
        allowed = (*_PREFIXED, "xlink:href") if "svg" in (within, name) else _PREFIXED
        attributes = {
            key: text for key, text in attributes.items() if key in allowed or _XML_NAME.fullmatch(key)
        }
        attributes |= _NAMESPACES.get(name, {})
    else:
        name, attributes = modernized_tag(name, attributes)
    return start_tag(name, attributes), None if name in VOID else f"</{name}>"


def _xhtml(body: LexborNode) -> str:
    out: list[str] = []
    waiting: list[tuple[LexborNode | None, str] | str] = [(body.first_child, "")]
    while waiting:
        if isinstance(step := waiting.pop(), str):
            out.append(step)
        elif (node := step[0]) is not None:
            waiting.append((node.next, within := step[1]))
            if node.is_text_node:
                out.append(escape(node.text_content or "", quote=False))
            elif node.is_element_node:
                before, after = _xhtml_tags(node, within)
                out.append(before)
                if after is not None:
                    waiting += [
                        after,
                        (node.first_child, str(node.tag) if node.tag in _NAMESPACES else within),
                    ]
    return without_control_characters("".join(out))


def normalized_html(html: str, strict: bool) -> str:
    """`html` as a browser understands it, with no comments. `strict` gives XHTML, with no script."""
    body = parse_html(html)
    if strict:
        return _xhtml(body)
    if "<!" in html:
        for comment in [node for node in body.traverse(include_text=True) if node.is_comment_node]:
            comment.decompose()
    return body.inner_html or ""
