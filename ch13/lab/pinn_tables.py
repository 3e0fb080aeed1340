"""The lab's PINN, early and late in training, as problems for the skill's `check`.

python -m ch13.lab.pinn_tables FOLDER
"""

import argparse
from pathlib import Path

import numpy as np

from ch13.lab import pinn

STAGES = {"early": 100, "late": pinn.STEPS[-1]}
PROBLEM = """\
# The lab's physics-informed network after {step} steps of training.

[quantity]
name = "u"
units = "1"

[domain]
x = {{ from = 0, to = 1, units = "1" }}
t = {{ from = 0, to = {end}, units = "1" }}

[model]
relation = "u_t = u_xx"
initial = "sin(pi*x)"
boundary = ["u(0, t) = 0", "u(1, t) = 0"]

[observations]
x = {{ from = 0.05, to = 0.95, count = 19 }}
t = {{ from = 0.025, to = {end}, count = 20 }}

[candidate]
file = "{table}"

[reference]
evidence = "none"
"""


def pinn_files() -> dict[str, str]:
    """A table and a problem file for each stage, by name."""
    files, (x, t) = {}, np.meshgrid(pinn.X, pinn.T)
    for stage, step in STAGES.items():
        field = pinn.run(1).fields[pinn.STEPS.index(step)]
        rows = [f"{a:.6g},{b:.6g},{u:.12g}\n" for a, b, u in zip(x.flat, t.flat, field.flat, strict=True)]
        files[table := f"pinn-{stage}.csv"] = "".join(["x,t,u\n", *rows])
        files[f"check-pinn-{stage}.toml"] = PROBLEM.format(step=step, end=pinn.END, table=table)
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the lab's PINN, and write it as problems to check.")
    parser.add_argument("folder", type=Path)
    folder: Path = parser.parse_args().folder
    files = pinn_files()
    if taken := [name for name in files if (folder / name).exists()]:
        parser.error(f"{folder / taken[0]} exists already. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
        print(folder / name)


if __name__ == "__main__":
    main()
