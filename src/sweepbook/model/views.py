"""What a model returns for one state: panels of marks, values and claims."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from numbers import Real
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from sweepbook.errors import BookError, suggest
from sweepbook.model.arrays import DATE, read_numbers
from sweepbook.model.marks import Mark
from sweepbook.model.scales import SCALES, Scale
from sweepbook.model.styles import Style
from sweepbook.model.values import format_in_full
from sweepbook.model.whole_figure import Figures, is_figure, whole_figures

MAX_PANELS = 4
_STYLE, _LABEL, _TEXTS = map(attrgetter, ("style", "label", "texts"))


class Follow(NamedTuple):
    """A range that fits the marks afresh in each state, or for each stop of one control."""

    control: str = ""


Range = Sequence[Any] | Follow | None
Ticks = Mapping[Any, str] | Iterable[Any] | None
TickLabels = tuple[tuple[float, str], ...]
MarkSlot = tuple[int, ...]


class AxisSpec(NamedTuple):
    """What the author asked of an axis. `follow` is None to hold still, and "" to follow the state.

    `reversed` is None where it is left to the marks.
    """

    label: str = ""
    scale: Scale = Scale()
    low: float | None = None
    high: float | None = None
    follow: str | None = None
    ticks: TickLabels = ()
    reversed: bool | None = None


class PanelSpec(NamedTuple):
    """All of a panel but its numbers and words. Most sweeps have one for each panel.

    `slots` says where each mark stood among the panel's arguments, if a list or a None was one of them.
    `equal` is None where it is left to the marks, and `aspect` is 0 where it is left to the page.
    """

    x: AxisSpec
    y: AxisSpec
    z: AxisSpec
    equal: bool | None
    marks: tuple[Style, ...]
    slots: tuple[MarkSlot, ...] = ()
    aspect: float = 0

    def axis(self, name: str) -> AxisSpec:
        return {"x": self.x, "y": self.y, "z": self.z}[name]


class Words(NamedTuple):
    """A panel's title and alt text, and each mark's label and texts. They often change with the state."""

    title: str
    alt: str
    labels: tuple[str, ...]
    texts: tuple[tuple[str, ...], ...]


def _hashable(span: Range) -> tuple[Any, ...] | None:
    if span is None or isinstance(span, tuple):
        return span
    return tuple(span) if isinstance(span, Iterable) else (span,)


def _place(given: Any) -> float:
    """A number, or a date as the number that stands for it on an axis."""
    return float(given if isinstance(given, Real | str) else _without_unit(given))


def _without_unit(given: Any) -> float:
    read = read_numbers([given], "A place on an axis")
    if read.unit not in ("", DATE):
        raise BookError(
            f"Give an axis's range and ticks as plain numbers in its marks' unit, not as {given}."
        )
    return float(read.array.item())


def _tick_labels(ticks: Ticks) -> TickLabels:
    if ticks is None:
        return ()
    if isinstance(ticks, Mapping):
        return tuple((_place(place), str(text)) for place, text in ticks.items())
    return tuple(
        (
            _place(place),
            format_in_full(float(f"{place:.6g}")) if isinstance(place, Real) else _date_label(place),
        )
        for place in ticks
    )


def _date_label(date: Any) -> str:
    return str(np.datetime_as_string(np.datetime64(round(_place(date)), "ms"), "auto")).replace("T", " ")


def _axis(
    name: str,
    label: str,
    scale: str | Scale,
    span: tuple[Any, ...] | None,
    ticks: TickLabels = (),
    reversed: bool | None = None,
) -> AxisSpec:
    if not isinstance(scale, Scale):
        if scale not in SCALES:
            raise BookError(f"There is no {name}_scale '{scale}'. {suggest(str(scale), SCALES)}")
        scale = SCALES[scale]
    reversed = None if reversed is None else bool(reversed)
    if span is None or isinstance(span, Follow):
        return AxisSpec(str(label), scale, None, None, span.control if span else None, ticks, reversed)
    try:
        low, high = (None if end is None else _place(end) for end in span)
    except (TypeError, ValueError):
        raise BookError(f"{name}_range must be (low, high), Follow() or Follow('control').") from None
    if name != "z" and low is not None and high is not None and low > high:
        low, high, reversed = high, low, True
    ends = [float(scale.forward(end)) for end in (low, high) if end is not None]
    if not all(map(math.isfinite, ends)) or ends != sorted(set(ends)):
        above = ", above 0 on a log axis," if scale.kind == "log" else ""
        order = "rising" if name == "z" else "different"
        raise BookError(f"{name}_range is ({low}, {high}). Its ends must be finite{above} and {order}.")
    return AxisSpec(str(label), scale, low, high, None, ticks, reversed)


# Most states repeat the spec and the words of the one before, and a sweep makes very many panels.
@lru_cache(maxsize=256)
def _spec(
    x: Any,
    y: Any,
    z: Any,
    equal: bool | None,
    marks: tuple[Style, ...],
    slots: tuple[MarkSlot, ...],
    aspect: float | None,
) -> PanelSpec:
    if aspect is not None and not (isinstance(aspect, Real) and 0.5 <= aspect <= 4):
        raise BookError(f"aspect is the panel's width over its height, from 0.5 to 4, not {aspect!r}.")
    axes = _axis("x", *x), _axis("y", *y), _axis("z", *z)
    return PanelSpec(*axes, None if equal is None else bool(equal), marks, slots, float(aspect or 0))


@lru_cache(maxsize=256, typed=True)
def _words(title: object, alt: object, labels: tuple[str, ...], texts: tuple[tuple[str, ...], ...]) -> Words:
    return Words(str(title or ""), str(alt or ""), labels, texts)


def _by_slot(given: Iterable[Any], within: MarkSlot = ()) -> Iterator[tuple[MarkSlot, Any]]:
    """What stands in these arguments and in their lists, less each None."""
    for place, thing in enumerate(given):
        if isinstance(thing, (list, tuple, Iterator)):
            yield from _by_slot(thing, (*within, place))
        elif thing is not None:
            yield (*within, place), thing


class Panel:
    """One pair of axes, with marks, lists of marks, or None for an absent mark; or a whole figure."""

    __slots__ = ("figures", "marks", "spec", "words")

    def __init__(
        self,
        *marks: Any,
        title: str = "",
        alt: str = "",
        x_label: str = "",
        y_label: str = "",
        x_range: Range = None,
        y_range: Range = None,
        z_range: Range = None,
        x_scale: str | Scale = "linear",
        y_scale: str | Scale = "linear",
        z_scale: str | Scale = "linear",
        x_ticks: Ticks = None,
        y_ticks: Ticks = None,
        x_reversed: bool | None = None,
        y_reversed: bool | None = None,
        equal: bool | None = None,
        aspect: float | None = None,
    ) -> None:
        slots: tuple[MarkSlot, ...] = ()
        self.figures: Figures | None = None
        for mark in marks:
            if not isinstance(mark, Mark):
                slots, marks = self._sorted_out(dict(_by_slot(marks)))
                break
        self.marks: tuple[Mark, ...] = marks
        self.spec = _spec(
            (x_label, x_scale, _hashable(x_range), _tick_labels(x_ticks), x_reversed),
            (y_label, y_scale, _hashable(y_range), _tick_labels(y_ticks), y_reversed),
            ("", z_scale, _hashable(z_range)),
            equal,
            tuple(map(_STYLE, marks)),
            slots,
            aspect,
        )
        alt = alt or (self.figures.alt if self.figures else "")
        self.words = _words(title, alt, tuple(map(_LABEL, marks)), tuple(map(_TEXTS, marks)))

    def _sorted_out(self, given: dict[MarkSlot, Any]) -> tuple[tuple[MarkSlot, ...], tuple[Mark, ...]]:
        """The marks with their slots; or none, once it has kept the whole figures that it was given."""
        others = [thing for thing in given.values() if not isinstance(thing, Mark)]
        if not others:
            return tuple(given), tuple(given.values())
        self.figures = whole_figures(tuple(given.values()))
        if self.figures is None:
            raise BookError(
                f"A Panel holds marks such as Line(x, y), but was given {type(others[0]).__name__}."
            )
        return (), ()


class View:
    """One state's panels, with the values that prose can quote and the claims that must hold."""

    __slots__ = ("claims", "panels", "values")

    def __init__(
        self, *panels: Any, values: Mapping[str, Any] | None = None, claims: Mapping[str, Any] | None = None
    ) -> None:
        if len(panels) == 1 and type(panels[0]) is list:
            panels = tuple(panels[0])
        if len(panels) > MAX_PANELS:
            raise BookError(f"A View takes up to {MAX_PANELS} panels, not {len(panels)}. Split it in two.")
        self.panels = tuple([panel if type(panel) is Panel else _panel(panel) for panel in panels])
        self.values = dict(values or ())
        self.claims = dict(claims or ())


def _panel(thing: object) -> Panel:
    if not is_figure(thing):
        raise BookError(
            f"A View holds panels, but was given {type(thing).__name__}. "
            "Write View(Panel(Line(x, y)), values=...)."
        )
    return Panel(thing)
