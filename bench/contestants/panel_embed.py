"""Panel's `embed` over Bokeh, with every stop kept. Arguments: MODEL FOLDER [json]."""

import os
import sys

import numpy as np
import panel as pn
from bokeh.models import ColumnDataSource
from bokeh.plotting import figure
from models import MODELS, Field

model = MODELS[sys.argv[1]]
os.chdir(sys.argv[2])
sliders = [pn.widgets.DiscreteSlider(name=name, options=stops) for name, stops in model.stops.items()]


def image(state):
    return {"y0": [model.heights(*state).astype(np.float32)]}


def columns():
    """For each source, the columns that change."""
    state = [slider.value for slider in sliders]
    if isinstance(model, Field) and model.point:
        return [dict(zip(("x", "y0"), np.array([model.point(*state)]).T, strict=True))]
    if isinstance(model, Field):
        return [image(state)]
    return [{f"y{index}": curve for index, curve in enumerate(curves)} for curves in model.curves(*state)]


sources, plots = [], []
for number, data in enumerate(columns()):
    plots.append(plot := figure(width=400, height=290, toolbar_location=None))
    still = {} if isinstance(model, Field) else {"x": model.x}
    sources.append(source := ColumnDataSource(still | data, name=f"source{number}"))
    if isinstance(model, Field):
        heights = ColumnDataSource(image([slider.value for slider in sliders])) if model.point else source
        plot.image("y0", x=-1, y=-1, dw=2, dh=2, palette="Viridis256", source=heights)
        if model.point:
            plot.scatter("x", "y0", size=8, color="white", source=source)
    else:
        for name in data:
            plot.line("x", name, source=source)


def update(_):
    """Updating the sources' columns is Panel's quickest way; returning new figures is far slower."""
    for source, data in zip(sources, columns(), strict=True):
        source.data.update(data)


for slider in sliders:
    slider.param.watch(update, "value")
pn.Column(*sliders, pn.Row(*plots)).save(
    "index.html",
    resources="inline",
    embed=True,
    embed_json="json" in sys.argv[3:],
    max_states=10**6,
    max_opts=10**6,
    progress=False,
)
