"""Every command on books of awkward shapes, and the ratios for a book of 200 pages.

uv run --group bench bench/wide.py [BOOK ...]
uv run --group bench bench/wide.py --ratios [--released PROGRAM]
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

from measure import BENCH, SWEEPBOOK, emptied, print_table, timed, timed_in_turn

import sweepbook

RELEASED = "de22e8c"
MODELS = """
import time
import numpy as np
from sweepbook import *

side, long, short = np.linspace(-3, 3, 120), np.linspace(0, 60, 100_000), np.linspace(0, 6, 200)
noise = np.random.default_rng(0).normal(size=long.size).cumsum() / 300

@illustration("field", k=Slider(1, 25), gap=Slider(0.1, 1, step=0.1))
def field(k, gap):
    z = sum(np.cos(k * np.hypot(side - shift, side[:, None])) for shift in (-gap, gap))
    return View(Panel(Heatmap(side, side, z, label="height"), equal=True), values={"top": z.max()})

@illustration("trace", k=Slider(1, 50))
def trace(k):
    return View(Panel(Line(long, np.sin(k * long / 9) + noise)), values={"top": k / 9})

@illustration("slow", k=Slider(1, 200))
def slow(k):
    until = time.process_time() + 0.1
    while time.process_time() < until:
        pass
    return View(Panel(Line(short, np.sin(k * short / 40))), values={"top": k / 40})

def wave(number):
    @illustration(f"wave{number}", k=Slider(1, 50))
    def model(k):
        y = np.sin(k * short / 9 + number)
        panels = Panel(Line(short, y, label="wave")), Panel(Points(short[::10], y[::10]))
        return View(*panels, values={"top": y.max()})
    return model

