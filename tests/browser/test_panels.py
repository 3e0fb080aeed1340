"""What a reader can do with a panel: hover, drag, pin and save; and how it is laid out and labelled."""

import io
import re

import numpy as np
import pytest
from drawn_panels import differing, move, pixels, wait_for_state, without_plotly
from PIL import Image
from support import write_files

from sweepbook import build, export_html

MODELS = r"""
import numpy as np
from sweepbook import *

UNIT = {"x_range": (0, 10), "y_range": (0, 10)}

@illustration("hover", k=Slider(1, 2))
def hover(k):
    days = np.arange("2024-01-01", "2024-01-12", dtype="M8[D]")
    return View(
        Panel(Bars(["a", "b"], [2, 8.25 * k], label="old"), Bars(["a", "b"], [3, 4]), y_range=(0, 10)),
        Panel(Heatmap([7.5, 2.5], [2.5, 7.5], [[1, 2], [3, 4]]), ErrorBars(5, 5, 0.5 * k), **UNIT),
        Panel(Line(days, 10.0 ** np.arange(11)), y_scale="log", y_range=(1, 1e10)),
    )

@illustration("drag", x=Slider(0, 10, default=2), y=Slider(0, 5, default=1))
def drag(x, y):
    return View(Panel(Points(x, 2 * y, drag=("x", "y")), **UNIT))

@illustration("dial", turn=Slider(0, 330, step=30), far=Checkbox())
def dial(turn, far):
    tip = (1 + far) * np.exp(1j * np.radians(turn))
    return View(Panel(Points(tip.real, tip.imag, drag="turn"), x_range=(-3, 3), y_range=(-3, 3), aspect=3))

@illustration("bars", k=Slider(1, 3), named=Checkbox())
def bars(k, named):
    marks = Bars(["a", "b"], [k, 1], label="one"), Bars(["b", "c"], [2, 2])
    return View(Panel(marks, y_label="other" if named else ""))

@illustration("field", k=Slider(1, 3))
def field(k):
    return View(Panel(Heatmap([0, 1], [0, 1], [[0, k], [3, 1]])), Panel(Line([0, 1], [0, k])))

@illustration("words", k=Slider(1, 3))
def words(k):
    return View(values={"square": k * k})

@illustration("tex", k=Slider(1, 2))
def tex(k):
    label = r"$\alpha_%d$" % k
    marks = Line([0, 1], [0, k], label=label), Text(0.5, 0.5, label), Points(0, 0, label=r"$\nosuch$")
    return View(Panel(marks, title=label, x_label=label, y_label=label, x_ticks={0.5: label}))
"""
IDS = ("hover", "drag", "dial", "bars", "field", "words", "tex")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    texts = {"words": "The square is {{ square }}.\n"}
    blocks = "".join(f"\n/// illustration | models:{id}\n{texts.get(id, '')}///\n" for id in IDS)
    files = {"models.py": MODELS, "content/index.md": f"# Panels\n{blocks}"}
    return write_files(tmp_path_factory.mktemp("panels"), files)


@pytest.fixture(scope="module")
def built(root):
    return build(root)


@pytest.fixture
def open_at(built, visit):
    def open_page(id, state, url=None, **options):
        page = visit(url or (built.out / "index.html").as_uri(), **options)
        wait_for_state(page, id, state, plotly="before" not in options)
        return page

    return open_page


def place(page, id, across, up, panel=0):
    """The point of the screen at these shares of a panel's axes."""
    area = page.locator(f"#{id} .plot-area").nth(panel)
    area.evaluate("area => area.scrollIntoView({block: 'center', behavior: 'instant'})")
    box = area.bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def pin(page, id):
    page.click(f"#{id} .pin")
    page.locator(f"#{id} .pinned-note").wait_for()


@pytest.mark.parametrize("options", [{}, {"before": without_plotly}], ids=["plotly", "first picture"])
def test_hover_gives_the_authors_numbers_and_follows_a_move(open_at, options):
    page = open_at("hover", [0], **options)
    tip = page.locator("#hover .hovertext")
    for panel, across, up, text in [
        (0, 0.65, 0.1, "b, 8.25\nold"),
        (0, 0.85, 0.2, "b, 4"),
        (1, 0.1, 0.9, "2.5, 7.5: 4"),
        (2, 0.31, 0.3, "2024-01-04, 1000"),
        (1, 0.51, 0.5, "5, 5 [4.5, 5.5]"),
    ]:
        page.mouse.move(*place(page, "hover", across, up, panel))
        assert tip.all_text_contents() == [text]
    move(page, "hover", "k", 1)
    tip.get_by_text("5, 5 [4, 6]").wait_for()
    page.mouse.move(*place(page, "hover", 0.5, 0.95, 0))
    assert tip.count() == 0


def drag(page, id, *shares):
    page.locator(f"#{id} .handle").wait_for()
    start, *others = (place(page, id, *each) for each in shares)
    page.mouse.move(*start)
    page.mouse.down()
    for point in others:
        page.mouse.move(*point, steps=3)
    page.mouse.up()


def test_a_dragged_point_moves_both_its_sliders_and_so_does_a_click(open_at):
    page = open_at("drag", [2, 1])
    drag(page, "drag", (0.2, 0.2), (0.68, 0.83))
    wait_for_state(page, "drag", [7, 4])
    assert [each.input_value() for each in page.locator("#drag [type=range]").all()] == ["7", "4"]
    drag(page, "drag", (0.7, 0.8), (1.2, 0.4))
    wait_for_state(page, "drag", [10, 2])
    page.mouse.click(*place(page, "drag", 0.1, 0.6))
    wait_for_state(page, "drag", [1, 3])


