import io
import json
from itertools import combinations

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Text as Words
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image
from pypdf import PdfReader
from support import files_of, heat_book

from sweepbook import Bars, BookError, Heatmap, Line, Panel, Points, Slider, Text, View, figure, illustration
from sweepbook.draw.layout import Drawing
from sweepbook.draw.static.compose import PrintOptions, StateFigure, draw_sheet
from sweepbook.publish.export.figures import print_options, sheet_of
from sweepbook.publish.export.states import strip_states
from sweepbook.sweep.run import sweep

LONG = "a label that is much too long to stand on one line of any panel"


@illustration("crowded", n=Slider([3, 40], label=LONG))
def crowded(n):
    names = [f"Category number {number}" for number in range(n)]
    return View(
        Panel(Bars(names, np.arange(n) * 1e6, label=LONG), title=f"{n}: {LONG}", x_label=LONG, y_label=LONG),
        Panel(Heatmap([0, 1e5], names, np.ones((n, 2)).cumsum(axis=0), label=LONG)),
        Panel(Line([0, 9], [0, 1]), Text([0, 0, 9], [1, 1, 0], ["one", "two", "at the edge"])),
    )


def ink_of(text, point):
    """A text's box is its whole line, which has over a point of air above and below the letters."""
    angle, box = text.get_rotation(), text.get_window_extent()
    text.set_rotation(0)
    width, height = text.get_window_extent().size - (0.1, 2 * point)
    text.set_rotation(angle)
    placed = Affine2D().translate(-0.5, -0.5).scale(width, height).rotate_deg(angle)
    return Path.unit_rectangle().transformed(placed.translate(*box.get_points().mean(axis=0)))


def touch(one, other):
    # Alone, `intersects_path` takes distant edges that lie in one line for a crossing.
    return Bbox(np.sort(one.vertices, axis=0)[[0, -1]]).overlaps(
        Bbox(np.sort(other.vertices, axis=0)[[0, -1]])
    ) and one.intersects_path(other)


def assert_legible(sheet):
    """Every word that is really drawn is at least 7 pt, inside the figure, and clear of the others."""
    drawn, draw = {}, Words.draw

    def noting(text, renderer):
        if text.get_visible() and text.get_text():
            drawn[text] = text.get_window_extent(renderer)
        draw(text, renderer)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Words, "draw", noting)
        sheet.savefig(io.BytesIO(), format="raw")
    assert min(text.get_fontsize() for text in drawn) >= 7
    page, point = sheet.bbox.padded(0.5), sheet.dpi / 72
    assert [text for text, box in drawn.items() if not all(page.contains(*c) for c in box.corners())] == []
    inked = [(text, ink_of(text, point)) for text in drawn]
    assert [(a, b) for (a, one), (b, other) in combinations(inked, 2) if touch(one, other)] == []
    return [text.get_text() for text in drawn]


@pytest.mark.filterwarnings("ignore:.*have room for their names")
@pytest.mark.parametrize("width", ["40mm", "105mm", "7in"])
@pytest.mark.parametrize("strip", [False, True])
def test_no_label_is_small_clipped_or_overlapped(everything, width, strip):
    assert_legible(figure(crowded, {"n": 40}, strip=strip, width=width, dpi=100))
    marks = everything.drawings["marks"]
    assert_legible(sheet_of(marks, [(0,), (1,)][: 1 + strip], print_options(width, 100, False)))


@pytest.mark.parametrize(("width", "strip"), [("55mm", False), ("105mm", False), ("120mm", True)])
def test_the_chapters_figures_are_legible(chapter, width, strip):
    for drawing in chapter.drawings.values():
        grid = drawing.sweep.grid
        states = strip_states(grid, grid.default, ()) if strip else [grid.default]
        assert_legible(sheet_of(drawing, states, print_options(width, 100, False)))


@pytest.mark.parametrize(("width", "strip"), [("160mm", True), ("6.5in", False), ("70mm", False)])
@pytest.mark.parametrize("at_side", [False, True])
def test_every_category_keeps_its_whole_name(width, strip, at_side):
    names = [f"Hydrochlorothiazide {'with a slow coating ' * (n % 2)}{n}" for n in range(6)]
    mark = Points(range(6), names) if at_side else Bars(names, range(6))
    named = illustration("named", k=Slider(1, 4))(lambda k: View(Panel(mark, y_label="cost")))
    shown = [text.replace("\n", " ") for text in assert_legible(figure(named, strip=strip, width=width))]
    assert [shown.count(name) for name in names] == [4 if strip and not at_side else 1] * 6


