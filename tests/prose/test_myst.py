"""MyST's directives, roles and targets, and what Jupyter's Markdown allows."""

import re

import pytest

from sweepbook.prose.syntax.nodes import Node
from sweepbook.prose.syntax.tree import PageParser

BIB = "@book{fourier, author={Fourier, J.}, title={Heat}, year=1822}"


def test_a_math_directive_has_options_and_a_label(said, formulas):
    text = "```{math}\n:label: hooke\n\nF = -kx\n```\n\n$$\na &= b \\\\ c &= d\n$$ (two)\n\n"
    text += "{eq}`hooke`, {eq}`two`"
    assert formulas(text)[0] == "F = -kx"
    assert formulas(text)[1].startswith(r"\begin{aligned}")
    assert said(text).endswith("(2) (1), (2)")


def test_an_equation_may_share_a_sections_name(said):
    assert said("(solow)=\n# Growth\n$$k$$ (solow)\n\n{eq}`solow` {ref}`Solow`").endswith(" (1) Growth")


def test_targets_name_what_follows_them_from_any_page(book, said):
    first = "# A\n{ref}`sec`, {ref}`the *part* <sec>`, [](sec), [here](spot), "
    first += "{numref}`Fig. %s <rod>`, {doc}`b`, [](b.md)"
    second = "# Bee $x$\n(sec)=\n## Ends\n(spot)=\nText\n\n"
    second += "(rod)=\n```{figure} p.*\n:width: 50%\n:alt: Long\n\nA rod\n```"
    one, two = book({"a.md": first, "b.md": second, "p.png": b""})
    assert said(one) == "A Ends, the part, Ends, here, Fig. 2.1, Bee x, Bee x"
    anchors = re.findall(r'href="b.html#(\w+)"', one.html)
    assert anchors == ["sec", "sec", "sec", "spot", "rod"]
    assert all(f'id="{anchor}"' in two.html for anchor in anchors)
    assert '<img src="p.png" alt="Long" style="width:50%"' in two.html
    assert one.warnings + two.warnings == ()


def test_citations(book, said):
    text = "{cite}`fourier` {cite:t}`fourier` {cite:p}`{see}fourier{p. 3}`\n```{bibliography}\n:all:\n```"
    (rendered,) = book({"index.md": text, "r.bib": BIB})
    assert said(rendered).startswith("(Fourier 1822) Fourier (1822) (see Fourier 1822, p. 3) References")


@pytest.mark.parametrize(
    ("text", "path", "words"),
    [
        ("```{note} One\ntwo\n```", "div[@class='admonition note']", "Note One two"),
        (":::{admonition} Mind\n:class: warning\nx\n:::", "div[@class='admonition warning']", "Mind x"),
        ("~~~{tip}\n:class: dropdown\nx\n~~~", "details[@class='admonition tip']", "Tip x"),
        ("```{dropdown} More\n:open:\nx\n```", "details[@open]", "More x"),
        ("````{note}\n```{tip}\nx\n```\n````", "div/div[@class='admonition tip']", "Tip x"),
        (":::{note}\n:::{tip}\nx\n:::\n:::", "div/div[@class='admonition tip']", "Tip x"),
        ("1. a\n   ```{note}\n   x\n   ```\n2. b", "ol/li/div", "Note x"),
        ("::::{tab-set}\n:::{tab-item} A\na\n:::\n:::{tab-item} B\nb\n:::\n::::", "div/div", "Aa Bb"),
        ("```{code-block} python\n:emphasize-lines: 2\n\na\nb\n```", ".//*[@class='hll']", "b"),
        ("```{code-cell} ipython3\n:tags: [x]\n\nimport a\n```", "pre", "import a"),
        ("```{raw} html\n<b>x</b>\n```\n```{raw} latex\n\\x\n```", ".", "x"),
        ("```{glossary}\nRod\n  A *bar*.\n```\n{term}`rod`", ".", "Rod A bar. rod"),
        ("{sub}`2`{abbr}`ODE (ordinary)`", "p/abbr[@title='ordinary']", "ODE"),
        ("{math}`x`\n% a comment\n+++ {}\ny", "p[2]", "y"),
    ],
)
def test_directives_and_roles(page, dom, text, path, words):
    rendered = page(text)
    assert "".join("".join(dom(rendered).find(path).itertext()).split()) == words.replace(" ", "")
    assert rendered.warnings == ()


def test_a_solution_may_be_opened_and_closed_by_two_directives(dom):
    text = "```{exercise}\n:label: e\nQ\n```\n```{solution-start} e\n:class: dropdown\n```\nA\n\n    code\n"
    _, solution, after = dom(text + "```{solution-end}\n```\nAfter")
    assert [part.tag for part in solution] == ["summary", "p", "pre"]
    assert ("".join(solution[0].itertext()), after.text) == ("Solution to Exercise\u00a01", "After")


def test_what_is_unknown_is_shown_and_warns_with_its_line(page, said):
    rendered = page("a\n\n```{warnign}\nbody\n```\n````{note}\n\nb\n{nmuref}`x`\n````\n```{tip}\nopen")
    assert said(rendered) == "a body Note b x Tip open"
    assert [(each.where.line, each.message.split(". ")[-1]) for each in rendered.warnings] == [
        (3, "Did you mean 'warning'?"),
        (9, "Did you mean 'numref'?"),
        (11, "End it with ``` alone on a line."),
    ]


def test_plain_markdown_that_only_quotes_myst_keeps_its_lines(said):
    assert said("````\n```{note}\n```\n````\n% of all\n\n$$x$$ (1)").endswith("% of all x (1)")


def test_files_are_included_from_within_the_book(book, said):
    text = "```{include} ../part.txt\n```\n```{literalinclude} ../m.py\n:start-after: go\n:lines: 2\n```\n"
    text += "{{< include ../../outside.txt >}}\n{{< include ../loop.txt >}}"
    files = {"../part.txt": "::: {#thm-a}\n:::", "../m.py": "a\n# go\nb\nc", "../../outside.txt": "secret"}
    (rendered,) = book({"index.md": text, "../loop.txt": "{{< include loop.txt >}}", **files})
    assert said(rendered) == "Theorem 1. c"
    outside, loop = map(str, rendered.warnings)
    assert outside.startswith("content/index.md:7: '../../outside.txt' is not a file in the book's folder")
    assert loop.startswith("content/index.md:8: 'loop.txt' includes itself")


def test_a_block_may_span_the_cells_of_a_notebook():
    cell = Node("code", 20)
    tree = PageParser("a.ipynb", "en", "jupyter").joined(
        [("a\n\n::: {#exr-a}", 10), cell, ("$ a b $\n:::", 30)]
    )
    (exercise,) = tree.blocks("exercise")
    assert (exercise.line, exercise.children[0]) == (12, cell)
    assert [(node.line, node.text) for node in tree.walk() if node.kind == "maths"] == [(30, " a b ")]


def test_a_notebooks_formula_that_katex_refuses_is_only_a_warning(book, said):
    cell = r'{"cell_type": "markdown", "metadata": {}, "source": "# A\n$\\mbox{a_b}$ $\\unheard x$"}'
    (rendered,) = book(
        {"a.ipynb": f'{{"nbformat": 4, "nbformat_minor": 4, "metadata": {{}}, "cells": [{cell}]}}'}
    )
    assert said(rendered).startswith(r"A a_b \unheard x")
    assert "cell 1, line 2: The formula" in str(*rendered.warnings)
