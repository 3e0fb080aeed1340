"""Quarto's fenced divs as the nodes that do the same: callouts, theorems, figures, tables and tab sets."""

from sweepbook.prose.syntax.conditions import conditions_of
from sweepbook.prose.syntax.containers import STATEMENTS
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.tidy import figure

_CAPTIONED = {"fig": "figure", "tbl": "table", "lst": "listing"}
_STATEMENTS = {
    **{"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "cnj": "conjecture"},
    **{"def": "definition", "exm": "example", "exr": "exercise", "alg": "algorithm", "rem": "remark"},
    "sol": "solution",
}
LABEL_PREFIXES = (*_CAPTIONED, *_STATEMENTS, "nte", "tip", "wrn", "imp", "cau")


def _tabs(div: Node) -> Node:
    tabs: list[Node] = []
    for node in div.children:
        if node.kind == "heading" and node.name == div.children[0].name:
            tabs.append(Node("tab", node.line, "tab", node.text, conditions_of(node.attrs)))
        else:
            tabs[-1].children.append(node)
    return Node("tabs", div.line, children=tabs)


def _titled_block(div: Node, name: str, options: dict[str, str]) -> Node:
    """A block whose title is an attribute of the div, or else the heading that the div starts with."""
    title, children = div.attrs.get("title") or div.attrs.get("name", ""), div.children
    if not title and children and children[0].kind == "heading" and not conditions_of(children[0].attrs):
        title, children = children[0].text, children[1:]
    label = {"label": div.attrs["id"]} if "id" in div.attrs else {}
    return Node("block", div.line, name, title, options | label, children)


def _is_row(div: Node) -> bool:
    return (
        "layout-ncol" in div.attrs or "layout" in div.attrs or "columns" in div.attrs.get("class", "").split()
    )


def _captioned(div: Node, counter: str) -> Node:
    """The div's last paragraph is the caption of the rest."""
    has_caption = len(div.children) > 1 and div.children[-1].kind == "paragraph"
    content = div.children[:-1] if has_caption else div.children
    caption = Node("caption", div.line, children=div.children[len(content) :])
    if _is_row(div):
        content = [Node("element", div.line, "div", attrs={"class": "side-by-side"}, children=content)]
    return figure(Node("group", div.line, children=content), caption, div.attrs["id"], counter)


def _converted(div: Node, classes: list[str]) -> Node:
    prefix, dash, _ = div.attrs.get("id", "").partition("-")
    collapse = div.attrs.get("collapse")
    is_open = {"open": str(collapse == "false")}
    if dash and prefix in _CAPTIONED:
        return _captioned(div, _CAPTIONED[prefix])
    callout = next((name.removeprefix("callout-") for name in classes if name.startswith("callout-")), "")
    by_class = next((name for name in classes if name in (*STATEMENTS, "proof", "solution")), "")
    if kind := (dash and _STATEMENTS.get(prefix)) or by_class:
        is_plain = kind in STATEMENTS and ("unnumbered" in classes or (kind == "remark" and not dash))
        numbered = {"numbered": "false"} if is_plain else {}
        return _titled_block(div, kind, {"folded": str(collapse is not None)} | is_open | numbered)
    if callout:
        return _titled_block(
            div, "admonition" if collapse is None else "details", {"type": callout} | is_open
        )
    if "panel-tabset" in classes and div.children and div.children[0].kind == "heading":
        return _tabs(div)
    attributes = {"class": " ".join(classes + ["side-by-side"] * _is_row(div)), "id": div.attrs.get("id", "")}
    given = {key: text for key, text in attributes.items() if text}
    return Node("element" if given else "group", div.line, "div" * bool(given), "", given, div.children)


def from_div(div: Node) -> list[Node]:
    """What a closed `:::` div stands for."""
    classes = ["content-hidden" if name == "hidden" else name for name in div.attrs.get("class", "").split()]
    conditions = conditions_of(div.attrs | {"class": " ".join(classes)})
    node = _converted(div, [name for name in classes if name not in conditions.get("class", "").split()])
    nodes = node.children if node.kind == "group" else [node]
    return [Node("element", div.line, "div", attrs=conditions, children=nodes)] if conditions else nodes
