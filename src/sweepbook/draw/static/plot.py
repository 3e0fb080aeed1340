"""One scene on a matplotlib Axes, in data units, with its ticks, its words and its legend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.legend import Legend
from matplotlib.legend_handler import HandlerBase
from matplotlib.patheffects import Stroke
from matplotlib.text import Annotation
from matplotlib.ticker import FixedFormatter, FixedLocator, NullLocator
from matplotlib.transforms import Affine2D, Bbox

from sweepbook.draw import theme
from sweepbook.draw.box import Box
from sweepbook.draw.geometry import SWATCH_LAYOUT, sample_of
from sweepbook.draw.labels import has_tex
from sweepbook.draw.scene import Axis, Scene
from sweepbook.draw.static.frame import PAD, Ticks, lift
from sweepbook.draw.static.lettering import Type
from sweepbook.draw.static.mathtext import mathtext
from sweepbook.draw.static.pen import Bitmap, Label, Pen
from sweepbook.draw.theme import SMALLEST_TYPE
from sweepbook.model.shapes import Shape
from sweepbook.model.styles import Style

# The clear space over a box, in ems.
HEADROOM = 0.7
# The way, across and up, from a point to the words that are anchored to it.
SIDES = {"above": (0, 1), "below": (0, -1), "left": (-1, 0), "right": (1, 0), "centre": (0, 0)}


@dataclass(frozen=True)
class Swatch:
    """A mark's sign in a legend."""

    pen: Pen
    shapes: tuple[Shape, ...]
    mark: Style


Keys = dict[str, tuple[Swatch, ...]]
"""Each label in a legend, with the swatches of the marks that have it."""


def set_ticks(axis: XAxis | YAxis, ticks: Ticks, type: Type, color: str, slant: int = 0) -> None:
    axis.set_minor_locator(NullLocator())
    axis.set_major_locator(FixedLocator([place for place, _ in ticks]))
    axis.set_major_formatter(FixedFormatter([mathtext(t).text if has_tex(t) else t for _, t in ticks]))
    pad = PAD + lift(ticks, type, slant)
    axis.set_tick_params(length=0, tick1On=False, tick2On=False, pad=pad, labelcolor=color)
    for tick, (_, text) in zip(axis.get_major_ticks(len(ticks)), ticks, strict=True):
        label = tick.label1 if tick.label1.get_visible() else tick.label2
        label.set_fontproperties(type.font(text))
        label.set_text(text)
        if slant:
            label.set(rotation=slant, rotation_mode="anchor", ha="right", va="center")


def paste(axes: Axes, bitmap: Bitmap) -> None:
    limits = axes.get_xlim(), axes.get_ylim()
    axes.imshow(
        bitmap.pixels,
        extent=bitmap.extent,
        transform=axes.transAxes,
        origin="upper",
        aspect="auto",
        interpolation="none",
        alpha=None if bitmap.opacity == 1 else bitmap.opacity,
        zorder=1,
    )
    axes.set(xlim=limits[0], ylim=limits[1])


def set_scale(axes: Axes, name: str, axis: Axis) -> None:
    """Give x or y the scale and the ends of one of our axes."""
    scale = axes.set_xscale if name == "x" else axes.set_yscale
    if axis.scale.kind == "log":
        scale("log")
    elif axis.scale.kind == "symlog":
        scale("function", functions=(axis.scale.forward, axis.scale.inverse))
    axes.set(**{f"{name}lim": (axis.high, axis.low) if axis.reversed else (axis.low, axis.high)})


class _Haloed(Annotation):
    """Words that clear the lines behind them. A path effect alone would turn the text into outlines."""

    def draw(self, renderer: RendererBase) -> None:
        for effects in ([Stroke(linewidth=1.8, foreground="white")], []):
            self.set_path_effects(list(effects))
            super().draw(renderer)


