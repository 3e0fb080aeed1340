"""The widgets that a notebook makes: which functions they drive, and what they show."""

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import ipywidgets

from sweepbook.model.plotly_figure import is_plotly
from sweepbook.notebooks.live_figures import FigureCanvas
from sweepbook.notebooks.outputs import Files, Output, from_bundle, from_stored, html_output
from sweepbook.notebooks.shell import Bundle, Item, NotebookShell

_NOT_INPUTS = (
    FigureCanvas,
    ipywidgets.IntProgress,
    ipywidgets.FloatProgress,
    ipywidgets.Play,
    ipywidgets.Password,
)


class Interaction(NamedTuple):
    """A function that follows some widgets.

    `update` calls it with the widgets in `arguments`, and its outputs go to `output`. `box` holds all of
    it that is displayed as one. One that `is_manual` waits for a button.
    """

    name: str
    arguments: dict[str, Any]
    update: Callable[[Any], None]
    output: Any
    box: Any
    is_manual: bool = False


def _name(function: Any) -> str:
    name = getattr(getattr(function, "func", function), "__name__", "")
    return name if name.isidentifier() else "widget"


def _of_interactive(box: Any) -> Interaction:
    arguments = {widget._kwarg: widget for widget in box.kwargs_widgets}
    return Interaction(_name(box.f), arguments, box.update, box.out, box, box.manual)


def _of_interactive_output(output: Any, variables: dict[str, Any]) -> Interaction:
    return Interaction(
        _name(variables["f"]), dict(variables["controls"]), variables["observer"], output, output
    )


class Widgets:
    """Learns of each widget as it is made."""

    def __init__(self, shell: NotebookShell) -> None:
        self.shell = shell
        self._interactions: dict[Any, Interaction] = {}
        self._new: list[Callable[[], Interaction]] = []
        self._links: list[Any] = []
        ipywidgets.Widget.on_widget_constructed(self._constructed)

    def _constructed(self, widget: Any) -> None:
        if isinstance(widget, ipywidgets.interactive):
            self._new.append(lambda: _of_interactive(widget))
        elif isinstance(widget, ipywidgets.widgets.widget_link.Link):
            self._links.append(widget)
        elif isinstance(widget, ipywidgets.Output):
            self.shell.watch(widget)
            # interactive_output returns only this widget, so the rest is read from its call.
            frame = inspect.currentframe()
            while frame and frame.f_code.co_name != "<module>":
                if frame.f_code is ipywidgets.interactive_output.__code__:
                    self._new.append(lambda call=frame: _of_interactive_output(widget, call.f_locals))  # type: ignore[misc]
                    break
                frame = frame.f_back

    @property
    def interactions(self) -> dict[Any, Interaction]:
        """By their Output widgets."""
        while self._new:
            try:
                interaction = self._new.pop()()
            except (AttributeError, KeyError):  # The call that was making it raised an exception.
                continue
            self._interactions[interaction.output] = interaction
        return self._interactions

    def _inside(self, widget: Any) -> list[Item]:
        if isinstance(widget, ipywidgets.Output):
            return self.shell.widget_areas[widget].items
        return list(widget.children) if isinstance(widget, ipywidgets.Box) else []

    def displayed(self, items: Iterable[Item], above: tuple[Any, ...] = ()) -> Iterator[Interaction]:
        """The interactions among these outputs, but not those that another one's function displays."""
        for item in items:
            if isinstance(item, ipywidgets.Widget) and item not in above:
                if item in self.interactions:
                    yield self.interactions[item]
                else:
                    yield from self.displayed(self._inside(item), (*above, item))

    def linked_to(self, widgets: Iterable[Any]) -> set[Any]:
        """These widgets, and those that the browser would keep in step with them."""
        found = set(widgets)
        pairs = [{link.source[0], link.target[0]} for link in self._links]
        return found.union(*(pair for pair in pairs if not pair.isdisjoint(found)))

    @contextmanager
    def detached(self) -> Iterator[None]:
        """Meanwhile, setting a widget calls no interaction's function. Other observers still run."""
        pairs = {
            (widget, interaction.update)
            for interaction in self.interactions.values()
            for widget in interaction.arguments.values()
            if not interaction.is_manual
        }
        attached = []
        for widget, update in pairs:
            try:
                widget.unobserve(update, "value")
            except ValueError:  # The author has detached it.
                continue
            attached.append((widget, update))
        try:
            yield
        finally:
            for widget, update in attached:
                widget.observe(update, "value")


class Flattener:
    """Turns displayed things into outputs, figures and failures. A widget gives what it holds now.

    `replaced` maps a widget to what stands for it, and those in `hidden` give nothing. `held` gathers the
    names of the other inputs, which are shown with their values.
    """

    def __init__(
        self,
        shell: NotebookShell,
        files: Files,
        hidden: Collection[Any],
        replaced: dict[Any, list[Output]] | None = None,
    ) -> None:
        self.shell, self.files, self.hidden, self.replaced = shell, files, hidden, replaced or {}
        self.held: list[str] = []
        self._above: list[Any] = []

    def __call__(self, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            if isinstance(item, Bundle):
                yield from from_bundle(item.data, item.metadata, self.files)
            elif not isinstance(item, ipywidgets.Widget):
                yield item
            elif item in self.replaced:
                yield from self.replaced[item]
            elif item not in self.hidden and item not in self._above and not _is_invisible(item):
                self._above.append(item)
                yield from self._widget(item)
                self._above.pop()

    def _widget(self, widget: Any) -> Iterator[Item]:
        if isinstance(widget, ipywidgets.Output):
            yield from from_stored(widget.outputs, self.files)
            yield from self(self.shell.widget_areas[widget].items)
        elif isinstance(widget, ipywidgets.Box):
            titles = dict(enumerate(getattr(widget, "titles", ())))
            for place, child in enumerate(widget.children):
                yield from [Output("text", titles[place])] if titles.get(place) else ()
                yield from self([child])
        elif is_plotly(widget):
            yield Output("plotly", widget.to_json())
        elif isinstance(widget, ipywidgets.HTML | ipywidgets.HTMLMath):
            yield from html_output(f"{widget.description} {widget.value}", self.files)
        elif isinstance(widget, ipywidgets.Label):
            yield Output("latex" if "$" in widget.value else "text", widget.value)
        elif isinstance(widget, ipywidgets.Image):
            mime = "image/" + widget.format.replace("jpg", "jpeg")
            yield from from_bundle({mime: bytes(widget.value)}, {}, self.files) if len(widget.value) else ()
        elif not isinstance(widget, _NOT_INPUTS):
            name = getattr(widget, "description", "").strip().removesuffix(":")
            self.held.append(f"{type(widget).__name__} '{name}'" if name else type(widget).__name__)
            if isinstance(widget, ipywidgets.ValueWidget):
                value = getattr(widget, "label", None) or widget.value
                yield Output("text", f"{name}: {value}" if name else str(value))
            elif not isinstance(widget, ipywidgets.Button):
                yield Output("word", "widget_not_run")


def _is_invisible(widget: Any) -> bool:
    layout = getattr(widget, "layout", None)
    return isinstance(layout, ipywidgets.Layout) and (
        layout.display == "none" or layout.visibility == "hidden"
    )
