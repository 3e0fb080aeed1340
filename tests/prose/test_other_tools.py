"""Prose as it is written for MkDocs, Jekyll and Quarto, and in other languages."""

import pytest


def text_of(element):
    return " ".join("".join(element.itertext()).split())


def test_a_block_that_only_another_site_knows_is_a_note(page, dom):
    rendered = page("/// new | Since $v_2$\nText\n///\n\n/// motto\n///\n\n/// details-info | More\nx\n///")
    first, second, third = dom(rendered)
    assert first.get("class") == "admonition new"
    assert first.find(".//annotation").text == "v_2"
    assert text_of(second) == "Motto"
    assert (third.tag, third.get("class")) == ("details", "admonition info")
    assert not rendered.warnings


def test_a_block_that_is_nearly_ours_warns(page):
    (warning,) = page("a\n\n/// questoin | Why?\nBecause.\n///").warnings
    assert ":3: There is no block 'questoin'. Did you mean 'question'?" in str(warning)


@pytest.mark.parametrize("opener", ["ilustration", "widget | heat:cooling"])
def test_a_misnamed_illustration_stops_the_build(error, opener):
    assert "There is no block" in error(f"/// {opener}\n///")


@pytest.mark.parametrize("line", ["{ .annotate }", "{.annotate}", "{: .annotate }"])
def test_attributes_under_a_paragraph(dom, line):
    (paragraph,) = dom(f"Text (1).\n{line}")
    assert (paragraph.get("class"), paragraph.text) == ("annotate", "Text (1).")


@pytest.mark.parametrize("line", ["{x=1}", "{.5}", "{a, b}"])
def test_a_set_under_a_paragraph_stays(dom, line):
    assert text_of(dom(f"The set\n{line}")) == f"The set {line}"


def test_an_empty_heading_gives_no_title(book):
    home, other = book({"index.md": "#\n\nText", "heat-flow.md": "#\n\nText"}, title="Heat")
    assert (home.page.title, other.page.title) == ("Heat", "Heat flow")
    assert other.html.count("<h1") == 1


@pytest.mark.parametrize(
    ("language", "expected"),
    [("en", "“a” it’s"), ("de", "„a“ it’s"), ("de-CH", "«a» it’s"), ("fr", "«\u202fa\u202f» it’s")],
)
def test_quotation_marks_follow_the_language(book, language, expected):
    assert expected in book({"index.md": '"a" it\'s'}, language=language)[0].html


def test_hyphens_make_dashes(dom):
    assert text_of(dom("Navier--Stokes --- pp. 1--2 -- so---yes")) == "Navier–Stokes — pp. 1–2 – so—yes"


@pytest.mark.parametrize("text", ["use --strict", "a --> b <-- c", "a ---- b", "see https://a.org/x--y"])
def test_other_hyphens_stay(dom, text):
    assert text_of(dom(text)) == text


def test_hyphens_stay_in_code_and_maths_and_when_escaped(dom, formulas):
    assert text_of(dom(r"`a--b` a\-\-b")) == "a--b a--b"
    assert formulas("$a--b$") == ["a--b"]


def test_highlights_and_spans(dom):
    found = dom("==very *hot*==, [Fourier]{.smallcaps}, if a == b or c==d==e")
    assert found.find("p/mark/em").text == "hot"
    assert found.find("p/span").get("class") == "smallcaps"
    assert text_of(found) == "very hot, Fourier, if a == b or c==d==e"


def test_abbreviations_are_not_shown_as_text(dom):
    assert text_of(dom("An ODE.\n\n*[ODE]: Ordinary\n*[PDE]: Partial")) == "An ODE."


def test_a_callouts_heading_is_its_title(dom):
    found = dom("::: {.callout-tip}\n## A *good* tip\nText\n:::")
    assert found.find("div/p[@class='admonition-title']/em").text == "good"
    assert found.find(".//h2") is None


def test_a_tab_set_has_a_tab_for_each_heading(dom):
    found = dom("::: {.panel-tabset}\n## R\none\n### Deeper\n## Python\ntwo\n:::")
    assert [label.text for label in found.iter("label")] == ["R", "Python"]
    assert [text_of(tab) for tab in found.findall(".//div[@class='tab']")] == ["one Deeper", "two"]


def test_a_reference_to_nothing_warns_and_a_handle_does_not(page):
    (warning,) = page("See @thm-main, and ask @somebody.").warnings
    assert "Nothing is labelled 'thm-main'" in str(warning)


def test_a_chapters_number_is_read_from_a_german_title(book):
    assert book({"a.md": "# Kapitel 7: Wärme"})[0].chapter == "7"


def test_a_value_in_braces_in_a_formula_warns(page):
    body = "$x = {{ kept }}$, $y = {{kept:.2f}}$, $\\frac{{t}}{2}$, ${{ other }}$"
    first, second = page(f"/// illustration | heat:cooling\n{body}\n///").warnings
    assert ":2: " in str(first)
    assert r"write \val{kept}" in str(first)
    assert r"write \val{kept:.2f}" in str(second)
