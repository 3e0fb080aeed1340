"""Every kind of mark, on any axes and with any awkward numbers, gets a first picture and is printed."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from sweepbook import (
    Arrow,
    Band,
    Bars,
    Contour,
    ErrorBars,
    Follow,
    Heatmap,
    Image,
    Line,
    Panel,
    Points,
    Rule,
    Steps,
    Text,
    View,
    illustration,
)
from sweepbook.draw.computed import computed_columns
from sweepbook.draw.layout import Drawing
from sweepbook.draw.static.compose import PrintOptions, StateFigure, draw_sheet
from sweepbook.draw.svg import SvgImage, elements
from sweepbook.draw.web_axes import natural_box
from sweepbook.sweep.packing import unpack
from sweepbook.sweep.run import sweep

NUMBERS = st.sampled_from([0, 1, 1, 2, -1, 0.5, 1e-9, 1e17, -1e300, np.nan, np.inf])
MAKERS = [
    lambda x, y: Line(x, y, label="a"),
    lambda x, y: Steps(x, y, where="middle", label="b"),
    lambda x, y: Points(x, y, color=y, size=np.nan_to_num(x).clip(0, 9), label="c"),
    lambda x, y: Bars(x, y, label="d"),
    lambda x, y: Bars([f"n{each}" for each in x], y),
    lambda x, y: Band(x, y, x, label="e"),
    lambda x, y: ErrorBars(x, y, 1, label="f"),
    lambda x, y: Arrow(x, y, y, x, label="g"),
    lambda x, y: Rule(x=x, label="h"),
    lambda x, y: Text(x, y, "i"),
    lambda x, y: Heatmap(x, y, np.tile(x, (len(y), 1)), label="j"),
    lambda x, y: Contour(x, y, np.tile(x, (len(y), 1)), label="k"),
    lambda x, y: Contour(x, y, np.tile(y, (len(y), 1)), filled=True),
    lambda x, y: Image([[*x, 0], [*y, 1]]),
]


@st.composite
def panels(draw):
    count, marks = draw(st.integers(0, 4)), []
    for make in draw(st.lists(st.sampled_from(MAKERS), max_size=3)):
        marks.append(
            make(*(np.array(draw(st.lists(NUMBERS, min_size=count, max_size=count)), float) for _ in "xy"))
        )
    scales = st.sampled_from(["linear", "log", "symlog"])
    options = {f"{name}_scale": draw(scales) for name in "yz"}
    options |= {"y_range": draw(st.sampled_from([None, Follow(), (2, 1), (0.5, None)]))}
    if not any(mark.style.categories for mark in marks):
        options["x_scale"] = draw(scales)
    return Panel(marks, equal=draw(st.booleans()), **options)


def drawing_of(panel):
    return Drawing(sweep(illustration("odd")(lambda: View(panel))))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=150)
@given(panels())
def test_the_first_picture_is_finite_and_the_frames_hold_what_it_computed(panel):
    drawing = drawing_of(panel)
    scene = drawing.scene(0, ())
    for number, shapes in enumerate(scene.layout.shapes):
        drawn = elements(shapes, scene.named(number), natural_box(scene.layout), scene.words.texts[number])
        text = repr([each.place if isinstance(each, SvgImage) else each[1:] for each in drawn])
        assert "nan" not in text
        assert "inf" not in text
        columns = computed_columns(drawing.sweep.panels[0], drawing.layouts[0], number, {})
        for column, array in zip(columns, scene.computed[number], strict=True):
            finite = np.where(np.isfinite(array), array, np.nan)
            slack = 1e-3 * np.nanmax(np.abs(finite), initial=0)
            np.testing.assert_allclose(unpack(column.at(())), finite, atol=slack)


@settings(max_examples=25)
@given(panels(), st.booleans())
def test_it_prints(panel, grey):
    sheet = draw_sheet([StateFigure("", drawing_of(panel).scenes(()))], PrintOptions(200, 40, grey))
    paths = LexborHTMLParser(sheet.to_bytes("svg")).css("path[d]")
    assert paths
    assert not any("nan" in (path.attributes["d"] or "") for path in paths)
