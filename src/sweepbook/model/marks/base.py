"""What all marks share, and what a kind of mark may say about itself.

A mark copies its numbers into bytes when it is made. A model may therefore reuse its arrays, and a sweep
can recognise a repeated array by its hash.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from struct import Struct
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from sweepbook.errors import BookError
from sweepbook.model.arrays import ArraySpec, read_numbers
from sweepbook.model.scales import Floats
from sweepbook.model.shapes import Shape
from sweepbook.model.styles import Style, amount, choice, color_of

KINDS: dict[str, type["Mark"]] = {}
"""Each kind's class, by the name that a style and a regression table give it."""
LARGEST_SIZE = 500

_FLOAT, _ONE_NUMBER = np.dtype(float), Struct("d")

Arrays = Mapping[str, Floats]


class Inputs(NamedTuple):
    """What `Mark.compute` works from. All that lies on x or y is in drawn coordinates.

    `group` has the style and arrays of each mark that shares its slots, this one included. `ends` has the
    ends of each axis that its arrays lie on.
    """

    style: Style
    arrays: Arrays
    group: Sequence[tuple[Style, Arrays]]
    ends: Mapping[str, tuple[float, float]]


class ZRange(NamedTuple):
    """The ends of the axis that a mark's z lies on, and round numbers between them."""

    low: float
    high: float
    levels: tuple[float, ...]


