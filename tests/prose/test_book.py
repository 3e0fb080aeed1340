import re

import pytest

from sweepbook.prose import read_manuscript
from sweepbook.prose.markup import plain_text
from sweepbook.settings import Settings

BIB = r"""
% A comment, with an address@example.org
@string{jh = "Journal of Heat"}
@article{one, author = {M{\"u}ller, Jean-Luc and van Dam, Ana}, title = {The {L}aw of $e^x$ \& 5\% more},
  journal = jh, volume = 3, pages = {1--9}, year = 2001, month = June, doi = {10.1/a\_b}}
@book{Two, author = {Li, Bo and others}, title = {Rods}, publisher = {Press}, date = {1999-02}}
@misc{three, author = {Li, Bo and Roe, C. and Poe, D.}, title = {Tubes}, year = 1999}
"""


def hrefs(rendered):
    return re.findall(r'(?:href|src)="([^"]*)"', rendered.html)


def test_pages_come_in_natural_order_or_as_nav_says(book, error):
    files = dict.fromkeys(["10.md", "2.md", "README.md", "b/z.md", "b/index.md", "a.md", ".hidden/x.md"], "x")
    urls = ["index.html", "2.html", "10.html", "a.html", "b/index.html", "b/z.html"]
    assert [each.page.url for each in book(files)] == urls
    listed = book(files, nav=["b/", "content/a.md", "10"])
    assert [each.page.url for each in listed] == [urls[i] for i in (0, 4, 5, 3, 2, 1)]
    assert "Did you mean 'b/z.md'" in error(files, nav=["b/y.md"])


def test_other_files_are_listed_and_may_not_clash_with_a_page(tmp_path, error):
    (tmp_path / "content").mkdir()
    for name in ("index.md", "README.md", "CNAME", ".env", "index.md~"):
        (tmp_path / "content" / name).write_text("x")
    manuscript = read_manuscript(tmp_path, Settings())
    assert manuscript.files == ("CNAME",)
    assert [each.url for each in manuscript.pages] == ["index.html", "README.html"]
    assert "would both be published as a.html" in error({"a.md": "", "a.html": ""})


def test_links_reach_pages_however_they_are_written(book):
    text = (
        "[a](../README.md) [b](<é b.md#Déjà-vu>) [c](%C3%A9%20b.md#deja-vu) [d](/) "
        "[e](../../p.png) [f](/part/one) "
        '<a href="../README.md">g</a> <img src="/repo/p.png"> [h](mailto:a@example.org) [i](#one)'
    )
    files = {"README.md": "# Home", "part/one.md": "# One\n" + text, "part/é b.md": "# Déjà vu", "p.png": b""}
    rendered = book(files)[1]
    other = "%C3%A9%20b.html#d%C3%A9j%C3%A0-vu"
    home = "../index.html"
    assert hrefs(rendered) == [
        home,
        other,
        other,
        home,
        "../p.png",
        "one.html",
        home,
        "../p.png",
        "mailto:a@example.org",
        "#one",
    ]
    assert (rendered.warnings, rendered.images) == ((), ("p.png",))


def test_broken_links_warn_with_their_lines_and_are_text_in_print(book):
    files = {
        "index.md": "# Home\nx\n[a](tow.md)\n[b](two.md#intor)\n\n![c](no.png)\n@fig-no \\eqref{no}",
        "two.md": "# Intro",
    }
    assert sorted(map(str, book(files)[0].warnings)) == [
        "content/index.md:3: The link's target 'tow.md' is not in content/. Did you mean 'two.md'?",
        "content/index.md:4: The page two.html has no anchor '#intor'. Did you mean 'intro'?",
        "content/index.md:6: The image 'no.png' is not in content/.",
        "content/index.md:7: Nothing is labelled 'fig-no'.",
        "content/index.md:7: Nothing is labelled 'no'.",
    ]
    assert hrefs(book(files, "epub", link=lambda _, to, fragment: f"{to}|{fragment}")[0]) == ["two.html|"]


