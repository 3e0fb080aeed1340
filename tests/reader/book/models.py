import numpy as np

from sweepbook import Bars, Checkbox, Choice, Contour, Line, Panel, Points, Slider, Value, View, illustration

x = np.linspace(0, 1, 601)
HOSTILE = {"=1+1": "Sum", "-2+3": "Minus", 'a,"é"': "Quoted"}
UNLISTED = "the answer key"


@illustration(
    "wave",
    t=Slider(0, 1, step=0.05, default=0.2, label="Time"),
    k=Slider(1, 8, label="Mode"),
    height=Value("Height"),
)
def wave(t, k):
    height = (1 - 2 * t) / k
    return View(
        Panel(
            Line(x, x, label="fixed"),
            Line(x, height * np.sin(k * np.pi * x), label="now"),
            title="The string",
            x_label="position",
            y_label="lift",
        ),
        values={"height": height, "below": bool(height < 0), "gap": np.inf if t == 1 else 10 ** (8 * t)},
    )


@illustration("odd", name=Choice(HOSTILE, label="Name"), on=Checkbox(label="Other units"))
def odd(name, on):
    size = len(name) + list(HOSTILE).index(name)
    grid = np.linspace(0, 1, 30)
    return View(
        Panel(Bars(["@a", "b"], [size, -1.5], label="=left"), Bars(["@a", "b"], [1, size], label="<b>right")),
        Panel(Points([1, 2], [size, 10 * size], label="dots"), y_scale="log", y_label="feet" if on else "m"),
        Panel(Contour(grid, grid, size * np.add.outer(0 * grid, grid), levels=[1, 2], label="levels")),
        values={"echo": name, "signed": -size / 3, "secret": len(UNLISTED)},
    )
