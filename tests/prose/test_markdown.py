import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sweepbook.errors import BookError
from sweepbook.prose.markup import plain_text

CLEAN = "# Title\n\nText $x$\n\n!!! note\n    Inside\n"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.rstrip(),
        "---\nlayout: post\ntags: [a]\n---\n" + CLEAN,
        CLEAN.replace("    ", "\t"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_page(page, saved):
    assert page(saved.encode()).html == page(CLEAN).html


def test_unreadable_files_are_named(error):
    assert error("a\nb é".encode("latin-1")).startswith("content/index.md:2: This file is not in UTF-8")
    assert error("---\nlayout: x\ntitle: A: b\n---\n").startswith("content/index.md:3: The front matter")


def test_titles(book):
    files = {
        "a.md": "---\ntitle: 1.10\n---\n# One\n# Two",
        "b.md": r"# The $\beta$ *law*",
        "c_d.md": "Text",
        "e.md": "---\ndraft: true\n---\n",
    }
    pages = book(files)
    assert [each.page.title for each in pages] == ["1.10", "The β law", "C d"]
    assert [each.headings[0].text for each in pages] == ["1.10", "The β law", "C d"]


def test_heading_ids(page):
    text = (
        "# Équations à 2-D!\n## 热方程\n## Same\n## Same\n## Own {#mine}\n## Sets {a}\n## K\n{: #kram }\n## ?"
    )
    ids = ["équations-à-2-d", "热方程", "same", "same-1", "mine", "sets-a", "kram", "section"]
    assert [heading.id for heading in page(text).headings] == ids


def test_lists_are_githubs(dom):
    root = dom("Text\n- a\n  - b\n- [x] c")
    assert root.findtext("ul/li/ul/li") == "b"
    assert root.find("ul")[1].text == "☑ c"


@pytest.mark.parametrize(
    ("text", "tag", "kind", "title"),
    [
        ("!!! note\n    $x$", "div", "note", "Note"),
        ('!!! theorem "Big one"\n\n    $$\n    x\n    $$', "div", "theorem", "Big one"),
        ('!!! tip ""\n    $x$', "div", "tip", None),
        ("???+ example Why\n    $x$", "details", "example", "Why"),
        ("> [!WARNING]\n> $x$", "div", "warning", "Warning"),
        ('::: {.callout-tip title="Try"}\n::: {#a .b}\n$x$\n:::\n:::', "div", "tip", "Try"),
        ('::: {.callout-note collapse="true"}\n$x$\n:::', "details", "note", "Note"),
        (":::warning\n$x$\n:::", "div", "warning", "Warning"),
        ("/// danger | Mind\n$x$\n///", "div", "danger", "Mind"),
        ("/// details | More\n    type: tip\n$x$\n///", "details", "tip", "More"),
    ],
)
def test_admonitions(dom, text, tag, kind, title):
    note, after = dom(text + "\n\nAfter")
    assert (note.tag, note.get("class"), note.findtext("*[@class='admonition-title']")) == (
        tag,
        f"admonition {kind}",
        title,
    )
    assert note.findtext(".//mi") == "x"
    assert after.text == "After"


def test_tabs_and_code(page, dom):
    text = '=== "A"\n    ```python title="a.py" hl_lines="1"\n    if a < 1: pass\n    ```\n\n'
    text += '===+ "B"\n    b\n\n===! "C"\n    c'
    first, second = dom(text)
    assert ["checked" in each.attrib for each in first.iter("input")] == [False, True]
    assert first.findtext(".//*[@class='hll']/*[@class='k']") == "if"
    assert first.find("input").get("name") != second.find("input").get("name")
    assert "<input" not in page(text, "epub").html
    assert page(text).has_code


def test_footnotes_are_numbered_as_they_are_met(page, dom):
    rendered = page("a[^z] b[^y] c[^z] d[^x]\n\n[^y]: Why[^w]\n[^z]: Zed\n\n    More\n\n[^w]: Deep")
    root = dom(rendered)
    assert [mark.text for mark in root.findall("p/sup/a")] == ["1", "2", "1"]
    assert [note[0].text for note in root.iter("li")] == ["Zed", "Why", "Deep"]
    assert str(rendered.warnings[0]).startswith("content/index.md:1: The footnote [^x] has no text")


def test_jekyll_habits(book):
    text = """
        ---
        title: Notes
        ---
        * TOC
        {:toc}

        {% raw %}$${{a}}$$ {{ "x" | relative_url }}{% endraw %} {% comment %}secret{% endcomment %}
        {: .lead }

        ![p]({{ site.baseurl }}/p.png){:width="50%"} [b]({% link b.md %}) `{% link b.md %}` https://example.org/a.

        {% highlight python %}
        pass
        {% endhighlight %}
    """
    rendered = book({"index.md": text, "b.md": "# B", "p.png": b""})[0]
    assert (
        plain_text(rendered.html)
        == 'Notes a {{ "x" | relative_url }} b {% link b.md %} https://example.org/a. pass'
    )
    for part in (
        '<p class="lead">',
        'src="p.png"',
        "width:50%",
        'href="b.html"',
        'href="https://example.org/a"',
        'class="k"',
    ):
        assert part in rendered.html
    assert not rendered.warnings


def test_comments_are_never_published(page):
    html = page("a {% comment %}x\n\nsecret -->{% endcomment %} b <!-- secret -->\n\n<!--\n\nsecret -->").html
    assert plain_text(html) == "a b"
    assert "secret" not in html


def test_raw_html_is_mended_for_the_epub(page):
    text = '</div><center><font color=red>a&nbsp;b & c<br></center>\n\n<div markdown="1">\n*d*\n'
    text += '<script>1<2</script>\n\n<svg viewBox="0 0 1 1"><path d="M0 0"/></svg>'
    html = page(text, "epub").html
    root = ElementTree.fromstring(f"<main>{html}</main>")
    assert root.findtext("div[@style='text-align:center']/span[@style='color:red']") == "a\u00a0b & c"
    assert root.findtext("div/p/em") == "d"
    assert root.find(".//{http://www.w3.org/2000/svg}svg").get("viewBox") == "0 0 1 1"
    assert "script" not in html
    web = page(text).html
    assert "<script>1<2</script>" in web
    assert web.count("<div") == web.count("</div>")


PIECES = [
    *'\n\n\n$`*_[]()!|->#<&{}:xt1"\\\t\x0c ',
    *(
        "$$",
        r"\[",
        r"\]",
        r"\(",
        r"\)",
        "```",
        "---",
        "{{",
        "}}",
        "{#a}",
        "{:",
        "@a",
        "@fig-a",
        "[^a]",
        "    ",
    ),
    *("\n///\n", "\n/// fold\n", "\n/// caption\n", "\n/// tab | a\n", "\n/// illustration | heat:cooling\n"),
    *(
        "\n!!! note\n",
        '\n=== "a"\n',
        "\n::: a\n",
        "\n:::\n",
        "<div>",
        "</div>",
        "<p a=b>",
        "<img src=a>",
        "<!--",
        "![a](b 'c')",
    ),
    *(r"\begin{align}", r"\end{align}", r"\label{a}", r"\ref{a}", r"\val{t}"),
    *(
        "\n```{note}\n",
        "\n:::{figure} a\n",
        "\n```{list-table}\n",
        "\n```{math}\n",
        "\n```\n",
        "\n:name: a\n",
    ),
    *(
        "\n```{solution-start} a\n```\n",
        "\n```{solution-end}\n```\n",
        "\n(a)=\n",
        "{ref}`a`",
        "{cite}`a`",
        "^[",
    ),
    *("\n::: {#fig-a}\n", "\n::: {#thm-a}\n", "{.content-hidden}", "\n: a {#tbl-a}\n", "\n|a|\n|-|\n", "<b>"),
    *(
        "\n/// proof\n    of: a\n",
        "\n/// profile | a\n",
        r"\begin{subequations}",
        r"\end{subequations}",
        "\n# ",
    ),
]


@settings(max_examples=250, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_well_formed_xhtml_or_a_placed_error(page, text):
    try:
        outcome = ElementTree.fromstring(f"<main>{page(text.encode(), 'epub').html}</main>").tag
    except BookError as error:
        outcome = "main" if error.where and error.where.line else error
    assert outcome == "main"


def test_importing_is_light():
    code = "import sys, sweepbook.prose; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "markdown_it" in loaded
    assert not {"pygments", "pybtex", "quickjs", "matplotlib"} & set(loaded)
