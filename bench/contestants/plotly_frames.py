"""Plotly's own frames, one to a state. Its sliders cannot combine, so plain ones pick the frame.

Arguments: MODEL FOLDER.
"""

import json
import sys
from itertools import product
from pathlib import Path

import plotly.graph_objects as go
from models import MODELS
from plotly.subplots import make_subplots

SLIDERS = """
const graph = document.getElementById("{plot_id}");
const at_once = {mode: "immediate", transition: {duration: 0}, frame: {duration: 0, redraw: false}};
const inputs = SHAPE.map((stops) =>
    Object.assign(document.createElement("input"), {type: "range", max: stops - 1, value: 0}));
document.body.prepend(...inputs);
document.body.oninput = () =>
    Plotly.animate(graph, [inputs.map((input) => input.value).join()], at_once).catch(() => {});
"""

model = MODELS[sys.argv[1]]
stops = list(model.stops.values())
first = model.curves(*(each[0] for each in stops))
plot = make_subplots(cols=len(first))
for column, curves in enumerate(first, 1):
    for curve in curves:
        plot.add_scatter(x=model.x, y=curve, row=1, col=column)
plot.update_layout(width=400 * len(first), height=290, showlegend=False)
plot.frames = [
    go.Frame(
        name=",".join(str(index) for index, _ in state),
        data=[
            go.Scatter(y=curve) for curves in model.curves(*(stop for _, stop in state)) for curve in curves
        ],
    )
    for state in product(*map(enumerate, stops))
]
script = SLIDERS.replace("SHAPE", json.dumps(list(map(len, stops))))
plot.write_html(Path(sys.argv[2], "index.html"), auto_play=False, post_script=script)
