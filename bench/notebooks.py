"""Time a book of notebooks: cold, unchanged, and after an edit to prose, to a last cell and to a widget.

uv run bench/notebooks.py [NOTEBOOKS]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

STATES = 10
SETUP = """
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact

x = np.linspace(0, 1, 200)
plt.plot(x, x ** {number});
"""
WIDGET = """
@interact(k=(1, {states}))
def wave(k):
    plt.plot(x, np.sin({scale} * k * x))
    print(k * {number})
"""


def write_notebook(content: Path, number: int, prose: str = "", last: int = 0, scale: int = 6) -> None:
    cells = [
        new_markdown_cell(f"# Lecture {number}\n\nThe curve is $y = x^{{{number}}}$. {prose}"),
        new_code_cell(SETUP.format(number=number)),
        new_code_cell(WIDGET.format(states=STATES, scale=scale, number=number)),
        new_code_cell(f"x.sum() + {last}"),
    ]
    nbformat.write(new_notebook(cells=cells), content / f"{number}.ipynb")


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (content := Path(folder, "content")).mkdir()

        def build(name: str) -> None:
            began = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "sweepbook", "build", folder], check=True, capture_output=True
            )
            print(f"{name:32}{time.perf_counter() - began:6.1f} s")

        for number in range(1, count + 1):
            write_notebook(content, number)
        print(f"{count} notebooks, each with a figure and a widget of {STATES} states")
        build("Cold")
        build("Unchanged")
        write_notebook(content, 1, "Edited.")
        build("One notebook's prose edited")
        write_notebook(content, 1, "Edited.", last=1)
        build("Its last cell edited")
        write_notebook(content, 1, "Edited.", last=1, scale=7)
        build("Its widget edited")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30)
