import io
import re
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support import COOLING, heat_book

from sweepbook import build
from sweepbook.book import read_book
from sweepbook.prose.markup import parse_html
from sweepbook.prose.mathml import for_readers
from sweepbook.prose.normalize_html import normalized_html
from sweepbook.publish.export.epub import make_epub
from sweepbook.publish.export.static_html import Addresses, make_static


@pytest.fixture(scope="module")
def epub(everything):
    return zipfile.ZipFile(io.BytesIO(make_epub(everything)[0]))


def text_of(epub, name):
    return " ".join("".join(ElementTree.fromstring(epub.read(f"book/{name}")).itertext()).split())


def test_epubcheck_passes_a_book_with_everything(everything, export, epubcheck, tmp_path):
    assert export("epub", everything.root, "--strict", "--out", tmp_path / "book.epub") == (0, "")
    epubcheck(tmp_path / "book.epub")


def test_it_has_a_cover_navigation_and_metadata(epub):
    package = ElementTree.fromstring(epub.read("book/package.opf"))
    assert package.findtext(".//{*}title") == 'Wärme & "Licht" <im Stab>'
    assert package.findtext(".//{*}language") == "de"
    assert [each.text for each in package.findall(".//{*}creator")] == ["First Author", "Second Author"]
    features = {each.text for each in package.findall(".//*[@property='schema:accessibilityFeature']")}
    assert {"MathML", "alternativeText", "tableOfContents"} <= features
    cover = package.find(".//*[@properties='cover-image']").get("href")
    assert Image.open(epub.open(f"book/{cover}")).size == (1200, 1800)
    assert re.search("Inhalt Preface.*Größe 和 size.*One mode cools.*Lösungen", text_of(epub, "nav.xhtml"))


def test_every_kind_of_prose_arrives_and_nothing_is_live(epub):
    text = text_of(epub, "chapter-1.xhtml")
    for words in (
        "Fourier 1822",
        "from $5 to $10",
        "A footnote",
        "Folded words",
        "second tab",
        "Raw details",
    ):
        assert words in text
    both = (epub.read("book/chapter-1.xhtml") + epub.read("book/chapter-2.xhtml")).decode()
    assert not re.search(r"<(script|button|input|select|details|video|form)\b| hidden|onclick", both)
    assert 'href="https://example.org/book/data.csv"' in both
    assert "<mfrac>" in both
    assert len(alts := re.findall(r'<img [^>]*alt="([^"]*)"', both)) == 7
    assert all(alts)


def test_an_illustration_stands_at_its_print_state_and_answers_come_last(epub):
    questions, answers = text_of(epub, "chapter-2.xhtml").split("Lösungen")
    assert "Abbildung 1.1 The rod keeps 37.3% of its heat." in questions
    assert "The calculation" in questions
    for answer in ("Its rate is quadrupled, to 39.5.", "Both ends of the rod."):
        assert answer in answers
        assert answer not in questions


def test_a_remote_or_damaged_image_is_its_alt_text_with_a_warning(export, tmp_path):
    page = '# T\n\n![Torn](torn.png) <img src="torn.png" alt="Again"> ![Far](https://example.org/far.png)\n'
    heat_book(tmp_path, **{"content/index.md": page, "content/torn.png": "not an image"})
    status, said = export("epub", tmp_path)
    assert status == 0
    assert "content/index.md: The image 'torn.png' is printed as its alt text" in said
    assert "The image 'https://example.org/far.png' is printed as its alt text" in said
    (tmp_path / "pyproject.toml").write_text("[tool.sweepbook]\nepub = true")
    assert "In the EPUB: content/index.md: The image 'torn.png'" in build(tmp_path, strict=True).notes[0]
    assert "Torn Again Far" in text_of(zipfile.ZipFile(tmp_path / "exports/t.epub"), "chapter-1.xhtml")


def test_a_figure_is_widened_until_its_names_fit(tmp_path):
    model = """import numpy as np
from sweepbook import *
@illustration("grid", k=Slider(1, 3))
def grid(k):
    days, places = [f"Day {n}" for n in range(24)], ["Upper catchment", "Lower catchment"]
    return View(Panel(Heatmap(days, places, k * np.eye(2, 24), label="rain")))
"""
    page = "# T\n\n/// illustration | rain:grid\nWords.\n///\n"
    made, warnings = make_epub(read_book(heat_book(tmp_path, **{"rain.py": model, "content/index.md": page})))
    figure = ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(made)).read("book/figure-1.svg"))
    assert warnings == []
    assert float(figure.get("viewBox").split()[2]) > 100 / 25.4 * 72


