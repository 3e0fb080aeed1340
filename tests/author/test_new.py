import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from support import ROOT, files_of, need, settle, slide, write_files

from sweepbook import BookError, build, diff, starter
from sweepbook.cli import main
from sweepbook.starter.origin import requirement_from

COMMIT = "0123456789abcdef0123456789abcdef01234567"


def run(*command, cwd):
    """Run a program outside the checkout's environment, and return what it printed."""
    env = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "PYTHONPATH")}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def guard(book):
    """Run the workflow's own check of requirements.txt, which must come before anything is installed."""
    steps = yaml.safe_load((book / ".github/workflows/pages.yml").read_text())["jobs"]["build"]["steps"]
    script = next(step["run"] for step in steps if "run" in step)
    assert "pip" not in script
    return subprocess.run(["bash", "-e", "-c", script], cwd=book, capture_output=True, text=True)


def test_a_new_book_builds_strictly_matches_its_tables_and_works(tmp_path, visit):
    book = starter.start_book(tmp_path / 'waves_&_"ripples"').root
    assert diff(book) == []
    built = build(book, strict=True)
    assert built.notes == ()
    page = visit((built.out / "01-spring.html").as_uri())
    assert page.locator(".book-title").inner_text() == "Waves ripples"
    settle(page, "spring")
    # The textbook's overshoot, exp(−πζ / √(1 − ζ²)), at ζ = 0.2.
    assert "52.7%" in page.locator(".sentence").inner_text()
    slide(page, "spring", "damping", 17)
    page.get_by_text("never crosses").wait_for()


def test_nothing_is_overwritten(tmp_path):
    before = files_of(write_files(tmp_path, {"spring.py": "mine", "tests": "a file"}))
    with pytest.raises(BookError, match=r"Nothing was written.*spring\.py.*tests"):
        starter.start_book(tmp_path)
    assert files_of(tmp_path) == before
    with pytest.raises(BookError, match=r"Nothing was written.*spring\.py$"):
        starter.start_book(tmp_path / "spring.py")


def test_a_fresh_repository_keeps_its_readme(tmp_path, capsys):
    write_files(tmp_path, {"README.md": "mine", ".gitignore": "mine"})
    assert main(["new", str(tmp_path)]) == 0
    assert [(tmp_path / name).read_text() for name in ("README.md", ".gitignore")] == ["mine", "mine"]
    assert "Add site/ and exports/" in capsys.readouterr().out
    assert main(["new", str(tmp_path)]) == 1
    assert "a book already" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("https://example.org/a/b.git", "https://example.org/a/b.git"),
        ("https://me:secret@example.org:8443/b?token=secret", "https://example.org:8443/b"),
        ("https://secret@example.org/b", "https://example.org/b"),
        ("ssh://git:secret@example.org/b", "ssh://git@example.org/b"),
        ("file:///home/me/b", None),
        ("http://localhost:3000/b", None),
    ],
)
def test_only_a_remote_origin_is_named_and_never_with_credentials(url, address):
    record = {"url": url, "vcs_info": {"vcs": "git", "commit_id": COMMIT}}
    assert requirement_from(json.dumps(record)) == (f"sweepbook @ git+{address}@{COMMIT}" if address else "")
    assert requirement_from(json.dumps({"url": url, "archive_info": {}})) == ""


def test_the_workflow_fails_clearly_until_it_knows_where_sweepbook_is(tmp_path, monkeypatch):
    monkeypatch.setattr(starter, "own_requirement", lambda: "")
    started = starter.start_book(tmp_path / "unknown")
    assert "fill in one line of requirements.txt" in started.notes[0]
    file = started.root / "requirements.txt"
    for text in (file.read_text(), "sweepbook\n", "sweepbook==0.1.0\n", starter.EXAMPLE):
        file.write_text(text)
        done = guard(started.root)
        assert (done.returncode, done.stdout[:30]) == (1, "::error file=requirements.txt:")

    line = f"sweepbook @ git+https://example.org/b@{COMMIT}"
    monkeypatch.setattr(starter, "own_requirement", lambda: line)
    started = starter.start_book(tmp_path / "known")
    assert re.findall(r"(?m)^[^#\n].*", (started.root / "requirements.txt").read_text()) == [line]
    assert (started.notes, guard(started.root).returncode) == ((), 0)
    assert "fill in" not in (started.root / "README.md").read_text()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_outside_the_checkout_starts_builds_and_checks_a_book(tmp_path, source):
    uv, git = (need(shutil.which(name), f"Install {name}.") for name in ("uv", "git"))
    # Building rewrites the vendored files of the tree that it runs in, so it runs in a copy.
    copy = tmp_path / "copy"
    for name in run(git, "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    if source == "wheel":
        run(uv, "build", "--wheel", "--out-dir", tmp_path, cwd=copy)
        (target,) = tmp_path.glob("*.whl")
    else:
        who = ("-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
        for words in (["init"], ["add", "."], [*who, "commit", "-m", "Copy"]):
            run(git, *words, cwd=copy)
        target = f"git+{copy.as_uri()}"
    run(uv, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    run(uv, "pip", "install", "--python", "env", target, cwd=tmp_path)
    shutil.rmtree(copy)

    sweepbook = shutil.which(
        "sweepbook", path=os.pathsep.join(str(tmp_path / "env" / d) for d in ("bin", "Scripts"))
    )
    assert "fill in one line" in run(sweepbook, "new", "mybook", cwd=tmp_path)
    assert "Built 2 pages" in run(sweepbook, "build", "mybook", "--strict", cwd=tmp_path)
    assert "Every table matches" in run(sweepbook, "diff", "mybook", cwd=tmp_path)
    run(sweepbook, "export", "html", "mybook", cwd=tmp_path)
    files = files_of(tmp_path / "mybook")
    assert {".gitignore", ".github/workflows/pages.yml", "exports/html/spring.html"} < files.keys()
    assert any(name.startswith("site/assets/plotly") for name in files)
    assert not [name for name, content in files.items() if str(copy).encode() in content]
