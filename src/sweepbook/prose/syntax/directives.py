"""MyST's directives, as the nodes that do the same."""

from __future__ import annotations

import csv
import re
import textwrap
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING
from urllib.parse import quote

from sweepbook.errors import BookError
from sweepbook.prose.front_matter import split_front_matter
from sweepbook.prose.syntax.conditions import FORMATS, conditions_of
from sweepbook.prose.syntax.containers import ADMONITIONS, STATEMENTS
from sweepbook.prose.syntax.nodes import Node, warning
from sweepbook.prose.syntax.roles import did_you_mean, term_label
from sweepbook.prose.syntax.tidy import figure

if TYPE_CHECKING:
    from sweepbook.prose.syntax.inline import InlineParser
    from sweepbook.prose.syntax.tree import PageParser

# The site makes its own contents and lists of works, and has no use for the rest.
_SILENT = (
    *(
        "bibliography",
        "footbibliography",
        "contents",
        "tableofcontents",
        "toctree",
        "toc",
        "index",
        "raw-cell",
    ),
    *("highlight", "sectionauthor", "tabularcolumns", "currentmodule", "todo"),
)
_BOXES = (
    *("admonition", "margin", "sidebar", "aside", "topic", "card", "grid-item-card", "dropdown", "toggle"),
    *("versionadded", "versionchanged", "deprecated"),
)
_DIVS = ("div", "container", "grid", "grid-item", "compound", "tab-set", "card-carousel")


def _label(node: Node) -> str:
    return node.attrs.get("label") or node.attrs.get("name", "")


def _labelled(node: Node) -> dict[str, str]:
    return {"label": label} if (label := _label(node)) else {}


def _classes(node: Node) -> list[str]:
    return node.attrs.get("class", "").replace(",", " ").split()


def _is_folded(node: Node) -> bool:
    return bool({"dropdown", "toggle"} & {node.name, *_classes(node)})


def _is_open(node: Node) -> str:
    return str(node.attrs.get("open", "false").lower() != "false" or "toggle-shown" in _classes(node))


def _paragraph(line: int, children: list[Node]) -> Node:
    return Node("paragraph", line, "p", children=children)


def _element(node: Node, tag: str, children: list[Node], classes: Iterable[str] = ()) -> Node:
    attributes = {"class": " ".join(classes), "id": _label(node)}
    return Node(
        "element", node.line, tag, "", {key: text for key, text in attributes.items() if text}, children
    )


def _image(node: Node) -> Node:
    attributes: dict[str, str] = {
        key: node.attrs[key].replace(" ", "") for key in ("width", "height") if key in node.attrs
    }
    scale = node.attrs.get("scale", "").strip(" %")
    attributes |= {"style": f"zoom:{scale}%"} if scale.isdecimal() and not attributes else {}
    attributes |= {"class": "centred"} if node.attrs.get("align") == "center" else {}
    source = node.text if "://" in node.text else quote(node.text, safe="/*%")
    return Node("image", node.line, attrs={"src": source, "alt": node.attrs.get("alt", "")} | attributes)


def _selected_lines(text: str, options: dict[str, str]) -> str:
    """The part of an included file that the options ask for."""
    cuts = (("start-after", 2), ("start-at", 1), ("end-before", 0), ("end-at", -1))
    lines = text.splitlines(keepends=True)
    for key, side in cuts:
        if key in options:
            place = next((index for index, line in enumerate(lines) if options[key] in line), None)
            if place is None:
                raise BookError(f"The included file has no line with '{options[key]}', so it is left out.")
            lines = lines[place + side - 1 :] if side > 0 else lines[: place - side]
    if spans := re.findall(r"(\d+)(-?)(\d*)", options.get("lines", "")):
        ends = [
            (int(first) - 1, int(last or len(lines)) if dash else int(first)) for first, dash, last in spans
        ]
        lines = [line for start, end in ends for line in lines[max(start, 0) : end]]
    start, end = (options.get(key, "") for key in ("start-line", "end-line"))
    return "".join(lines[int(start) if start.isdecimal() else 0 : int(end) if end.isdecimal() else None])


