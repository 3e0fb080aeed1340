"""How far each axis must reach, in drawn coordinates, in every state."""

import numpy as np

from sweepbook.draw.scene import uses_color_axis
from sweepbook.errors import BookError
from sweepbook.model.arrays import DATE
from sweepbook.model.grid import Grid
from sweepbook.model.marks import KINDS
from sweepbook.model.scales import Floats
from sweepbook.model.styles import Style
from sweepbook.model.views import AxisSpec, PanelSpec
from sweepbook.sweep.column import Column, distinct_items
from sweepbook.sweep.result import SweptPanel
from sweepbook.sweep.summary import HIGH, LOW, POINTS

FLAT_SHARE = 0.02
HEIGHTS = "heights"
"""The axis of a z that is not shown as colour, such as a contour's. It must not widen the colour axis."""


def axis_of(mark: Style, array: int) -> str:
    axis = mark.arrays[array].axis
    return HEIGHTS if axis == "z" and not uses_color_axis(mark) else axis


def asked_of(spec: PanelSpec, axis: str) -> AxisSpec:
    """What the author asked of an axis. `z_range` is for the colours, if the panel has any."""
    if axis != HEIGHTS:
        return spec.axis(axis)
    return spec.z._replace(low=None, high=None) if any(map(uses_color_axis, spec.marks)) else spec.z


def _on_axis(spec: PanelSpec, mark: int, array: int, axis: str) -> tuple[str, str, bool] | None:
    """The mark's kind, the array's name and whether the axis must reach 0; None if it is not on the axis."""
    arrays = spec.marks[mark].arrays if mark < len(spec.marks) else ()
    if array >= len(arrays) or axis_of(spec.marks[mark], array) != axis:
        return None
    kind = spec.marks[mark].kind
    return kind, arrays[array].name, KINDS[kind].FROM_ZERO and axis == "y" and spec.y.scale.kind != "log"


def own_extents(panel: SweptPanel, axis: str, grid: Grid) -> tuple[Floats, Floats]:
    """The least and greatest coordinate of each state's marks; NaN where it has none."""
    low, high = np.full(grid.shape, np.nan), np.full(grid.shape, np.nan)
    for (mark, array), series in panel.series.items():
        roles, codes = distinct_items(_on_axis(spec, mark, array, axis) for spec in panel.spec.pool)
        for code, role in enumerate(roles):
            if role is None:
                continue
            kind, name, from_zero = role
            least, most = KINDS[kind].extent(
                name, *(series.summary[..., each] for each in (LOW, HIGH, POINTS))
            )
            present, zero = codes[panel.spec.codes] == code, 0 if from_zero else np.nan
            low = np.fmin(low, np.where(present, np.fmin(least, zero), np.nan))
            high = np.fmax(high, np.where(present, np.fmax(most, zero), np.nan))
    return low, high


def shared_extents(panel: SweptPanel, axis: str, grid: Grid) -> tuple[Floats, Floats]:
    """The same, widened over all the states that share the axis."""
    low, high = own_extents(panel, axis, grid)
    asked = (asked_of(spec, axis) for spec in panel.spec.pool)
    kinds, codes = distinct_items((each.scale, each.follow) for each in asked)
    for code, (_, follow) in enumerate(kinds):
        if follow != "":
            across = tuple(a for a in range(len(grid.shape)) if follow is None or a != grid.axis(follow))
            member = np.broadcast_to(codes[panel.spec.codes] == code, grid.shape)
            low = np.where(member, np.fmin.reduce(np.where(member, low, np.nan), across, keepdims=True), low)
            high = np.where(
                member, np.fmax.reduce(np.where(member, high, np.nan), across, keepdims=True), high
            )
    return low, high


def check_dates(panel: SweptPanel) -> None:
    """Refuse plain numbers on an axis of dates, where 2020 would stand for two seconds into 1970."""
    arrays = [(n, mark.arrays) for spec in panel.spec.pool for n, mark in enumerate(spec.marks)]
    dated = {array.axis for _, own in arrays for array in own if array.unit == DATE}
    for (number, index), series in panel.series.items() if dated else ():
        has_numbers = np.isfinite(series.summary[..., LOW])
        for code, spec in enumerate(panel.spec.pool):
            own = spec.marks[number].arrays[index:] if number < len(spec.marks) else ()
            is_plain = own and own[0].axis in dated and own[0].unit != DATE
            if is_plain and (has_numbers & (panel.spec.codes == code)).any():
                raise BookError(
                    f"its {own[0].axis} axis holds dates, but mark {number + 1}'s {own[0].name} does not. "
                    "Give every date as a date, such as np.datetime64('2024-03-01')."
                )


def extent_columns(panel: SweptPanel, axis: str, grid: Grid) -> list[Column[float]]:
    return [Column.of_numbers(np.asarray(ends)) for ends in shared_extents(panel, axis, grid)]


def flattened(panel: SweptPanel, axis: str, grid: Grid) -> int:
    """In how many states an axis that holds still squeezes all the marks into a sliver of itself."""
    free = [
        asked.follow is None and None in (asked.low, asked.high)
        for asked in (spec.axis(axis) for spec in panel.spec.pool)
    ]
    (low, high), (least, most) = own_extents(panel, axis, grid), shared_extents(panel, axis, grid)
    with np.errstate(all="ignore"):
        # A lone point or a level line has no spread to lose; it counts when all such states crowd together.
        squeezed = (high - low < FLAT_SHARE * (most - least)) & np.array(free)[panel.spec.codes]
        if not squeezed.any():
            return 0
        crowded = np.abs(low - np.median(low[squeezed])) < FLAT_SHARE * (most - least)
    return int((squeezed & crowded).sum())
