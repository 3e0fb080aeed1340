import re
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from support import files_of, heat_book, served, write_files

from sweepbook import build
from sweepbook.publish import search
from sweepbook.publish.assets import PACKAGE


def find(page, query):
    page.get_by_role("searchbox").fill(query)
    return page.locator(".search li strong")


def test_search_finds_sections_and_leads_to_them(reader):
    page = reader.page
    assert page.evaluate("performance.getEntriesByType('resource').filter(r => /search/.test(r.name))") == []
    page.get_by_role("button", name="Search").tap() if reader.touch else page.keyboard.press("/")
    for query, headings, marks in [
        ("SCHRODIN", ["Théorie"], ["Schrödinger"]),
        ("传导", ["热传导方程"], ["传导"]),
        ("orsted strasse", ["Théorie"], ["Ørsted", "Straße"]),
        ("时间扩散", ["热传导方程"], ["时间扩散"]),
        ("plucked", ["A plucked string"], ["plucked"]),
        ("散", ["热传导方程"], ["散"]),
        ("<img src", ["Théorie"], ["img", "src"]),
        ("문장", ["热传导方程"], ["문장"]),
        ("diffu", ["Diffusion", "Diffusion", "Other matters"], ["Diffusion", "Diffusion", "diffusion"]),
    ]:
        expect(find(page, query)).to_have_text(headings)
        expect(page.locator(".search mark")).to_have_text(marks)
    reader.assert_accessible()
    for absent in ("perfume ink", "Download", "?!"):
        find(page, absent)
        expect(page.locator(".search [role=status]")).to_have_text(f"Nothing found for “{absent}”.")
    expect(find(page, "perfume")).to_have_count(1)
    if reader.touch:
        page.locator(".search a").tap()
    else:
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "théorie 热.html#" in unquote(url))
    expect(page.locator(":target + p")).to_contain_text("perfume")


def test_a_result_on_the_same_page_keeps_the_state_and_a_failure_is_admitted(visit, home):
    page = visit(home + "deep/tools.html?wave.t=1&wave.k=2", allow_errors=True)
    page.route("**/search/terms*", lambda route: route.abort())
    page.keyboard.press("Control+k")
    page.keyboard.type("odd nam")
    expect(page.locator(".search [role=status]")).to_contain_text("did not load")
    page.unroute("**/search/terms*")
    page.keyboard.type("es\n")
    page.wait_for_url(home + "deep/tools.html?wave.t=1&wave.k=2#odd")
    expect(page.locator(".search")).to_be_hidden()


def test_a_query_fetches_only_its_part_of_a_large_index(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "FILE_BYTES", 300)
    pages = {
        f"content/p{n:02}.md": f"# Page {n}\n\ncommon " + " ".join(f"w{n:02}x{k}" for k in range(30))
        for n in range(25)
    }
    site = build(write_files(tmp_path, pages), out=tmp_path / "my-repo").out
    fetched = []
    with served(site) as address:
        page = visit(address, before=lambda page: page.on("request", lambda r: fetched.append(r.url)))
        page.keyboard.press("/")
        expect(find(page, "w17x29")).to_have_text(["Page 17"])
        assert sum("/terms." in url for url in fetched) == 1 < len(list(site.glob("assets/search/terms*")))
        expect(find(page, "w1")).to_have_text([f"Page {n}" for n in range(10, 20)])
        find(page, "common")
        expect(page.locator(".search [role=status]")).to_have_text("25 sections")
        for count in (20, 25):
            page.get_by_role("button", name="Show more").click()
            expect(page.locator(".search li")).to_have_count(count)


def test_a_whole_word_ranks_before_another_that_begins_with_it(visit, tmp_path):
    text = "# Book\n\n## Models\n\nLarge.\n\n## Waves\n\nOne mode.\n\n## Strings\n\nTwo modes.\n"
    page = visit((build(write_files(tmp_path, {"content/a.md": text})).out / "a.html").as_uri())
    page.keyboard.press("/")
    expect(find(page, "mod")).to_have_text(["Models", "Waves", "Strings"])
    expect(find(page, "mode")).to_have_text(["Waves", "Strings", "Models"])


