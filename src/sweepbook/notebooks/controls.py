"""ipywidgets' sliders, choices and checkboxes as our controls."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

import ipywidgets
import numpy as np

from sweepbook.errors import BookError, suggest
from sweepbook.model.controls import Control, slug
from sweepbook.model.values import Scalar, format_in_full
from sweepbook.notebooks.thinning import spread, stop_counts

MOST_STATES = 100_000
"""A grid that is larger even when thinned would take hours."""
FEW_OPTIONS = 12
"""A selection slider with no more options than this keeps them all, as a dropdown does."""

_NUMERIC = (ipywidgets.IntSlider, ipywidgets.FloatSlider, ipywidgets.FloatLogSlider, ipywidgets.Play)
_CHOICES = (ipywidgets.Dropdown, ipywidgets.RadioButtons, ipywidgets.ToggleButtons, ipywidgets.Select)
_SELECTIONS = (*_CHOICES, ipywidgets.SelectionSlider)
_SWITCHES = (ipywidgets.Checkbox, ipywidgets.ToggleButton)


class Option(NamedTuple):
    """One option of a selection widget. An option is known by its label, since its value may be anything."""

    label: str | None
    value: Any


def _has(widget: Any, option: Option) -> bool:
    """A widget whose value is None has no label, even if None is among its options."""
    return bool(widget.label == option.label or (widget.label is None and option.value is None))


class BoundControl(NamedTuple):
    """A control with its widget, and with what the widget is set to at each stop.

    `thinned_from` is how many stops the widget has in Jupyter, if that is more.
    """

    control: Control
    widget: Any
    settings: tuple[Any, ...]
    thinned_from: int

    def set(self, index: int) -> None:
        setting = self.settings[index]
        if not isinstance(setting, Option):
            self.widget.value = setting
        elif self.widget.label != setting.label:
            self.widget.label = setting.label

    def is_at(self, index: int) -> bool:
        """A widget refuses a setting, or moves on from it, where another has changed its range."""
        setting = self.settings[index]
        return bool(
            _has(self.widget, setting) if isinstance(setting, Option) else self.widget.value == setting
        )


class _Range(NamedTuple):
    """All the settings that a widget has in Jupyter, which may be too many to list."""

    length: int
    default: int
    at: Callable[[int], Any]


def can_sweep(widget: Any) -> bool:
    if isinstance(widget, _SELECTIONS) and not _options(widget):
        return False
    return isinstance(widget, (*_NUMERIC, *_SELECTIONS, *_SWITCHES)) and not widget.disabled


def _options(widget: Any) -> list[Option]:
    """A selection's options. Its `options` may be a spent iterator, so its own list is read."""
    options = list({label: Option(label, value) for label, value in widget._options_full}.values())
    is_unset = widget.index is None and all(option.value is not None for option in options)
    return [Option(None, None), *options] if options and is_unset else options


def _all_options(widgets: Collection[Any]) -> dict[Any, list[Option]]:
    """Each selection's options, and those that it gets from another's, as a town does from its country."""
    selections = [widget for widget in widgets if isinstance(widget, _SELECTIONS)]
    found = {widget: {option.label: option for option in _options(widget)} for widget in selections}
    settings = [(widget, "label" if widget in found else "value") for widget in widgets]
    before = [getattr(*setting) for setting in settings]
    for widget in selections if selections[1:] else ():
        for option in _options(widget):
            with suppress(Exception):  # The state that needs this setting will report it.
                widget.label = option.label
            for other in selections:
                found[other] |= {
                    each.label: each for each in _options(other) if each.label not in found[other]
                }
        # One that is put back may reset another, or be what makes another's setting possible.
        for (each, name), value in [*zip(settings, before, strict=True)] * len(settings):
            with suppress(Exception):
                setattr(each, name, value)
    return {widget: list(options.values()) for widget, options in found.items()}


def _listed(settings: Sequence[Any], default: int) -> _Range:
    return _Range(len(settings), default, settings.__getitem__)


def _numbers(widget: Any) -> _Range:
    """A slider's steps, with its end and its value where those fall between two steps."""
    is_log, value = isinstance(widget, ipywidgets.FloatLogSlider), widget.value
    low, high = Decimal(str(widget.min)), Decimal(str(widget.max))
    if not (low.is_finite() and high.is_finite()):
        raise BookError("A slider has an infinite end. Give it a finite one.")
    step = abs(Decimal(str(widget.step or 0))) or (high - low) / 1000 or Decimal(1)
    slack = Decimal("1e-7")
    last = math.ceil((high - low) / step - slack)
    place = (Decimal(str(math.log(value, widget.base) if is_log else value)) - low) / step
    is_end = abs(place - (high - low) / step) < slack
    is_between = not is_end and abs(place - round(place)) >= slack
    default = last if is_end else math.ceil(place) if is_between else round(place)

    def at(position: int) -> float:
        if position == default:
            return value  # type: ignore[no-any-return]
        steps = position - (is_between and position > default)
        number = high if steps == last else low + steps * step
        number = Decimal(0) if abs(number) < step * slack else number
        return widget.base ** float(number) if is_log else type(value)(number)  # type: ignore[no-any-return]

    return _Range(last + 1 + is_between, default, at)


def _range(widget: Any, options: Sequence[Option]) -> _Range:
    if isinstance(widget, _SWITCHES):
        return _listed([False, True], int(widget.value))
    if isinstance(widget, _NUMERIC):
        return _numbers(widget)
    return _listed(options, next(n for n, option in enumerate(options) if _has(widget, option)))