def test_a_link_may_set_the_controls(page):
    text = "/// illustration | heat:cooling\n[a](?cooling.t=0.1#cooling)\n[b](?cooling.t=9)\n///"
    rendered = page(text)
    assert '<a href="?cooling.t=0.1#cooling" class="show-state" data-state="1,0,0">' in rendered.html
    assert str(rendered.warnings[0]).startswith("content/index.md:3: This link names no state")


def test_figures_and_equations_are_numbered_by_chapter_and_found_from_any_page(book):
    first = (
        r"# A"
        "\n"
        r"@fig-rod, [@fig-cooling], \ref{fig:tube}, [](#fig-rod), @eq-x, \eqref{y}, @sec-b, [it](#fig-rod)."
    )
    second = """
        # B {#sec-b}
        ![A *rod*](p.png){#fig-rod}

        ![Only alt text](p.png)

        /// illustration | heat:cooling
        ///

        ![alt](p.png){#fig:tube}
        /// caption
        A tube
        ///

        ![alt](p.png "Titled")

        $$x$$ {#eq-x}
    """
    one, two, _ = book(
        {"a.md": first, "b.md": second, "c.md": "# Chapter 7: C\n$$y\\label{y}$$", "p.png": b""}
    )
    said = "A Figure 2.1, Figure 2.2, 2.3, Figure 2.1, Equation (2.1), (7.1), B, it."
    assert plain_text(one.html).replace("\u00a0", " ") == said
    assert hrefs(one)[:3] == ["b.html#fig-rod", "b.html#cooling", "b.html#fig:tube"]
    captions = re.findall(r"<figcaption>(.*?)</figcaption>", two.html)
    assert list(map(plain_text, captions)) == ["Figure 2.1 A rod", "Figure 2.3 A tube", "Figure 2.4 Titled"]
    assert not one.warnings


def test_a_label_on_two_pages_means_the_nearer_and_warns_from_elsewhere(book):
    text = r"$$x\label{a}$$ \eqref{a}"
    _, two, three = book({"1.md": text, "2.md": text, "3.md": r"\eqref{a}"})
    assert (hrefs(two), two.warnings) == (["#a"], ())
    assert "is on several pages" in three.warnings[0].message


def test_citations(book):
    text = "[see @one, p. 3; @two], @three, [-@one], \\cite{one}, @nobody, a@one.org\n[@onne]"
    (rendered,) = book({"index.md": text, "../refs.bib": BIB}, bibliography=["refs.bib"])
    assert plain_text(rendered.html) == (
        "(see Müller and van Dam 2001, p. 3; Li et al. 1999a), Li et al. (1999b), (2001), "
        "(Müller and van Dam 2001), "
        "@nobody, a@one.org [@onne] References Li, B. et al. (1999a). Rods. Press. "
        "Li, B., Roe, C. and Poe, D. (1999b). Tubes. Müller, J.-L. and van Dam, A. (2001). "
        "The Law of e^x & 5% more. Journal of Heat 3, 1–9. https://doi.org/10.1/a_b"
    )
    assert list(map(str, rendered.warnings)) == [
        "content/index.md:2: The bibliography has no entry 'onne'. Did you mean 'one'?"
    ]


@pytest.mark.parametrize(
    ("extra", "line"), [("@book{x, title = {A} year = 1}", 7), ("@book{three, title = {A}}", 7)]
)
def test_bad_bibtex_is_placed(error, extra, line):
    assert error({"index.md": "[@one]", "r.bib": BIB + extra}).startswith(f"content/r.bib:{line}: ")


def test_a_misspelt_reference_is_matched_to_a_label_that_has_no_prefix(book):
    (page,) = book({"index.md": "# Home\n\n## A {#soil}\n\n## B {#sec-pit}\n\nSee @sec-soi."})
    assert "Did you mean 'sec-soil'?" in str(page.warnings[0])
