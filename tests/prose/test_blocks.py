import re

import pytest

from sweepbook.prose.markup import plain_text


def inside(text, options=""):
    return f"/// illustration | heat:cooling\n{options}{text}\n///\n"


def case(name, *keys):
    heads = [f"when | {key}" if key else "otherwise" for key in keys]
    return f"/// case | {name}\n" + "".join(f"/// {head}\nIn {head}.\n///\n" for head in heads) + "///"


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("A {{ t }}", ["form", "figure", "p", "details"]),
        ("A\n/// figure\n///\nB", ["p", "form", "figure", "p", "details"]),
        ("/// checks\n///\nA\n/// controls\n///\nB", ["details", "p", "form", "figure", "p"]),
    ],
)
def test_parts_that_are_left_out_take_their_usual_places(dom, text, order):
    assert [part.tag for part in dom(inside(text))[0]][: len(order)] == order


def test_an_illustration_placed_twice_and_a_heading_of_its_name_have_distinct_ids(page):
    rendered = page("# Cooling\n" + inside("", "    title: One $x^2$\n") + inside(""))
    assert [(ill.id, ill.number, ill.count, ill.figure) for ill in rendered.illustrations] == [
        ("cooling", 1, 2, "1"),
        ("cooling-2", 2, 2, "2"),
    ]
    assert [heading[:2] for heading in rendered.headings][1] == (2, "cooling")
    assert rendered.headings[0].id not in ("cooling", "cooling-2")
    assert rendered.headings[1].text == "One x²"


def test_a_case_shows_one_branch(page, dom):
    rendered = page(inside(case("regime", "start", "warm, cold")))
    block = dom(rendered).find(".//*[@data-case]")
    assert block.get("class") == "case sentence"
    assert ["hidden" in branch.attrib for branch in block] == [True, False]
    assert [rendered.illustrations[0].slots[0].at((t, 0, 0)) for t in range(3)] == ["0", "1", "1"]
    printed = page(inside(case("regime", "start", ""), "    print: t=0\n"), "epub").html
    assert "In when" in printed
    assert "In otherwise" not in printed


@pytest.mark.parametrize(
    "text", [case("t", "0.0, .20", ""), case("loud", "no", "True"), case("mode", "2", "1")]
)
def test_keys_may_be_numbers_or_booleans(dom, text):
    assert sum("hidden" not in branch.attrib for branch in dom(inside(text)).find(".//*[@data-case]")) == 1


def test_an_inner_case_need_only_cover_the_states_that_show_it(page):
    inner = case("regime", "warm", "cold")
    text = f"/// case | cooled\n/// when | true\n{inner}\n///\n/// otherwise\nNo.\n///\n///"
    assert page(inside(text)).illustrations[0].slots[1].at((4, 1, 0)) == "1"


def test_a_prediction_is_fixed_at_its_state(dom):
    options = "    state: t=0.1\n    expect: cooled\n    options: Yes | $|x|$ | No\n    answer: no\n"
    block = dom(
        inside(f"/// predict | Does *it*?\n{options}{{{{ kept }}}}\n{case('regime', 'warm', 'cold')}\n///")
    )
    block = block.find(".//*[@class='predict']")
    assert block.find("*[@class='predict-options']").get("data-answer") == "2"
    assert len(block.findall(".//button")) == 3
    assert block.find("details/p/span").text == "0.373"
    assert block.find(".//*[@data-slot]") is None
    link = block.find(".//a")
    assert link.get("href") == "?cooling.t=0.1&cooling.mode=1&cooling.loud=false#cooling"
    assert link.get("data-state") == "1,0,0"


def test_readouts_and_checks(page, dom):
    rendered = page(inside("/// readouts | kept, drop\n///"))
    assert [term.text for term in dom(rendered).iter("dt")] == ["kept", "Drop <b> & fall"]
    assert rendered.illustrations[0].readouts == ("kept", "drop")
    assert "Never <hot> (holds at all 20 settings) Cools (holds at the 16 of 20 settings" in plain_text(
        rendered.html
    )


