"""A panel with nothing left to decide. Every painter draws exactly this."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sweepbook.draw import theme
from sweepbook.model.captured import StoredFigure
from sweepbook.model.marks import KINDS
from sweepbook.model.marks.base import ZRange
from sweepbook.model.scales import Floats, Scale
from sweepbook.model.shapes import Path, Raster, Shape, Symbols, on_color_axis
from sweepbook.model.styles import Style
from sweepbook.model.views import Words

FAR = 1e150


class Axis(NamedTuple):
    """Ends and ticks are in data units. Categories stand at 0, 1, 2, … on a linear scale."""

    label: str
    scale: Scale
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]
    categories: tuple[str, ...] = ()
    reversed: bool = False
    unit: str = ""

    @property
    def ends(self) -> tuple[float, float]:
        """Its left and right end, or its foot and its top, in drawn coordinates."""
        low, high = self.low, self.high
        if self.scale.kind != "linear":
            low, high = self.scale.forward([low, high]).tolist()
        return (high, low) if self.reversed else (low, high)

    def share(self, data: ArrayLike) -> Floats:
        """How far along the axis each number lies, from 0 to 1. What has no place on it is NaN."""
        (start, end), drawn = self.ends, self.scale.forward(data)
        with np.errstate(all="ignore"):
            return np.where(np.isfinite(drawn), np.clip((drawn - start) / (end - start), -FAR, FAR), np.nan)

    def at(self, shares: Floats) -> Floats:
        """The numbers that lie so far along it."""
        start, end = self.ends
        return self.scale.inverse(start + shares * (end - start))

    def ticks_along(self, length: float) -> list[tuple[float, str]]:
        """Each tick's distance along an axis of this length, and its text."""
        places = self.share([place for place, _ in self.ticks]) * length
        return [(place, text) for place, (_, text) in zip(places.tolist(), self.ticks, strict=True)]


UNIT_AXIS = Axis("", Scale(), 0, 1, ())
"""The axis of a swatch, and what stands for one that does not matter."""


class ColorBar(NamedTuple):
    """A panel's colour axis and colour map. Its heading is the label of the mark numbered `mark`."""

    axis: Axis
    colormap: str
    mark: int
    shown: bool


def _halo(shape: Shape) -> Shape | None:
    """A wider, pale stroke to lay under a stroked shape."""
    if isinstance(shape, Path) and shape.width:
        return shape._replace(color="paper", width=shape.width + theme.HALO, dash="solid")
    if isinstance(shape, Symbols) and shape.symbol in theme.STROKED_SYMBOLS:
        return shape._replace(color="paper", width=shape.width + theme.HALO, colors="")
    return None


def _edged(shape: Shape) -> Shape:
    return shape._replace(edge="paper") if isinstance(shape, Symbols) and not shape.tail else shape


def _is_backdrop(shape: Shape) -> bool:
    return shape.opacity > 0.5 and (
        isinstance(shape, Raster) or (isinstance(shape, Path) and bool(shape.band))
    )


@lru_cache(maxsize=256)
def _shapes(marks: tuple[Style, ...]) -> tuple[tuple[Shape, ...], ...]:
    shapes = [KINDS[mark.kind].shapes(mark) for mark in marks]
    if any(_is_backdrop(shape) for own in shapes for shape in own):
        # No one colour stands out from both ends of a colour map, so what lies over one gets a pale edge.
        return tuple((*filter(None, map(_halo, own)), *map(_edged, own)) for own in shapes)
    if any(isinstance(shape, Path) and shape.fill and shape.opacity > 0.5 for own in shapes for shape in own):
        return tuple(tuple(map(_edged, own)) for own in shapes)
    return tuple(shapes)


@lru_cache(maxsize=256)
def uses_color_axis(mark: Style) -> bool:
    kind = KINDS[mark.kind]
    return any(map(on_color_axis, kind.shapes(kind.settled(mark, ZRange(0, 1, ())))))


