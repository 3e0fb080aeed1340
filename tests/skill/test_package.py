import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import skills_ref

from ch13.skill import NAME
from ch13.skill.cli import main
from ch13.skill.package import write_zip

VERDICTS = {
    "check-cooling": "fail",
    "check-fin": "pass",
    "check-front": "pass",
    "discover-oscillator": "supported",
    "discover-predators": "supported",
    "discover-tank": "supported",
    "operator-darcy": "computed",
    "operator-fourier": "computed",
    "operator-heat": "computed",
}


@pytest.fixture(scope="module")
def skill(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    write_zip(folder / "skill.zip")
    with zipfile.ZipFile(folder / "skill.zip") as archive:
        assert {name.split("/")[0] for name in archive.namelist()} == {NAME}
        archive.extractall(folder)
    return folder / NAME


def test_the_skill_is_valid(skill):
    assert skills_ref.validate(skill) == []
    assert {path.stem for path in skill.glob("examples/*.toml")} == set(VERDICTS)


def test_the_zip_is_repeatable_and_needs_only_the_standard_library(skill, tmp_path):
    script = "import sys; from ch13.skill.package import write_zip; write_zip(sys.argv[1])"
    subprocess.run(
        [sys.executable, "-S", "-c", script, tmp_path / "again.zip"],
        cwd=Path(__file__).parents[2],
        check=True,
    )
    assert (tmp_path / "again.zip").read_bytes() == (skill.parent / "skill.zip").read_bytes()


@pytest.mark.parametrize("example", VERDICTS)
def test_each_example_runs_from_the_unpacked_zip_without_the_engine(skill, example):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "scripts/run.py",
        example.split("-")[0],
        f"examples/{example}.toml",
        "--json",
    ]
    done = subprocess.run(command, cwd=skill, capture_output=True, text=True, check=True)
    answer = json.loads(done.stdout)
    assert answer["verdict"] == VERDICTS[example]
    assert all(answer[key] for key in ("assumptions", "supports", "needs_evidence"))
    assert "sweepbook" not in done.stderr


def test_the_examples_command_keeps_a_readers_edits(tmp_path):
    assert main(["examples", str(tmp_path)]) == 0
    (tmp_path / "fin.csv").write_text("mine")
    assert main(["examples", str(tmp_path)]) == 1
    assert (tmp_path / "fin.csv").read_text() == "mine"


@pytest.mark.parametrize("command", ["check", "operator", "discover"])
def test_an_empty_problem_prints_questions(tmp_path, capsys, command):
    (tmp_path / "empty.toml").touch()
    assert main([command, str(tmp_path / "empty.toml")]) == 2
    assert capsys.readouterr().out.count("?") >= 4


def test_the_page_stands_alone_and_keeps_a_users_text_as_text(skill, tmp_path, capsys, visit):
    problem = skill / "examples" / "marked.txt"
    problem.write_text(
        (skill / "examples" / "check-fin.toml").read_text().replace("generated readings", "<b>mine</b>")
    )
    assert main(["check", str(problem), "--report", str(tmp_path / "report.html")]) == 0
    assert "What still needs evidence" in capsys.readouterr().out
    page = visit((tmp_path / "report.html").as_uri(), viewport={"width": 360, "height": 700})
    assert "<b>mine</b>" in page.inner_text("main")
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 3
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_without_pint_the_message_names_it(skill):
    script = "import sys; sys.modules['pint'] = None; from ch13.skill.cli import main; main(sys.argv[1:])"
    command = [sys.executable, "-c", script, "check", skill / "examples/check-fin.toml"]
    done = subprocess.run(command, cwd=skill / "scripts", capture_output=True, text=True)
    assert "pip install pint" in done.stderr
