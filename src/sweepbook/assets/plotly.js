// The part of Plotly that draws marks: its core, which has the scatter trace and images.
// It is handed to the page's loader, and kept off `window`, where a plain Plotly figure has its own.

import Plotly from "plotly.js/lib/core";

document.currentScript.data = Plotly;
