import re

import pytest

from sweepbook.prose.markup import plain_text
from sweepbook.prose.numerals import context_at


def inside(text, options=""):
    return f"/// illustration | heat:cooling\n{options}{text}\n///\n"


def test_a_live_value_holds_the_default_and_its_slot_holds_every_state(page, dom):
    rendered = page(inside("At {{ t }}, {{ mode }} keeps {{ kept:.1% }}, yes {{kept:.1%}}, {{ drop }}."))
    spans = dom(rendered).findall(".//p[@class='sentence']/span")
    assert [span.text for span in spans] == ["0.2", "slow", "13.9%", "13.9%", "−0.861\u00a0K"]
    assert [span.get("data-slot") for span in spans] == ["0", "1", "2", "2", "3"]
    assert rendered.illustrations[0].slots[2].at((1, 1, 0)) == "1.9%"


@pytest.mark.parametrize(
    "tex",
    [
        r"a = \val{kept}",
        r"2\val{kept}.5",
        r"\text{is \val{kept} now}",
        r"x^\val{kept}",
        r"\mathbf{\val{kept}}",
        r"\mathit{\val{kept}}",
    ],
)
def test_a_number_in_a_formula_has_a_slot_in_the_html_and_the_mathml(dom, tex):
    root = dom(inside(f"${tex}$"))
    assert [(e.tag, e.text, e.get("data-value")) for e in root.findall(".//*[@data-slot='0']")] == [
        ("mn", "0.139", None),
        ("span", "0.139", "kept"),
    ]
    assert root.find(".//annotation") is None


@pytest.mark.parametrize(
    ("tex", "negative", "tiny"),
    [
        ("V", False, False),
        (r"a \approx V", False, False),
        (r"a &= \, V x", False, False),
        (r"\frac{V}{2}", False, False),
        (r"e^{V}", False, False),
        (r"\left( V \right)", False, False),
        (r"|V|", False, False),
        (r"\text{about V}", False, False),
        (r"\text{so } V", False, False),
        ("1 - V", True, False),
        (r"2 \times V", True, False),
        (r"1 + \mathbf{V}", True, False),
        ("V^2", True, True),
        ("{V}^2", True, True),
        ("1/V", True, True),
        ("2V", True, True),
        (r"|a|V", True, True),
        (r"\sin V", True, True),
    ],
)
def test_brackets_stand_where_a_number_would_be_misread(tex, negative, tiny):
    setting = context_at(tex, tex.index("V"), tex.index("V") + 1)
    assert setting.bracketed("−2").startswith("(") == negative
    assert setting.bracketed("2\u00a0×\u00a010⁻⁵").startswith("(") == tiny
    assert setting.bracketed("2") == "2"


def test_brackets_follow_the_state(page):
    (slot,) = page(inside(r"$1 - \val{drop:.1f}$")).illustrations[0].slots
    assert (slot.at((0, 0, 0)), slot.at((2, 0, 0))) == ("0.0", "(−0.9)")


def test_named_states_work_inside_and_outside_and_are_not_live(page):
    text = (
        r"{{ cooling.kept:.1% @ t=0.1 }} {{ cooling.kept @ default }} $\val{cooling.kept @ t=0.4, mode=2}^2$"
    )
    html = page(text + "\n\n" + inside(r"{{ kept @ t=0 }} $\val{kept:.0\% @ t=0}$")).html
    assert plain_text(html).startswith("37.3% 0.139 (1.39 × 10⁻⁷)² 1.00 100%")
    assert "data-slot" not in html


def test_a_tex_value_is_typeset_once_for_each_string(page, dom):
    rendered = page(inside(r"{{ law }} and $z = \val{law} + \val{t}$"))
    alone, within = rendered.illustrations[0].slots
    assert [plain_text(html) for html in alone.pool] == ["x", "x+y²"]
    assert plain_text(within.at((1, 1, 0))) == "z = x+y²+0.1"
    assert dom(rendered).find(".//*[@data-html][@data-value='law']") is not None


def test_a_bad_tex_value_names_its_state_unless_its_branch_is_hidden_there(page, error):
    assert re.match(r"content/index.md:2: At t=0, mode=1.*cannot be typeset", error(inside("{{ risky }}")))
    text = "/// case | cooled\n/// when | true\n{{ risky }}\n///\n/// otherwise\nNo.\n///\n///"
    assert plain_text(page(inside(text)).illustrations[0].slots[1].at((1, 0, 0))) == "1/t"
    assert "No." in page(inside(text, "    print: t=0\n"), "pdf").html


@pytest.mark.parametrize("medium", ["web", "epub", "pdf"])
@pytest.mark.parametrize("quoted", ["{{ note }}", r"$\val{note}$"])
def test_text_stays_text(page, medium, quoted):
    html = page(inside(quoted), medium).html
    assert "</script>" not in html
    assert "a < b & c_1 </script> $\\x{" in plain_text(html).replace("\u00a0", " ")


def test_braces_are_text_outside_an_illustration_and_in_code(page):
    assert "{{ x }} {{ site.title }} {% raw %} {#id}" in page("{{ x }} {{ site.title }} {% raw %} {#id}").html
    assert "<code>{{ nope }}</code>" in page(inside(r"`{{ nope }}` $\frac{{a}}{b}$")).html


def test_print_shows_its_first_state_and_can_describe_any_other(page):
    text = "/// figure\nKeeps $e^{-t} = \\val{kept}$.\n/// alt\nAt {{ t }} & on.\n///\n///"
    (placed,) = page(inside(text, "    print: t=0.1; t=0\n"), "epub").illustrations
    assert placed.print_states == ((1, 0, 0), (0, 0, 0))
    assert (placed.caption, placed.alt) == ("Keeps e^(−t) = 0.373.", "At 0.1 & on.")
    assert placed.caption_at((0, 0, 0)) == "Keeps e^(−t) = 1.00."
    assert not placed.slots


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (inside("One\n`two\nlines` {{ kpet }}"), r":4: .*no value or control 'kpet'. Did you mean 'kept'"),
        (inside("$$\na\n+ \\val{kpet}\n$$"), r":4: .*Did you mean 'kept'"),
        (inside("{{ kept:.2q }}"), r":2: '.2q' is not a number format"),
        (inside("{{ kept * 2 }}"), r":2: 'kept \* 2' does not name a value"),
        (inside("{{ kept @ t=0.15 }}"), r":2: .*nearest stops are 0.1 and 0.2"),
        ("\n{{ coling.kept @ t=0 }}", r":1: .*Did you mean 'cooling'"),
        ("{{ cooling.kept }}", r":1: .*cooling.kept @ default"),
        (r"$\val{kept}$", r":1: Outside an illustration"),
        (inside("a[^1]\n\n[^1]: {{ kept }}"), r":4: A footnote"),
    ],
)
def test_mistakes(error, text, expected):
    assert re.match("content/index.md" + expected, error(text))
