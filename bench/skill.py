"""Time the skill as whole processes: each example, and `discover` beside PySINDy on Lorenz's system.

    uv run python bench/skill.py [--repeats N] [--rows N ...]

Both read one CSV, fit its first three quarters, and roll the law out over the last to a tolerance of 1e-9.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.integrate import odeint

ROOT = Path(__file__).parents[1]
SKILL = [sys.executable, "-m", "ch13"]
PROBLEM = """
trajectory = { file = "lorenz.csv", time = "t", states = ["x", "y", "z"], provenance = "simulated" }
derivatives = { method = "finite-difference" }
library = { degree = 2, scaling = "none" }
objective = { method = "stlsq", threshold = 0.1 }
validation = { holdout = 0.25 }
"""
PYSINDY = """
import json, sys
import numpy as np, pysindy
rows = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
fitted, held = np.split(rows, [len(rows) * 3 // 4])
model = pysindy.SINDy(optimizer=pysindy.STLSQ(threshold=0.1), feature_library=pysindy.PolynomialLibrary(2))
model.fit(fitted[:, 1:], t=fitted[:, 0])
model.simulate(held[0, 1:], held[:, 0], integrator_kws={"method": "LSODA", "rtol": 1e-9, "atol": 1e-9})
print(json.dumps([c for c in model.coefficients().ravel().tolist() if c]))
"""


def timed(command: list[str | Path], repeats: int) -> tuple[float, float, str]:
    """The least wall and CPU seconds over the runs, and what the command printed."""
    walls, cpus = [], []
    for _ in range(repeats):
        start, before = time.perf_counter(), os.times()
        done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True)
        walls.append(time.perf_counter() - start)
        cpus.append(sum(os.times()[2:4]) - sum(before[2:4]))
    return min(walls), min(cpus), done.stdout


def examples(folder: Path, repeats: int) -> bool:
    timed([*SKILL, "examples", folder], 1)
    slowest = 0.0
    for problem in sorted(folder.glob("*.toml")):
        command = [*SKILL, problem.stem.partition("-")[0], problem]
        wall, cpu, _ = timed(command, repeats)
        paged, _, _ = timed([*command, "--report", folder / "report.html"], repeats)
        print(f"{problem.stem:22} {wall:5.2f} s ({cpu:.2f} s CPU); {paged:.2f} s with --report")
        slowest = max(slowest, wall)
    return slowest < 3


def lorenz(folder: Path, rows: int, repeats: int) -> bool:
    def rates(s: list[float], _: float) -> list[float]:
        return [10 * (s[1] - s[0]), s[0] * (28 - s[2]) - s[1], s[0] * s[1] - 8 / 3 * s[2]]

    t = 0.002 * np.arange(rows)
    table = np.column_stack([t, odeint(rates, [-8, 8, 27], t, rtol=1e-12, atol=1e-12)])
    np.savetxt(folder / "lorenz.csv", table, "%.12g", ",", header="t,x,y,z", comments="")
    (folder / "lorenz.toml").write_text(PROBLEM)
    ours = timed([*SKILL, "discover", folder / "lorenz.toml", "--json"], repeats)
    theirs = timed([sys.executable, "-c", PYSINDY, folder / "lorenz.csv"], repeats)
    found = [c for terms in json.loads(ours[2])["coefficients"].values() for c in terms.values()]
    gap = np.abs(np.divide(found, json.loads(theirs[2])) - 1).max()
    print(
        f"discover, {rows:,} rows: {ours[0]:.2f} s ({ours[1]:.2f} s CPU); PySINDy {theirs[0]:.2f} s "
        f"({theirs[1]:.2f} s CPU); ratio {ours[0] / theirs[0]:.2f}; {len(found)} terms, within {gap:.0e}"
    )
    return ours[0] <= theirs[0] / 2 and gap < 1e-3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--rows", type=int, nargs="*", default=[5_000, 500_000])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        met = [examples(Path(scratch), args.repeats)]
        met += [lorenz(Path(scratch), rows, args.repeats) for rows in args.rows]
    print(
        "Every goal is met." if all(met) else "A goal is missed: 3 s an example, or half of PySINDy's time."
    )
    return int(not all(met))


if __name__ == "__main__":
    raise SystemExit(main())
