"""What is quick gives the same as what is plain: a kept tree, and a display that has no rows."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from sweepbook.errors import BookError
from sweepbook.prose import tex
from sweepbook.prose.syntax.nodes import as_data
from sweepbook.prose.syntax.tree import PageParser

PIECES = [
    *(
        "\n",
        "\n\n",
        "word ",
        "*a*",
        "$x$",
        "$$y$$ (eq)",
        "[a]",
        "\n[a]: b.md\n",
        "[^n]",
        "\n[^n]: Note\n",
        "% c",
    ),
    *(
        "<b>",
        "</q>",
        "<q cite=a>",
        "# H {#h}\n",
        "{eq}`eq`",
        "\n```{code} py\n:caption: A\nx\n```\n",
        "\n:::\n",
    ),
    *("\n/// profile | lab\nx\n///\n", "\n::: {#thm-a}\nx\n:::\n", "\n```{only} html\nx\n```\n", "\n(t)=\n"),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


def outcome(texts, known, chosen=()):
    parser = PageParser("a.md", "en", chosen=chosen, known=known)
    try:
        trees = [as_data(parser.page(text, 10)) for text in texts]
    except BookError as error:
        return str(error)
    title = [as_data(node) for node in parser.inline("[a] <q>", 1)]
    return trees, title, parser.dialect, parser.profiles, parser.differs_by_medium


@settings(max_examples=200, derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_a_kept_tree_is_the_one_that_parsing_gives(first, second):
    known = {}
    for texts in ([first], [first, second], [second], [first, second]):
        for chosen in ([], ["lab"]):
            assert outcome(texts, known, chosen) == outcome(texts, None, chosen)


def test_a_tree_is_kept_unless_it_includes_a_file(tmp_path):
    known = {}

    def words(text):
        tree = PageParser("a.md", "en", root=tmp_path, known=known).page(text)
        return [node.text for node in tree.walk() if node.kind == "text"]

    assert words("{{< include b.txt >}}") == []
    for text in ("old", "new"):
        (tmp_path / "b.txt").write_text(text)
        assert words("{{< include b.txt >}}") == [text]
    assert words("plain") == ["plain"]
    (key,) = known
    known[key] = known[key].replace("plain", "kept")
    assert words("plain") == ["kept"]


SIGNS = ["x", " ", "\n", "{", "}", "&", "\\\\", r"\label{a}", r"\tag{1}", r"\notag", r"\nu", r"\end{align}"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*SIGNS, r"\begin{align}"]), max_size=5).map("".join), st.sampled_from(["", "b"])
)
def test_a_display_with_no_rows_is_read_as_any_other(formula, label):
    quick, has_rows = tex.read_display(formula, label), tex._HAS_ROWS
    tex._HAS_ROWS = re.compile("")
    try:
        assert tex.read_display(formula, label) == quick
    finally:
        tex._HAS_ROWS = has_rows
