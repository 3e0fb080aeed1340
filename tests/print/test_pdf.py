import asyncio
import io
import re
import shutil
import subprocess

import numpy as np
import pytest
import segno
from PIL import Image
from pypdf import PdfReader
from support import COOLING, heat_book, need, write_files

from sweepbook.book import read_book
from sweepbook.publish.export.pdf import make_pdf

LINK = "https://example.org/book/part/%C3%BC%20one.html?cooling.t=0.1&cooling.mode=1#cooling"


@pytest.fixture(scope="module")
def content(everything, chromium):
    made, warnings = make_pdf(everything)
    assert warnings == []
    return made


@pytest.fixture(scope="module")
def pdf(content):
    return PdfReader(io.BytesIO(content))


def squeezed(text):
    return "".join(text.split())


def page_with(pdf, words, start=2):
    """The number of the first page after the contents that has these words."""
    return next(
        n
        for n, page in enumerate(pdf.pages, 1)
        if n > start and squeezed(words) in squeezed(page.extract_text())
    )


def flat(outline):
    return [each for item in outline for each in (flat(item) if isinstance(item, list) else [item])]


def test_title_page_and_running_numbers(pdf):
    assert [round(float(side)) for side in pdf.pages[0].mediabox[2:]] == [595, 842]
    assert (pdf.metadata.title, pdf.metadata.author) == (
        'Wärme & "Licht" <im Stab>',
        "First Author, Second Author",
    )
    assert squeezed(pdf.pages[0].extract_text()).startswith(squeezed(pdf.metadata.title))
    for number, page in list(enumerate(pdf.pages, 1))[1:]:
        assert page.extract_text(extraction_mode="layout").split()[-1] == str(number)


def test_contents_bookmarks_and_answers_name_the_right_pages(pdf):
    contents = squeezed(pdf.pages[1].extract_text())
    marks = {mark.title: pdf.get_destination_page_number(mark) + 1 for mark in flat(pdf.outline)}
    for title in ("Preface", "One mode cools", "Lösungen"):
        assert marks[title] == page_with(pdf, title)
        assert f"{squeezed(title)}{marks[title]}" in contents
    asked, answered = page_with(pdf, "Does the second mode"), page_with(pdf, "Its rate is quadrupled")
    assert asked < answered == page_with(pdf, f"Back to the question, Seite {asked}")
    assert page_with(pdf, f"Answer 1, Seite {answered}") == asked


def test_answers_share_the_last_page_and_links_give_their_addresses(chromium, tmp_path):
    page = "# A\n\n[the data](data.csv) or <https://example.org/b>.\n\n/// question | Why?\nBecause.\n///"
    files = {"content/index.md": page, "content/two.md": page, "content/data.csv": "t"}
    heat_book(tmp_path, **files, **{"pyproject.toml": '[tool.sweepbook]\nurl = "https://example.org/a/"'})
    texts = [each.extract_text() for each in PdfReader(io.BytesIO(make_pdf(read_book(tmp_path))[0])).pages]
    assert [text.count("Because") for text in texts] == [0, 0, 0, 0, 2]
    assert "thedata(https://example.org/a/data.csv)orhttps://example.org/b." in squeezed(texts[2])


def test_paper_gets_the_page_of_a_section_and_of_an_answers_note(chromium, export, tmp_path):
    page = "# A\n\nSee @sec-rods.[^1]\n\n/// question | Why?\nBecause.[^2]\n///\n\n[^1]: One.\n[^2]: Two."
    heat_book(tmp_path, **{"content/index.md": page, "content/two.md": "# B\n\n## Rods {#sec-rods}"})
    assert export("pdf", tmp_path, "--grey") == (0, "")
    texts = [squeezed(each.extract_text()) for each in PdfReader(tmp_path / "exports/a_grey.pdf").pages]
    assert re.search("SeeRods,page4.1[^,]", texts[2])
    assert "Because.2,page3" in texts[4]


def test_a_formula_that_shrinks_past_reading_is_reported(chromium, tmp_path):
    page = "# A\n\n" + "\n\n".join(
        f"$$\\frac{{{'+'.join([name] * terms)}}}{{2}}$$" for name, terms in [("a", 25), ("b", 70)]
    )
    _, (warning,) = make_pdf(read_book(heat_book(tmp_path, **{"content/index.md": page})))
    assert re.match(r"content/index.md: .* starts '\\frac\{b\+b.* only at [23]\.\d pt", str(warning))


