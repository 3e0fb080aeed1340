"""Illustrations as matplotlib figures of an exact width."""

import re
import warnings
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from sweepbook.draw.layout import Drawing
from sweepbook.draw.static.compose import PrintOptions, StateFigure, draw_sheet
from sweepbook.draw.static.sheet import Sheet
from sweepbook.errors import BookError
from sweepbook.model.grid import Grid, State
from sweepbook.model.illustrations import Illustration
from sweepbook.publish.export.states import checked_strip, parse_states, setting, strip_states, varied
from sweepbook.sweep.run import sweep

MM = 72 / 25.4
_UNITS = {"mm": MM, "cm": 10 * MM, "in": 72, "inch": 72, "inches": 72, '"': 72, "pt": 1}
NARROWEST_MM, WIDEST_MM = 40, 1200
MOST_DOTS_ACROSS = 12_000

Stops = Mapping[str, object] | str


def print_options(width: object, dpi: float, grey: bool) -> PrintOptions:
    """Check a width such as `120mm` or `4.5 in`, and a resolution."""
    found = re.fullmatch(r"\s*(\d*[.,]?\d+)\s*(\D+?)\s*", str(width).lower())
    if not found or found[2] not in _UNITS:
        raise BookError(
            f"'{width}' is not a width. Give a number and mm, cm, in or pt, as in 120mm or 4.5in."
        )
    points = float(found[1].replace(",", ".")) * _UNITS[found[2]]
    if not NARROWEST_MM <= round(points / MM, 3) <= WIDEST_MM:
        raise BookError(f"The width is {width}, and must be from {NARROWEST_MM} mm to {WIDEST_MM} mm.")
    most = round(MOST_DOTS_ACROSS * 72 / points)
    if not 30 <= dpi <= most:
        raise BookError(
            f"At a width of {width}, the resolution (--dpi) must be from 30 to {most}, not {dpi:g}."
        )
    return PrintOptions(points, dpi, grey)


def sheet_of(
    drawing: Drawing, states: Sequence[State], options: PrintOptions, alts: Sequence[str] = ()
) -> Sheet:
    """One state's figure, or a strip headed by the controls on which its states differ."""
    grid, axes = drawing.sweep.grid, varied(states)
    figures = [
        StateFigure(setting(grid, state, axes, "\n"), drawing.scenes(state), alt)
        for state, alt in zip(states, alts or [drawing.sweep.id] * len(states), strict=True)
    ]
    return draw_sheet(figures, options)


def _state(grid: Grid, stops: Stops, base: State) -> State:
    return grid.parse(stops, base) if isinstance(stops, str) else grid.find(stops, base)


def figure(
    illustration: Illustration,
    state: Stops = "",
    *,
    strip: Sequence[Stops] | bool = False,
    width: str = "160mm",
    dpi: float = 300,
    grey: bool = False,
) -> Figure:
    """The illustration as the site shows it in one state, such as `{"t": 0.1}` or `"t=0.1"`.

    `strip` sets several states side by side: a list of them, or True for a walk along the first control.
    """
    if not isinstance(illustration, Illustration):
        raise BookError("figure() takes a function that is decorated with @illustration, not its id or View.")
    grid, options = illustration.grid, print_options(width, dpi, grey)
    states = [base := _state(grid, state, grid.default)]
    if isinstance(strip, str):
        states = parse_states(grid, strip, base)
    elif strip is True:
        states = strip_states(grid, base, ())
    elif strip is not False:
        states = checked_strip([_state(grid, stops, base) for stops in strip])
    # The whole sweep is needed even for one state, since an axis is as wide as all of them.
    drawing = Drawing(sweep(illustration))
    if not drawing.layouts:
        raise BookError(f"Illustration '{illustration.id}' has no panel to draw.")
    sheet = sheet_of(drawing, states, options)
    for fault in dict.fromkeys(sheet.faults):
        warnings.warn(f"In illustration '{illustration.id}', {fault}", stacklevel=2)
    return sheet