def _given_range(name: str, widget: Any, full: _Range, given: object) -> _Range:
    """The stops that the author names: a list of them, or how many. The default is always one."""
    if type(given) is int and given >= 3:
        kept = spread(full.length, given, full.default)
        return _listed([full.at(position) for position in kept], kept.index(full.default))
    if not isinstance(given, list) or isinstance(widget, _SWITCHES):
        raise BookError(f"The stops of '{name}' are a list, or a count from 3 up, for a slider or a choice.")
    if isinstance(widget, _SELECTIONS):
        options = list(map(full.at, range(full.length)))
        spelt = {
            str(spelling): n for n, option in enumerate(options) for spelling in (option.value, option.label)
        }
        for stop in map(str, given):
            if stop not in spelt:
                raise BookError(
                    f"'{name}' has no option '{stop}'. {suggest(stop, (str(o.label) for o in options))}"
                )
        kept = sorted({full.default, *(spelt[str(stop)] for stop in given)})
        return _listed([options[position] for position in kept], kept.index(full.default))
    low, high, numbers = full.at(0), full.at(full.length - 1), {widget.value}
    for stop in given:
        try:
            number = type(widget.value)(float(stop))  # YAML reads 1e-3 as text.
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not low <= number <= high or number != float(stop):
            raise BookError(f"The slider '{name}' runs from {low:g} to {high:g}, and cannot stop at {stop}.")
        numbers.add(number)
    return _listed(sorted(numbers), sorted(numbers).index(widget.value))


def _short_numbers(numbers: Sequence[float]) -> tuple[Scalar, ...]:
    """The stops for links and for the page. Those that have many digits keep as few as tell them apart."""
    if all(isinstance(number, int) for number in numbers):
        return tuple(numbers)
    exact = [float(f"{number:.14g}") + 0.0 for number in numbers]
    for digits in range(4, 15):
        short = [n if float(f"{n:.10g}") == n else float(f"{n:.{digits}g}") for n in exact]
        if len(set(short)) == len(short):
            return tuple(short)
    return tuple(exact)


def _readout_format(widget: Any, numbers: Sequence[float]) -> str:
    """The format that the author chose, if Python knows it and it tells the stops apart."""
    spec: str = getattr(widget, "readout_format", "")
    if not re.fullmatch(r",?\.\d+[%efg]", spec) or spec == widget.trait_defaults("readout_format"):
        return ""
    return spec if len({format(number, spec) for number in numbers}) == len(numbers) else ""


def _option_stops(options: Sequence[Option]) -> tuple[Scalar, ...]:
    """The options' values, if a link can name them, and otherwise their labels."""
    values = [
        option.value.item() if isinstance(option.value, np.generic) else option.value for option in options
    ]
    are_plain = all(type(v) in (bool, int, str) or (type(v) is float and math.isfinite(v)) for v in values)
    if are_plain and len(set(values)) == len(set(map(slug, values))) == len(values):
        return tuple(values)
    return tuple(option.label or "" for option in options)


def _option_name(option: Option) -> str:
    if isinstance(option.value, float) and option.label == str(option.value) and math.isfinite(option.value):
        return format_in_full(float(f"{option.value:.12g}"))
    return "—" if option.label is None else option.label


def _control(name: str, widget: Any, settings: Sequence[Any], default: int) -> Control:
    label = widget.description.strip().removesuffix(":").strip() or name
    if isinstance(widget, _SWITCHES):
        return Control(name, "checkbox", label, (False, True), default)
    if isinstance(widget, _NUMERIC):
        stops = _short_numbers(settings)
        return Control(name, "slider", label, stops, default, format=_readout_format(widget, settings))
    names, stops = tuple(map(_option_name, settings)), _option_stops(settings)
    if isinstance(widget, _CHOICES):
        return Control(name, "choice", label, stops, default, names=names)
    # A slider shows its first and last stops, and Jupyter never shows a value that has a label of its own.
    if any(option.label != str(option.value) for option in settings):
        stops = tuple(option.label or "" for option in settings)
    return Control(name, "slider", label, stops, default, names=names)


def bind_controls(widgets: Mapping[str, Any], stops: Mapping[str, Any], limit: int) -> list[BoundControl]:
    """A control for each of these widgets, thinned to `limit` states but for those that `stops` names."""
    options, ranges = _all_options(widgets.values()), []
    for name, widget in widgets.items():
        full = _range(widget, options.get(widget, ()))
        ranges.append(_given_range(name, widget, full, stops[name]) if name in stops else full)
    whole = [
        name in stops
        or isinstance(widget, (*_CHOICES, *_SWITCHES))
        or (isinstance(widget, _SELECTIONS) and full.length <= FEW_OPTIONS)
        for (name, widget), full in zip(widgets.items(), ranges, strict=True)
    ]
    counts = stop_counts([full.length for full in ranges], whole, min(limit, MOST_STATES))
    if math.prod(counts) > MOST_STATES:
        sizes = " × ".join(f"{count:,} of {name}" for name, count in zip(widgets, counts, strict=True))
        raise BookError(
            f"Even with the fewest stops, this widget has {math.prod(counts):,} states ({sizes}), "
            f"and the limit is {MOST_STATES:,}. Hold some controls still, as with "
            f"'#| stops: {{{next(iter(widgets))}: []}}' at the top of the cell."
        )
    bound = []
    for (name, widget), full, count in zip(widgets.items(), ranges, counts, strict=True):
        kept = spread(full.length, count, full.default)
        settings = tuple(map(full.at, kept))
        control = _control(name, widget, settings, kept.index(full.default))
        bound.append(BoundControl(control, widget, settings, full.length if len(kept) < full.length else 0))
    return bound
