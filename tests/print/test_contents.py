"""The contents of a book with parts, on the site, in the EPUB and in the PDF."""

import zipfile
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader
from support import axe_violations, served, write_files

from sweepbook import build, export_epub, export_pdf

PAGES = {
    "content/index.md": "# Home",
    "content/0.md": "# Preface",
    "content/1-heat/index.md": "# Heat\n\nWhat this part is about.",
    "content/1-heat/a.md": "# Rods\n\n## Ends",
    "content/1-heat/b.md": "# Plates",
    "content/2.md": "---\npart: Waves\n---\n# Strings",
    "content/3.md": "---\nappendix: true\n---\n# Tables",
}
NESTED = [
    "Home",
    "Preface",
    "Part I: Heat",
    ["1 Rods", ["Ends"], "2 Plates"],
    "Part II: Waves",
    ["3 Strings"],
    "A Tables",
]


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("parts"), PAGES)


def test_on_the_site(book, visit):
    def groups(nav):
        return [" ".join(text.split()) for text in page.locator(f"{nav} > div").all_inner_texts()]

    with served(build(book, strict=True).out) as url:
        page = visit(url)
        assert groups(".outline") == [
            "Preface",
            "PART I Heat 1 Rods Ends 2 Plates",
            "PART II Waves 3 Strings",
            "Appendices A Tables",
        ]
        assert axe_violations(page) == []
        page.get_by_role("link", name="Plates").click()
        page.wait_for_url("**/b.html")
        assert page.locator(".division").inner_text() == "CHAPTER 2"
        assert groups(".contents")[1] == "PART I Heat 1 Rods 2 Plates"
        assert axe_violations(page) == []
        page.locator(".contents").get_by_role("link", name="Heat").click()
        page.get_by_text("What this part is about.").wait_for()


def test_in_the_epub(book, epubcheck):
    def nested(items):
        return [each for item in items for each in [item[0].text, *map(nested, item[1:])]]

    (path,) = export_epub(book, strict=True).paths
    assert (
        nested(ElementTree.fromstring(zipfile.ZipFile(path).read("book/nav.xhtml")).find(".//{*}ol"))
        == NESTED
    )
    epubcheck(path)


def test_in_the_pdf(book, chromium):
    def nested(outline):
        return [nested(item) if isinstance(item, list) else item.title for item in outline]

    pdf = PdfReader(export_pdf(book, strict=True).paths[0])
    assert nested(pdf.outline) == NESTED
    texts = ["".join(page.extract_text().split()).lower() for page in pdf.pages]
    assert "partii:waves83strings9" in texts[1]
    assert "partiiwaves" in texts[7]
