import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import COOLING, HEAT, ROOT, files_of, heat_book, write_files

from sweepbook import BookError, build
from sweepbook.cli import main


def test_two_builds_are_byte_identical(tmp_path, chapter_site):
    command = [sys.executable, ROOT / "build.py", "--no-cache", "--out", tmp_path]
    subprocess.run(command, check=True, env={**os.environ, "PYTHONHASHSEED": "7"}, cwd=tmp_path)
    assert files_of(tmp_path) == files_of(chapter_site)


def test_a_build_ends_with_each_pages_states_and_weight(tmp_path, capsys):
    assert main(["build", str(heat_book(tmp_path))]) == 0
    assert re.search(r"index\.html +1 +303 +\d+ KB +\d+ KB", capsys.readouterr().out)
    assert (tmp_path / "site/.nojekyll").exists()


def test_a_pages_weight_counts_the_frames_of_its_formulas(tmp_path):
    model = HEAT.replace(
        'Panel(Line(x, kept * np.sin(mode * np.pi * x), label="now"), x_label="x", y_label="u"),', ""
    )
    built = build(heat_book(tmp_path, **{"heat.py": model}))
    on_disk = sum(map(len, files_of(built.out / "frames").values()))
    assert built.output.pages[0].frames == on_disk > 10_000


def test_a_missing_library_is_named_by_its_package(tmp_path):
    book = heat_book(tmp_path, **{"heat.py": "import skfem.helpers\n" + HEAT})
    with pytest.raises(BookError, match=r"heat\.py:1: .*pip install scikit-fem"):
        build(book)


def test_a_changed_model_changes_the_names_of_its_frames(tmp_path):
    book = heat_book(tmp_path)
    before = files_of(build(book).out)
    write_files(book, {"heat.py": HEAT.replace("** 2", "** 3")})
    after = files_of(build(book).out)
    assert {name for name in before if after.get(name, before[name]) != before[name]} == {
        ".sweepbook-files.json",
        "index.html",
        "sweepbook-search.js",
        "tables/cooling.json",
    }
    assert after == files_of(build(book, out=tmp_path / "fresh").out)


def test_the_users_own_files_in_the_site_are_kept(tmp_path):
    own = {"site/CNAME": "a.example", "site/.git/HEAD": "ref", "site/assets/notes.txt": "mine"}
    book = heat_book(tmp_path, **own, **{"content/old/page.md": "# Old"})
    build(book)
    (book / "content/old/page.md").unlink()
    build(book)
    assert {name: (book / name).read_text() for name in own} == own
    assert not (book / "site/old").exists()


def test_a_users_file_is_never_overwritten(tmp_path):
    book = heat_book(tmp_path, **{"site/index.html": "mine"})
    with pytest.raises(BookError, match=r"index\.html is in the way"):
        build(book)
    assert files_of(book / "site") == {"index.html": b"mine"}


@pytest.mark.parametrize("out", [".", "..", "content", "content/site", "heat.py"])
def test_the_site_cannot_go_among_the_sources(tmp_path, out):
    book = heat_book(tmp_path / "book")
    with pytest.raises(BookError, match="cannot go into"):
        build(book, out=book / out)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        (
            "heat.py",
            HEAT.replace("kept = ", "kept = 0 / (t != 0.35) + "),
            ["heat.py:12", "'cooling' at t=0.35, mode=1"],
        ),
        ("heat.py", HEAT.replace("0, 0.5", "0 0.5"), ["heat.py:8", "SyntaxError"]),
        ("heat.py", HEAT.replace("0.005", "0"), ["heat.py:6", "control 't'"]),
        ("heat.py", "import absent_library\n" + HEAT, ["heat.py:1", "absent_library"]),
        (
            "content/index.md",
            COOLING.replace("heat:", "haet:"),
            ["content/index.md:1", "Did you mean 'heat'"],
        ),
        (
            "content/index.md",
            COOLING.replace(":cooling", ":colling"),
            ["index.md:1", "Did you mean 'cooling'"],
        ),
        ("content/index.md", COOLING.replace("kept:", "kpet:"), ["index.md:2", "Did you mean 'kept'"]),
        ("content/index.md", COOLING.replace("approx", "aprox"), ["index.md:2", "aprox"]),
        ("pyproject.toml", "[tool.sweepbook]\n\ntitel = 'A'", ["pyproject.toml:3", "Did you mean 'title'"]),
        ("pyproject.toml", "[tool.sweepbook]\nepub = 'yes'", ["pyproject.toml:2", "true or false"]),
        ("pyproject.toml", "[tool.sweepbook]\ntitle = A", ["pyproject.toml:2", "not valid TOML"]),
        ("pyproject.toml", "[tool.sweepbook]\nmax_states = 100", ["303 states", "max_states"]),
        ("pyproject.toml", "[tool.sweepbook.words]\nrest = 'a'", ["pyproject.toml:2", "'reset'"]),
        (
            "pyproject.toml",
            "[tool.sweepbook.downloads]\n'a.zip' = 'heat:zip'",
            ["pyproject.toml:2", "no 'zip'"],
        ),
        ("templates/home.html", "<p>\n{{ nothing.here }}", ["templates/home.html:2", "nothing"]),
        ("templates/home.html", "<p>\n{% if %}", ["templates/home.html:2"]),
    ],
)
def test_a_mistake_is_placed_and_the_last_site_stays(tmp_path, capsys, name, text, words):
    book = heat_book(tmp_path)
    good = files_of(build(book).out)
    write_files(book, {name: text})
    assert main(["build", str(book)]) == 1
    message = capsys.readouterr().err
    assert [word for word in words if word not in message] == [], message
    assert "sweepbook/" not in message
    assert files_of(book / "site") == good


