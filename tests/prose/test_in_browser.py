"""The manual's own examples, built and worked in a browser."""

import re

import pytest
from support import ROOT, axe_violations, heat_book, served, settle, slide

from sweepbook import build

MANUAL = (ROOT / "docs/prose.md").read_text(encoding="utf-8")
REST = r"""
/// experiment | Maximum
    source: *Fourier*
$$u \le 1 \label{top}$$
///

=== "One"
    First tab.
=== "Two"
    Second tab.[^1]

[^1]: See \eqref{top}.
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    short, full = re.findall(r"```markdown\n(.*?)```", MANUAL, re.DOTALL)
    files = {
        "content/index.md": f"# Heat\n{full}\n{short}{REST}",
        "content/manual.md": MANUAL,
        "templates/blocks/experiment.html": re.search(r"```html\n(.*?)```", MANUAL, re.DOTALL)[1],
    }
    root = heat_book(tmp_path_factory.mktemp("manual"), **files)
    with served(build(root, out=root / "site", cache=False).out) as address:
        yield address


def test_cases_and_formulas_follow_the_controls(url, visit):
    page = visit(url)
    slide(page, "cooling", "t", 0)
    settle(page, "cooling")
    assert page.locator("#cooling .sentence").inner_text().strip() == "Nothing has cooled yet."
    assert page.locator("#cooling .equation mn[data-slot]").all_text_contents() == ["1", "0", "1.00"]
    assert page.locator("#cooling .equation [data-value]").all_text_contents() == ["1", "0", "1.00"]
    assert "5.2%" in page.locator(".predict-answer").text_content()
    assert "13.9%" in page.locator("#cooling-2 .sentence").inner_text()
    assert axe_violations(page) == []


def test_tabs_and_a_books_own_block_need_no_script(url, visit):
    page = visit(url, java_script_enabled=False)
    assert page.locator(".experiment em").inner_text() == "Fourier"
    assert page.locator(".experiment > p").first.inner_text() == "Experiment 1: Maximum"
    assert not page.get_by_text("Second tab.").is_visible()
    page.get_by_text("Two", exact=True).click()
    assert page.get_by_text("Second tab.").is_visible()
    assert not page.get_by_text("First tab.").is_visible()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("structure", ["Apply Theorem 1 to", "Solution to Exercise 1", "Table 1 The error"]),
        ("myst", ["By (1), the force opposes the stretch throughout Springs."]),
    ],
)
def test_the_examples_of_the_other_pages(said, name, expected):
    manual = (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")
    words = said(
        "\n".join(text for _, text in re.findall(r"(`{3,})markdown\n(.*?)^\1$", manual, re.S | re.M))
    )
    assert [part for part in expected if part not in words] == []
