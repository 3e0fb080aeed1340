"""Outputs as nodes of a page, which every medium then renders as it does prose."""

import re
from collections.abc import Iterable
from html import escape

from sweepbook.notebooks.outputs import Output
from sweepbook.prose.notebook import Cell
from sweepbook.prose.page import Page
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.tree import PageParser
from sweepbook.settings import Settings
from sweepbook.words import WORDS

POINTS_PER_PIXEL = 3 / 4
_NO_AUDIO = "Your browser does not support the audio element."
"""What IPython puts within a sound, and so what print would show for it."""
_HAS_MATHS = re.compile(r"\$|\\[([]|\\begin\b")


def element(tag: str, classes: str, line: int, children: list[Node]) -> Node:
    return Node("element", line, tag, attrs={"class": classes}, children=children)


def _scrolling(tag: str, kind: str, line: int, children: list[Node]) -> Node:
    """An output that may be wider than the screen, which a keyboard must then be able to scroll."""
    return Node(
        "element", line, tag, attrs={"class": f"cell-output {kind}", "tabindex": "0"}, children=children
    )


class OutputNodes:
    """Makes the nodes for one page's outputs."""

    def __init__(self, page: Page, settings: Settings) -> None:
        self.page, self.words = page, WORDS | settings.words
        # What a cell displays was written for Jupyter, whatever the page's own dialect is.
        self.parser = PageParser(page.source, settings.language, "jupyter", chosen=settings.profile)

    def _parsed(self, text: str, line: int, parser: PageParser) -> list[Node]:
        """All that a cell displays counts as standing on its first line."""
        tree = parser.page(text, line)
        for node in tree.walk():
            node.line = line
        return tree.children

    def _html(self, html: str, line: int) -> list[Node]:
        html = html.replace(_NO_AUDIO, escape(self.words["cell_sound"]))
        # A table's dollars are its data. Other HTML may hold formulas, and addresses to follow.
        if "<table" in html and " src=" not in html and 'class="dataframe"' in html:
            return [Node("html", line, text=html)]
        nodes = self.parser.raw_html(html, line)
        for node in nodes:
            node.line = line
        return nodes

    def _picture(self, output: Output, cell: Cell) -> Node:
        default = self.words["plot"] if output.kind == "figure" else self.words["cell_image"]
        attrs = {"src": f"/{output.text}", "alt": cell.options.alt or output.alt or default}
        attrs |= dict(zip(("width", "height"), map(str, output.size), strict=False))
        image = Node("image", cell.line, attrs=attrs)
        if output.kind != "figure" or not output.size:
            return element("div", "cell-picture", cell.line, [image])
        holder = element("div", "matplotlib-figure", cell.line, [image])
        holder.attrs |= {"style": f"--points: {output.size[0] * POINTS_PER_PIXEL:g}", "data-script": "whole"}
        return element("div", "cell-picture", cell.line, [holder])

    def _nodes(self, output: Output, cell: Cell) -> list[Node]:
        kind, text, line = output.kind, output.text, cell.line
        if kind in ("figure", "image"):
            return [self._picture(output, cell)]
        if kind == "stdout" and cell.options.prints_markdown:
            return self._parsed(text, line, self.page.parser)
        if kind == "word":
            return [element("p", "cell-notice", line, [Node("text", line, text=self.words[text])])]
        if kind == "html":
            return [_scrolling("div", "html-output", line, self._html(text, line))]
        if kind == "latex":
            text = "\n".join(filter(None, map(str.strip, text.splitlines())))
            text = text if _HAS_MATHS.search(text) or "\\" not in text else f"$${text}$$"
        if kind in ("latex", "markdown"):
            return [_scrolling("div", "cell-markdown", line, self._parsed(text, line, self.parser))]
        # A browser drops a line break that comes right after <pre>.
        return [_scrolling("pre", f"cell-{kind}", line, [Node("text", line, text=text.lstrip("\n"))])]

    def of(self, outputs: Iterable[Output], cell: Cell) -> list[Node]:
        return [node for output in outputs for node in self._nodes(output, cell)]
