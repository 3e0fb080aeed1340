"""Theorems, tables, counters, parts and appendices."""

import re

import pytest

TABLE = "| a | b |\n|---|---|\n| 1 | 2 |\n"
KINDS = {
    "theorem": "thm",
    "lemma": "lem",
    "definition": "def",
    "example": "exm",
    "algorithm": "alg",
    "exercise": "exr",
}


@pytest.mark.parametrize("medium", ["web", "epub", "pdf"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_statement_is_the_same_in_each_syntax(book, said, kind, medium):
    label = f"{KINDS[kind]}-x"
    forms = [
        f"/// {kind} | Of *$x$*\n    label: {label}\nText.\n///",
        f"/// {kind} | Of *$x$* {{#{label}}}\nText.\n///",
        f"::: {{#{label}}}\n## Of *$x$*\nText.\n:::",
        f'::: {{#{label} name="Of *$x$*"}}\nText.\n:::',
        f"```{{prf:{kind}}} Of *$x$*\n:label: {label}\n\nText.\n```",
        f":::{{{kind}}} Of *$x$*\n---\nname: {label}\n---\nText.\n:::",
    ]
    refs = rf"@{label}, \ref{{{label}}}, {{prf:ref}}`{label}`, [](#{label})"
    pages = [book({"a.md": f"# A\n{refs}", "b.md": f"# B\n{form}"}, medium) for form in forms]
    name = f"{kind.capitalize()} 2.1"
    assert {said(first) for first, _ in pages} == {f"A {name}, 2.1, {name}, {name}"}
    (html,) = {second.html for _, second in pages}
    assert f'id="{label}"' in html
    assert re.fullmatch(rf"B {name} \(Of x\)\.? Text\.", said(pages[0][1]))
    assert not any(each.warnings for pair in pages for each in pair)


def test_each_kind_counts_for_itself_and_may_go_without_a_number(said):
    blocks = ["theorem", "lemma", "theorem\n    numbered: false", "theorem"]
    text = "\n".join(f"/// {block}\n///" for block in blocks) + "\n::: {.remark}\n:::"
    assert said(text) == "Theorem 1. Lemma 1. Theorem. Theorem 2. Remark."


def test_proofs_and_solutions_name_what_they_belong_to(page, dom, said):
    text = """
        /// exercise | {#a}
        ///
        ::: {.proof}
        Clear.
        :::
        /// solution
            of: a
            folded: true
        So.
        ///
    """
    assert said(text) == "Exercise 1. Proof. Clear. Solution to Exercise 1 So."
    assert dom(text).find("details/summary//a") is None
    assert dom(text, "epub").find("div[@class='statement solution']//a").get("href") == "#a"


def test_an_unknown_label_names_the_nearest(page):
    text = "::: {#thm-banach}\n:::\n@thm-banch\n/// proof\n    of: thm-banac\n///"
    assert [(each.where.line, each.message.partition(". ")[2]) for each in page(text).warnings] == [
        (3, "Did you mean 'thm-banach'?"),
        (5, "Did you mean 'thm-banach'?"),
    ]


def test_the_names_of_statements_can_be_translated(book, said):
    (rendered,) = book({"index.md": "::: {#thm-a}\n:::\n@thm-a"}, words={"theorem": "Satz"})
    assert said(rendered) == "Satz 1. Satz 1"


@pytest.mark.parametrize(
    "text",
    [
        TABLE + "\n: Two *sizes* {#tbl-x}",
        TABLE + ": Two *sizes* {#tbl-x}",
        "Table: Two *sizes* {#tbl-x}\n\n" + TABLE,
        TABLE + "/// caption | #tbl-x\nTwo *sizes*\n///",
        "::: {#tbl-x}\n" + TABLE + "\nTwo *sizes*\n:::",
        "```{table} Two *sizes*\n:name: tbl-x\n" + TABLE + "```",
        "```{list-table} Two *sizes*\n:name: tbl-x\n:header-rows: 1\n* - a\n  - b\n* - 1\n  - 2\n```",
        '```{csv-table} Two *sizes*\n:name: tbl-x\n:header: a, "b"\n\n1, 2\n```',
    ],
)
def test_a_table_is_numbered_under_its_caption(dom, text):
    table, reference = dom(text + "\n\n@tbl-x")
    assert table.get("id") == "tbl-x"
    assert "".join(table[0].itertext()) == "Table 1 Two sizes"
    assert [[cell.tag + cell.text.strip() for cell in row] for row in table.iter("tr")] == [
        ["tha", "thb"],
        ["td1", "td2"],
    ]
    assert reference.findtext("a") == "Table\u00a01"


def test_figures_within_a_figure_take_letters(book, said):
    text = "::: {#fig-two layout-ncol=2}\n"
    text += "![L](p.png){#fig-l}\n\n![R](p.png){#fig-r}\n\nBoth\n:::\n\n![N](p.png){#fig-n}"
    (rendered,) = book({"index.md": text + "\n\n@fig-r", "p.png": b""})
    assert re.findall(r"Figure (\w+)", said(rendered)) == ["1a", "1b", "1", "2", "1b"]
    assert '<div class="side-by-side"><figure' in rendered.html


def test_a_books_own_block_has_a_counter_or_shares_one(book, said):
    files = {
        "../templates/blocks/case-study.html": "<p>Case {{ number }}</p>",
        "../templates/blocks/law.html": '{% set counter = "theorem" %}{% set word = "Rule" %}'
        "<p>{{ number }}</p>",
        "a.md": "# A\n/// case-study\n///\n/// case-study | {#c}\n///\n/// theorem\n///\n"
        "/// law\n    label: ohm\n///\n@c, @ohm",
    }
    (rendered,) = book(files)
    assert said(rendered) == "A Case 1.1 Case 1.2 Theorem 1.1. 1.2 Case study 1.2, Rule 1.2"
    assert re.findall(r'<div id="(\w+)"', rendered.html) == ["c", "ohm"]


def test_a_template_may_mean_its_own_thing_by_label(book, said):
    text = "/// badge\n    label: New here\n///\n" * 2
    (rendered,) = book({"../templates/blocks/badge.html": "<p>{{ options.label }}</p>", "index.md": text})
    assert (said(rendered), rendered.warnings) == ("New here New here", ())


def places(pages):
    return [(*page.division[:3], page.division.part and page.division.part.number) for page in pages]


def test_parts_front_matter_and_appendices(book, said):
    files = {
        "index.md": "# Home",
        "0.md": "# Preface",
        "1.md": "# Symbols {-}",
        "2-heat/index.md": "# Heat",
        "2-heat/rod.md": "# Rod",
        "3.md": "# Interlude",
        "4.md": "# Part II: Waves",
        "5.md": "# Chapter 7: Strings",
        "6.md": "---\npart: Light\n---\n# Rays",
        "7.md": "# Lenses",
        "8.md": "---\nappendix: true\n---\n# Tables\n$$x \\label{a}$$",
        "9.md": "# Appendix B: Proofs",
    }
    pages = book(files)
    assert places(pages) == [
        *[("unnumbered", "", "", None)] * 3,
        ("part", "I", "I", "I"),
        ("chapter", "1", "1", "I"),
        ("chapter", "2", "2", None),
        ("part", "II", "", "II"),
        ("chapter", "7", "", "II"),
        ("chapter", "8", "8", "III"),
        ("chapter", "9", "9", "III"),
        ("appendix", "A", "A", None),
        ("appendix", "B", "", None),
    ]
    assert said(pages[-2]).endswith("(A.1)")


@pytest.mark.parametrize(
    "head", ["---\npart: false\n---\n# Heat", "---\nchapter: 1\n---\n# Heat", "# 1. Heat"]
)
def test_a_folders_page_may_be_a_chapter(book, head):
    assert [page.chapter for page in book({"heat/index.md": head, "heat/rod.md": "# Rod"})] == ["1", "2"]
