"""A panel with nothing left to decide. Both renderers draw exactly this."""

from dataclasses import dataclass
from typing import NamedTuple

from sweepbook.draw import theme
from sweepbook.model.marks import Style
from sweepbook.model.scales import Floats, Scale
from sweepbook.model.views import Words


class Axis(NamedTuple):
    """Ends and ticks are in data units. Categories stand at 0, 1, 2, … on a linear scale."""

    label: str
    scale: Scale
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]
    categories: tuple[str, ...] = ()


class Layout(NamedTuple):
    """A panel's axes, and its marks with every colour, form and size filled in.

    A bar's `form` is its hatch, and a contour's `levels` are set. `z` is the colour axis, if the panel has a
    heatmap. A plain Plotly figure is the only mark of its panel, and ignores the axes.
    """

    x: Axis
    y: Axis
    z: Axis | None
    equal: bool
    marks: tuple[Style, ...]

    @property
    def opaque(self) -> bool:
        return bool(self.marks) and self.marks[0].kind == "plotly"

    @property
    def margins(self) -> tuple[int, int, int, int]:
        """Top, right, bottom and left on screen. Both renderers use them, so that nothing jumps."""
        longest = max((len(text) for _, text in self.y.ticks), default=0)
        left = min(16 + 7 * max(longest, 3) + (20 if self.y.label else 0), theme.WIDTH // 3)
        return (
            theme.MARGIN_TOP,
            theme.COLORBAR_MARGIN if self.z else theme.MARGIN_RIGHT,
            theme.MARGIN_BOTTOM,
            left,
        )


@dataclass(frozen=True, eq=False)
class Scene:
    """One panel in one state. `arrays[m]` holds mark m's arrays, in the order of `CHANNELS`.

    They are flat and in data units, with NaN for a gap and with categories as places on the axis.
    """

    layout: Layout
    words: Words
    arrays: tuple[tuple[Floats, ...], ...]
