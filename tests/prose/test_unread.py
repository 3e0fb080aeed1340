"""Nothing is shown as typed, or left out, in silence; and ordinary text gives no warning."""

import re

import pytest

from sweepbook.dollars import split_formulas, tex_as_text

BIB = "@book{fourier, author={Fourier, J.}, title={Heat}, year=1822}"
PLACED = "/// illustration | heat:cooling\n///\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("so $$x = 1 and on", r"'$$' opens or closes no formula"),
        (r"so $\alpha + \beta and on", "never closed"),
        (r"so \(x^2 and on", "never closed"),
        (r"\begin{itemize} \item a", "no whole environment"),
        (r"a \textbf{word}", "TeX outside a formula"),
        (r"so \val{kept} stays", "TeX outside a formula"),
        ("{{< video a.mp4 >}}", "shortcode"),
        ("{% include a.html %}", "Liquid"),
        ("{{ page.title }}", "variable of another tool"),
        ("a theorem {#thm-a}", "follows nothing that takes them"),
        ("::: my.module", "neither opens nor closes"),
        (":::", "neither opens nor closes"),
        ("{{ kept:.1% }}", "write {{ cooling.kept @ default }}"),
        ("{{ coolng.kept }}", "outside an illustration"),
        ("@fourrier", "Did you mean 'fourier'?"),
        ("@darcy1856", "no entry 'darcy1856'"),
        ("[a](?coolng.t=0.1)", "Did you mean 'cooling'?"),
        ("[a](?t=0.1)", "Write ?cooling.t=0.1"),
        ("[^a]: Never marked", "Nothing marks the footnote"),
        ("\\[\nx = 1", "never closed"),
        ("so[^gone] on", "has no text"),
        ("> [!warning] Title", "is no alert"),
        ("a List<int> here", "<int> is never closed"),
        ("<!-- open", "comment is never closed"),
    ],
)
def test_markup_that_is_not_understood_warns_once_with_its_line(book, line, expected):
    (rendered,) = book({"index.md": f"{PLACED}first\n\n{line}", "r.bib": BIB})
    (warning,) = rendered.warnings
    assert warning.where.line == 5
    assert expected in warning.message


@pytest.mark.parametrize(
    "text",
    [
        "From $5 to $10, or US$ 3; a $$$ meal; set $HOME_DIR.",
        r"In C:\Users\me\data, or .\build, press \n.",
        r"`$$`, `\alpha` and \$\$ and \\alpha",
        "Ask @somebody about {{ name }}, the set {#1, .5} and 3:::4.",
        r"As \[1\] and \(sic\) say; the pattern ^[a-z]+.",
        "\\newpage",
    ],
)
def test_ordinary_text_does_not_warn(book, text):
    assert book({"index.md": PLACED + text, "r.bib": BIB})[0].warnings == ()


def test_a_footnote_defined_twice_keeps_its_first_text(page, said):
    rendered = page("a[^n] b^[In *its* place.]\n\n[^n]: One\n[^N]: Two")
    assert said(rendered) == "a1 b2 One ↑ In its place.↑"
    assert "md:4: The footnote [^N] has a text already" in str(*rendered.warnings)


@pytest.mark.parametrize("formula", ["$|w|$", r"\(|w|\)", r"\\(|w|\\)", "{math}`|w|`", r"$ |w|^1 $"])
def test_a_bar_in_a_formula_does_not_end_its_cell(page, dom, formula):
    rendered = page(f"| a | b |\n|---|---|\n| {formula} | kept |")
    assert (dom(rendered).findall(".//td")[1].text, rendered.warnings) == ("kept", ())


def test_a_row_with_too_many_cells_warns(page):
    (warning,) = page("| a | b |\n|---|---|\n| 1 | 2 | |\n| 1 | 2 | 3 |\n\n: Caption {#tbl-a}").warnings
    assert ":4: This row has more cells than the table's 2 columns" in str(warning)


@pytest.mark.parametrize("around", ["", "$$\n"])
def test_subequations_take_letters_and_intertext_stands_between_rows(said, around):
    rows = r"a &= b \label{one} \\ \intertext{and *so* $z$} c &= d \label{two}"
    text = f"\\begin{{subequations}}\\label{{pair}}\n\\begin{{align}}\n{rows}\n"
    text += "\\end{align}\n\\end{subequations}\n"
    text = f"{around}{text}{around}\n$$e \\label{{next}}$$\n\n" + r"\eqref{pair} \eqref{two} \eqref{next}"
    assert said(text) == "a = b(1a) and so z c = d(1b) e(2) (1) (1b) (2)"


def test_a_reference_sets_a_heading_as_it_stands(book, dom):
    heading = r"$\def\h{\frac{1}{2}}$" "\n" r"## *Why* $\h$[^n] {#sec-why}" "\n\n[^n]: Note"
    first, _ = book({"a.md": "@sec-why", "b.md": heading})
    link = dom(first).find("p/a")
    assert (link.findtext("em"), len(link.findall(".//mfrac")), link.find(".//sup")) == ("Why", 1, None)


def test_bold_and_references_next_to_chinese(dom):
    text = dom("**提示：**弹簧叫做**“简谐”**的，详见@sec-t的图。\n\n## 周期 {#sec-t}")[0]
    assert [(part.tag, part.text, part.tail) for part in text] == [
        ("strong", "提示：", "弹簧叫做"),
        ("strong", "“简谐”", "的，详见"),
        ("a", "周期", "的图。"),
    ]


def test_bare_addresses_are_links_as_on_github(page):
    html = page("www.example.org/a, me@example.org. Not setup.py, git@example.org:a/b or `www.a.org`.").html
    assert re.findall(r'href="([^"]*)"', html) == ["http://www.example.org/a", "mailto:me@example.org"]


def test_formulas_and_values_keep_their_direction_in_an_e_book_that_runs_leftwards(book, dom):
    (rendered,) = book(
        {"index.md": PLACED + "שלום $a-b$ {{ cooling.drop @ default }}"}, "epub", language="he"
    )
    assert [span.get("dir") for span in dom(rendered).findall("p/span")] == ["ltr", "auto"]


def test_labels_are_cut_into_text_and_formulas_as_prose_is():
    assert split_formulas(r"\$1, $5 to $10, $x^2$ and \(y\)") == ["$1, $5 to $10, ", "x^2", " and ", "y", ""]
    assert tex_as_text(r"\frac{1}{n+1} \le \sqrt{\alpha}") == "1/(n+1) ≤ √α"