def test_two_illustrations_cannot_share_an_id(tmp_path):
    book = heat_book(tmp_path, **{"copy_of.py": HEAT, "content/z.md": COOLING.replace("heat:", "copy_of:")})
    with pytest.raises(BookError, match=r"copy_of\.py:6: The id 'cooling' is taken .* heat\.py:6"):
        build(book)


def test_an_interrupted_write_leaves_the_last_site(tmp_path, monkeypatch):
    book = heat_book(tmp_path)
    good = files_of(build(book).out)
    write_files(book, {"heat.py": HEAT.replace("** 2", "** 3")})
    write = Path.write_bytes

    def interrupted(path, data):
        if path.name == "2":
            raise KeyboardInterrupt
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    assert main(["build", str(book)]) == 130
    assert files_of(book / "site") == good


def test_a_broken_link_warns_and_fails_a_strict_build(tmp_path, capsys):
    book = heat_book(tmp_path, **{"content/a.md": "# A\n\n[gone](b.md)"})
    assert main(["build", str(book), "--strict"]) == 1
    assert not (book / "site").exists()
    assert main(["build", str(book)]) == 0
    assert "warning: content/a.md:3" in capsys.readouterr().err


def test_a_book_extends_the_templates_and_adds_its_own_files(tmp_path):
    files = {
        "pyproject.toml": """
            [tool.sweepbook]
            title = "A <b> & c"
            url = "https://books.example/heat"
            language = "de"
            words = { reset = "Zurücksetzen" }
            downloads = { "data.txt" = "extra:write" }
        """,
        "extra.py": "def write(path):\n    path.write_text('numbers')",
        "templates/base.html": '{% extends "sweepbook/base.html" %}'
        '{% block head %}<meta name="mine">{% endblock %}',
        "templates/custom.css": "h1 { color: teal }",
        "content/CNAME": "books.example",
        "content/.secret": "hidden",
        "content/part one/é.md": "# É\n\n[data](../data.txt)",
    }
    site = files_of(build(heat_book(tmp_path, **files), strict=True).out)
    home = site["index.html"].decode()
    for expected in (
        '<meta name="mine">',
        'lang="de"',
        ">Zurücksetzen<",
        "<title>A &lt;b&gt; &amp; c</title>",
    ):
        assert expected in home
    assert (site["data.txt"], site["CNAME"], ".secret" in site) == (b"numbers", b"books.example", False)
    assert b"https://books.example/heat/part%20one/%C3%A9.html" in site["sitemap.xml"]
    assert b'href="https://books.example/heat/"' in site["404.html"]
    assert any(b"teal" in content for name, content in site.items() if name.startswith("assets/book."))


def test_the_engine_knows_nothing_of_the_chapter_and_its_imports_run_one_way():
    layers = ["model", "sweep", "draw", "prose", "book", "publish", "commands", "cli"]
    for file in (ROOT / "src/sweepbook").rglob("*.py"):
        source, layer = (
            file.read_text(),
            file.relative_to(ROOT / "src/sweepbook").parts[0].removesuffix(".py"),
        )
        assert "ch13" not in source, file
        if layer in layers:
            imported = set(re.findall(r"^\s*from sweepbook\.(\w+)", source, re.MULTILINE))
            assert not imported & set(layers[layers.index(layer) + 1 :]), file
