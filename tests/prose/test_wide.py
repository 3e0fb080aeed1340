"""Formulas and tables at the widths of a phone and a desk, by what the browser draws."""

import pytest
from support import axe_violations, served, write_files

from sweepbook import build

CHAIN = " = ".join(f"a_{n} + b_{n}" for n in range(8))
ROW = "|" + " Temperature |" * 6
TEXT = rf"""
# Wide

$${CHAIN}$$ {{#eq-chain}}

$$u_t = u_{{xx}} + u_{{yy}} + u_{{zz}}, \qquad u(x, 0) = f(x) + g(x)$$ {{#eq-pair}}

$$\left({CHAIN}\right)$$ {{#eq-whole}}

{ROW}
|{"---|" * 6}

מהירות היא $v = a - 2b$ בכל רגע
{{#hebrew}}

{" ".join(f"{'x' * (n % 7)} $a + b + c + d + e + f + g + h = {n}$, and" for n in range(30))}
{{#commas}}

/// theorem | {{#thm-a}}
Text.
///
/// solution
    of: thm-a
    folded: true
Text.
///
"""
# The text of each line of a formula, from the top down.
LINES = """formula => {
    const lines = new Map();
    for (const base of formula.querySelectorAll(".katex-base")) {
        const box = base.querySelector(".katex-strut").getBoundingClientRect();
        const key = [...lines.keys()].find((bottom) => Math.abs(bottom - box.bottom) < 12) ?? box.bottom;
        lines.set(key, (lines.get(key) ?? "") + base.textContent.replaceAll("\\u200b", ""));
    }
    return [...lines.values()];
}"""
HIDES = "holder => holder.scrollWidth > holder.clientWidth + 1"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    root = tmp_path_factory.mktemp("wide")
    write_files(root, {"content/index.md": "# Home", "content/a.md": TEXT})
    with served(build(root, out=root / "site", cache=False, strict=True).out) as address:
        yield address + "a.html"


def opened(visit, url, width):
    page = visit(url, viewport={"width": width, "height": 900})
    page.evaluate("document.fonts.ready")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    return page


def test_on_a_wide_screen_nothing_breaks_or_scrolls(url, visit):
    page = opened(visit, url, 1280)
    assert page.locator("#eq-chain").bounding_box()["width"] > page.locator("#hebrew").bounding_box()["width"]
    assert page.locator("table").bounding_box()["width"] > page.locator("#hebrew").bounding_box()["width"]
    assert len(page.locator("#eq-chain").evaluate(LINES)) == 1
    assert [each.evaluate(HIDES) for each in page.locator(".equation-body, .table").all()] == [False] * 4
    assert axe_violations(page) == []


def test_on_a_phone_a_formula_breaks_at_a_gap_or_before_a_relation(url, visit):
    page = opened(visit, url, 360)
    assert page.locator("#eq-pair").evaluate(LINES) == ["ut=uxx+uyy+uzz,", "u(x,0)=f(x)+g(x)"]
    first, *rest = page.locator("#eq-chain").evaluate(LINES)
    assert {line[0] for line in rest} == {"="}
    assert first + "".join(rest) == CHAIN.replace("_", "").replace(" ", "")


def test_what_scrolls_shows_a_shadow_on_the_side_that_hides_more(url, visit):
    page = opened(visit, url, 360)
    page.add_style_tag(content=".katex, table { opacity: 0 }")
    for holder in page.locator("#eq-whole .equation-body, .table").all():
        at_start = holder.screenshot()
        holder.evaluate("holder => { holder.scrollLeft = 5000 }")
        assert holder.screenshot() != at_start


def test_a_formula_runs_rightwards_among_hebrew_words(url, visit):
    bases = opened(visit, url, 1280).locator("#hebrew .katex-base").all()
    lefts = [base.bounding_box()["x"] for base in bases]
    assert len(lefts) == 3
    assert lefts == sorted(lefts)


def test_a_comma_stays_with_its_formula(url, visit):
    stranded = """paragraph => [...Array(60).keys()].flatMap((step) => {
        paragraph.style.width = `${200 + 2 * step}px`;
        return [...paragraph.querySelectorAll(".attached")].filter((group) => {
            const comma = new Range();
            comma.selectNode(group.lastChild);
            return comma.getBoundingClientRect().left - paragraph.getBoundingClientRect().left < 2;
        });
    }).length"""
    assert opened(visit, url, 360).locator("#commas").evaluate(stranded) == 0


def test_an_e_book_gets_a_long_formula_in_pieces_that_can_wrap(dom):
    found = dom(r"$$f(x = 1) + g = alpha + beta \le gamma + delta, \qquad y = 2$$", "epub")
    pieces = [math.get("alttext").replace(" ", "") for math in found.iter("math")]
    assert pieces == ["f(x=1)+g=alpha+beta", "≤gamma+delta,", "y=2"]