def test_nothing_runs_off_the_page(content, tmp_path):
    need(shutil.which("pdftotext"), "Install Debian's poppler-utils.")
    found = subprocess.run(["pdftotext", "-bbox", "-", "-"], input=content, capture_output=True, check=True)
    words = {word: float(x) for x, word in re.findall(r'xMax="([\d.]+)"[^>]*>([^<]*)', found.stdout.decode())}
    assert {"farthest", "wrap."} <= set(words)
    assert max(words.values()) < 181 / 25.4 * 72


def test_a_figure_is_vector_and_shares_its_page_with_caption_link_and_code(pdf, content):
    number = page_with(pdf, "The rod keeps 37.3%")
    page = pdf.pages[number - 1]
    assert not page.images
    links = [note for note in page.annotations if note.get_object().get("/A", {}).get("/URI") == LINK]
    need(shutil.which("pdftoppm"), "Install Debian's poppler-utils.")
    command = ["pdftoppm", "-f", str(number), "-l", str(number), "-r", "288", "-"]
    pixels = np.asarray(Image.open(io.BytesIO(subprocess.check_output(command, input=content))))[::-1]
    left, bottom, right, top = (round(4 * side) for side in links[-1].get_object()["/Rect"])
    assert (pixels[top : top + 800] == (207, 86, 0)).all(axis=2).any(), "the orange curve is just above"
    dark = pixels[bottom - 4 : top + 4, left - 4 : right + 4, 0][::-1] < 128
    rows, columns = (np.flatnonzero(dark.any(axis)) for axis in (1, 0))
    wanted = np.array(segno.make_qr(LINK, error="m").matrix, dtype=bool)
    middles = (np.arange(len(wanted)) + 0.5) / len(wanted)
    assert (
        dark[np.ix_(*((e[0] + middles * (e[-1] + 1 - e[0])).astype(int) for e in (rows, columns)))] == wanted
    ).all()


def test_no_figure_is_parted_from_its_caption_wherever_it_falls(chromium, tmp_path):
    text = "".join("A line.\n\n" * lines + COOLING for lines in range(1, 26, 3))
    made, _ = make_pdf(read_book(heat_book(tmp_path, **{"content/index.md": f"# Heat\n\n{text}"})), "letter")
    pages = PdfReader(io.BytesIO(made)).pages[2:]
    assert [float(side) for side in pages[0].mediabox[2:]] == [612, 792]
    captions = [len(re.findall(r"Figure\s*\d", page.extract_text())) for page in pages]
    curves = [len(re.findall(rb"\.0235 \.4078 \.6784 RG", page.get_contents().get_data())) for page in pages]
    each = max(curves) // max(captions)
    assert sum(captions) == 9
    assert each
    assert curves == [each * count for count in captions]


def tags(pdf):
    """Each tag's kind and page, in reading order. Its page or link must lead back to it."""
    tree = pdf.root_object["/StructTreeRoot"]
    numbered = tree["/ParentTree"]["/Nums"]
    owners = dict(zip(numbered[::2], numbered[1::2], strict=True))

    def walk(reference):
        tag = reference.get_object()
        kids = tag.get("/K", [])
        for kid in kids if isinstance(kids, list) else [kids]:
            item = kid.get_object()
            if not isinstance(item, int) and "/S" in item:
                assert item.raw_get("/P") == reference
                yield from walk(kid)
            elif isinstance(item, int) or "/MCID" in item:
                page, mark = (tag["/Pg"], item) if isinstance(item, int) else (item["/Pg"], item["/MCID"])
                assert owners[page["/StructParents"]].get_object()[mark] == reference
                yield tag["/S"], pdf.get_page_number(page)
            else:
                assert owners[item["/Obj"]["/StructParent"]] == reference

    return list(walk(tree.raw_get("/K")))


def test_a_book_printed_a_chapter_at_a_time_is_the_same_book(everything, pdf, monkeypatch):
    def described(pdf):
        places = {name: pdf.get_destination_page_number(at) for name, at in pdf.named_destinations.items()}
        links = [[note.get_object().get("/Dest") for note in page.annotations or ()] for page in pdf.pages]
        marks = [(mark.title, pdf.get_destination_page_number(mark)) for mark in flat(pdf.outline)]
        return [squeezed(page.extract_text()) for page in pdf.pages], places, links, marks, tags(pdf)

    monkeypatch.setattr("sweepbook.publish.export.pdf.BATCH_TAGS", 0)
    joined = PdfReader(io.BytesIO(make_pdf(everything)[0]))
    assert joined.trailer["/Size"] > pdf.trailer["/Size"], "each part brings its own fonts"
    assert described(joined) == described(pdf)


