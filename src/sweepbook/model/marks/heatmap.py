"""The mark Heatmap."""

from numpy.typing import ArrayLike

from sweepbook.model.marks.field import GRID, Cells
from sweepbook.model.shapes import Raster, Shape
from sweepbook.model.styles import COLORMAPS, Style, choice


class Heatmap(Cells):
    """Cells centred on the grid of x and y, coloured by `z[row of y, column of x]`."""

    __slots__ = ()
    DEFAULT = Style("heatmap", GRID, "ink", colormap="sequential")

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        z: ArrayLike,
        *,
        label: str = "",
        colors: str | None = None,
        opacity: float | None = None,
    ) -> None:
        style = self.styled(opacity=opacity)._replace(colormap=choice("colour map", colors, COLORMAPS))
        super().__init__(style, label, (x, y, z))

    @classmethod
    def shapes(cls, style: Style) -> tuple[Shape, ...]:
        return (Raster("z", opacity=style.alpha),)