FOLDED = r"""
# Waves

## Decay

It falls as $e^{-\lambda t}$, and $\nabla u \text{ too}$. Οι λέξεις.

## Rods

FILLER

/// fold | More
The rod cools by diffusion.
///

/// tab | One
Nothing.
///

/// tab | Two
A quince.
///
""".replace("FILLER", "A paragraph.\n\n" * 40)


@pytest.fixture(scope="module")
def waves(tmp_path_factory):
    book = heat_book(tmp_path_factory.mktemp("waves"), **{"content/waves.md": FOLDED})
    return build(book, strict=True).out


def test_a_symbol_a_slip_another_ending_and_a_label_are_found(visit, waves):
    page = visit((waves / "index.html").as_uri())
    page.keyboard.press("/")
    for query, heading, marks in [
        ("lambda", "Decay", ["λ"]),
        ("nabla", "Decay", ["∇"]),
        ("λ", "Decay", ["λ"]),
        ("\\nabla lamda", "Decay", ["λ", "∇"]),
        ("λεξεις", "Decay", ["λέξεις"]),
        ("difusion", "Rods", ["diffusion"]),
        ("cooled", "Rods", ["cools"]),
        ("diffusoin", "Rods", ["diffusion"]),
        ("sine mode", "Heat", ["Sine", "mode"]),
        ("siffusion", "Rods", ["diffusion"]),
        ("now", "Heat", ["now"]),
        ("diffusing", "Rods", ["diffusion"]),
    ]:
        expect(find(page, query)).to_have_text([heading])
        expect(page.locator(".search mark")).to_have_text(marks)
    find(page, "epsilon")
    expect(page.locator(".search [role=status]")).to_have_text("Nothing found for “epsilon”.")


@pytest.mark.parametrize("start", ["index.html", "waves.html"])
@pytest.mark.parametrize(("query", "word"), [("cooling", "cools"), ("quince", "quince"), ("lambda", "λ")])
def test_a_result_opens_what_hides_its_word_and_marks_it(visit, waves, start, query, word):
    page = visit((waves / start).as_uri())
    page.keyboard.press("/")
    find(page, query).click()
    expect(page.locator("main mark")).to_have_text([word])
    expect(page.locator("main mark")).to_be_in_viewport()
    page.wait_for_url(re.compile(r"waves\.html#\w+$"))


def test_a_phone_has_search_in_reach_anywhere(visit, waves):
    page = visit((waves / "waves.html").as_uri(), viewport={"width": 360, "height": 640})
    page.evaluate("scrollTo(0, 900)")
    expect(page.get_by_role("button", name="Search")).to_be_in_viewport(ratio=1)


def test_an_edit_reaches_the_index_and_drafts_and_comments_do_not(tmp_path):
    def index(text):
        files = {
            "content/a.md": f"# A\n\n{text} <!-- aside -->",
            "content/b.md": "---\ndraft: true\n---\nunripe",
        }
        return b"".join(files_of(build(write_files(tmp_path, files)).out / "assets/search").values())

    assert b"quince" in index("quince")
    assert re.findall(rb"quince|medlar|aside|unripe", index("medlar")) == [b"medlar"] * 3


@pytest.fixture(scope="module")
def query_terms(browser):
    page = browser.new_page()
    source = (PACKAGE / "assets/script/search/terms.js").read_text(encoding="utf-8")
    page.add_script_tag(content=source.replace("export ", ""))
    return lambda text, words: page.evaluate(
        """([text, words, symbols]) =>
            [termsOf(text, symbols), matchesIn(text, new Set(words), symbols).map((match) => match.word)]""",
        [text, words, search.SYMBOLS],
    )


@given(st.text("aZ09 _-'.éÉe\u0301İıßØσΣςλ∇Жй²ﬁＡ热传導。・ーがカ한국กน้ำ๑हिंदीعَر𠀀😀", max_size=12))
def test_the_browser_reads_a_text_as_the_build_does(query_terms, text):
    built = search.terms(text)
    asked, marked = query_terms(text, built)
    assert set(marked) == set(built)
    # A query names a symbol and no longer spells it, so the letters on either side become words of their own.
    assert all(any(term in other for other in built) for term in asked)