def _write(axes: Axes, pen: Pen, labels: list[Label], type: Type) -> None:
    """Set each label by its point, moved as little as keeps it in the box and clear of the others."""
    width, height = pen.box.width * pen.unit, pen.box.height * pen.unit + HEADROOM * type.size
    taken: list[Bbox] = []
    for label in sorted(labels, key=lambda label: label.shape.small):
        face = Type(max(type.size - 1, SMALLEST_TYPE)) if label.shape.small else type
        text = face.wrap(label.text, width - 2)
        size = np.array([face.width(text) + 2, face.height(text)])
        point = np.array([label.x, label.y]) * pen.unit
        wanted = point + np.array(SIDES[label.shape.anchor]) * (size / 2 + (2, 1))
        shifts = [0] if label.shape.small else [0, 1, -1, 2, -2, 3, -3]
        centres = [np.clip(wanted + (0, n * size[1]), size / 2, (width, height) - size / 2) for n in shifts]  # noqa: RUF005
        spots = [Bbox(np.array([centre - size / 2, centre + size / 2])).padded(-0.1) for centre in centres]
        free = next((spot for spot in spots if not spot.count_overlaps(taken)), None)
        if free is None and label.shape.small:
            continue
        taken.append(free or spots[0])
        made = (Annotation if label.shape.small else _Haloed)(
            text,
            tuple(pen.placed(np.array([[label.x, label.y]]))[0]),
            tuple(taken[-1].get_points().mean(axis=0) - point),
            textcoords="offset points",
            annotation_clip=False,
            ha="center",
            va="center",
            color=pen.color(label.shape.color),
            alpha=label.shape.opacity,
            clip_on=False,
            **face.style(text),
        )
        if label.shape.small:
            # A halo would let the contour show between the digits.
            made.set_bbox({"boxstyle": "round,pad=0.12", "facecolor": pen.colors["paper"], "linewidth": 0})
        axes.add_artist(made)


def plot(axes: Axes, pen: Pen, scene: Scene, type: Type) -> Keys:
    """Draw the scene's marks, grid and axis lines."""
    names: tuple[Literal["x", "y"], ...] = ("x", "y")
    for name, axis in zip(names, (scene.layout.x, scene.layout.y), strict=True):
        set_scale(axes, name, axis)
        if not axis.categories:
            axes.grid(axis=name, color=pen.colors["grid"], linewidth=0.9 * pen.unit)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set(color=pen.colors["grey"], linewidth=pen.unit, zorder=1.5)

    labels: list[Label] = []
    layout, words = scene.layout, scene.words
    for number in layout.order:
        arrays = scene.named(number)
        for shape in layout.shapes[number]:
            for piece in pen.draw(shape, arrays, words.texts[number], axes.transData):
                if isinstance(piece, Label):
                    labels.append(piece)
                elif isinstance(piece, Bitmap):
                    paste(axes, piece)
                else:
                    piece.set(zorder=2, label=words.labels[number], snap=False)
                    axes.add_artist(piece)
    _write(axes, pen, labels, type)

    keys: Keys = {}
    for number, label in enumerate(words.labels):
        if label and (shapes := layout.swatch(number)):
            keys[label] = (*keys.get(label, ()), Swatch(pen, shapes, layout.marks[number]))
    return keys


class _SwatchHandler(HandlerBase):
    """Draws a label's swatches, one over another, in the room that a legend has for them."""

    def legend_artist(self, legend: Legend, orig_handle: Any, fontsize: float, handlebox: Any) -> Artist:
        unit = orig_handle[0].pen.unit
        box = Box(SWATCH_LAYOUT, handlebox.width / unit, theme.SWATCH_HEIGHT)
        lift = (handlebox.height - box.height * unit) / 2 - handlebox.ydescent
        place = Affine2D().scale(unit).translate(0, lift) + handlebox.get_transform()
        artists = [
            piece
            for swatch in orig_handle
            for shape in swatch.shapes
            for piece in replace(swatch.pen, box=box, in_data=False).draw(
                shape, sample_of(swatch.mark), (), place
            )
            if isinstance(piece, Artist)
        ]
        for artist in artists:
            artist.set_figure(legend.figure)
            handlebox.add_artist(artist)
        return artists[0]


def legend(axes: Axes, keys: Keys, type: Type, room: float, color: str) -> Legend:
    """A legend that reads across, in as many columns as fit."""
    swatch, gap, spacing = 2.4, 0.5, 1.3
    texts = [type.wrap(label, room - (swatch + gap) * type.size) for label in keys]
    widths = [type.width(text) + (swatch + gap + spacing) * type.size for text in texts]

    def fits(columns: int) -> bool:
        return sum(max(widths[column::columns]) for column in range(columns)) <= room + spacing * type.size

    columns = next((columns for columns in range(len(texts), 1, -1) if fits(columns)), 1)
    even = math.ceil(len(texts) / math.ceil(len(texts) / columns))
    columns = even if fits(even) else columns
    order: Sequence[int] = sorted(range(len(texts)), key=lambda number: number % columns)
    handles: list[Any] = list(keys.values())
    made = axes.legend(
        [handles[number] for number in order],
        [texts[number] for number in order],
        handler_map={tuple: _SwatchHandler()},
        loc="upper left",
        ncols=columns,
        prop=type.font(""),
        labelcolor=color,
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        labelspacing=0.25,
        handlelength=swatch,
        handletextpad=gap,
        columnspacing=spacing,
    )
    for text in made.get_texts():
        text.set(**type.style(text.get_text()))
    return made