def test_a_book_defines_a_block_and_its_options(book, error):
    template = {
        "../templates/blocks/source.html": "<p>{{ title }}|{{ inline(options.by) }}|"
        "{{ ill.options.part }}</p>{{ body }}"
    }
    text = inside("/// source | *A*\n    by: at\n        {{ t }}\nBody\n///", "    part: 3\n")
    assert "A|at 0.2|3 Body" in plain_text(book({"index.md": text, **template})[0].html)
    assert ":4: The block 'source' has no option 'bye'. Did you mean 'by'" in error(
        {"index.md": text.replace("by:", "bye:"), **template}
    )
    assert "index.md:2: The block 'source' needs the option 'by'" in error(
        {"index.md": inside("/// source\n///"), **template}
    )


@pytest.mark.parametrize(
    "last", ["- item", "> quote", "<div>x</div>", "| a |\n|---|\n| b |", "$$x$$", "a\n: b", "!!! note\n    a"]
)
def test_a_closer_may_follow_anything_directly(dom, last):
    assert [part.tag for part in dom(f"/// fold | F\n{last}\n///\nAfter")] == ["details", "p"]


def test_code_is_offered_as_the_block_or_else_the_book_says(book):
    files = {"index.md": inside("") + inside("", "    code: No\n")}
    assert [ill.code for ill in book(files, show_code=True)[0].illustrations] == [True, False]
    assert not book(files)[0].illustrations[0].code


def test_an_html_block_wraps_its_content(dom):
    assert dom("/// html | aside.a.b\n*x*\n///").findtext("aside[@class='a b']/p/em") == "x"


def test_slashes_in_code_are_code(page):
    assert "/// nothing" in page("```\n/// nothing\n```").html


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\n\n/// fold | F\ntext", r":3: The block 'fold' is not closed"),
        ("::: {.callout-note}\ntext", r":1: .*End it with ':::'"),
        ("a\n///", r":2: This '///' closes no block"),
        ("/// illustration heat:cooling\n///", r":1: .*does not open a block"),
        ("/// illustration | cooling\n///", r":1: An illustration is named by its module"),
        ("/// fold\ntext\n     ///\n///", r":3: This '///' is indented"),
        ("/// fold\n    text\n///", r":2: Only options"),
        (inside("/// controls\nText"), r":2: The block 'controls' is not closed before line 3"),
        (
            inside("/// predict | Q\nA\n/// figure\n///"),
            r":2: The block 'predict' is not closed before line 4",
        ),
        (inside("/// predcit | Q\n///"), r":2: There is no block 'predcit'. Did you mean 'predict'"),
        (inside("", "    print: t=0\n    titel: A\n"), r":3: .*no option 'titel'. Did you mean 'title'"),
        (inside("title: A"), r":2: Indent the option 'title'"),
        (inside("", "    title: A\n    print: t=7\n"), r":3: 't' has no stop at 7"),
        (inside("", "    code: maybe\n"), r":2: The option 'code' is true or false"),
        ("/// readouts | kept\n///", r":1: '/// readouts' stands inside an illustration"),
        (inside("/// readouts | kpet\n///"), r":2: .*Did you mean 'kept'"),
        (inside("/// figure\n///\n/// figure\n///"), r":4: An illustration has one 'figure'"),
        (
            inside(case("regime", "start", "warm")),
            r":2: This case has no branch for 12 states: at t=0.1, mode=2",
        ),
        (inside(case("regime", "start", "wram", "")), r":6: No state reaches.*Did you mean 'warm'"),
        (inside(case("cooled", "true", "false", "")), r":9: No state reaches this branch"),
        (inside(case("cooled", "true", "yes, no")), r":6: 'yes' has a branch already"),
        (inside(case("cooled", "", "true")), r":3: 'otherwise' is the last"),
        (inside("/// case | cooled\nText\n///"), r":3: A case holds only"),
        (
            inside("/// predict | Q\n    state: t=0\n    expect: cooled\n///"),
            r":4: .*'cooled', which is false at t=0,",
        ),
        (
            inside("/// predict | Q\n    expect: kept\n///"),
            r":3: 'expect' names a value that is true or false",
        ),
        (
            inside("/// predict | Q\n    options: Up | Down\n    answer: Dwn\n///"),
            r":4: .*Did you mean 'Down'",
        ),
        ("/// fold\n" * 100, r":61: This is nested more than 60 deep"),
    ],
)
def test_mistakes(error, text, expected):
    assert re.match("content/index.md" + expected, error(text))
