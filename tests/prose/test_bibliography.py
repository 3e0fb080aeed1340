import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser
from support import write_files

from sweepbook import build
from sweepbook.prose.bibtex_text import field_text


@pytest.mark.parametrize(
    ("latex", "parts"),
    [
        (
            r"Mart{\'{\i}}n, Beno\^{\i}t, \v Cech, Erd\H{o}s, S{\o}ren, Gau\ss",
            ["Martín, Benoît, Čech, Erdős, Søren, Gauß"],
        ),
        (r"\enquote{Hot} H\textsubscript{2}O at 10\textsuperscript{-3}", ["“Hot” H₂O at 10⁻³"]),
        (
            r"The 5\textsuperscript{th} {\em {LaTeX}} \LaTeX\ book",
            ["The 5", r"{}^{\text{th}}", " LaTeX LaTeX book"],
        ),
        (r"50% of A & B \& C, 3--9, ``so''", ["50% of A & B & C, 3–9, “so”"]),
        (r"From \$5 to \$10", ["From $5 to $10"]),
        (r"A $100 laptop", ["A $100 laptop"]),
        (r"On $\alpha^2$ and {\ensuremath{\beta}}", ["On ", r"\alpha^2", " and ", r"{\beta}", ""]),
        (r"At \url{https://a.org/~b/c_d--e%20f#g}", ["At https://a.org/~b/c_d--e%20f#g"]),
        (
            r"\href{https://a.org}{The site}, {\noopsort{z}}\mnras",
            ["The site, Monthly Notices of the Royal Astronomical Society"],
        ),
    ],
)
def test_a_field_is_read_as_latex_would_set_it(latex, parts):
    text = field_text(latex)
    assert (list(text.parts), text.unknown) == (parts, ())


@given(
    st.lists(
        st.sampled_from(
            [
                *"{}$%&~_^ a\\",
                r"\'",
                r"\url",
                r"\emph",
                r"\textsubscript",
                r"\ensuremath",
                r"\frac",
                r"\(",
                r"\begin",
            ]
        ),
        max_size=8,
    )
)
def test_any_field_gives_text_and_formulas_by_turns(pieces):
    assert len(field_text("".join(pieces)).parts) % 2 == 1


WORKS = r"""
@incollection{part, crossref = {Whole}, title = {On springs}, pages = {3--9}}
@book{whole, author = {Sample, Jr., J.-P.}, title = {Essays}, doi = {10.1/whole}, year = 2010}
@misc{page, author = {{The Lab}}, title = {Data}, year = 2020, howpublished = {\url{https://example.org/~lab}}}
@misc{odd, author = {Di Odd}, title = {A \strange{} case}, year = 2021, crossref = {gone}}
"""


def test_entries_are_completed_and_what_is_not_understood_is_a_warning(tmp_path):
    files = {"content/index.md": "# Works\n\n[@part; @page; @odd]\n", "content/works.bib": WORKS}
    built = build(write_files(tmp_path, files))
    page = LexborHTMLParser((built.out / "index.html").read_text(encoding="utf-8"))
    assert [item.text() for item in page.css(".references li")] == [
        r"Odd, D. (2021). A \strange case.",
        "Sample, J.-P., Jr. (2010). On springs. Essays, 3–9.",
        "The Lab (2020). Data. https://example.org/~lab",
    ]
    assert page.css_first("#ref-page a").attributes["href"] == "https://example.org/~lab"
    gone, strange = map(str, built.warnings)
    assert gone.startswith("content/works.bib:4: The entry 'odd' has the crossref 'gone'")
    assert r"'\strange'" in strange
