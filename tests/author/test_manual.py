"""The manual's examples, carried out in order in a book from `sweepbook new`.

A block whose first line is a comment that names a file is saved as that file. Other Python is run. So are the
`sweepbook` commands of a shell block, and those of a console block must print what it shows.
"""

import argparse
import doctest
import html
import math
import re
import shlex
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from support import ROOT, served, write_files

import sweepbook
from sweepbook.cli import COMMANDS, main
from sweepbook.model import styles
from sweepbook.model.marks.text import ANCHORS
from sweepbook.prose.page_labels import slug
from sweepbook.settings import Settings
from sweepbook.sweep.run import sweep
from sweepbook.sweep.tables import table_text

DOCS = ROOT / "docs"
PAGES = sorted([*DOCS.glob("*.md"), *ROOT.glob("*.md")])
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
NAMED = re.compile(r"(?:#|<!--|/\*|\{#) ([\w./-]+\.\w+)(?: -->| \*/| #\})?\n")


def text_of(page):
    return (DOCS / f"{page}.md").read_text(encoding="utf-8")


def python(*words):
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    def shell(text):
        for program, *words in filter(None, (shlex.split(line, comments=True) for line in text.splitlines())):
            if program == "cd":
                monkeypatch.chdir(*words)
            elif program == "sweepbook" and words[0] != "serve":
                assert main(words) == 0, capsys.readouterr()
            elif [program, *words] == ["python", "-m", "pytest"]:
                python(*words)

    def console(text):
        for command, shown in re.findall(r"^\$ sweepbook (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
            capsys.readouterr()
            main(shlex.split(command))
            printed = capsys.readouterr().out
            assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed

    def edit(text):
        name, old, new = re.fullmatch(r"--- (.*)\n-(.*)\n\+(.*)\n", text).groups()
        Path(name).write_text(Path(name).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")

    def follow_page(page):
        monkeypatch.chdir(tmp_path)
        if page != "tutorial":
            shell("sweepbook new mybook\ncd mybook")
        actions = {"sh": shell, "console": console, "diff": edit, "python": lambda text: python("-c", text)}
        for language, text in BLOCK.findall(text_of(page)):
            if named := NAMED.match(text):
                write_files(Path.cwd(), {named[1]: text})
            elif language not in ("json", "text"):
                actions[language](text)
        return sweepbook.build(strict=True).out

    return follow_page


def read(file):
    return file.read_text(encoding="utf-8")


def test_the_tutorial(follow):
    page = read(follow("tutorial") / "02-heat.html")
    for words in ("13.9%", "37.3%", "holds at all 303 settings", "(2.1)"):
        assert words in page


def test_illustrations(follow):
    site = follow("illustrations")
    assert "432\u00a0€" in html.unescape(read(site / "growth.html"))


def test_marks(follow):
    assert 'data-script="drag"' in read(follow("marks") / "tangent.html")


def test_testing(follow):
    follow("testing")
    assert sweepbook.diff() == []

    @sweepbook.illustration("cooling", t=sweepbook.Slider([0, 0.1]), mode=sweepbook.Choice([1, 2]))
    def cooling(t, mode):
        return sweepbook.View(values={"kept": math.exp(-((mode * math.pi) ** 2) * t)})

    assert dict(BLOCK.findall(text_of("testing")))["json"] == table_text(sweep(cooling))


def test_settings(follow):
    site = follow("settings")
    for words in ("Abbildung", "gilt für alle 38", "Schwingungen · CC BY 4.0"):
        assert words in read(site / "01-spring.html")
    assert len(read(site / "motion.csv").splitlines()) == 402
    assert "--measure: 42rem" in read(next(site.glob("assets/book.*.css")))


def test_publishing(follow):
    site = follow("publishing")
    assert "in class" in read(site / "03-questions.html")
    assert not (site / "02-marking.html").exists()
    assert (site.parent / "site-teacher/02-marking.html").exists()


def test_hosting(follow, visit):
    site = follow("hosting")
    assert "https://example.org/mybook/01-spring.html" in read(site / "sitemap.xml")
    with served(site.parent / "exports/html") as url:
        page = visit(url + "lesson.html", allow_errors=True)
        page.frames[1].locator(".sentence").get_by_text("4.6%").wait_for()
        page.frames[1].wait_for_function("Math.abs(innerHeight - document.body.offsetHeight) <= 1")


def test_every_name_setting_and_option_is_in_the_manual():
    whole = "".join(map(read, DOCS.glob("*.md")))
    options = []
    for module, _ in COMMANDS.values():
        module.add_arguments(parser := argparse.ArgumentParser(add_help=False))
        options += re.findall(r"--[\w-]+", parser.format_help())
    looks = [*styles.COLORS, *styles.DASHES, *styles.SYMBOLS, *ANCHORS, *styles.COLORMAPS]
    names = [*sweepbook.__all__, *looks, *options, *(field.name for field in fields(Settings))]
    assert [name for name in names if not re.search(rf"`(@|sweepbook\.)?{name}\b", whole)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!http)([^#)]*)#?([^)]*)\)", re.sub("`.*?`", "", BLOCK.sub("", read(page)))
    ):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not anchor or anchor in map(slug, re.findall(r"(?m)^#+ (.*)", read(target))), anchor


def test_the_mark_and_the_block_in_contributing_work(tmp_path):
    mark, block, template = (
        text for kind, text in BLOCK.findall(read(ROOT / "CONTRIBUTING.md")) if kind != "sh"
    )
    model = """
from sweepbook import Panel, View, illustration
@illustration("stems")
def stems(): return View(Panel(Stems([1, 2, 3], [2, 1, 4], label="three")))
"""
    prose = "# A\n\n/// illustration | m:stems\n///\n\n/// experiment\n    apparatus: a rod\nHeat it.\n///\n"
    files = {"m.py": mark + model, "content/index.md": prose, "blocks/experiment.py": block}
    book = write_files(tmp_path, files | {"templates/blocks/experiment.html": template})
    script = "import sys, sweepbook.prose.blocks as b; b.__path__.append(sys.argv[1] + '/blocks')\n"
    python("-c", script + "import sweepbook; sweepbook.build(sys.argv[1], strict=True)", book)
    page = read(book / "site/index.html")
    assert "Experiment 1" in page
    assert '"stems"' in read(book / "site/tables/stems.json")