class Directives:
    """Each method turns a parsed directive into nodes. Options for another tool's look are ignored."""

    def __init__(self, parser: PageParser, inline: InlineParser) -> None:
        self.parser, self.inline = parser, inline

    def nodes(self, node: Node) -> list[Node]:
        if convert := _DIRECTIVES.get(node.name):
            nodes = convert(self, node)
        else:
            hint = did_you_mean(node.name, _DIRECTIVES)
            message = f"There is no directive '{node.name}', so its content is shown as typed. {hint}".strip()
            nodes = [Node("code", node.line, "text", self._as_typed(node)), warning(node.line, message)]
        is_hidden = node.attrs.get("hidden", "false").lower() != "false" or "remove-cell" in node.attrs.get(
            "tags", ""
        )
        conditions = conditions_of(node.attrs) | ({"class": "content-hidden"} if is_hidden else {})
        return [Node("element", node.line, "div", attrs=conditions, children=nodes)] if conditions else nodes

    def _as_typed(self, node: Node) -> str:
        """An unknown directive's text, unless some of it is not for every reader."""
        is_guarded = any(conditions_of(part.attrs) or part.is_block("profile") for part in node.walk())
        return f"{node.text}\n{'' if is_guarded else node.data.text}".strip() + "\n"

    def _lead(self, node: Node) -> list[Node]:
        """The content of a directive that takes no argument, whose first line is therefore text."""
        words, rest = self.inline.parse(node.text, node.line), node.children
        if words and rest and rest[0].kind == "paragraph" and rest[0].line == node.line + 1:
            words, rest = [*words, Node("text", node.line, text="\n"), *rest[0].children], rest[1:]
        return [_paragraph(node.line, words), *rest] if words else rest

    def note(self, node: Node) -> list[Node]:
        options = {"type": node.name, "open": _is_open(node)} | _labelled(node)
        name = "details" if _is_folded(node) else "admonition"
        return [Node("block", node.line, name, "", options, self._lead(node))]

    def box(self, node: Node) -> list[Node]:
        if node.name in ("dropdown", "toggle"):
            options = {"open": _is_open(node)} | _labelled(node)
            return [Node("block", node.line, "fold", node.text, options, node.children)]
        plain = "note" if node.name == "admonition" else "quote"
        kind = next((name for name in _classes(node) if name in ADMONITIONS), plain)
        options = {"type": kind, "titled": "false", "open": _is_open(node)} | _labelled(node)
        name = "details" if _is_folded(node) else "admonition"
        children = node.children
        if link := node.attrs.get("link"):
            words = [Node("text", node.line, text=link)] * ("://" in link)
            children = [
                *children,
                _paragraph(node.line, [Node("link", node.line, "", "", {"href": link}, words)]),
            ]
        return [Node("block", node.line, name, node.text, options, children)]

    def statement(self, node: Node) -> list[Node]:
        name = node.name.removeprefix("prf:")
        options = {"folded": str(_is_folded(node)), "open": _is_open(node)} | _labelled(node)
        if name in STATEMENTS and ("nonumber" in node.attrs or node.attrs.get("enumerated") == "false"):
            options["numbered"] = "false"
        if name == "solution":
            return [Node("block", node.line, name, "", options | {"of": node.text}, node.children)]
        return [Node("block", node.line, name, node.text, options, node.children)]

    def math(self, node: Node) -> list[Node]:
        tex, line = (f"{node.text}\n{node.data.text}", node.line) if node.text else node.data
        # Sphinx sets rows as `aligned` does, and takes a blank line for the end of one.
        if "nowrap" not in node.attrs and r"\begin" not in tex:
            tex = re.sub(r"(?<=\S)(?:\s*\\\\)?(?=[ \t]*\n[ \t]*\n\s*\S)", r" \\\\", tex)
        attributes = {"id": label} if (label := _label(node)) else {}
        return [_paragraph(node.line, self.inline.formula(tex, line, "display", attributes))]

    def image(self, node: Node) -> list[Node]:
        image = _image(node)
        if target := node.attrs.get("target"):
            image = Node("link", node.line, attrs={"href": target}, children=[image])
        return [_element(node, "p", [image]), *node.children]

    def figure(self, node: Node) -> list[Node]:
        """The image is the argument, or else all but the last paragraph, which is the caption."""
        label = node.text if node.name == "figure-md" else _label(node)
        if node.name == "figure" and node.text:
            content, words = _image(node), node.children
        else:
            split = -1 if len(node.children) > 1 else len(node.children)
            content, words = Node("group", node.line, children=node.children[:split]), node.children[split:]
        counter = "figure" if words or label else ""
        return [figure(content, Node("caption", node.line, children=words), label, counter)]

    def _captioned_table(self, node: Node, content: list[Node]) -> list[Node]:
        if not (node.text or _label(node)):
            return content
        caption = Node("caption", node.line, children=self.inline.parse(node.text, node.line))
        return [figure(Node("group", node.line, children=content), caption, _label(node), "table")]

    def table(self, node: Node) -> list[Node]:
        return self._captioned_table(node, node.children)

    def _table_of(self, node: Node, rows: list[list[list[Node]]], heads: int = 0) -> list[Node]:
        def section(tag: str, cell: str, part: list[list[list[Node]]]) -> list[Node]:
            cells = ([Node("element", node.line, cell, children=content) for content in row] for row in part)
            lines = [Node("element", node.line, "tr", children=row) for row in cells]
            return [Node("element", node.line, tag, children=lines)] * bool(lines)

        heads += int(given) if (given := node.attrs.get("header-rows", "")).isdecimal() else 0
        sections = section("thead", "th", rows[:heads]) + section("tbody", "td", rows[heads:])
        return self._captioned_table(node, [Node("table", node.line, "table", children=sections)])

    def list_table(self, node: Node) -> list[Node]:
        items = node.children[0].children if [child.name for child in node.children] == ["ul"] else []
        if not items or any([child.name for child in item.children] != ["ul"] for item in items):
            return [
                *node.children,
                warning(node.line, "A list-table is a list of rows, each a list of cells."),
            ]
        return self._table_of(node, [[cell.children for cell in item.children[0].children] for item in items])

    def csv_table(self, node: Node) -> list[Node]:
        try:
            text = (
                self.parser.read(node.attrs["file"], node.line)[1] if "file" in node.attrs else node.data.text
            )
        except BookError as error:
            return [warning(node.line, error.message)]
        header = [node.attrs["header"]] if "header" in node.attrs else []
        delimiter = {"tab": "\t", "space": " "}.get(given := node.attrs.get("delim") or ",", given[0])
        rows = csv.reader(
            [*header, *text.splitlines(keepends=True)], delimiter=delimiter, skipinitialspace=True
        )
        cells = [[self.inline.parse(cell, node.line) for cell in row] for row in rows if row]
        return self._table_of(node, cells, len(header))

    def _listing(self, node: Node, language: str, text: str) -> list[Node]:
        options = {"title": node.attrs.get("caption") or node.attrs.get("filename", "")}
        options["hl_lines"] = node.attrs.get("emphasize-lines", "")
        target = [Node("target", node.line, text=label)] if (label := _label(node)) else []
        return [*target, Node("code", node.line, language or "text", text, data=options)]

    def code(self, node: Node) -> list[Node]:
        return self._listing(node, node.text, node.data.text.lstrip("\n"))

    def include(self, node: Node) -> list[Node]:
        try:
            name, text = self.parser.read(node.text, node.line)
            text = _selected_lines(text, node.attrs)
        except BookError as error:
            return [warning(node.line, error.message)]
        if node.name == "literalinclude" or node.attrs.keys() & {"literal", "code"}:
            language = node.attrs.get("language") or node.attrs.get("code") or name.rpartition(".")[2]
            return self._listing(node, language, textwrap.dedent(text))
        return self.parser.parse_included(name, split_front_matter(text, name)[1], node.line)

    def raw(self, node: Node) -> list[Node]:
        return self.inline.raw_html(*node.data) if "html" in node.text.split() else []

    def only(self, node: Node) -> list[Node]:
        """`html`, `not latex` or `html or epub`. Any other tag is a profile."""
        negated, listed = node.text.startswith("not "), node.text.removeprefix("not ").strip()
        names = re.split(r"\s+or\s+", listed.strip("()").replace("builder_", "").replace("format_", ""))
        subject = "format" if set(names) <= {*FORMATS, "jupyter", "text", "man"} else "profile"
        condition = {f"{'unless' if negated else 'when'}-{subject}": ", ".join(names)}
        return [Node("element", node.line, "div", attrs=condition, children=node.children)]

    def div(self, node: Node) -> list[Node]:
        classes = node.text.split() if node.name in ("div", "container") else []
        classes += ["side-by-side"] * (node.name in ("grid", "card-carousel"))
        return [_element(node, "div", node.children, classes + _classes(node))]

    def tab(self, node: Node) -> list[Node]:
        flags = {"select": "selected", "new": "new-group"}
        options = {ours: "true" for ours, theirs in flags.items() if theirs in node.attrs}
        return [Node("block", node.line, "tab", node.text, options, node.children)]

    def quotation(self, node: Node) -> list[Node]:
        return [_element(node, "blockquote", self._lead(node))]

    def rubric(self, node: Node) -> list[Node]:
        return [_element(node, "p", self.inline.parse(node.text, node.line), ["rubric"])]

    def glossary(self, node: Node) -> list[Node]:
        """A term stands at the margin. Its definition is indented, or follows a colon."""
        entries: list[Node] = []
        for found in re.finditer(r"^([^\s:].*)\n((?:(?:[ \t:].*)?\n)*)", node.data.text, re.MULTILINE):
            line = node.data.line + node.data.text.count("\n", 0, found.start())
            term, meaning = found[1].strip(), textwrap.dedent(re.sub(r"(?m)^:", " ", found[2]))
            entries.append(
                Node("element", line, "dt", "", {"id": term_label(term)}, self.inline.parse(term, line))
            )
            entries.append(Node("element", line, "dd", children=self.parser.parse_nested(meaning, line + 1)))
        return [Node("element", node.line, "dl", children=entries)]

    def embedded(self, node: Node) -> list[Node]:
        """A link, since a page asks nothing of other hosts."""
        is_id = node.name == "youtube" and "/" not in node.text
        address = f"https://www.youtube.com/watch?v={quote(node.text)}" if is_id else node.text
        link = Node(
            "link", node.line, attrs={"href": address}, children=[Node("text", node.line, text=address)]
        )
        return [_paragraph(node.line, [link]), *node.children]


