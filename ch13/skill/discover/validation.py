"""A rollout against data, and what it shows."""

from dataclasses import replace

import numpy as np

from ch13.maths import Array
from ch13.maths.residuals import rms
from ch13.skill.discover.library import Library
from ch13.skill.discover.motion import Motion, Unfinished
from ch13.skill.discover.trajectory import Run, pooled
from ch13.skill.report import Plot, Report, Series, Sheet, percent

_LOST = 0.5
"""A rollout this many standard deviations from the data has lost it."""
_WORST_FIRST = ("diverges", "not supported", "cannot tell", "no independent evidence", "supported")
_MOST_RUNS_PLOTTED = 4


def validate(
    library: Library,
    xi: Array,
    starts: list[Array],
    fitted: list[Run],
    held: list[Run],
    tolerance: float,
    report: Report,
) -> None:
    """Roll the law out over each held-out run, or else each fitted one. The worst gives the verdict."""
    runs, everything = held or fitted, pooled(fitted)
    parts = [Report(run.file) for run in runs]
    for run, start, part in zip(runs, [run.x[0] for run in held] or starts, parts, strict=True):
        _judge_run(library, xi, start, run, everything, bool(held), tolerance, part)

    def badness(part: Report) -> tuple[int, float]:
        shares = part.data["rollout"]["relative"].values() if part.data["rollout"] else [0]
        return _WORST_FIRST.index(part.verdict), -max(shares)

    ranked = sorted(parts, key=badness)
    worst, several = ranked[0], len(parts) > 1
    report.verdict = worst.verdict
    report.summary = f"The worst of {len(parts)} runs is {worst.title}. " * several + worst.summary
    report.data["rollout"] = worst.data["rollout"]
    report.data["runs"] = [
        {"file": p.title, "verdict": p.verdict, "rollout": p.data["rollout"]} for p in parts
    ]
    for part in parts:
        prefix = f"{part.title}: " * several
        report.sheets += [replace(sheet, title=prefix + sheet.title) for sheet in part.sheets]
        report.supports += [prefix + sentence for sentence in part.supports]
        if any(part is each for each in ranked[:_MOST_RUNS_PLOTTED]):
            report.plots += [replace(plot, title=prefix + plot.title) for plot in part.plots]


