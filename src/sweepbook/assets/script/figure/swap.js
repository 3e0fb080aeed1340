// Giving traces new numbers without redrawing the rest of a graph.
//
// Plotly's public calls all check every setting of every trace and axis again, which takes several times as
// long as drawing, and `animate` draws a frame late. So this calls the two steps of Plotly's pipeline that
// new numbers need, `calc` and `plot`. tests/browser/test_marks.py checks that `react` draws the same.

/** The attributes of a trace that `tracesOf` may change while its mark stays the same. */
const SWAPPED = ["x", "y", "text", "name", "customdata", "hovertemplate"];

/**
 * @param {HTMLElement & Record<string, any>} graph
 * @param {Map<number, Record<string, any>>} traces New traces, by their index.
 * @returns {boolean} False, with nothing done, where only a full redraw will do, as for a trace that is or was empty.
 */
export function swapTraces(graph, traces) {
  const { _fullData: full, _fullLayout: layout, calcdata } = graph;
  if ([...traces].some(([index, trace]) => !trace.x.length || full[index].visible !== true)) return false;
  // Plotly's `plot` removes the layer of every type of trace that it is not given.
  if (full.some((trace) => trace.type !== full[0].type)) return false;
  // New whiskers would be left unstyled.
  const outline = ({ y }) => String(y.map((value) => value === null));
  if ([...traces].some(([index, trace]) => trace.error_y && outline(trace) !== outline(full[index]))) return false;
  for (const [index, trace] of traces) {
    graph.data[index] = full[index]._input = trace;
    for (const key of SWAPPED) if (key in trace) full[index][key] = trace[key];
    if (trace.error_y) Object.assign(full[index].error_y, { array: trace.error_y.array, arrayminus: trace.error_y.arrayminus });
    if (Array.isArray(trace.marker?.size)) full[index].marker.size = trace.marker.size;
    full[index]._length = trace.x.length;
  }
  // Bars share out their slots, so one cannot move without the others.
  const bars = [...traces.keys()].some((index) => full[index].type === "bar");
  const redrawn = full.filter((trace) => traces.has(trace.index) || (bars && trace.type === "bar" && trace.visible === true));
  for (const trace of redrawn) {
    const points = trace._module.calc(graph, trace);
    Object.assign(points[0], { trace, t: points[0].t ?? {} });
    if (trace.error_y?.visible) whiskers(points, trace);
    calcdata[trace.index] = points;
  }
  if (bars) redrawn.find((trace) => trace.type === "bar")._module.crossTraceCalc(graph, layout._plots.xy);
  const stacked = [...graph.querySelectorAll(".scatterlayer > .trace")];
  if (redrawn.length)
    layout._basePlotModules[0].plot(
      graph,
      redrawn.map((trace) => trace.index),
      { duration: 0 },
    );
  // Plotly gathers the traces that it drew, which would lift a moving band over the lines in front of it.
  stacked.reduceRight((next, trace) => (trace.nextSibling === next ? trace : trace.parentNode.insertBefore(trace, next)), null);
  return true;
}

/** Plotly works out error bars in a step of its own, which it does not expose. */
function whiskers(points, { error_y }) {
  points.forEach((point, at) => {
    if (point.y !== undefined) Object.assign(point, { ys: point.y - error_y.arrayminus[at], yh: point.y + error_y.array[at] });
  });
}