@pytest.mark.parametrize(
    ("url", "address"),
    [("", "chapter-1.xhtml#cooling"), ("https://a.org/", "https://a.org/index.html?cooling.t=0.2#cooling")],
)
def test_a_link_to_a_state_opens_it_on_the_site(tmp_path, url, address):
    page = f"# T\n\n[Later](?cooling.t=0.2#cooling)\n{COOLING}"
    files = {"content/index.md": page, "pyproject.toml": f'[tool.sweepbook]\nurl = "{url}"'}
    made, _ = make_epub(read_book(heat_book(tmp_path, **files)))
    assert (
        f'href="{address}">Later' in zipfile.ZipFile(io.BytesIO(made)).read("book/chapter-1.xhtml").decode()
    )


def test_without_alt_text_or_readouts_bars_are_read_out_and_no_value_is_tabled(tmp_path):
    model = """from sweepbook import *
@illustration("cost", k=Slider(1, 3))
def cost(k):
    bars = Bars(["Tea", "Milk"], [k, 2.5], label="Shop")
    return View(Panel(bars, y_label="Price"), values={"scratch": k})
"""
    page = "# T\n\n/// illustration | shop:cost\nWords.\n///\n"
    made, _ = make_epub(read_book(heat_book(tmp_path, **{"shop.py": model, "content/index.md": page})))
    html = zipfile.ZipFile(io.BytesIO(made)).read("book/chapter-1.xhtml").decode()
    assert 'alt="A plot. Price. Shop: Tea, 1; Milk, 2.5."' in html
    assert "scratch" not in html


@pytest.mark.parametrize(
    ("given", "shape"),
    [
        ("<msup>U<mo>′</mo></msup>", "mrow(mrow(u ′))"),
        ("<msubsup>U<mn>0</mn><mrow><mo>′</mo><mo>′</mo></mrow></msubsup>", "msub(mrow(u ″) 0)"),
        ("<msup>U<mrow><mo>′</mo><mn>2</mn></mrow></msup>", "msup(mrow(u ′) mrow(2))"),
        ("<msup>U<mn>2</mn></msup>", "msup(u 2)"),
    ],
)
def test_a_prime_is_not_raised_twice(given, shape):
    def drawn(element):
        return element.text or f"{element.tag.partition('}')[2]}({' '.join(map(drawn, element))})"

    made = for_readers(f"<math>{given.replace('U', '<mi>u</mi>')}</math>")
    assert drawn(ElementTree.fromstring(made)[0]) == shape


def test_chapters_carry_their_figures_numbers_once(tmp_path):
    pages = {"content/a.md": "# Rods", "content/b.md": "# Chapter 7: Plates", "content/c.md": "# Balls"}
    epub = zipfile.ZipFile(io.BytesIO(make_epub(read_book(heat_book(tmp_path, **pages)))[0]))
    assert "1 Rods Chapter 7: Plates 8 Balls" in text_of(epub, "nav.xhtml")
    assert ">8</span> Balls</h1>" in epub.read("book/chapter-4.xhtml").decode()


def test_a_failed_export_leaves_the_earlier_file(export, tmp_path):
    export("epub", heat_book(tmp_path))
    before = (tmp_path / "exports/heat.epub").read_bytes()
    for mistake in (COOLING.replace("kept:", "kep:"), "[gone](gone.md)"):
        status, said = export(
            "epub", heat_book(tmp_path, **{"content/index.md": f"# Heat\n{mistake}"}), "--strict"
        )
        assert status == 1
        assert "content/index.md:" in said
    assert [path.read_bytes() for path in (tmp_path / "exports").iterdir()] == [before]


def test_out_never_replaces_a_file_of_another_kind(export, tmp_path):
    page = heat_book(tmp_path) / "content/index.md"
    status, said = export("epub", tmp_path, "--out", page)
    assert (status, page.read_text()[:6]) == (2, "# Heat")
    assert "ends in .epub" in said


def test_the_site_offers_the_same_bytes_and_a_prose_edit_draws_nothing(export, tmp_path):
    heat_book(tmp_path, **{"pyproject.toml": "[tool.sweepbook]\nepub = true"})
    export("epub", tmp_path, "--no-cache")
    assert (build(tmp_path).out / "heat.epub").read_bytes() == (tmp_path / "exports/heat.epub").read_bytes()
    (tmp_path / "content/index.md").write_text(f"# Heat\n\nNew words.\n{COOLING}")
    code = "import sys, sweepbook; sweepbook.build(sys.argv[1]); sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, tmp_path], check=False).returncode == 0
    assert "New words." in text_of(zipfile.ZipFile(tmp_path / "site/heat.epub"), "chapter-1.xhtml")


TAGS = ("p", "a href=x", "button", "details", "summary", "input", "img alt='<&'", "video src=v", "svg", "br")


@given(st.lists(st.sampled_from([f"<{s}{t}{e}>" for t in TAGS for s, e in (("", ""), ("/", ""), ("", "/"))])))
def test_any_markup_stays_well_formed(pieces):
    make_static(body := parse_html("x".join(pieces)), Addresses(str, str, str))
    made = normalized_html(body.inner_html, strict=True)
    assert not {"button", "input", "details"} & {
        each.tag for each in ElementTree.fromstring(f"<r>{made}</r>").iter()
    }