def test_page_numbers_are_right_where_the_pages_were_foreseen_wrongly(chromium, tmp_path, monkeypatch):
    table = "| a | b |\n|---|---|\n| 1 | 2 |\n\n"
    pages = {
        f"content/{n}.md": f"# Title{n}\n\nSee @sec-{(n + 1) % 5}.\n\n{table}First.\n\n## Rod{n} {{#sec-{n}}}"
        for n in range(5)
    }
    # Columns, by which pages are foreseen, know nothing of this break.
    css = {"templates/print/custom.css": "h2 { break-before: page }"}
    monkeypatch.setattr("sweepbook.publish.export.pdf.BATCH_TAGS", 0)
    pdf = PdfReader(io.BytesIO(make_pdf(read_book(write_files(tmp_path, pages | css)))[0]))
    texts = [squeezed(page.extract_text()) for page in pdf.pages]
    assert len(texts) == 12
    for n in range(5):
        assert f"Rod{n}{4 + 2 * n}" in texts[1]
        assert f"SeeRod{(n + 1) % 5},page{4 + 2 * ((n + 1) % 5)}." in texts[2 + 2 * n]
    for number, page in list(enumerate(pdf.pages, 1))[1:]:
        assert page.extract_text(extraction_mode="layout").split()[-1] == str(number)
    (named,) = pdf.root_object["/StructTreeRoot"]["/IDTree"]["/Kids"]
    assert len(set(named["/Names"][::2])) == 10, "each table's two headers keep ids of their own"


def test_the_bytes_repeat_even_inside_an_event_loop(everything, content):
    async def in_a_notebook():
        return make_pdf(everything)[0]

    assert asyncio.run(in_a_notebook()) == content


def test_with_no_chromium_it_says_how_to_get_one(export, tmp_path, monkeypatch):
    monkeypatch.setattr("sweepbook.publish.export.chromium.NAMES", ())
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    heat_book(tmp_path, **{"exports/heat.pdf": "earlier"})
    status, said = export("pdf", tmp_path)
    assert (status, (tmp_path / "exports/heat.pdf").read_text()) == (1, "earlier")
    assert "playwright install chromium" in said


@pytest.mark.parametrize(
    ("setting", "args", "message"),
    [
        ('chromium = "nowhere/chrome"', [], "pyproject.toml:2: The setting 'chromium'"),
        ('chromium = "false"', [], "could not print the book"),
        ("", ["--paper", "tabloid"], "Choose from: A4, Letter."),
    ],
)
def test_bad_settings(export, tmp_path, setting, args, message):
    status, said = export(
        "pdf", heat_book(tmp_path, **{"pyproject.toml": f"[tool.sweepbook]\n{setting}"}), *args
    )
    assert status == (2 if args else 1)
    assert message in said


def test_a_mistake_in_the_book_closes_the_waiting_browser(chromium, export, tmp_path):
    status, said = export(
        "pdf", heat_book(tmp_path, **{"templates/print/title_page.html": "\n<p>\n{{ nothing }}"})
    )
    assert status == 1
    assert said.startswith("error: templates/print/title_page.html:2:")


def test_a_wide_table_in_raw_html_is_made_smaller_alone(chromium, tmp_path):
    need(shutil.which("pdftotext"), "Install Debian's poppler-utils.")

    def boxes(columns):
        cells = "".join(f"<td style='min-width: 70px'>cell{n}</td>" for n in range(columns))
        page = f"# A\n\nWord\n\n<table><tr>{cells}</tr></table>"
        content, _ = make_pdf(read_book(heat_book(tmp_path, **{"content/index.md": page})))
        text = subprocess.run(["pdftotext", "-bbox", "-", "-"], input=content, capture_output=True).stdout
        found = re.findall(r'xMin="([\d.]+)".*?xMax="([\d.]+)"[^>]*>([^<]*)', text.decode())
        return {word: (float(left), float(right)) for left, right, word in found}

    narrow, wide = boxes(2), boxes(12)
    assert wide["Word"] == narrow["Word"]
    assert wide["cell11"][1] < 190 / 25.4 * 72
