import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from support import ROOT, need, write_files

from sweepbook.book import read_book
from sweepbook.cli import main

SLOPE = """<?xml version="1.0"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd">
<svg xmlns="http://www.w3.org/2000/svg" width="200" height="60"><path d="M0 60L200 0V60z"/></svg>
"""


@pytest.fixture(scope="session")
def everything(tmp_path_factory):
    """A book with every mark and every kind of prose."""
    root = shutil.copytree(Path(__file__).parent / "book", tmp_path_factory.mktemp("print") / "book")
    write_files(root, {"content/slope.svg": SLOPE, "content/data.csv": "t\n0\n"})
    # A JPEG under the wrong suffix, and a format that e-book readers lack.
    Image.new("RGB", (60, 40), "orange").save(root / "content/my photo.png", "JPEG")
    Image.new("RGB", (60, 40), "teal").save(root / "content/old.bmp")
    return read_book(root)


@pytest.fixture
def export(capsys):
    """Run `sweepbook export`, and return its exit status and what it said on stderr."""

    def run(*args):
        return main(["export", *map(str, args)]), capsys.readouterr().err

    return run


@pytest.fixture(scope="session")
def epubcheck():
    def check(path):
        jar = need(shutil.which("java") and shutil.which("epubcheck"), "Install Debian's epubcheck.")
        command = ["java", "-XX:TieredStopAtLevel=1", "-jar", jar, "--failonwarnings", path]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr

    return check


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    from sweepbook.publish.export.chromium import find_chromium

    if not find_chromium(Path(), ""):
        with sync_playwright() as playwright:
            found = Path(playwright.chromium.executable_path).exists()
        need(found, "No Chromium: put one on PATH, or run `uv run playwright install chromium`.")


@pytest.fixture(scope="session")
def chapter():
    return read_book(ROOT)
