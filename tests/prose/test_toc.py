"""The order of pages, as Jupyter Book, MyST and Quarto state it."""

import pytest
from support import write_files

from sweepbook.errors import BookError
from sweepbook.prose import read_manuscript
from sweepbook.settings import Settings

PAGES = ("a", "b", "intro", "z", "more/2", "more/10", "1.10")
TABLES = {
    "_toc.yml": """
        format: jb-book
        root: intro
        parts:
        - caption: Basics
          chapters:
          - file: z
            title: Last first
            sections:
            - glob: more/*
          - url: https://example.org
          - file: 1.10
        - caption: Appendices
          chapters:
          - file: a.md
        """,
    "myst.yml": """
        project:
          toc:
          - file: intro.md
          - title: Basics
            children:
            - file: z.md
              children:
              - pattern: more/*.md
            - file: 1.10.md
          - title: Appendix
            children:
            - file: a.md
        """,
    "_quarto.yml": """
        book:
          chapters:
          - href: intro.md
          - "---"
          - part: Basics
            chapters: [z.qmd, more/2.md, more/10.md, 1.10.md]
          appendices: [a.md]
        """,
}


def read(root, files, **settings):
    write_files(root, {f"content/{name}.md": f"# {name}" for name in PAGES} | files)
    return read_manuscript(root, Settings(**settings))


@pytest.mark.parametrize("folder", ["", "content/"])
@pytest.mark.parametrize("name", TABLES)
def test_a_table_orders_the_pages_and_names_their_parts(tmp_path, name, folder):
    manuscript = read(tmp_path, {folder + name: TABLES[name]})
    assert [(page.title, page.listed.part) for page in manuscript.pages] == [
        ("intro", ""),
        *((title, "Basics") for title in ("z", "more/2", "more/10", "1.10")),
        ("a", ""),
        ("b", ""),
    ]
    assert manuscript.pages[-2].listed.role == "appendix"
    assert not manuscript.warnings


def test_nav_overrides_a_table(tmp_path):
    manuscript = read(tmp_path, {"_toc.yml": TABLES["_toc.yml"]}, nav=["b"])
    assert [page.title for page in manuscript.pages[:3]] == ["b", "1.10", "a"]


def test_a_missing_page_is_a_warning_with_its_line(tmp_path):
    (warning,) = read(tmp_path, {"_toc.yml": "root: intro\nchapters:\n- file: intor"}).warnings
    assert str(warning).startswith("_toc.yml:3: This lists 'intor'")
    assert "Did you mean 'intro.md'?" in str(warning)


def test_broken_yaml_names_its_line(tmp_path):
    with pytest.raises(BookError, match=r"content/myst.yml:2: This is not valid YAML"):
        read(tmp_path, {"content/myst.yml": "project:\n  a: b: c\n"})
