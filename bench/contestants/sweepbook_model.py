"""The same model as a Sweepbook illustration. The race copies this into a book and sets NAME."""

from models import MODELS

from sweepbook import Line, Panel, Slider, View, illustration

model = MODELS["NAME"]


@illustration("race", **{name: Slider(stops) for name, stops in model.stops.items()})
def race(**state):
    panels = model.curves(**state)
    return View(
        *[
            Panel(*[Line(model.x, y, label="y") for y in curves], x_label="x", y_label="y")
            for curves in panels
        ],
        values={"peak": panels[0][0].max()},
    )