def _judge_run(
    library: Library,
    xi: Array,
    start: Array,
    run: Run,
    fitted: Run,
    held: bool,
    tolerance: float,
    report: Report,
) -> None:
    states, time = library.states, library.variables[-1]
    motion = Motion(library, xi, run)
    try:
        path = motion(xi, start, run.t)
    except Unfinished:
        report.data["rollout"] = None
        report.verdict, report.summary = (
            "cannot tell",
            "The law is too stiff or too abrupt to roll out over this span.",
        )
        return
    diverged = bool(
        np.isnan(path).any() or np.any(np.abs(path - run.x) > 100 * np.maximum(motion.size, fitted.spread))
    )
    errors = np.array([np.inf if np.isnan(gap).any() else rms(gap) for gap in (path - run.x).T])
    # Against the fitted spread alone, any decaying law would pass on a tail that has all but died away.
    spread = np.where(np.ptp(run.x, axis=0) > 0, run.spread, fitted.spread)
    # But a state that has settled has no spread to speak of, and even the true law would seem to miss it.
    settled = (spread < 0.01 * fitted.spread) & (errors > tolerance * spread)
    spread = np.where(settled, 0.01 * fitted.spread, spread)
    shares = errors / spread
    horizon = _horizon(run.t, (path - run.x) / spread)
    report.data["rollout"] = {
        "independent": held,
        "points": len(run.t),
        "from": run.t[0],
        "to": run.t[-1],
        "diverged": diverged,
        "rms": dict(zip(states, errors, strict=True)),
        "relative": dict(zip(states, shares, strict=True)),
        "follows_until": horizon,
    }
    rows = [
        [s, e, percent(share) if np.isfinite(share) else "∞"]
        for s, e, share in zip(states, errors, shares, strict=True)
    ]
    aid = "with only the measured inputs" if run.inputs.size else "unaided"
    report.sheets.append(
        Sheet(
            "Rollout against "
            + ("data that the fit never saw" if held else "the fitted data, which is not independent"),
            [["State", "RMS error", "As a share of its spread"], *rows],
            f"It starts at {time} = {run.t[0]:g}, and runs {aid} to {run.t[-1]:g} over {len(run.t):,} "
            "samples.",
        )
    )
    for name, data, ours, size in zip(states, run.x.T, path.T, spread, strict=True):
        shown = np.where(np.abs(ours - data.mean()) < 10 * size + np.ptp(data), ours, np.nan)
        series = [
            Series("the law's rollout", run.t, shown),
            Series("held-out data" if held else "fitted data", run.t, data, "points"),
        ]
        report.plots.append(Plot(f"{name}: the law against the data.", time, name, series))

    worst = float(shares.max())
    miss = (
        f"misses its worst state by {percent(worst)} (RMS, as a share of the spread)"
        if np.isfinite(worst)
        else ""
    )
    if diverged:
        report.verdict = "diverges"
        report.summary = (
            f"The rollout diverges: it leaves the data after {time} = {horizon:g}, and runs away."
        )
    elif not held:
        report.verdict = "no independent evidence"
        report.summary = (
            f"No independent data exist to test the law. On the data that it was fitted to, it {miss}."
        )
    elif worst <= tolerance and settled.all():
        report.verdict = "cannot tell"
        report.summary = (
            "The law stays where the held-out data have settled, but they move too little to test it."
        )
    elif worst <= tolerance:
        report.verdict = "supported"
        report.summary = (
            f"On data that the fit never saw, the rollout {miss}, within the {percent(tolerance)} allowed."
        )
        report.supports.append(
            f"The law predicts the held-out data from {time} = {run.t[0]:g} to {run.t[-1]:g}."
        )
    elif reason := _excuse(motion, xi, run, path, spread, tolerance):
        report.verdict = "cannot tell"
        report.summary = (
            f"The rollout follows the held-out data until {time} = {horizon:g} and overall {miss}. {reason}"
        )
    else:
        report.verdict = "not supported"
        report.summary = (
            f"On data that the fit never saw, the rollout {miss}, beyond the {percent(tolerance)} allowed."
        )


def _horizon(t: Array, gaps: Array) -> float:
    lost = ~(np.abs(gaps) <= _LOST).all(axis=1)
    return float(t[max(int(lost.argmax()) - 1, 0)] if lost.any() else t[-1])


def _excuse(motion: Motion, xi: Array, run: Run, path: Array, spread: Array, tolerance: float) -> str:
    """A reason why even the true law could miss: noise in the data, or motion that is chaotic."""
    # A dozen samples cannot tell noise from detail.
    scatter = run.scatter if len(run.t) >= 20 else np.zeros(len(spread))
    shares = np.array([rms(gap) for gap in (path - run.x).T]) / spread
    if np.all(shares <= tolerance + 2 * scatter / spread):
        return "The noise in those data, or their spacing, could account for that."
    followed = int(np.searchsorted(run.t, _horizon(run.t, (path - run.x) / spread))) + 1
    try:
        nudged = motion(xi, path[0] + 1e-6 * spread * np.cos(np.arange(len(spread))), run.t[: 3 * followed])
    except Unfinished:
        return ""
    growth = np.nanmax(np.abs(nudged - path[: 3 * followed]) / spread) / 1e-6
    starts = range(0, len(run.t), len(run.t) // 20 + 1)
    length = max(followed // 4, 2)
    pieces = [(run.t[i : i + length], run.x[i : i + length]) for i in starts if i + length <= len(run.t)]
    if growth < 1000 or not pieces:
        return ""
    try:
        gaps = [(motion(xi, x[0], t) - x) / spread for t, x in pieces]
    except Unfinished:
        return ""
    still = [(x[0] - x) / spread for _, x in pieces]
    short = float(np.median([rms(g) for g in gaps]))
    if not short <= min(tolerance, 0.2 * np.median([rms(s) for s in still])):
        return ""
    return (
        f"The law magnifies a small change in its start {growth:.0e} times, as chaos does, so no long "
        f"rollout could confirm it. Short ones, restarted from the data, typically miss by {percent(short)}."
    )