_DIRECTIVES: dict[str, Callable[[Directives, Node], list[Node]]] = {
    **dict.fromkeys(_SILENT, lambda directives, node: []),
    **dict.fromkeys(ADMONITIONS, Directives.note),
    **dict.fromkeys(_BOXES, Directives.box),
    **{f"{prefix}{name}": Directives.statement for name in (*STATEMENTS, "proof") for prefix in ("prf:", "")},
    **dict.fromkeys(_DIVS, Directives.div),
    **dict.fromkeys(("figure", "figure-md"), Directives.figure),
    **dict.fromkeys(("code", "code-block", "sourcecode"), Directives.code),
    **dict.fromkeys(("include", "literalinclude"), Directives.include),
    **dict.fromkeys(("tab-item", "tabbed", "tab"), Directives.tab),
    **dict.fromkeys(("epigraph", "pull-quote", "highlights", "blockquote"), Directives.quotation),
    **dict.fromkeys(("youtube", "iframe"), Directives.embedded),
    "solution": Directives.statement,
    "math": Directives.math,
    "image": Directives.image,
    "table": Directives.table,
    "list-table": Directives.list_table,
    "csv-table": Directives.csv_table,
    "raw": Directives.raw,
    "only": Directives.only,
    "rubric": Directives.rubric,
    "glossary": Directives.glossary,
}