def test_names_that_cannot_fit_are_reported():
    with pytest.warns(UserWarning, match=r"only \d+ of 40 categories have room"):
        figure(crowded, {"n": 40}, width="40mm")


def test_python_gets_a_figure_in_data_units(everything):
    made = figure(everything.sweeps["cooling"].illustration, "t=0.1", width="4.5in")
    assert isinstance(made, Figure)
    assert made.get_size_inches()[0] == pytest.approx(4.5)
    left, right = made.axes
    x, y = left.lines[1].get_data()
    assert y == pytest.approx(np.exp(-(np.pi**2) * 0.1) * np.sin(np.pi * x), abs=1e-3)
    assert (left.get_xlabel(), right.get_yscale()) == ("position", "log")
    assert [text.get_text() for text in right.get_legend().get_texts()] == ["a < b & $5 to $10", "_now"]


def test_a_strip_heads_each_state_and_keeps_one_axis(everything):
    made = figure(everything.sweeps["cooling"].illustration, {"mode": 2}, strip=[{"t": 0.3}, "t=0"])
    assert [text.get_text() for text in made.texts] == ["Time (t): 0.3\xa0s", "Time (t): 0\xa0s"]
    first, second = made.axes[:2]
    assert first.get_ylim() == second.get_ylim()
    assert first.bbox.width == pytest.approx(second.bbox.width)
    assert second.lines[1].get_ydata().min() == pytest.approx(-1, abs=1e-3)


def test_grey_has_no_colour_and_no_two_curves_alike(everything):
    lines = [Line([0, 1], [0, n], dash="solid", label=str(n)) for n in range(6)]
    made = figure(illustration("six")(lambda: View(Panel(lines))), grey=True)
    assert len({(line.get_color(), str(line._dash_pattern)) for line in made.axes[0].lines}) == 6
    png = sheet_of(everything.drawings["marks"], [(0,)], print_options("120mm", 60, True)).to_bytes("png")
    assert np.ptp(np.asarray(Image.open(io.BytesIO(png)).convert("RGB")), axis=2).max() == 0


def test_a_pdf_embeds_truetype_and_keeps_labels_as_text(everything, tmp_path):
    figure(everything.sweeps["marks"].illustration, width="120mm").savefig(tmp_path / "marks.pdf")
    (page,) = PdfReader(tmp_path / "marks.pdf").pages
    assert float(page.mediabox.width) == pytest.approx(120 / 25.4 * 72)
    fonts = [font.get_object() for font in page["/Resources"]["/Font"].values()]
    assert {font["/Subtype"] for font in fonts} == {"/Type0"}
    assert all("/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"] for font in fonts)
    assert "crest</text>" in "".join(page.extract_text().split())


def test_files_and_manifest_repeat_whatever_the_users_style(everything, export, tmp_path):
    assert export("figures", everything.root, "--out", tmp_path / "a", "--dpi", 127) == (0, "")
    with matplotlib.rc_context({"font.size": 20, "savefig.bbox": "tight", "axes.facecolor": "red"}):
        export("figures", everything.root, "--out", tmp_path / "b", "--dpi", 127)
    files = files_of(tmp_path / "a")
    assert files == files_of(tmp_path / "b")
    assert set(files) == {"manifest.json"} | {
        f"{n}.{f}" for n in everything.sweeps for f in ("svg", "pdf", "png")
    }
    assert Image.open(io.BytesIO(files["cooling.png"])).width == 800
    cooling, marks = json.loads(files["manifest.json"])["figures"]
    assert cooling["state"] == {"t": 0.1, "mode": 1}
    assert cooling["caption"] == "The rod keeps 37.3% of its heat."
    assert cooling["alt"] == "An arch of height 37.3% under an arch of height 1."
    assert (
        cooling["link"]
        == "https://example.org/book/part/%C3%BC%20one.html?cooling.t=0.1&cooling.mode=1#cooling"
    )
    assert marks["alt"].startswith("Lines, bands and words.")


def test_other_states_and_strips_stand_beside_earlier_exports(everything, export, tmp_path):
    for more in (["--set", "t=0.2"], ["--strip", "--grey"], ["--states", "t=0.4; t=0"]):
        export("figures", everything.root, "--out", tmp_path, "--only", "cooling", "--format", "SVG", *more)
    moved, named, listed = json.loads((tmp_path / "manifest.json").read_bytes())["figures"]
    assert (moved["files"], moved["caption"]) == (
        {"svg": "cooling_t-0.2.svg"},
        "The rod keeps 13.9% of its heat.",
    )
    assert [tuple(each["state"].values()) for each in named["strip"]] == [(0, 1), (0.1, 1), (0.3, 2)]
    assert [each["state"]["t"] for each in listed["strip"]] == [0.4, 0]
    assert len(files_of(tmp_path)) == 4


