"""The chapter's EPUB and PDF print the numbers that its tables hold."""

import io
import json
import math
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from pypdf import PdfReader

from sweepbook.publish.export.epub import make_epub
from sweepbook.publish.export.pdf import make_pdf
from sweepbook.sweep.tables import table_text

PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


@pytest.fixture(scope="module")
def epub(chapter):
    return make_epub(chapter)[0]


@pytest.fixture(scope="module")
def sections(chapter, epub):
    page = ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(epub)).read("book/chapter-2.xhtml"))
    return {id: page.find(f".//*[@id='{id}']") for id in chapter.sweeps}


def words(element):
    return "".join("".join(element.itertext()).split())


def read(text):
    """A printed number, and half a unit of its last digit."""
    if text == "∞":
        return math.inf, 0
    digits, power, percent = re.fullmatch(r"(-?[\d.]+)(?:×10(-?\d+))?(%?)", text.translate(PLAIN)).groups()
    scale = 10.0 ** (int(power or 0) - 2 * len(percent))
    return float(digits) * scale, 0 if digits == "0" else 0.5001 * scale / 10 ** len(digits.partition(".")[2])


def look_up(table, name, state):
    sizes = {control["name"]: len(control["values"]) for control in table["controls"]}
    over, data = table["values"][name]["over"], table["values"][name]["data"]
    return float(np.array(data, object).reshape([sizes[c] for c in over])[tuple(state[c] for c in over)])


def test_the_epub_is_valid(epub, epubcheck, tmp_path):
    (tmp_path / "chapter.epub").write_bytes(epub)
    epubcheck(tmp_path / "chapter.epub")


def test_the_epub_agrees_with_the_tables(chapter, sections):
    assert len(sections) == 8
    for id, section in sections.items():
        grid, table = chapter.sweeps[id].grid, json.loads(table_text(chapter.sweeps[id]))
        controls = {"".join(control.label.split()): control for control in grid.controls}
        head, *rows = section.findall(".//*[@class='table other-settings']//{*}tr")
        assert len(rows) >= 3
        for row in rows:
            state = dict(zip(grid.names, grid.default, strict=True))
            for label, stop in zip(head, row.findall("{*}th"), strict=False):
                control = controls[words(label)]
                stops = ["".join(control.text(index).split()) for index in range(len(control.stops))]
                state[control.name] = stops.index(words(stop))
            printed = [(cell.get("data-name"), words(cell)) for cell in row.findall("{*}td")]
            if row.get("class") == "shown":
                readouts = section.findall(".//*[@class='readout']")
                assert [(each.get("data-name"), words(each[1])) for each in readouts] == printed
            assert len(printed) == 4
            for name, text in printed:
                number, slack = read(text)
                assert number == pytest.approx(look_up(table, name, state), abs=slack, rel=0), (id, name)


def test_the_pdf_prints_the_same_rows_readouts_and_captions(chapter, sections, chromium):
    made, warnings = make_pdf(chapter)
    text = "".join("".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(made)).pages)
    assert warnings == []
    for section in sections.values():
        for path in (
            "*[@class='readouts']",
            "*[@class='table other-settings']//{*}tbody",
            "*[@class='settings']",
        ):
            assert words(section.find(f".//{path}")) in text
