// The part of Plotly that draws marks: its core, which has the scatter trace, and the heatmap trace.

import Plotly from "plotly.js/lib/core";
import heatmap from "plotly.js/lib/heatmap";

Plotly.register([heatmap]);
window.Plotly = Plotly;
