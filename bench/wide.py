"""Every command on books of awkward shapes, and 200 pages beside MkDocs Material.

uv run --group bench bench/wide.py [BOOK ...]
"""

import sys
import tempfile
import time
from itertools import count
from pathlib import Path

from measure import SWEEPBOOK, emptied, print_table, timed

import sweepbook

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
    mkdocs = [sys.executable, "-m", "mkdocs", "build", "-f", book / "mkdocs.yml", "-d", book / "material"]
    return [
        once("build", book),
        once("build", book, before=lambda: home.write_text(f"{home.read_text()}\nEdit {next(edits)}.\n")),
        in_python(),
        once("diff", book, "--update"),
        "" if only_prose else once("export", "figures", book),
        once("export", "epub", book),
        once("export", "pdf", book),
        f"{timed(mkdocs, repeat=1).seconds:.1f}" if only_prose else "",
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


if __name__ == "__main__":
    chosen = [name for name in BOOKS if not sys.argv[1:] or any(word in name for word in sys.argv[1:])]
    with tempfile.TemporaryDirectory() as work:
        rows = [
            [name, *row(written(Path(work, str(number)), BOOKS[name]))] for number, name in enumerate(chosen)
        ]
        print_table(
            [
                "seconds",
                "build",
                "prose edit",
                "build()",
                "diff",
                "figures",
                "EPUB",
                "PDF",
                "MkDocs Material",
            ],
            rows,
        )
        if not sys.argv[1:]:
            cores(written(Path(work, "slow"), placed("slow")))
            print(f"sweepbook --help: {timed([*SWEEPBOOK, '--help'], repeat=9).seconds:.2f} s")