globals().update({f"wave{number}": wave(number) for number in range(50)})
"""
MKDOCS = """
site_name: Pages
docs_dir: content
theme: {name: material}
markdown_extensions: [{pymdownx.arithmatex: {generic: true}}]
"""


def placed(*names):
    blocks = [f"/// illustration | models:{name}\nThe top is {{{{ top }}}}.\n///\n" for name in names]
    return {"models.py": MODELS, "content/index.md": "# A book\n\n" + "\n".join(blocks)}


def pages(total):
    """Each page has 10 sections and 30 formulas, and no two formulas in the book are the same."""

    def section(n):
        return (
            f"## Section {n}\n\nThe sum of $a_{{{n}}} x^k$ converges where $|x| < {n}$, "
            "and the rest of this paragraph "
            "is here to *weigh* what ordinary prose weighs.\n\n"
            f"$$\n\\sum_{{k=0}}^{{{n}}} \\frac{{x^k}}{{k!}} \\approx e^x\n$$\n"
        )

    files = {
        f"content/p{p}.md": f"# Page {p}\n\n" + "\n".join(map(section, range(10 * p, 10 * p + 10)))
        for p in range(1, total)
    }
    return {**files, "content/index.md": "# Pages\n", "mkdocs.yml": MKDOCS}


BOOKS = {
    "250 heatmaps of 120 × 120": placed("field"),
    "50 curves of 100,000 points": placed("trace"),
    "50 illustrations on a page": placed(*(f"wave{number}" for number in range(50))),
    "50 pages": pages(50),
    "200 pages": pages(200),
}


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def row(book):
    def once(*arguments, before=None):
        return f"{timed([*SWEEPBOOK, *arguments], repeat=1, before=before).seconds:.1f}"

    def in_python():
        started = time.perf_counter()
        sweepbook.build(book, cache=False, out=book / "other")
        return f"{time.perf_counter() - started:.1f}"

    home, edits = book / "content/index.md", count()
    only_prose = (book / "mkdocs.yml").exists()
    return [
        once("build", book),
        once("build", book, before=lambda: home.write_text(f"{home.read_text()}\nEdit {next(edits)}.\n")),
        in_python(),
        once("diff", book, "--update"),
        "" if only_prose else once("export", "figures", book),
        once("export", "epub", book),
        once("export", "pdf", book),
    ]


def cores(book):
    def seconds(*options):
        return timed(
            [*SWEEPBOOK, "build", book, *options], repeat=1, before=lambda: emptied(book / ".sweepbook")
        ).seconds

    one, every = seconds("--jobs", "1"), seconds()
    print_table(
        ["A 20 s sweep, --jobs 1", "by default", "speed-up"],
        [[f"{one:.1f} s", f"{every:.1f} s", f"{one / every:.2f}"]],
    )


def installed_release(work):
    """The `sweepbook` program of the released commit, in an environment of its own."""
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, work / "released"], check=True)
    source = f"sweepbook @ git+{BENCH.parent.resolve().as_uri()}@{RELEASED}"
    subprocess.run(["uv", "pip", "install", "-q", "--python", work / "released", source], check=True)
    return work / "released/bin/sweepbook"


def ratios(work, released):
    """Builds beside MkDocs Material's, as medians of five; and one PDF beside the released commit's."""
    book, edits = written(work / "long", pages(200)), count()
    earlier, page = shutil.copytree(book, work / "earlier"), book / "content/p100.md"
    mkdocs = [sys.executable, "-m", "mkdocs", "build", "-f", book / "mkdocs.yml", "-d", work / "material"]
    build = [*SWEEPBOOK, "build", book]
    builds = {
        "peer": (mkdocs, None),
        "cold": (build, lambda: emptied(book / ".sweepbook", book / "site")),
        "prose": (build, lambda: page.write_text(f"{page.read_text()}\nEdit {next(edits)}.\n")),
        "formula": (build, lambda: page.write_text(f"{page.read_text()}\n## Of $y_{next(edits)}$\n")),
        "label": (build, lambda: page.write_text(f"{page.read_text()}\n## New {{#new{next(edits)}}}\n")),
    }
    runs = {name: run.seconds for name, run in timed_in_turn(builds, repeat=5).items()}
    # Either PDF follows a build, so that its formulas are set already.
    timed([released, "build", earlier], repeat=1)
    before = timed([released, "export", "pdf", earlier], repeat=1).seconds
    pdf = timed([*SWEEPBOOK, "export", "pdf", book], repeat=1)
    rows = [
        ("Cold build ÷ MkDocs Material", runs["cold"], runs["peer"], 1.0),
        ("After one page's edit ÷ MkDocs Material", runs["prose"], runs["peer"], 0.25),
        ("After a new heading and formula", runs["formula"], runs["peer"], ""),
        ("After a new label", runs["label"], runs["peer"], ""),
        (f"PDF ÷ {RELEASED}", pdf.seconds, before, 0.5),
    ]
    print_table(
        ["200 pages, 6,000 formulas", "ours", "theirs", "ratio", "target"],
        [[name, f"{a:.2f} s", f"{b:.2f} s", f"{a / b:.2f}", target] for name, a, b, target in rows],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("books", nargs="*", metavar="BOOK", help="only the books whose names hold this word")
    parser.add_argument("--ratios", action="store_true", help="only the ratios for 200 pages")
    parser.add_argument(
        "--released", metavar="PROGRAM", help=f"`sweepbook` of {RELEASED} (default: install it)"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        if not args.ratios:
            chosen = [name for name in BOOKS if not args.books or any(word in name for word in args.books)]
            print_table(
                ["seconds", "build", "prose edit", "build()", "diff", "figures", "EPUB", "PDF"],
                [
                    [name, *row(written(work / str(number), BOOKS[name]))]
                    for number, name in enumerate(chosen)
                ],
            )
        if not args.ratios and not args.books:
            cores(written(work / "slow", placed("slow")))
            print(f"sweepbook --help: {timed([*SWEEPBOOK, '--help'], repeat=9).seconds:.2f} s\n")
        if not args.books:
            ratios(work, args.released or installed_release(work))


if __name__ == "__main__":
    main()