def test_a_finger_drags_a_point_in_a_one_file_page(open_at, root, tmp_path):
    export_html(root, out=tmp_path, only=["drag"])
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    page = open_at("drag", [2, 1], (tmp_path / "drag.html").as_uri(), **phone)
    page.locator(".handle").wait_for()
    session, points = (
        page.context.new_cdp_session(page),
        [place(page, "drag", n / 10, n / 10) for n in (2, 5, 8)],
    )
    for kind, (x, y) in zip(("touchStart", "touchMove", "touchMove"), points, strict=True):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    wait_for_state(page, "drag", [8, 4])


def test_a_point_on_a_circle_takes_the_nearest_stop_and_leaves_other_controls(open_at):
    page = open_at("dial", [0, 0])
    move(page, "dial", "far", 1)
    wait_for_state(page, "dial", [0, 1])
    drag(page, "dial", (5 / 6, 0.5), (0.5, 0.02))
    wait_for_state(page, "dial", [9, 1])


def test_a_lone_panel_fills_its_row_and_has_the_shape_that_it_was_given(open_at):
    page = open_at("dial", [0, 0])
    row, plain, shaped = (
        page.locator(s).bounding_box() for s in ("#drag .figure", "#drag .plot", "#dial .plot")
    )
    assert plain["width"] == shaped["width"] == row["width"] > 2 * plain["height"]
    assert shaped["width"] / shaped["height"] == pytest.approx(3, abs=0.01)


def test_a_ghost_outlines_its_bars_and_gives_way_to_a_panel_when_the_axes_differ(open_at):
    page = open_at("bars", [0, 0])
    live = page.locator("#bars .js-fill").first.bounding_box()
    pin(page, "bars")
    move(page, "bars", "k", 2)
    wait_for_state(page, "bars", [2, 0])
    (ghost,) = page.locator("#bars .ghosts path").all()
    assert ghost.evaluate("path => path.getBBox().width") == pytest.approx(live["width"], abs=1)
    assert ghost.evaluate("path => path.getBBox().height") == pytest.approx(live["height"], abs=1)
    assert page.locator("#bars .legend li").all_text_contents() == ["one", "one (pinned)"]
    move(page, "bars", "named", 1)
    page.locator("#bars .pinned-panel").wait_for()
    assert page.locator("#bars .ghosts path").count() == 0
    move(page, "bars", "named", 0)
    page.locator("#bars .pinned-panel").wait_for(state="detached")


def test_a_pinned_heatmap_stands_beside_the_live_one(open_at):
    page = open_at("field", [0])
    before = pixels(page, "#field .panel:first-child .plot")
    pin(page, "field")
    move(page, "field", "k", 2)
    wait_for_state(page, "field", [2])
    live, pinned = "#field .panel:first-child .plot", "#field .pinned-panel .plot"
    assert differing(pixels(page, pinned), before) == 0 < differing(pixels(page, live), before)
    assert page.locator(live).bounding_box()["y"] == page.locator(pinned).bounding_box()["y"]
    assert page.locator("#field .ghosts path").count() == 1
    page.click("#field .pin")
    page.locator(pinned).wait_for(state="detached")


def test_a_pin_keeps_the_sentence_where_there_is_nothing_else(built, visit):
    page = visit((built.out / "index.html").as_uri() + "?words.k=3&words--pin.k=2#words")
    page.locator("#words .pinned-sentence").get_by_text("The square is 4.").wait_for()
    assert page.locator("#words [data-value=square]").all_text_contents() == ["9"]


def test_tex_is_set_in_every_label_and_follows_the_controls(open_at, built):
    page = open_at("tex", [0])
    move(page, "tex", "k", 1)
    wait_for_state(page, "tex", [1])
    for part in (".panel-title", ".x-title", ".y-title", ".x-tick", ".labels", ".legend"):
        assert page.locator(f"#tex {part} annotation").all_text_contents() == [r"\alpha_2"], part
    font = page.locator("#tex .panel-title .mathnormal").evaluate("each => getComputedStyle(each).fontFamily")
    assert "KaTeX" in font
    assert page.locator("#tex .legend li").last.text_content() == r"$\nosuch$"
    (note,) = [note for note in built.notes if "shown as typed" in note]
    assert re.search(r"'tex'.*\\nosuch", note)


@pytest.mark.parametrize(("id", "scheme"), [("tex", "light"), ("hover", "dark"), ("field", "light")])
def test_a_saved_image_is_the_figure_as_it_stands(open_at, id, scheme):
    page = open_at(id, [0], color_scheme=scheme)
    pin(page, id)
    move(page, id, "k", 1)
    wait_for_state(page, id, [1])
    page.evaluate("document.fonts.ready")
    shown = pixels(page, f"#{id} .panels")
    page.click(f"#{id} .more")
    with page.expect_download() as download:
        page.click(f"#{id} [data-tool='download.image']")
    saved = Image.open(io.BytesIO(download.value.path().read_bytes())).convert("RGB")
    scale = saved.width / (shown.width + 36)
    box = np.array([18, 28, 18 + shown.width, 28 + shown.height]) + np.array([0, 20, 0, 20])
    assert differing(saved.resize(shown.size, box=tuple(box * scale)), shown) <= 12
