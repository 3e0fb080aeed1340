"""The same model as a Sweepbook illustration. The race copies this into a book and sets NAME."""

from models import MODELS, Field

from sweepbook import Heatmap, Line, Panel, Points, Slider, View, illustration

model = MODELS["NAME"]


@illustration("race", **{name: Slider(stops) for name, stops in model.stops.items()})
def race(**state):
    if isinstance(model, Field):
        marks = [Heatmap(model.x, model.x, model.heights(**state))]
        marks += [Points(*model.point(**state))] if model.point else []
        panels = [marks]
    else:
        curves = model.curves(**state)
        panels = [[Line(model.x, y, label="y") for y in panel] for panel in curves]
    value = sum(state.values()) if isinstance(model, Field) else curves[0][0].max()
    return View(*(Panel(*marks, x_label="x", y_label="y") for marks in panels), values={"peak": value})