class Mark:
    """Data to draw. Its arrays can be read back by name: `line.y`.

    A kind of mark is a subclass. It needs a constructor, `DEFAULT` and `shapes`; the rest is optional.
    """

    __slots__ = ("data", "label", "style", "texts")

    DEFAULT: ClassVar[Style]
    """Its kind and arrays, and its looks unless told. With no colour it takes the next free one."""
    PATTERNS: ClassVar[tuple[str, ...]] = ()
    """The dashes, symbols or hatches that it can have."""
    SAMPLE: ClassVar[Mapping[str, Sequence[float]]] = {}
    """Arrays on which its shapes make its swatch in a legend, whose axes run from 0 to 1."""
    PADDING: ClassVar[tuple[float, float] | None] = (0, 0.05)
    """The room that it wants around it on x and y, as shares of its extent. None forbids any."""
    LAYER: ClassVar[int] = 3
    """Marks of a lower layer lie behind. In one layer they lie in the order given."""
    HOVER: ClassVar[str] = ""
    """What the pointer picks: the nearest "point", the "cell" of a grid, or a "bar" (`left`, `right`)."""
    ORDERED: ClassVar[bool] = False
    """Whether the order of its points matters, so that a grid of them has no meaning."""
    FROM_ZERO: ClassVar[bool] = False
    """Whether it stands on y = 0, so that the axis reaches there and needs no room beyond."""
    READS: ClassVar[tuple[str, ...]] = ()
    """The arrays that `compute` needs. It runs once for each distinct set of them, so name few."""
    SHARES_SLOTS: ClassVar[bool] = False
    """Whether `compute` also needs those arrays of the panel's other marks of this kind."""

    def __init_subclass__(cls) -> None:
        if "DEFAULT" in vars(cls):
            KINDS[cls.DEFAULT.kind] = cls

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        """What it is drawn as, from the back to the front. The style has nothing left open."""
        raise NotImplementedError

    @classmethod
    def swatch(cls, style: Style) -> tuple[Shape, ...]:
        """The shapes that are drawn on `SAMPLE`."""
        return cls.shapes(style)

    @classmethod
    def computed(cls, style: Style) -> tuple[ArraySpec, ...]:
        """The further arrays that its shapes name, which `compute` makes."""
        return ()

    @classmethod
    def compute(cls, inputs: Inputs) -> Sequence[Floats]:
        return ()

    @classmethod
    def extent(cls, array: str, low: Floats, high: Floats, count: Floats) -> tuple[Floats, Floats]:
        """How far it reaches along an array's axis, given that array's range and length in each state."""
        return low, high

    @classmethod
    def axis_hints(cls, style: Style) -> frozenset[str]:
        """What it asks of a panel that does not say: "equal", "y_reversed", "no_color_bar"."""
        return frozenset()

    @classmethod
    def settled(cls, style: Style, z: ZRange) -> Style:
        """The style with all that depends on the range of z filled in."""
        return style

    @classmethod
    def in_words(cls, label: str, arrays: Arrays, names: Sequence[str]) -> str:
        """Its numbers read aloud, for alt text, if they are few. `names` are the x axis's categories."""
        return ""

    @classmethod
    def styled(
        cls, color: object = None, pattern: object = None, size: object = 0, opacity: object = None
    ) -> Style:
        """Its style as the author gave it, checked."""
        try:
            return _cached_style(cls, color, pattern, size, opacity)
        except TypeError:  # An argument cannot be hashed, and is about to be refused.
            return _style(cls, color, pattern, size, opacity)

    def __init__(self, style: Style, label: object, given: tuple[Any, ...]) -> None:
        # Most marks are given flat arrays of floats, all of one length, which need no reading.
        data = []
        for item in given:
            if type(item) is np.ndarray and item.dtype is _FLOAT and item.ndim == 1:
                data.append(item.tobytes())
            elif isinstance(item, (float, int)):
                data.append(_ONE_NUMBER.pack(item))
        if len(data) < len(given) or len(set(map(len, data))) > 1:
            style, arrays = self._read(style, given)
            data = [array.tobytes() for array in self._aligned(arrays)]
        self._keep(style, label, data)

    def _keep(self, style: Style, label: object, data: Sequence[bytes]) -> None:
        self.style: Style = style
        self.label = "" if label is None else str(label)
        self.texts: tuple[str, ...] = ()
        self.data: tuple[bytes, ...] = tuple(data)

    def _read(self, style: Style, given: Sequence[Any]) -> tuple[Style, dict[str, Floats]]:
        """The arrays as floats by name, and the style with their categories and units."""
        mark, specs = type(self).__name__, style.arrays
        read = [read_numbers(data, f"{mark}'s {spec.name}") for spec, data in zip(specs, given, strict=True)]
        if any(each.categories for each in read):
            style = style._replace(categories=tuple(each.categories for each in read))
        if any(each.unit for each in read):
            pairs = zip(specs, read, strict=True)
            style = style._replace(arrays=tuple(spec._replace(unit=each.unit) for spec, each in pairs))
        for spec, each in zip(specs, read, strict=True):
            if each.categories and spec.axis not in ("x", "y") and spec.name != "color":
                raise BookError(f"{mark}'s {spec.name} must be numbers, but holds '{each.categories[0]}'.")
        return style, {spec.name: each.array for spec, each in zip(specs, read, strict=True)}

    def _aligned(self, arrays: Arrays) -> Sequence[Floats]:
        """The arrays flat and at one length; a single number stands for that number throughout."""
        mark = type(self).__name__
        grids = [name for name, array in arrays.items() if array.ndim > 1 and array.size not in array.shape]
        if grids and self.ORDERED:
            raise BookError(
                f"{mark}'s {grids[0]} has shape {arrays[grids[0]].shape}. Give each row a {mark} of its own."
            )
        if grids:
            try:
                return [array.ravel() for array in np.broadcast_arrays(*arrays.values())]
            except ValueError:
                shapes = " and ".join(f"{name} {array.shape}" for name, array in arrays.items() if array.ndim)
                raise BookError(f"{mark}'s arrays must have one shape, but these are {shapes}.") from None
        lengths = {name: array.size for name, array in arrays.items() if array.ndim}
        if len(set(lengths.values())) > 1:
            sizes = " and ".join(f"{name} has {length}" for name, length in lengths.items())
            raise BookError(f"{mark}'s arrays must have the same length, but {sizes} values.")
        length = next(iter(lengths.values()), 1)
        return [array.ravel() if array.ndim else array.repeat(length) for array in arrays.values()]

    def __getattr__(self, name: str) -> Floats:
        for index, spec in enumerate(() if name in Mark.__slots__ else self.style.arrays):
            if spec.name == name:
                return np.frombuffer(self.data[index], spec.dtype)
        raise AttributeError(f"{type(self).__name__} has no '{name}'")


def _style(kind: type[Mark], color: object, pattern: object, size: object, opacity: object) -> Style:
    return Style(
        kind.DEFAULT.kind,
        kind.DEFAULT.arrays,
        color_of(color),
        choice("style", pattern, kind.PATTERNS),
        amount(f"{kind.__name__}'s width or size", size, LARGEST_SIZE),
        None if opacity is None else amount("opacity", opacity, 1),
    )


_cached_style: Callable[..., Style] = lru_cache(maxsize=1024)(_style)


def on_axes(keep: Literal["curve", "each"] = "curve", **axes: str) -> tuple[ArraySpec, ...]:
    """Arrays by name, each with the axis that it lies on."""
    return tuple(ArraySpec(name, axis, keep) for name, axis in axes.items())


def sample(**arrays: Sequence[float]) -> Mapping[str, Sequence[float]]:
    """Arrays by name, for `Mark.SAMPLE`."""
    return arrays


def with_cells(low: Floats, high: Floats, count: Floats) -> tuple[Floats, Floats]:
    """The extent of evenly spaced cells, from that of their centres."""
    with np.errstate(all="ignore"):
        half = np.where(count > 1, (high - low) / (count - 1), 1) / 2
    return low - half, high + half
