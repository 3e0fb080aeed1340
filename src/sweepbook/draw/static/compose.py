"""A print figure: one state's panels, or a strip of several states, at an exact width.

Rows are laid from the top down and the height follows. Lengths are in points, from the top left corner.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, ScaledTranslation

from sweepbook.draw import theme
from sweepbook.draw.box import Box
from sweepbook.draw.geometry import color_bar
from sweepbook.draw.scene import Scene
from sweepbook.draw.static import grey
from sweepbook.draw.static.frame import BAR_GAP, BAR_WIDTH, PAD, Sides, foot, names_height, sides
from sweepbook.draw.static.lettering import Type, family_of, set_formulas
from sweepbook.draw.static.mathtext import with_macros
from sweepbook.draw.static.pen import Bitmap, Pen
from sweepbook.draw.static.plot import HEADROOM, Keys, legend, paste, plot, set_scale, set_ticks
from sweepbook.draw.static.sheet import Sheet, settled
from sweepbook.draw.static.whole_figures import draw_figures
from sweepbook.draw.theme import SMALLEST_TYPE

EDGE, GUTTER = 2.0, 12.0
NARROWEST_PANEL, NARROWEST_IN_STRIP = 135.0, 96.0
COLORS = {**theme.LIGHT, "paper": "#ffffff", "muted": "#41454c"}


class StateFigure(NamedTuple):
    """An illustration in one state, with the words that head it in a strip and those that describe it."""

    heading: str
    scenes: Sequence[Scene]
    alt: str = ""


@dataclass(frozen=True)
class PrintOptions:
    """The width is in points."""

    width: float
    dpi: float = 300
    grey: bool = False
    macros: Mapping[str, str] = field(default_factory=dict)


class _Cell(NamedTuple):
    """`x` and `room` are the span that its title and legend may take; `left` is that of its box.

    Slanted names under the box may start as far as `reach` to the left of it.
    """

    scene: Scene
    pen: Pen
    sides: Sides
    x: float
    room: float
    left: float
    reach: float


class _Composer:
    def __init__(self, options: PrintOptions, columns: int) -> None:
        self.options = options
        self.span = options.width - 2 * EDGE
        self.cell = (self.span - GUTTER * (columns - 1)) / columns
        size = max(min(SMALLEST_TYPE + (self.cell - 120) / 80, 9), self.cell / 55, SMALLEST_TYPE)
        self.type, self.bold = Type(round(size, 1)), Type(round(size + 0.5, 1), 600)
        self.unit = size / 15
        self.colors = grey.COLORS if options.grey else COLORS
        self.sheet = Sheet(figsize=(options.width / 72, 1), dpi=options.dpi, facecolor="white")
        self.sheet.faults = []
        FigureCanvasAgg(self.sheet)
        top = ScaledTranslation(0, 1, self.sheet.transFigure)  # type: ignore[arg-type]
        self.page = Affine2D().scale(1 / 72, -1 / 72) + self.sheet.dpi_scale_trans + top
        self.boxes: dict[Axes, tuple[float, float, float, float]] = {}
        self.y = EDGE

    def headings(self, headings: Sequence[str], cells: Sequence[_Cell]) -> None:
        texts = [self.bold.wrap(text, cell.room) for text, cell in zip(headings, cells, strict=True)]
        rule = self.y + max(map(self.bold.height, texts)) + 2
        for text, cell in zip(texts, cells, strict=True):
            style: dict[str, Any] = {"transform": self.page, "color": self.colors["ink"]}
            self.sheet.text(cell.x, rule - 2, text, va="bottom", **style, **self.bold.style(text))
            self.sheet.add_artist(Line2D([cell.x, cell.x + cell.room], [rule, rule], linewidth=0.5, **style))
        self.y = rule + 2 * PAD

    def cells(self, scenes: Sequence[Scene], strip: bool) -> list[_Cell]:
        """Boxes of one height, unless they have a shape. Those of a strip have one width too."""
        height = min(0.72 * self.cell, 0.3 * self.cell + 9 * self.type.size)
        if all(scene.layout.equal for scene in scenes):
            height = min(0.8 * self.cell, 1.4 * height)
        height = max(height, *(names_height(scene.layout.y, self.type, self.cell) for scene in scenes))
        heights = [
            max(self.cell / aspect - 3 * self.type.size, 4 * self.type.size) if aspect else height
            for aspect in (scene.layout.aspect for scene in scenes)
        ]
        around = [
            sides(s.layout, s.color_label, self.type, self.cell, h)
            for s, h in zip(scenes, heights, strict=True)
        ]
        if strip and len({(s.layout.y, s.layout.z) for s in scenes}) == 1 and scenes[0].figures is None:
            around = [each.shared(n == 0, n == len(scenes) - 1) for n, each in enumerate(around)]
        margins = [each.left + each.right for each in around]
        spare = len(scenes) * self.cell - sum(margins)
        x, cells = EDGE, list[_Cell]()
        for scene, each, margin, height in zip(scenes, around, margins, heights, strict=True):
            width = max(spare / len(scenes) if strip else self.cell - margin, 10)
            box = Box.within(scene.layout, width / self.unit, height / self.unit)
            if box.height * self.unit < height - 1:
                each = each.refitted(scene.layout, self.type, self.cell, box.height * self.unit)
            maps = grey.COLORMAPS if self.options.grey else theme.COLORMAPS
            pen = Pen(
                box,
                self.unit,
                self.unit * min(self.options.dpi, 600) / 72,
                True,
                self.options.grey,
                self.colors,
                maps,
            )
            left = x + each.left + (width - box.width * self.unit) / 2
            # Names that slant alike can pass under their neighbour's without touching them.
            reach = cells[0].reach if strip and cells and scene.layout.x == scenes[0].layout.x else left - x
            cells.append(_Cell(scene, pen, each, x, width + margin, left, reach))
            x += width + margin + GUTTER
        return cells

    def row(self, cells: Sequence[_Cell], strip: bool) -> None:
        plots = [self.sheet.add_axes((0, 0, 1, 1)) for _ in cells]
        keys = [
            {} if cell.scene.figures is not None else plot(axes, cell.pen, cell.scene, self.type)
            for axes, cell in zip(plots, cells, strict=True)
        ]
        whole = [cells[0]._replace(room=self.span)]
        titled = whole if strip and len({cell.scene.words.title for cell in cells}) == 1 else cells
        self.y += max(self._title(*pair, strip) for pair in zip(plots, titled, strict=False))
        looks = [(label, look) for cell in cells for label, look in _swatches(cell.scene).items()]
        if (
            strip
            and len(set(looks)) == len(dict(looks))
            and len({look for _, look in looks}) == len(dict(looks))
        ):
            merged = {label: swatch for each in keys for label, swatch in each.items()}
            self.y += self._legend(plots[0], whole[0], merged)
        else:
            # In equal rooms, the legends of a strip break into the same rows.
            least = min(cell.room for cell in cells)
            self.y += max(map(self._legend, plots, [cell._replace(room=least) for cell in cells], keys))
        self.y += HEADROOM * self.type.size
        self.y = GUTTER + max(
            (self._frame if cell.scene.figures is None else self._figures)(axes, cell)
            for axes, cell in zip(plots, cells, strict=True)
        )

    def _title(self, axes: Axes, cell: _Cell, strip: bool) -> float:
        type = Type(self.bold.size) if strip else self.bold
        if not (text := type.wrap(cell.scene.words.title, cell.room)):
            return 0
        title = axes.set_title(text, y=1, ha="left", va="top", color=self.colors["ink"], **type.style(text))
        title.set(transform=self.page, position=(cell.x, self.y))
        return type.height(text) + PAD

    def _legend(self, axes: Axes, cell: _Cell, keys: Keys) -> float:
        if not keys:
            return 0
        made = legend(axes, keys, self.type, cell.room, self.colors["ink"])
        made.set_bbox_to_anchor((cell.x, self.y), self.page)
        return made.get_window_extent().height * 72 / self.options.dpi + 1

    def _frame(self, axes: Axes, cell: _Cell) -> float:
        """Place the box and write around it. Returns where its words end."""
        type, color, each = self.type, self.colors["muted"], cell.sides
        width, height = cell.pen.box.width * self.unit, cell.pen.box.height * self.unit
        tallest = max(height, type.width(each.y_label), type.width(each.z_label))
        top, middle = self.y + (tallest - height) / 2, self.y + tallest / 2
        self.boxes[axes] = (cell.left, top, width, height)
        under = foot(cell.scene.layout.x, type, width, cell.room - each.left - each.right, cell.reach)
        set_ticks(axes.xaxis, under.ticks, type, color, under.slant)
        set_ticks(axes.yaxis, each.y_ticks, type, color)
        for axis, ticks in ((cell.scene.layout.x, under.ticks), (cell.scene.layout.y, each.y_ticks)):
            if axis.categories and len(ticks) < len(axis.ticks):
                self.sheet.faults.append(
                    f"only {len(ticks)} of {len(axis.categories)} categories have room for their names. "
                    "Use a wider figure, fewer states in a strip, or shorter names."
                )
        bottom = top + height + under.depth
        axes.set_xlabel(under.label, color=color, **type.style(under.label))
        axes.xaxis.set_label_coords(cell.left + width / 2, bottom + 2, self.page)
        axes.set_ylabel(each.y_label, color=color, va="top", **type.style(each.y_label))
        axes.yaxis.set_label_coords(cell.left - each.left, middle, self.page)
        if each.z_ticks and (z := cell.scene.layout.z):
            bar = self.sheet.add_axes((0, 0, 1, 1), frame_on=False, xticks=[])
            set_scale(bar, "y", z)
            self.boxes[bar] = (cell.left + width + BAR_GAP, top, BAR_WIDTH, height)
            paste(bar, Bitmap(color_bar(cell.scene.layout, cell.pen.stops, 256)))
            bar.yaxis.tick_right()
            set_ticks(bar.yaxis, each.z_ticks, type, color)
            bar.set_ylabel(each.z_label, color=color, **type.style(each.z_label))
            bar.yaxis.set_label_coords(cell.left + width + each.right, middle, self.page)
        return max(bottom + (type.height(under.label) + 2 if under.label else 0), self.y + tallest)

    def _figures(self, axes: Axes, cell: _Cell) -> float:
        """Place a panel's whole figures. Returns where they end."""
        scene, options = cell.scene, self.options
        height, faults = draw_figures(
            axes, scene.figures or (), cell.room, dpi=options.dpi, grey=options.grey, alt=scene.words.alt
        )
        self.sheet.faults += faults
        self.boxes[axes] = (cell.x, self.y, cell.room, height)
        return self.y + height

    def finished(self) -> Sheet:
        width, height = self.options.width, math.ceil(self.y - GUTTER + EDGE)
        self.sheet.set_size_inches(width / 72, height / 72)
        for axes, (left, top, across, down) in self.boxes.items():
            axes.set_position((left / width, 1 - (top + down) / height, across / width, down / height))
        texts = list(dict.fromkeys(self.sheet.findobj(Text)))
        letters = {letter for text in texts for letter in text.get_text()}
        for formula in dict.fromkeys(formula for text in texts for formula in set_formulas(text)):
            self.sheet.faults.append(
                f"matplotlib cannot set the formula '{formula}', so it is printed as typed."
            )
        if missing := sorted(letter for letter in letters if not family_of(letter)):
            self.sheet.faults.append(f"no font here has {' '.join(missing)}. Install one that does.")
        return self.sheet


