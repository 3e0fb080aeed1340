import gzip
import io
import json
from urllib.parse import urlsplit

import pytest
from pypdf import PdfReader
from support import axe_violations, served, settle, slide

IDS = [f"c13-d0{number}" for number in range(1, 9)]
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def home(chapter_site):
    with served(chapter_site) as address:
        yield address


@pytest.mark.parametrize(("scheme", "viewport"), [("light", PHONE), ("dark", {"width": 1280, "height": 900})])
def test_axe_finds_nothing_and_nothing_scrolls_sideways(visit, home, scheme, viewport):
    for name in ("404.html", "index.html", "chapter-13.html"):
        page = visit(home + name, color_scheme=scheme, viewport=viewport)
        for id in IDS if "chapter" in name else []:
            settle(page, id)
        page.evaluate("document.querySelectorAll('main details').forEach(fold => fold.open = true)")
        assert axe_violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]


def test_without_scripts_the_default_state_is_all_there(visit, home):
    page = visit(home + "chapter-13.html", java_script_enabled=False)
    assert page.locator(".plot svg.marks:visible:has(path)").count() == 16
    assert page.locator("input:visible, main button:visible").count() == 0
    assert "0.0532" in page.locator("#c13-d05 .readouts").inner_text()


def test_plotly_takes_over_without_moving_the_page(visit, home):
    heights = []
    for loads in (False, True):
        block = None if loads else lambda page: page.route("**/plotly*", lambda route: None)
        page = visit(home + "chapter-13.html", viewport=PHONE, before=block)
        for id in IDS if loads else []:
            settle(page, id)
        page.evaluate("document.fonts.ready")
        heights.append(page.locator(".figure").evaluate_all("all => all.map(figure => figure.offsetHeight)"))
    assert heights[0] == heights[1]


def test_each_readout_shows_its_tables_number_within_the_byte_budgets(visit, home, chapter_site):
    fetched = set()
    page = visit(
        home + "chapter-13.html", before=lambda page: page.on("request", lambda r: fetched.add(r.url))
    )
    for id in IDS:
        table = json.loads((chapter_site / f"tables/{id}.json").read_text())
        state = {}
        for control in table["controls"]:
            state[control["name"]] = index = len(control["values"]) // 2
            inputs = page.locator(f"#{id} input[name={control['name']}]")
            slide(page, id, control["name"], index) if inputs.count() == 1 else inputs.nth(index).check()
        settle(page, id)
        sizes = {control["name"]: len(control["values"]) for control in table["controls"]}
        readouts = page.locator(f"#{id} .readouts [data-value]").all()
        assert len(readouts) == 4
        for readout in readouts:
            entry, position = table["values"][readout.get_attribute("data-value")], 0
            for name in entry["over"]:
                position = position * sizes[name] + state[name]
            assert number(readout.text_content()) == pytest.approx(float(entry["data"][position]), rel=6e-3)

    def weight(names):
        return sum(len(gzip.compress((chapter_site / name).read_bytes())) for name in names)

    names = [urlsplit(url).path.removeprefix("/my-repo/") for url in fetched if url.startswith("http")]
    assert weight(names) <= 800_000
    assert (
        weight(n for n in names if n.endswith((".html", ".css")) or n.startswith("assets/page.")) <= 150_000
    )
    assert weight(n for n in names if n.startswith("assets/page.")) < 10_000


def number(text):
    plain = text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹\u00a0", "--0123456789 ")).replace(" × 10", "e")
    return float(plain.replace("∞", "inf").split()[0].rstrip("%×")) / (100 if "%" in text else 1)


def test_printing_shows_the_current_state_with_the_folds_open(visit, home):
    page = visit(home + "chapter-13.html?c13-d01.t=0.1", color_scheme="dark")
    settle(page, "c13-d01")
    answer = page.locator("#c13-d08 .question details p").first.text_content().split()[:3]
    text = "".join("".join(sheet.extract_text().split()) for sheet in PdfReader(io.BytesIO(page.pdf())).pages)
    assert page.locator("#c13-d01 .readouts [data-value]").first.text_content() in text
    assert "".join(answer) in text
    assert "Reset" not in text
    assert page.locator("main details[open]").count() == 0
