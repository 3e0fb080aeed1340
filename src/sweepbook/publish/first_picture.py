"""A panel as the page first shows it, with no script; and an illustration's thumbnail."""

from typing import Any, NamedTuple

from jinja2 import Environment
from markupsafe import Markup

from sweepbook.draw import theme
from sweepbook.draw.box import Box
from sweepbook.draw.dragging import handles
from sweepbook.draw.geometry import SWATCH_LAYOUT, color_bar, sample_of
from sweepbook.draw.layout import Drawing
from sweepbook.draw.scene import Layout, Scene
from sweepbook.draw.svg import MOST_DOTS, Element, colormap_stops, elements, image_url
from sweepbook.draw.web_axes import PlotAttributes, natural_box, plot_attributes, web_ticks
from sweepbook.model.grid import State
from sweepbook.model.matplotlib_svg import figure_svg
from sweepbook.publish.assets import Assets
from sweepbook.publish.whole_figures import first_figures
from sweepbook.sweep.result import SweptPanel

THUMBNAIL_SIZE = 240, 160
_SWATCH_BOX = Box(SWATCH_LAYOUT, theme.SWATCH_WIDTH, theme.SWATCH_HEIGHT)


class Plot(NamedTuple):
    """A panel's marks. Its legend holds a swatch and a label for each entry."""

    attributes: PlotAttributes
    guides: Markup
    shapes: Markup
    labels: Markup
    legend: list[tuple[Markup, str]]
    draggable: bool


class FirstPicture(NamedTuple):
    """`plot` is None if the panel holds whole figures in every state, and `figures` is empty if in none."""

    scene: Scene
    plot: Plot | None
    figures: Markup


def _macros(env: Environment) -> Any:
    return env.get_template("parts/panel.html").module


def has_axes(panel: SweptPanel) -> bool:
    """Whether the panel holds marks, or nothing at all, in some state."""
    return panel.figures is None or None in panel.figures.outlines.pool


def color_bar_url(layout: Layout) -> str:
    return image_url(color_bar(layout, colormap_stops(layout))) if layout.z else ""


def _guides(layout: Layout, env: Environment) -> Markup:
    ticks = [
        web_ticks(axis, name) if axis else ()
        for name, axis in zip("xyz", (*layout[:2], layout.z), strict=True)
    ]
    return Markup(_macros(env).guides(layout, *ticks, color_bar_url(layout)))


def _elements(scene: Scene, box: Box, dots: int = MOST_DOTS) -> list[Element]:
    layout = scene.layout
    return [
        element
        for number in layout.order
        for element in elements(
            layout.shapes[number], scene.named(number), box, scene.words.texts[number], dots
        )
    ]


def _plot(scene: Scene, prefix: str, env: Environment, draggable: bool) -> Plot:
    layout, macros = scene.layout, _macros(env)
    drawn = _elements(scene, natural_box(layout))
    legend = [
        (macros.swatch(list(elements(shapes, sample_of(mark), _SWATCH_BOX)), f"{prefix}-key{number}"), label)
        for number, (mark, label) in enumerate(zip(layout.marks, scene.words.labels, strict=True))
        if label and (shapes := layout.swatch(number))
    ]
    return Plot(
        plot_attributes(layout),
        _guides(layout, env),
        macros.shapes(drawn, prefix),
        macros.labels(drawn),
        legend,
        draggable,
    )


def first_pictures(drawing: Drawing, state: State, element: str, assets: Assets) -> list[FirstPicture]:
    """Each panel in one state. The ids in them start with `element`, the illustration's own id."""
    pictures = []
    for number, (panel, scene) in enumerate(zip(drawing.sweep.panels, drawing.scenes(state), strict=True)):
        prefix = f"{element}--{number}"
        plot = _plot(scene, prefix, assets.env, any(handles(panel))) if has_axes(panel) else None
        figures = panel.figures and first_figures(panel.figures, state, prefix, assets, scene.words.alt)
        pictures.append(FirstPicture(scene, plot, figures or Markup()))
    return pictures


def thumbnail(drawing: Drawing, state: State, element: str, env: Environment) -> Markup:
    """An SVG of the first panel that has something to show, without its axes and words; or nothing."""
    for number in range(len(drawing.layouts)):
        scene = drawing.scene(number, state)
        if scene.figures and scene.figures[0].kind == "matplotlib":
            return Markup(figure_svg(scene.figures[0], f"{element}-"))
        box = Box.within(scene.layout, *THUMBNAIL_SIZE)
        if drawn := _elements(scene, box, THUMBNAIL_SIZE[1]):
            return Markup(_macros(env).thumbnail(drawn, element, round(box.width), round(box.height)))
    return Markup()
