import re

import pytest

from sweepbook.prose import Typesetter
from sweepbook.prose.markup import plain_text


@pytest.mark.parametrize(
    "text",
    [
        "from $5 to $10",
        "$5-$10, or US$5 and US$6",
        "5$ or 10$, 5 $ or 10 $",
        "$ 5 or $ 10",
        "5$/10$",
        r"\$x\$ and `$x$` and <code>$x$</code>",
        "costs $5 and `$HOME`",
        "| cost ($) | price ($) |\n|---|---|\n| $5 | $6 |",
        r"see \[1\] and \[this note\]",
        "rated $$ by some",
    ],
)
def test_money_stays_money(formulas, text):
    assert formulas(text) == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("$a_i * b_j$ and $c_k * d$", ["a_i * b_j", "c_k * d"]),
        ("$5 buys $x$ ($y$), $2$ or $ z + 1 $", ["x", "y", "2", "z + 1"]),
        ("Text\n$$\na\n- b\n=\n> c\n$$\nmore", ["a\n- b\n=\n> c"]),
        ("so $$\na\n+ b\n$$ and $$\nc\n$$", ["a\n+ b", "c"]),
        ("$$\na\n\nb\n$$", ["a\n\nb"]),
        ("- a $x$\n  $$\n  y\n  $$\n- b\n$$\nz\n$$", ["x", "y", "z"]),
        ("> $$\n> a\n> $$", ["a"]),
        ("# On $x$", ["x"]),
        ("| $|x|$ | $\\|y\\|$ |\n|---|---|\n| $P(a | b)$ | $a\\|b$ |", ["|x|", r"\|y\|", "P(a | b)", "a|b"]),
        (r"\(a\) \[b_1\] \\(c\\) $`d`$", ["a", "b_1", "c", "d"]),
        (r"\\(a\_i \\{b\\}\\)", [r"a_i \{b\}"]),
        ("$$a \\\\\\\nb$$", ["\\begin{gathered}a \\\\\nb\\end{gathered}"]),
        ("{% m %}a_1{% em %} {% math %}b{% endmath %}", ["a_1", "b"]),
        ("```math\nx\n```", ["x"]),
        (r"$\text{if $x$} y$ and $a$$b$", [r"\text{if $x$} y", "a", "b"]),
        ('<p align="center">$x &lt; y$ and $a < b$</p>', ["x < y", "a < b"]),
        ("$50%$ $$\na % note\n$$", [r"50\%", "a"]),
    ],
)
def test_formulas_are_found(formulas, text, found):
    assert formulas(text) == found


def test_a_formula_keeps_its_punctuation_and_a_short_one_stays_whole(dom):
    short, long, alone = dom("So ($x = 1$), and $a+b+c+d+e+f+g+h+i$. But $y$ is.")[0]
    assert (short.get("class"), short.text, short[0].tail, short.tail) == (
        "attached short",
        "(",
        "),",
        " and ",
    )
    assert (long.get("class"), long[0].tail) == ("attached", ".")
    assert alone.get("class") == "katex"


def test_double_dollars_display_unless_they_stand_in_a_sentence(page):
    assert "katex-display" not in page("Let $$x$$ be.").html
    assert "katex-display" in page("Let\n$$x$$\nbe.").html


@pytest.mark.parametrize("fence", ["", "$$"])
@pytest.mark.parametrize("medium", ["web", "epub"])
def test_rows_are_numbered_as_in_latex(page, fence, medium):
    rows = r"""
        a &= \begin{cases}1\\2\end{cases} \label{a}\\
        b &= 2 \nonumber \\[2pt]
        c &= 3 \tag{A} \\
        d &= 4 \label{d} \\
    """
    text = rf"{fence}\begin{{align}}{rows}\end{{align}}{fence}"
    text += "\n\n" + r"\eqref{a} $\eqref{d}$ $x \overset{\ref{d}}= y$"
    html = page(text, medium).html
    assert re.findall(r"<mtd><mtext>(\(.\))</mtext></mtd>", html) == ["(1)", "(A)", "(2)"]
    assert re.findall(r'<a class="reference" href="#a">(.*?)</a>', html) == ["(1)", "(2)"]


@pytest.mark.parametrize(
    ("tex", "number"),
    [
        ("$$x$$", None),
        (r"\begin{equation*}x\end{equation*}", None),
        (r"\begin{gather*}x\\y\end{gather*}", None),
        (r"\begin{equation}\begin{split}x&=1\\y&=2\end{split}\end{equation}", "(1)"),
        (r"\begin{multline}x\\y\end{multline}", "(1)"),
        (r"\begin{eqnarray}x&=&y\end{eqnarray}", "(1)"),
        (r"$$x \label{a}$$", "(1)"),
        ("$$\nx\n$$ {#eq-a}", "(1)"),
        (r"$$x \tag{3b}$$", "(3b)"),
    ],
)
def test_a_single_number_stands_beside_the_formula(dom, tex, number):
    assert dom(tex).findtext(".//*[@class='equation-number']") == number


def test_macros_come_from_settings_and_hold_for_later_pages(book):
    first = r"""
        $$\newcommand{\R}{\mathbf R} \DeclareMathOperator*{\amax}{amax}$$

        \newcommand{\pow}[2][2]{#2^{#1}}
        \def\half#1{#1/2}
    """
    one, two = book(
        {"1.md": first, "2.md": r"$\R \RR \amax \pow{a} \pow[3]{b} \half{c} \mbox{ if } \norm{d}$"}, "epub"
    )
    assert plain_text(one.html) == "1"
    assert re.sub(r"\s", "", plain_text(two.html)) == "2𝐑ℝamaxa²b³c/2if∥d∥"


def test_known_formulas_need_no_katex_and_a_changed_macro_is_seen():
    known = {}
    first = Typesetter({"a": "x"}, known).typeset(r"\a")
    again = Typesetter({"a": "x", "unused": "z"}, known)
    assert again.typeset(r"\a") == first
    assert "_engine" not in vars(again)
    assert plain_text(Typesetter({"a": "y"}, known).typeset(r"\a")) == "y"
    assert "katex-html" not in again.typeset(r"\a", mathml_only=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "---\ntitle: A\n---\n$$\na \\\\\n\\alpah\n$$",
            r":6: The formula '\\alpah' cannot be typeset.*Did you mean '\\alpha'",
        ),
        ("One\ntwo $x^$", r":2: The formula 'x\^' cannot be typeset"),
        ("a\n\n$$\nx\n\n# Next", r":3: The formula that starts here is never closed"),
        ("\\begin{align}\nx", r":1: .*End it with \\end{align}"),
        (r"$\def\a{\a\a}\a$", r":1: .*Too many expansions"),
        ("$" + "{" * 9000 + "}" * 9000 + "$", r":1: .*cannot be typeset"),
    ],
)
def test_mistakes(error, text, expected):
    assert re.match("content/index.md" + expected, error(text))