def _swatches(scene: Scene) -> dict[str, tuple[str, str, str]]:
    pairs = zip(scene.words.labels, scene.layout.marks, strict=True)
    return {label: (style.kind, style.color, style.pattern) for label, style in pairs if label}


def _columns(count: int, width: float, narrowest: float) -> int:
    """As many as fit, spread evenly over the rows that they need."""
    most = max(int((width + GUTTER) // (narrowest + GUTTER)), 1)
    return math.ceil(count / math.ceil(count / most))


def draw_sheet(states: Sequence[StateFigure], options: PrintOptions) -> Sheet:
    """One state's panels side by side; or of several, a column for each state and a row for each panel."""
    written_out = partial(with_macros, macros=options.macros)
    described = (
        [replace(s, words=s.words._replace(alt=s.words.alt or m.alt)).reworded(written_out) for s in m.scenes]
        for m in states
    )
    panels = [list(scenes) for scenes in zip(*described, strict=True)]
    if options.grey:
        panels = [grey.in_grey(scenes) for scenes in panels]
    strip = len(states) > 1
    rows = panels if strip else [[scenes[0] for scenes in panels]]
    count = len(rows[0])
    columns = _columns(count, options.width, NARROWEST_IN_STRIP if strip else NARROWEST_PANEL)
    if not strip and count == 4:
        columns = min(columns, 2)
    if not strip and any(scene.figures is not None for scene in rows[0]):
        columns = 1
    with settled():
        composer = _Composer(options, columns)
        for start in range(0, count, columns):
            for number, scenes in enumerate(rows):
                cells = composer.cells(scenes[start : start + columns], strip)
                if strip and number == 0:
                    composer.headings(
                        [written_out(state.heading) for state in states[start : start + columns]], cells
                    )
                composer.row(cells, strip)
        return composer.finished()
