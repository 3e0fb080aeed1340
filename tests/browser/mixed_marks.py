"""Illustrations made at random from a seed. Each mark follows some of the controls, or none."""

import numpy as np

from sweepbook import (
    Arrow,
    Band,
    Bars,
    Checkbox,
    Choice,
    Contour,
    ErrorBars,
    Follow,
    Heatmap,
    Image,
    Line,
    Panel,
    Points,
    Rule,
    Slider,
    Steps,
    Text,
    View,
    illustration,
)


def _wave(x, turn):
    return 5 + 4.5 * np.sin(x / 2 + turn)


def _hill(x, y, turn):
    return 0.1 + np.exp(-((x - 5 - 2 * np.cos(turn)) ** 2 + (y[:, None] - 5 - 2 * np.sin(turn)) ** 2) / 12)


FINE, FEW = np.linspace(1, 9, 40), np.arange(1.0, 10, 2)
UNEVEN = np.array([3, 1, 2, 4.5, 7, 9])
# Each takes a number that its controls set, and that is 0 in some state.
MARKS = {
    "line": lambda t: Line(
        FINE,
        np.where(abs(abs(FINE - FINE[9 + round(t)]) - 0.3) < 0.2, np.nan, _wave(FINE, t)),
        label=f"at {t}",
    ),
    "steps": lambda t: Steps(FEW, _wave(FEW, t), where="middle", color="crimson", opacity=0.7),
    "points": lambda t: Points(FEW[: round(t)], _wave(FEW, t)[: round(t)], label="points"),
    "bubbles": lambda t: Points(FEW, _wave(FEW, -t), color=_wave(FEW, t) / 9, size=4 + FEW + t, label="mass"),
    "named": lambda t: Points(
        FEW[:2], [2 + t, 8], color=["red", "blue"][:: 1 if t % 2 else -1], symbol="ring"
    ),
    "bars": lambda t: Bars(FEW, _wave(FEW, t), label="bars"),
    "band": lambda t: Band(FINE, _wave(FINE, t) - 2, _wave(FINE, t) + 1, label="band"),
    "errors": lambda t: ErrorBars(FEW, _wave(FEW, t + 1), t / 2, label="errors"),
    "arrows": lambda t: Arrow(FEW, 5, FEW + t / 9, 5 + t * np.cos(FEW) / 2, label="arrows"),
    "rules": lambda t: Rule(x=[2, 2 + t]) if t % 2 else Rule(y=1 + t),
    "text": lambda t: Text(3 + t / 2, 6, f"$x_{round(t)}$ < {t}", anchor="right"),
    "absent": lambda t: Line([1, 9], [9, 1 + t], label="sometimes") if t % 2 else None,
    "heatmap": lambda t: Heatmap(UNEVEN, FEW, _hill(UNEVEN, FEW, t), label="heat"),
    "image": lambda t: Image(np.stack([_hill(FEW, FEW, t + n) for n in range(3)], 2), extent=(1, 6, 2, 8)),
    "contour": lambda t: Contour(FINE, FINE, _hill(FINE, FINE, t), levels=[0.3, 0.8]),
    "filled": lambda t: Contour(FINE, FINE, _hill(FINE, FINE, t), filled=True),
}
AXES = [
    {},
    {"y_scale": "log", "x_label": "$x$"},
    {"x_scale": "symlog", "y_reversed": True},
    {"y_range": Follow(), "y_label": "follows"},
    {"x_range": (8, 2), "y_range": (3, 8), "z_scale": "log"},
    {"equal": True, "x_range": Follow("a")},
]


def _illustration(seed):
    random = np.random.default_rng(seed)
    # Every kind is in every illustration, so that the seeds only mix them.
    groups = np.array_split(random.permutation(list(MARKS)), 4)
    weights = {name: random.integers(0, 2, 3) * (random.random() < 0.7) for name in MARKS}
    axes = [AXES[(seed + 2 * place + place // 3) % len(AXES)] for place in range(4)]

    @illustration(f"mixed-{seed}", a=Slider(0, 3, default=1), b=Choice([0, 1, 2]), c=Checkbox())
    def mixed(a, b, c):
        def mark(name):
            return MARKS[name](float(weights[name] @ (a, b, c)) if weights[name].any() else 3.0)

        return View(
            *(Panel(*map(mark, names), **options) for names, options in zip(groups, axes, strict=True))
        )

    return mixed


globals().update({f"mixed_{seed}": _illustration(seed) for seed in range(5)})
