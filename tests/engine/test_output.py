"""The guard and the lock of every command that writes."""

import os
import subprocess
import sys
import zipfile

import pytest
from support import files_of, heat_book, write_files

import sweepbook
from sweepbook import BookError
from sweepbook.cli import main
from sweepbook.publish.output import locked, save_site

COMMANDS = [["build"], *(["export", kind] for kind in ("figures", "html", "epub", "pdf"))]


@pytest.mark.parametrize("command", COMMANDS)
def test_nothing_is_written_among_sources_or_another_tools_files(tmp_path, capsys, command):
    book = heat_book(tmp_path / "book", **{".git/HEAD": "", "env/pyvenv.cfg": ""})
    (book / "alias").symlink_to(book / ".git")
    before = files_of(book)
    for out in (
        ".git",
        ".git/refs/x",
        "alias",
        ".sweepbook",
        "env/lib",
        "content/x",
        "templates",
        "tests/tables",
    ):
        assert main([*command, str(book), "--out", str(book / out)]) == 1
        assert "cannot go into" in capsys.readouterr().err
    assert files_of(book) == before


@pytest.mark.parametrize(
    ("export", "options", "name"),
    [
        ("export_figures", {"formats": "svg"}, "cooling.svg"),
        ("export_html", {}, "cooling.html"),
        ("export_epub", {}, "heat.epub"),
    ],
)
def test_an_export_replaces_its_own_files_and_no_others(tmp_path, export, options, name):
    book, out = heat_book(tmp_path / "book"), write_files(tmp_path / "out", {name: "mine"})
    with pytest.raises(BookError, match=f"{name} is in the way"):
        getattr(sweepbook, export)(book, out=out, **options)
    assert files_of(out) == {name: b"mine"}
    (out / name).rename(out / f"my-{name}")
    assert out / name in getattr(sweepbook, export)(book, out=out, **options).paths
    first = (out / name).read_bytes()
    (book / "heat.py").write_text((book / "heat.py").read_text().replace("** 2", "** 3"))
    getattr(sweepbook, export)(book, out=out, **options)
    assert (out / name).read_bytes() != first
    assert (out / f"my-{name}").read_text() == "mine"


def test_a_strict_one_file_export_fails_on_a_wrong_label(tmp_path):
    book = heat_book(tmp_path)
    page = book / "content/index.md"
    page.write_text(page.read_text().replace("At t", r"By \eqref{eq:none}, at t"))
    with pytest.raises(BookError, match="eq:none"):
        sweepbook.export_html(book, strict=True)
    assert not (book / "exports").exists()


def test_a_second_build_waits_for_the_first(tmp_path):
    book = write_files(tmp_path, {"content/index.md": "# Old"})
    with locked(book / "site"):
        command = [sys.executable, "-m", "sweepbook", "build", book]
        second = subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)
        assert "Waiting for another command" in second.stderr.readline()
        assert not (book / "site").exists()
        (book / "content/index.md").write_text("# New")
    second.communicate()
    assert "New" in (book / "site/index.html").read_text()


@pytest.mark.parametrize("content", [b"old", b"new"])
def test_a_file_renamed_in_letter_case_only_is_still_ours(tmp_path, content):
    save_site(tmp_path, {"Fig.png": b"old"})
    if not (tmp_path / "fig.png").exists():
        # This is how a disk that ignores case answers: either name opens the one file.
        (tmp_path / "fig.png").symlink_to("Fig.png")
    save_site(tmp_path, {"fig.png": content})
    assert {name: data for name, data in files_of(tmp_path).items() if name[0] != "."} == {"fig.png": content}


def test_an_epubs_date_follows_its_sources_and_repeats(tmp_path, monkeypatch):
    def package():
        (path,) = sweepbook.export_epub(tmp_path).paths
        return zipfile.ZipFile(path).read("book/package.opf").decode()

    def git(*arguments):
        names = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
        env = os.environ | {"GIT_COMMITTER_DATE": "2021-02-03T04:05:06Z"}
        subprocess.run(["git", *names, *arguments], cwd=tmp_path, env=env, check=True, capture_output=True)

    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    page = write_files(tmp_path, {"content/index.md": "# A"}) / "content/index.md"
    os.utime(page, (10**9, 10**9))
    assert "2001-09-09T01:46:40Z" in package()
    for arguments in (["init"], ["add", "content"], ["commit", "-m", "a"]):
        git(*arguments)
    page.touch()
    assert "2021-02-03T04:05:06Z" in package()
    page.write_text("# A\n\nRevised.")
    os.utime(page, (17 * 10**8, 17 * 10**8))
    assert "2023-11-14T22:13:20Z" in package()
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    assert "1970-01-02T00:00:00Z" in package()