class Layout(NamedTuple):
    """A panel's axes, and its marks with every colour, pattern and size filled in."""

    x: Axis
    y: Axis
    colors: ColorBar | None
    equal: bool
    marks: tuple[Style, ...]
    aspect: float = 0

    @property
    def z(self) -> Axis | None:
        """The colour axis, if the panel shows a bar for it."""
        return self.colors.axis if self.colors and self.colors.shown else None

    @property
    def shapes(self) -> tuple[tuple[Shape, ...], ...]:
        """Each mark's shapes."""
        return _shapes(self.marks)

    @property
    def order(self) -> list[int]:
        """The numbers of the marks, from the back to the front."""
        return sorted(range(len(self.marks)), key=lambda number: KINDS[self.marks[number].kind].LAYER)

    def curves(self) -> list[tuple[int, Path]]:
        """The stroked paths that run from point to point, each with the number of its mark."""
        return [
            (number, shape)
            for number, mark in enumerate(self.marks)
            for shape in KINDS[mark.kind].shapes(mark)
            if isinstance(shape, Path) and shape.width and shape.join == "along"
        ]

    def axis(self, name: str) -> Axis | None:
        """The axis that is called x or y."""
        return {"x": self.x, "y": self.y}.get(name)

    def places(self, mark: Style, array: int) -> list[int]:
        """Where the categories of a mark's array stand on their axis; empty if it holds numbers."""
        axis = self.axis(mark.arrays[array].axis)
        return list(map(axis.categories.index, mark.categories[array])) if axis and mark.categories else []

    def placed(self, mark: Style, array: int, numbers: Floats) -> Floats:
        """A mark's array with its categories as places on their axis."""
        if not (places := self.places(mark, array)):
            return numbers
        return np.array([*places, np.nan]).take(np.nan_to_num(numbers, nan=len(places)).astype(int))

    def swatch(self, number: int) -> tuple[Shape, ...]:
        """The shapes of a mark's sign in the legend. A mark that has the colour bar needs none."""
        mark = self.marks[number]
        if self.colors and self.colors.mark == number:
            return ()
        shapes = KINDS[mark.kind].swatch(mark)
        return tuple(s for s in shapes if isinstance(s, Symbols) or (isinstance(s, Path) and not s.band))


@dataclass(frozen=True, eq=False)
class Scene:
    """One panel in one state: its marks' arrays, or else the whole figures that it holds.

    `arrays[m]` holds the arrays that mark m was given, and `computed[m]` those that its kind made from them.
    They are flat and in data units, with NaN for a gap and with categories as places on the axis.
    """

    layout: Layout
    words: Words
    arrays: tuple[tuple[Floats, ...], ...]
    computed: tuple[tuple[Floats, ...], ...]
    figures: tuple[StoredFigure, ...] | None = None

    def named(self, number: int) -> dict[str, Floats]:
        """All the arrays of one mark, by the names that its shapes use."""
        mark = self.layout.marks[number]
        specs = (*mark.arrays, *KINDS[mark.kind].computed(mark))
        arrays = (*self.arrays[number], *self.computed[number])
        return {spec.name: array for spec, array in zip(specs, arrays, strict=True)}

    @property
    def color_label(self) -> str:
        return self.words.labels[self.layout.colors.mark] if self.layout.colors else ""

    def reworded(self, change: Callable[[str], str]) -> "Scene":
        """The scene with every text that it draws put through `change`."""

        def axis(own: Axis) -> Axis:
            ticks = tuple((place, change(text)) for place, text in own.ticks)
            return own._replace(label=change(own.label), ticks=ticks)

        title, alt, labels, texts = self.words
        changed = [tuple(map(change, own)) for own in (labels, *texts)]
        layout = self.layout._replace(x=axis(self.layout.x), y=axis(self.layout.y))
        return replace(self, layout=layout, words=Words(change(title), alt, changed[0], tuple(changed[1:])))

    def key(self) -> bytes:
        """Bytes that differ between any two scenes that are drawn differently, for a cache."""
        arrays = [array.tobytes() for mark in self.arrays for array in mark]
        return repr((self.layout, self.words, self.figures, list(map(len, arrays)))).encode() + b"".join(
            arrays
        )

    def in_words(self) -> list[str]:
        """The numbers of the marks that can read theirs aloud, and then the labels of the others."""
        read, labels = [], []
        for number, (mark, label) in enumerate(zip(self.layout.marks, self.words.labels, strict=True)):
            if words := KINDS[mark.kind].in_words(label, self.named(number), self.layout.x.categories):
                read.append(words)
            elif label:
                labels.append(label)
        return [*read, ", ".join(labels)]
