"""Panel's `embed` over Bokeh, with every stop kept. Arguments: MODEL FOLDER [json]."""

import os
import sys

import panel as pn
from bokeh.models import ColumnDataSource
from bokeh.plotting import figure
from models import MODELS

model = MODELS[sys.argv[1]]
os.chdir(sys.argv[2])
sliders = [pn.widgets.DiscreteSlider(name=name, options=stops) for name, stops in model.stops.items()]


def columns():
    panels = model.curves(*(slider.value for slider in sliders))
    return [{f"y{index}": curve for index, curve in enumerate(curves)} for curves in panels]


sources, plots = [], []
for number, data in enumerate(columns()):
    sources.append(ColumnDataSource({"x": model.x, **data}, name=f"source{number}"))
    plots.append(figure(width=400, height=290, toolbar_location=None))
    for name in data:
        plots[-1].line("x", name, source=sources[-1])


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
