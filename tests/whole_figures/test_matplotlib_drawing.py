"""A stored matplotlib figure, in a browser and in print, against the picture that matplotlib's Agg draws."""

from io import BytesIO
from itertools import chain

import matplotlib.pyplot as plt
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from matplotlib_examples import EXAMPLES, crowds, curves, images
from PIL import Image, ImageFilter

from sweepbook.draw.static.whole_figures import draw_figures
from sweepbook.model.matplotlib_svg import figure_svg, frame_of
from sweepbook.model.svg_paths import parsed_path, path_data
from sweepbook.model.whole_figure import capture

DPI = 144


def png(figure, **options):
    figure.savefig(file := BytesIO(), format="png", dpi=DPI, **options)
    return file.getvalue()


def printed(stored, grey=False):
    width, height = frame_of(stored).points
    sheet = Figure((width / 72, height / 72))
    drawn = draw_figures(sheet.add_axes((0, 0, 1, 1)), [stored], width, dpi=DPI, grey=grey, alt="")
    assert drawn == (pytest.approx(height), [])
    return sheet


def difference(first, second):
    """The largest difference of colour, from 0 to 255, once a shift of a pixel is blurred away."""
    a, b = (Image.open(BytesIO(each)).convert("RGB") for each in (first, second))
    size = (min(a.width, b.width), min(a.height, b.height))
    a, b = (np.asarray(each.crop((0, 0, *size)).filter(ImageFilter.GaussianBlur(6)), int) for each in (a, b))
    return np.abs(a - b)[4:-4, 4:-4].max()


def three_pictures(browser, example):
    """Agg's own, the browser's and print's."""
    made = example()
    stored = capture(made).stored
    figure = np.ravel(made)[0].figure if isinstance(made, np.ndarray) else made.figure
    with plt.rc_context({"text.hinting": "no_hinting"}):
        own = png(figure, bbox_inches=Bbox.from_extents(np.array(frame_of(stored).box) / 720))
    with browser.new_context(device_scale_factor=DPI / 96, viewport={"width": 900, "height": 700}) as context:
        page = context.new_page()
        page.set_content(f"<body style='margin: 0'>{figure_svg(stored)}")
        return own, page.locator("svg").screenshot(), png(printed(stored))


@pytest.mark.parametrize("example", EXAMPLES)
def test_it_looks_as_matplotlib_draws_it(browser, example):
    own, in_browser, in_print = three_pictures(browser, example)
    assert difference(own, in_browser) < 30
    assert difference(own, in_print) < 30


def test_the_comparison_sees_one_missing_line():
    figure = curves()
    whole = png(figure)
    figure.axes[0].lines[1].set_visible(False)
    assert difference(whole, png(figure)) > 30
    plt.close(figure)


def test_what_lies_outside_the_figure_is_kept():
    figure = curves()
    tight = figure.get_tightbbox().extents * 720
    assert frame_of(capture(figure).stored).box == pytest.approx(tight + np.array([-50, -50, 50, 50]), abs=45)
    assert tight[2] > 720 * figure.get_figwidth()


@pytest.mark.parametrize("example", [crowds, images])
def test_capturing_changes_nothing_and_repeats(example):
    figure = example()
    before = png(figure)
    assert capture(figure).stored == capture(example()).stored
    assert png(figure) == before
    assert not any(line.get_rasterized() for axes in figure.axes for line in axes.lines)


def test_only_a_crowd_becomes_pixels_and_print_stays_vector():
    assert figure_svg(capture(crowds())).count("<image") == 1
    printed(capture(curves()).stored).savefig(file := BytesIO(), format="pdf")
    assert b"/Subtype /Image" not in file.getvalue()


def test_an_area_that_runs_far_off_its_axes_keeps_its_edge():
    def triangle(reach):
        axes = plt.subplots(subplot_kw={"xlim": (0, 2), "ylim": (0, 2)})[1]
        axes.fill([0, reach, reach], [0, reach, 0])
        return png(printed(capture(axes).stored))

    assert difference(triangle(3), triangle(1e12)) < 5


def test_the_settings_of_the_moment_hold():
    plain = capture(curves()).stored
    with plt.rc_context({"font.family": "serif", "mathtext.fontset": "cm"}):
        assert not set(capture(curves()).stored.glyphs) & set(plain.glyphs)
    with plt.rc_context({"path.sketch": (1, 100, 2)}):
        assert len(figure_svg(capture(curves()))) > 1.5 * len(figure_svg(plain))


def test_grey_print_has_no_colour():
    pixels = np.asarray(Image.open(BytesIO(png(printed(capture(images()).stored, grey=True)))), int)
    assert np.ptp(pixels[..., :3], axis=2).max() <= 1
    assert pixels[..., 0].std() > 20


POINT = st.tuples(*[st.integers(-(10**7), 10**7)] * 2)
SEGMENT = st.sampled_from([[Path.LINETO], [Path.CURVE3] * 2, [Path.CURVE4] * 3])
CONTOUR = st.tuples(st.lists(SEGMENT, max_size=4), st.booleans())


@given(st.lists(CONTOUR, min_size=1, max_size=4), st.booleans(), st.data())
def test_path_data_reads_back(contours, absolute, data):
    codes = np.concatenate(
        [[Path.MOVETO, *chain(*run), *[Path.CLOSEPOLY] * closed] for run, closed in contours]
    )
    points = np.array(data.draw(st.lists(POINT, min_size=len(codes), max_size=len(codes))))
    path = parsed_path(path_data(points, codes, absolute=absolute))
    assert path.codes.tolist() == codes.tolist()
    assert (path.vertices == points)[codes != Path.CLOSEPOLY].all()