def test_the_manifest_describes_every_file_that_an_export_leaves(export, tmp_path):
    def listed(*args):
        export("figures", heat_book(tmp_path), "--dpi", 40, *args)
        figures = json.loads((tmp_path / "exports/figures/manifest.json").read_bytes())["figures"]
        return [(entry["width_mm"], sorted(entry["files"])) for entry in figures]

    assert listed() == listed("--format", "png") == [(160, ["pdf", "png", "svg"])]
    assert listed("--format", "png", "--width", "120mm") == [(160, ["pdf", "svg"]), (120, ["png"])]
    (tmp_path / "exports/figures/cooling.pdf").unlink()
    assert listed("--format", "svg", "--width", "120mm") == [(120, ["png", "svg"])]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--set", "t=0.1234"], "The nearest stops are 0.12 and 0.125."),
        (["--set", "tt=0"], "Did you mean 't'?"),
        (["--set", "t"], "as in 't=0.1, mode=2'"),
        (["--states", ";"], "from 1 to 24 states"),
        (["--only", "zzz"], "Choose from: cooling."),
        (["--format", "eps"], "svg, pdf, png"),
        (["--width", "120"], "as in 120mm or 4.5in"),
        (["--width", "5mm"], "from 40 mm"),
        (["--dpi", "1e6"], "from 30 to 1905"),
        (["--width", "1200mm"], "(--dpi) must be from 30 to 254"),
        (["--dpi", "nan"], "from 30 to 1905"),
    ],
)
def test_bad_input_says_what_is_valid_and_writes_nothing(export, tmp_path, args, message):
    status, said = export("figures", heat_book(tmp_path), *args)
    assert status == 2
    assert message in said
    assert not (tmp_path / "exports").exists()


def test_somebody_elses_manifest_is_left_alone(export, tmp_path):
    heat_book(tmp_path, **{"art/manifest.json": '{"name": "My app"}'})
    status, said = export("figures", tmp_path, "--out", tmp_path / "art")
    assert (status, files_of(tmp_path / "art")) == (1, {"manifest.json": b'{"name": "My app"}'})
    assert "is in the way" in said


def test_figure_takes_only_an_illustration():
    with pytest.raises(BookError, match="decorated with @illustration"):
        figure("cooling")


def test_a_letter_that_no_font_has_is_reported():
    with pytest.warns(UserWarning, match="no font here has \U000f1234"):
        figure(illustration("odd")(lambda: View(Panel(Line([0], [0]), title="\U000f1234"))))


def test_html_goes_to_its_own_folder(export, tmp_path):
    assert export("html", heat_book(tmp_path), "--only", "cooling") == (0, "")
    assert "13.9%" in (tmp_path / "exports/html/cooling.html").read_text(encoding="utf-8")
    assert "Give a folder" in export("html", tmp_path, "--out", tmp_path / "one.html")[1]


def test_print_sets_tex_with_the_books_macros_and_leaves_what_it_cannot_as_typed():
    panel = Panel(
        Line([0], [0], label=r"$\abs{\frac12 x} \le 1$ in $\displaystyle\R^2$"), title=r"bad $\frac{1$ tex"
    )
    drawing = Drawing(sweep(illustration("tex")(lambda: View(panel))))
    macros = {r"\abs": r"\left|#1\right|", "R": r"\mathbb{R}"}
    sheet = draw_sheet([StateFigure("", drawing.scenes(()))], PrintOptions(300, 60, macros=macros))
    (entry,) = sheet.axes[0].get_legend().get_texts()
    assert entry.get_text().replace(" ", "") == r"$\left|\frac{1}{2}x\right|\leq1$in$\mathbb{R}^2$"
    assert entry.get_parse_math()
    assert sheet.axes[0].get_title() == r"bad \$\frac{1\$ tex"
    assert sheet.faults == [r"matplotlib cannot set the formula '\frac{1', so it is printed as typed."]
    assert_legible(sheet)


def test_a_panels_shape_leaves_its_neighbour_alone():
    def heights(**options):
        made = figure(illustration("two")(lambda: View(Panel(Line([0], [0])), Panel(**options))), dpi=40)
        return [round(axes.bbox.height) for axes in made.axes]

    plain, shaped = heights(), heights(aspect=3)
    assert plain[0] == plain[1] == shaped[0] > 2 * shaped[1]
