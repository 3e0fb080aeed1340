"""A build that keeps pages gives the same site as one that renders them all, whatever was edited."""

import random
import re

import pytest

from sweepbook.book import read_book
from sweepbook.commands.pipeline import make_output
from sweepbook.prose import render
from sweepbook.prose.syntax.tree import PageParser
from sweepbook.publish.site import SiteWriter
from sweepbook.sweep.batch import Options

# Each ‹old¦new› is an edit. Every way of depending on something has a page to itself.
BOOK = {
    "content/a.md": "# A ‹title¦heading›\n\n## ‹First¦Second› {#sec-a}\n\n## ‹Old¦New› anchor\n\n"
    "‹¦$$w \\label{w}$$›\n\n$$x \\label{eq-a}$$\n\n‹$$y \\tag{1}$$¦$$y \\tag{2}$$›",
    "content/b.md": "---\nchapter: ‹1¦7›\n---\n# B\n\n$$b \\label{eq-b}$$\n\n$\\renewcommand{\\mine}{‹y¦z›}$",
    "content/c.md": "# C\n\n/// illustration | model:wave\n{{ top }}\n///\n\n‹¦[@second]›",
    "content/d.md": "# D ‹¦{.unnumbered}›\n\n/// note | [‹One¦Two›][r]\n    label: n\n///\n\n[r]: a.md",
    "content/e.md": "# E\n\n/// profile | lab\n$$e \\label{e}$$\n///\n\n/// theorem\n    label: thm\n///",
    "content/f.md": "---\nchapter: 9\n---\n/// aside\n///\n\n‹¦/// theorem\n///\n›",
    "content/g.md": "---\nchapter: 9\n---\n/// theorem\n///\n\n/// aside\n///",
    "content/include.md": "```{include} _part.md\n```\n\n$$i \\label{eq-i}$$",
    "content/_part.md": "‹Words¦$$p \\label{p}$$›\n\n## ‹Early¦Late› {#sec-p}",
    "content/asks.md": "/// profile | teacher\n{{< include answers.md >}}\n///",
    "content/answers.md": "‹¦The answer is 42.›",
    "content/to_section.md": "See @sec-a.",
    "content/to_included.md": "See @sec-p.",
    "content/to_equation.md": "See \\eqref{eq-a}.",
    "content/to_chapter.md": "See $x = \\ref{eq-b}$.",
    "content/to_block.md": "See [](#n).",
    "content/to_theorem.md": "See [](#thm).",
    "content/to_title.md": "See [](a.md).",
    "content/to_anchor.md": "See [there](a.md#old-anchor).",
    "content/to_raw_anchor.md": "See [there](own_block.md#one).",
    "content/to_state.md": "See [there](c.md?wave.k=3).",
    "content/to_label.md": "See @w.",
    "content/macro.md": "It is $\\mine$.",
    "content/citation.md": "As [@first] says.",
    "content/value.md": "The top is {{ wave.top @ default }}.",
    "content/own_block.md": "/// aside\nText.\n///",
    "content/picture.md": "![A picture](picture.svg)",
    "content/picture.svg": "‹<svg/>¦›",
    "content/to_later.md": "See @sec-z.",
    "content/y.md": "$\\newcommand{\\late}{‹u¦v›} \\renewcommand{\\mine}{last}$",
    "content/z.md": "## $\\late$ {#sec-z}\n\n‹Some¦Other› words.[^n]\n\n[^n]: A note.",
    "content/works.bib": "@book{first, author={Noether}, year=1918, title={‹One¦Three›}}\n"
    "@book{second, author={Noether}, year=1918, title={Two}}",
    "model.py": "from sweepbook import *\n@illustration('wave', k=Slider(1, ‹3¦2›))\n"
    "def wave(k): return View(values={'top': k + ‹1¦2›})",
    "templates/blocks/aside.html": '<aside id="‹one¦two›">{{ settings.title }} ‹¦{{ number }}›</aside>',
    "pyproject.toml": "[tool.sweepbook]\nwords = {theorem = '‹Satz¦Lemma›'}\nprofile = [‹¦'lab'›]\n"
    "macros = {mine = 'm'}",
}
EDIT = re.compile("‹(.*?)¦(.*?)›", re.DOTALL)
EDITS = [(name, found.start()) for name, text in BOOK.items() for found in EDIT.finditer(text)]


def write(root, name, made):
    """A file with the edits in `made`. One with no text is absent."""
    text = EDIT.sub(lambda found: found[1 + ((name, found.start()) in made)], BOOK[name])
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text + "\n") if text else (root / name).unlink(missing_ok=True)


def site(root, *, cache):
    output = make_output(read_book(root, Options(cache=cache)), SiteWriter([]))
    return output.files, (list(map(str, output.warnings)), output.pages)


@pytest.fixture
def rendered(monkeypatch):
    """The URL of each page that has been rendered."""
    urls, plain = [], render._page_html
    monkeypatch.setattr(render, "_page_html", lambda each: (urls.append(each.page.url), plain(each))[1])
    return urls


@pytest.mark.parametrize("seed", range(2))
def test_any_run_of_edits_gives_the_site_that_a_fresh_build_gives(tmp_path, rendered, seed):
    made, kept = set(), 0
    for name in BOOK:
        write(tmp_path, name, made)
    site(tmp_path, cache=True)
    rendered.clear()
    for name, place in random.Random(seed).sample(EDITS * 2, 2 * len(EDITS)):
        made ^= {(name, place)}
        write(tmp_path, name, made)
        fresh = site(tmp_path, cache=False)
        kept += len(rendered)
        rendered.clear()
        assert site(tmp_path, cache=True) == fresh, (name, place)
        kept -= len(rendered)
        rendered.clear()
    assert kept > 5 * len(EDITS)


def test_an_edit_touches_its_own_page_and_those_that_refer_to_it(tmp_path, rendered, monkeypatch):
    texts = {"a": "## First {#sec-x}", "b": "See @sec-x.", "c": "$$x \\label{y}$$", "d": "See \\eqref{y}."}
    (tmp_path / "content").mkdir()
    for name, text in texts.items():
        (tmp_path / f"content/{name}.md").write_text(f"# {name}\n\n{text}\n")
    before, _ = site(tmp_path, cache=True)
    (tmp_path / "content/a.md").write_text("# a\n\n## Second {#sec-x}\n")
    parsed, plain = [], PageParser.page
    monkeypatch.setattr(
        PageParser, "page", lambda self, text: (parsed.append(self.file), plain(self, text))[1]
    )
    rendered.clear()
    after, _ = site(tmp_path, cache=True)
    assert (parsed, rendered) == (["content/a.md", "content/b.md"], ["a.html", "b.html"])
    assert b">Second</a>" in after["b.html"]
    assert [after[url] == before[url] for url in ("b.html", "c.html", "d.html")] == [False, True, True]


def test_a_page_is_not_kept_if_its_template_was_edited_meanwhile(tmp_path, monkeypatch):
    (tmp_path / "templates/blocks").mkdir(parents=True)
    (tmp_path / "content").mkdir()
    (tmp_path / "content/a.md").write_text("/// aside\n///\n")
    (template := tmp_path / "templates/blocks/aside.html").write_text("<aside>first</aside>")
    plain = render._page_html
    with monkeypatch.context() as patch:
        patch.setattr(render, "_page_html", lambda each: (template.write_text("second"), plain(each))[1])
        assert b"second" in site(tmp_path, cache=True)[0]["a.html"]
    template.write_text("<aside>first</aside>")
    assert b"<aside>first" in site(tmp_path, cache=True)[0]["a.html"]
