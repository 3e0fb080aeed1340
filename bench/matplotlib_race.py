"""Build the same matplotlib figures with Sweepbook and with Panel's `embed`, and print the ratios.

uv run --group bench bench/matplotlib_race.py [FIGURE ...]
"""

import gzip
import shutil
import sys
import tempfile
from pathlib import Path

from contestants.matplotlib_figures import FIGURES, STOPS
from measure import BENCH, SWEEPBOOK, print_table, timed, zipped_size

STATES = len(STOPS["a"]) * len(STOPS["b"])
MODEL = """
from matplotlib_figures import FIGURES, STOPS
from sweepbook import Panel, Slider, View, illustration

@illustration("race", a=Slider(STOPS["a"]), b=Slider(STOPS["b"]), again=Slider(range({repeats})))
def race(a, b, again):
    return View(Panel(FIGURES["{name}"](a + again / 100, b)))
"""


def sweepbook(name, folder, repeats=1):
    """A cold build, and the gzipped bytes of its frames."""
    (folder / "content").mkdir(parents=True)
    (folder / "content/index.md").write_text("# Race\n\n/// illustration | model:race\n///\n")
    (folder / "model.py").write_text(MODEL.format(name=name, repeats=repeats))
    shutil.copy(BENCH / "contestants/matplotlib_figures.py", folder)
    return timed([*SWEEPBOOK, "build", str(folder)], repeat=1), zipped_size(folder / "site/frames")


def panel(name, folder):
    """The same, with the states' files gzipped as one, which is the least that they can weigh."""
    folder.mkdir()
    run = timed([sys.executable, str(BENCH / "contestants/panel_matplotlib.py"), name, str(folder)], repeat=1)
    return run, len(gzip.compress(b"".join(file.read_bytes() for file in sorted(folder.rglob("*.json"))), 6))


def main(names):
    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        for name in names:
            ours, our_bytes = sweepbook(name, Path(temporary, name))
            theirs, their_bytes = panel(name, Path(temporary, f"{name}-panel"))
            seconds = [f"{ours.seconds:.1f}", f"{theirs.seconds:.1f}", f"{ours.seconds / theirs.seconds:.2f}"]
            each = [f"{size / STATES / 1000:.2f}" for size in (our_bytes, their_bytes)]
            memory = [f"{run.megabytes:.0f}" for run in (ours, theirs)]
            rows.append([name, *seconds, *each, f"{our_bytes / their_bytes:.3f}", *memory])
        larger, _ = sweepbook(names[0], Path(temporary, "larger"), repeats=6)
    header = ["build, s", "Panel", "ratio", "KB a state", "Panel", "ratio", "memory, MB", "Panel"]
    print_table([f"{STATES} states", *header], rows)
    print(f"{names[0]} with {6 * STATES} states: {larger.seconds:.1f} s, {larger.megabytes:.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1:] or list(FIGURES))
