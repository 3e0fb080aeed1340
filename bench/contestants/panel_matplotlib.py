"""Panel's `embed` over its Matplotlib pane, with every stop kept. Arguments: FIGURE FOLDER."""

import os
import sys

import panel as pn
from matplotlib_figures import FIGURES, STOPS

draw = FIGURES[sys.argv[1]]
os.chdir(sys.argv[2])
sliders = [pn.widgets.DiscreteSlider(name=name, options=stops) for name, stops in STOPS.items()]
pane = pn.pane.Matplotlib(draw(*(slider.value for slider in sliders)))


def update(_):
    pane.object = draw(*(slider.value for slider in sliders))


for slider in sliders:
    slider.param.watch(update, "value")
pn.Column(*sliders, pane).save(
    "index.html",
    resources="inline",
    embed=True,
    embed_json=True,
    max_states=10**6,
    max_opts=10**6,
    progress=False,
)
