"""A notebook's page: each cell replaced by its code, its outputs and its illustrations."""

import ast
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, groupby
from urllib.parse import quote

from sweepbook.errors import BookError, Where
from sweepbook.model.grid import Grid
from sweepbook.model.illustrations import Illustration
from sweepbook.model.views import Panel, View
from sweepbook.model.whole_figure import Figures, capture
from sweepbook.notebooks.output_nodes import OutputNodes, element
from sweepbook.notebooks.outputs import Files, Output, from_stored, plotly_figure, tidied
from sweepbook.notebooks.process import Job
from sweepbook.notebooks.runner import Run
from sweepbook.prose.notebook import MADE_FOLDER, Cell
from sweepbook.prose.page import CONTENT, Page
from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.tidy import figure
from sweepbook.settings import Settings
from sweepbook.sweep.cache.fingerprints import digest
from sweepbook.sweep.column import Column, collapsed
from sweepbook.sweep.result import Sweep
from sweepbook.sweep.run import sweep

_PICTURES = ("figure", "image", "plotly", "widget")
_MADE = re.compile(rf"{MADE_FOLDER}/\w+(?:\.\w+)?")


def _slug(text: str) -> str:
    """Text as part of an id, which takes only ASCII letters. Where others are lost, a digest stands in."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    slug = re.sub(r"[^A-Za-z0-9_]+", "-", letters).strip("-_")
    is_whole = slug and all(c.isascii() for c in letters if c.isalnum())
    return slug if is_whole else f"{slug}-{digest(letters)[:6]}".lstrip("-")


def _unquoted(text: str) -> str:
    """A string within a sentence is shown without Python's quotes, and a number without numpy's type."""
    if found := re.fullmatch(r"np\.\w+\((.*)\)", text):
        text = found[1]
    try:
        return value if isinstance(value := ast.literal_eval(text), str) else text
    except (SyntaxError, ValueError):
        return text


class PageBuilder:
    """`ran` is None where the stored outputs are published. `taken` are the book's ids so far, in lower case.

    After `build`, `made` has the page's files by URL, and `sweeps` its illustrations by target.
    """

    def __init__(self, page: Page, settings: Settings, ran: tuple[Job, Run] | None, taken: set[str]) -> None:
        assert page.notebook
        self.page, self.notebook, self.taken = page, page.notebook, taken
        self.path = page.source.removeprefix(f"{CONTENT}/")
        self.nodes = OutputNodes(page, settings)
        self.made: Files = {}
        self.sweeps: dict[str, Sweep] = {}
        self.run = ran[1] if ran else None
        self._files: Files = dict(self.notebook.attachments)
        self._outputs: dict[Cell, list[Output]] = {}
        self.widget_ids: list[str] = []
        if ran:
            job, run = ran
            self._outputs = {
                cell: result.outputs for cell, result in zip(job.cells, run.result.cells, strict=True)
            }
            self._files |= run.result.files
            self.widget_ids = [self._new_id(job.cells[spec.cell], spec.name) for spec in run.result.widgets]

    def _new_id(self, cell: Cell, name: str) -> str:
        """The cell's label, or else the page's name and the function's, which other edits leave alone."""
        wanted = _slug(cell.options.label or f"{posixpath.splitext(self.path)[0]}-{name}")
        ids = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
        self.taken.add((id := next(id for id in ids if id.lower() not in self.taken)).lower())
        return id

    def _outputs_of(self, cell: Cell) -> list[Output]:
        if cell in self._outputs:
            return self._outputs[cell]
        try:
            return tidied(from_stored(cell.stored, self._files))
        except (AttributeError, KeyError, OSError, TypeError, ValueError):
            message = "This cell's stored output is damaged. Run the notebook again in Jupyter, and save it."
            raise BookError(message, Where(self.page.source, cell.line)) from None

    def _shown(self, outputs: Iterable[Output], cell: Cell) -> list[Node]:
        kept = [output for output in outputs if output.kind not in cell.options.removed_streams]
        return self.nodes.of(tidied(kept), cell)

    def _illustration(
        self, swept: Sweep, cell: Cell, caption: str, around: tuple[list[Node], list[Node]]
    ) -> Node:
        self.sweeps[target := f"notebook/{swept.id}:cell"] = swept
        line, alt = cell.line, cell.options.alt
        words = (
            [Node("paragraph", line, "p", children=self.page.parser.inline(caption, line))] if caption else []
        )
        picture = Node("block", line, "figure", attrs={"alt": alt} if alt else {}, children=words)
        children = [Node("block", line, "controls"), *around[0], picture, *around[1]]
        if not swept.panels:
            children.append(children.pop(children.index(picture)))
        # A label may hold signs that an id cannot.
        label = cell.options.label if _slug(cell.options.label) == swept.id != cell.options.label else ""
        options = {"code": "false"} | ({"label": label} if label else {})
        return Node("block", line, "illustration", target, options, children)

    def _widget(self, number: int, cell: Cell, caption: str) -> list[Node]:
        assert self.run
        spec, swept = self.run.result.widgets[number], self.run.swept.get(number)
        if not swept:
            waiting = [output for output in spec.outputs if output.kind != "plotly"]
            anchor = Node("target", cell.line, text=self.widget_ids[number])
            return [anchor, *self._shown([Output("word", "widget_coming"), *waiting], cell)]
        self._files |= swept.files
        grid = Grid(spec.controls)
        states = Column(swept.shown, collapsed(swept.codes.reshape(grid.shape)))

        def live(side: int) -> list[Node]:
            outputs = states.map(lambda shown: shown[side])
            nodes = Column([self._shown(each, cell) for each in outputs.pool], outputs.codes)
            return [Node("block", cell.line, "widget-output", data=nodes)] if any(nodes.pool) else []

        return [
            self._illustration(swept.sweep(self.widget_ids[number], grid), cell, caption, (live(0), live(1)))
        ]

    def _plotly(self, output: Output, cell: Cell, caption: str) -> Node:
        """Plotly's own tools work in an illustration that has no controls."""
        view = View(Panel(Figures([capture(plotly_figure(output))])))
        swept = sweep(Illustration(self._new_id(cell, "plot"), lambda: view, Grid(()), {}, ()))
        return self._illustration(swept, cell, caption, ([], []))

    def _output(self, cell: Cell) -> Iterator[Node]:
        options, outputs = cell.options, self._outputs_of(cell)
        captions, label = iter(options.captions), options.label
        if any(output.kind in ("widget", "plotly") for output in outputs):
            label = ""  # It is the illustration's id.
        for is_picture, group in groupby(outputs, key=lambda output: output.kind in _PICTURES):
            if not is_picture:
                nodes = self._shown(group, cell)
                if nodes and (options.table_caption or label.startswith("tbl-")):
                    nodes, label = [self._captioned(nodes, cell, options.table_caption, label, "table")], ""
                yield from nodes
                continue
            for output in group:
                caption = next(captions, "")
                if output.kind == "widget":
                    yield from self._widget(int(output.text), cell, caption)
                elif output.kind == "plotly":
                    yield self._plotly(output, cell, caption)
                elif caption or label.startswith("fig-"):
                    yield self._captioned(self._shown([output], cell), cell, caption, label, "figure")
                    label = ""
                else:
                    yield from self._shown([output], cell)
        # Prose may refer to a cell that has nothing to show, as when it was not run.
        if label and (caption := next(captions, "")):
            yield self._captioned([], cell, caption, label, "figure")
        elif label:
            yield Node("element", cell.line, "span", attrs={"id": label})

    def _captioned(self, nodes: list[Node], cell: Cell, caption: str, label: str, counter: str) -> Node:
        line = cell.line
        return figure(
            Node("group", line, children=nodes), Node("caption", line, text=caption), label, counter
        )

    def _fold(self, nodes: list[Node], cell: Cell, title: str) -> list[Node]:
        return [Node("block", cell.line, "fold", title, children=nodes)] if nodes else []

    def _cell(self, cell: Cell) -> list[Node]:
        options, words, nodes = cell.options, self.nodes.words, list[Node]()
        if options.publishes_input and cell.source:
            listing = Node("code", cell.line, self.notebook.language, cell.source + "\n")
            nodes = [element("div", "cell-input", cell.line, [listing])]
            if options.input == "hidden" and options.whole != "hidden":
                nodes = self._fold(nodes, cell, options.fold_title or words["cell_code"])
        shown = list(self._output(cell)) if options.publishes_output else []
        nodes += self._fold(shown, cell, words["cell_output"]) if options.output == "hidden" else shown
        return (
            self._fold(nodes, cell, options.fold_title or words["cell_whole"])
            if options.whole == "hidden"
            else nodes
        )

    def _expression(self, node: Node) -> list[Node]:
        """Its value, or its code if the page was not run."""
        if node.data not in self._outputs:
            return [Node("element", node.line, "code", children=node.children)]
        nodes = []
        for output in self._outputs[node.data]:
            if output.kind in ("text", "stdout"):
                nodes.append(Node("text", node.line, text=_unquoted(output.text)))
            elif output.kind in ("markdown", "latex", "html"):
                nodes += self.page.parser.inline(output.text.replace(r"\displaystyle ", ""), node.line)
        return nodes

    def _filled(self, node: Node) -> list[Node]:
        """The tree is copied, since the preview fills one manuscript more than once."""
        if isinstance(node.data, Cell):
            return self._expression(node) if node.data.inline else self._cell(node.data)
        return [replace(node, children=[part for child in node.children for part in self._filled(child)])]

    def _named_files(self, nodes: Iterable[Node]) -> Iterator[str]:
        for part in (part for node in nodes for part in node.walk()):
            if part.is_block("widget-output"):
                yield from self._named_files(node for state in part.data.pool for node in state)
            yield from _MADE.findall(" ".join([part.text, *part.attrs.values()]))

    def build(self) -> Page:
        (tree,) = self._filled(self.page.tree)
        # Only what the page shows is published, so that a removed output leaves no file behind.
        self.made = {url: self._files[url] for url in self._named_files([tree]) if url in self._files}
        if self.notebook.offered is not None:
            self.made[self.path] = self.notebook.offered
            words = [Node("text", 0, text=self.nodes.words["download_notebook"])]
            attrs = {"href": quote(posixpath.basename(self.path)), "download": ""}
            tree.children.append(
                element("p", "notebook-download", 0, [Node("link", 0, attrs=attrs, children=words)])
            )
        return self.page.with_tree(tree)
