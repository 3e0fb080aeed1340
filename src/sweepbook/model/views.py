"""What a model returns for one state: panels of marks, values and claims."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from sweepbook.errors import BookError, suggest
from sweepbook.model.marks import Mark, Style
from sweepbook.model.plotly_figure import PlotlyFigure, is_figure
from sweepbook.model.scales import SCALES, Scale
from sweepbook.model.values import in_full

MAX_PANELS = 4
_STYLE, _LABEL, _TEXTS = map(attrgetter, ("style", "label", "texts"))


class Follow(NamedTuple):
    """A range that fits the marks afresh in each state, or for each stop of one control."""

    control: str = ""


Range = Sequence[float | None] | Follow | None
Ticks = Mapping[float, str] | Iterable[float] | None
Marked = tuple[tuple[float, str], ...]
MarkSlot = tuple[int, ...]


class AxisSpec(NamedTuple):
    """What the author asked of an axis. `follow` is None to hold still, and "" to follow the state."""

    label: str = ""
    scale: Scale = Scale()
    low: float | None = None
    high: float | None = None
    follow: str | None = None
    ticks: Marked = ()


class PanelSpec(NamedTuple):
    """All of a panel but its numbers and words. Most sweeps have one for each panel.

    `slots` says where each mark stood among the panel's arguments, if a list or a None was one of them.
    """

    x: AxisSpec
    y: AxisSpec
    z: AxisSpec
    equal: bool
    marks: tuple[Style, ...]
    slots: tuple[MarkSlot, ...] = ()

    def axis(self, name: str) -> AxisSpec:
        return {"x": self.x, "y": self.y, "z": self.z}[name]


class Words(NamedTuple):
    """A panel's title and alt text, and each mark's label and texts. They often change with the state."""

    title: str
    alt: str
    labels: tuple[str, ...]
    texts: tuple[tuple[str, ...], ...]


def _span(span: Range) -> tuple[Any, ...] | None:
    if span is None or isinstance(span, tuple):
        return span
    return tuple(span) if isinstance(span, Iterable) else (span,)


def _marked(ticks: Mapping[float, str] | Iterable[float]) -> Marked:
    if isinstance(ticks, Mapping):
        return tuple((float(place), str(text)) for place, text in ticks.items())
    return tuple((float(place), in_full(float(f"{place:.6g}"))) for place in ticks)


def _axis(name: str, label: str, scale: str | Scale, span: tuple[Any, ...] | None, ticks: Marked) -> AxisSpec:
    if not isinstance(scale, Scale):
        if scale not in SCALES:
            raise BookError(f"There is no {name}_scale '{scale}'. {suggest(str(scale), SCALES)}")
        scale = SCALES[scale]
    if span is None or isinstance(span, Follow):
        return AxisSpec(str(label), scale, follow=span.control if span else None, ticks=ticks)
    try:
        low, high = (None if end is None else float(end) for end in span)
    except (TypeError, ValueError):
        raise BookError(f"{name}_range must be (low, high), Follow() or Follow('control').") from None
    ends = [float(scale.forward(end)) for end in (low, high) if end is not None]
    if not all(map(math.isfinite, ends)) or ends != sorted(set(ends)):
        above = ", above 0 on a log axis," if scale.kind == "log" else ""
        raise BookError(f"{name}_range is ({low}, {high}). Its ends must be finite{above} and rising.")
    return AxisSpec(str(label), scale, low, high, None, ticks)


# Most states repeat the spec and the words of the one before, and a sweep makes very many panels.
@lru_cache(maxsize=256)
def _spec(
    x: Any, y: Any, z_range: Any, equal: bool, marks: tuple[Style, ...], slots: tuple[MarkSlot, ...]
) -> PanelSpec:
    z = _axis("z", "", "linear", z_range, ())
    return PanelSpec(_axis("x", *x), _axis("y", *y), z, bool(equal), marks, slots)


@lru_cache(maxsize=256, typed=True)
def _words(title: object, alt: object, labels: tuple[str, ...], texts: tuple[tuple[str, ...], ...]) -> Words:
    return Words(str(title or ""), str(alt or ""), labels, texts)


def _seat(given: Iterable[Any], within: MarkSlot, seated: dict[MarkSlot, Mark]) -> dict[MarkSlot, Mark]:
    for place, thing in enumerate(given):
        if isinstance(thing, Mark):
            seated[*within, place] = thing
        elif thing is None:
            continue
        elif isinstance(thing, (list, tuple, Iterator)):
            _seat(thing, (*within, place), seated)
        elif is_figure(thing):
            seated[*within, place] = PlotlyFigure(thing)
        else:
            raise BookError(f"A Panel holds marks such as Line(x, y), but was given {type(thing).__name__}.")
    return seated


class Panel:
    """One pair of axes. It takes marks, lists of marks, None for an absent mark, or one Plotly figure."""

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
        x_ticks: Ticks = None,
        y_ticks: Ticks = None,
        equal: bool = False,
    ) -> None:
        slots: tuple[MarkSlot, ...] = ()
        for mark in marks:
            if not isinstance(mark, Mark):
                seated = _seat(marks, (), {})
                slots, marks = tuple(seated), tuple(seated.values())
                if len(marks) > 1 and PlotlyFigure in map(type, marks):
                    raise BookError(
                        "A Plotly figure fills its panel. Put the other marks in a Panel of their own."
                    )
                break
        self.marks: tuple[Mark, ...] = marks
        self.figures: Any = None
        self.spec = _spec(
            (x_label, x_scale, _span(x_range), () if x_ticks is None else _marked(x_ticks)),
            (y_label, y_scale, _span(y_range), () if y_ticks is None else _marked(y_ticks)),
            _span(z_range),
            equal,
            tuple(map(_STYLE, marks)),
            slots,
        )
        self.words = _words(title, alt, tuple(map(_LABEL, marks)), tuple(map(_TEXTS, marks)))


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
