"""The four shapes that every mark is made of. Painters know these, and no kind of mark.

A shape holds no numbers. It names the arrays of its mark that its points come from, so it is the same in
every state, and a line's points are the author's own arrays. Sizes are in pixels.
"""

from typing import Literal, NamedTuple

ZERO = "zero"
"""The name of an array that every mark has, and that is 0 throughout."""

Coordinate = str | float
"""The name of an array, or a place on the panel: 0 at the axis's low end and 1 at its high end."""
Point = tuple[Coordinate, Coordinate]


class Path(NamedTuple):
    """Points joined by straight lines: stroked if it has a `width`, and filled if it has a `fill`.

    Each row of the arrays gives all the `corners`, and NaN leaves a gap. `join` says how rows are joined:

    - "along": one line runs through the corners of every row in turn. A point between two gaps is a dot.
    - "apart": each row is a piece of its own.
    - "around": it runs along the first of two corners, and comes back along the second.

    `fill` is "plain" or a hatch. A `grounded` path runs to the foot of a log y axis where it reaches 0.
    With a `band`, its colour is the one that the colour axis has halfway between those two numbers.
    """

    corners: tuple[Point, ...]
    color: str
    join: Literal["along", "apart", "around"] = "along"
    width: float = 0
    dash: str = "solid"
    fill: str = ""
    opacity: float = 1
    grounded: bool = False
    band: tuple[float, float] | None = None


class Symbols(NamedTuple):
    """A symbol at each point, `size` across. One that is not filled has a stroke of this `width`,
    and one that is may have a thin `edge` of another colour.

    `sizes` and `colors` name arrays with an entry for each point. Colours are indices into `palette`, or
    without one numbers on the colour axis. With a `tail` the symbol points away from there, and is no longer
    than the way from it.
    """

    at: Point
    color: str
    symbol: str
    size: float
    width: float = 1.5
    opacity: float = 1
    sizes: str = ""
    colors: str = ""
    palette: tuple[str, ...] = ()
    tail: Point | None = None
    edge: str = ""


class Labels(NamedTuple):
    """Words beside each point, on the side `anchor`: its own `texts`, or else those of its mark."""

    at: Point
    color: str
    anchor: str = "centre"
    small: bool = False
    opacity: float = 1
    texts: tuple[str, ...] = ()


class Raster(NamedTuple):
    """Cells between rising edges. `columns` and `rows` say which entries of `values` each cell shows.

    The values are numbers on the colour axis, or with `rgb` three bytes for each cell.
    """

    values: str
    rgb: bool = False
    opacity: float = 1
    x_edges: str = "x_edges"
    y_edges: str = "y_edges"
    columns: str = "columns"
    rows: str = "rows"


Shape = Path | Symbols | Labels | Raster


def on_color_axis(shape: Shape) -> bool:
    match shape:
        case Path():
            return shape.band is not None
        case Symbols():
            return bool(shape.colors) and not shape.palette
        case Raster():
            return not shape.rgb
    return False
