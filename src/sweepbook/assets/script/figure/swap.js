// Giving a Plotly graph new numbers without redrawing the rest of it.
//
// Plotly's public calls all check every setting of every trace and axis again, which takes several times as long as
// drawing. So these call the steps of Plotly's pipeline that new numbers need, which only our own pinned bundle allows.
// Each returns false where only a full redraw will do. tests/browser/test_marks.py checks that `react` draws the same.

const XLINK = "http://www.w3.org/1999/xlink";

/** @typedef {HTMLElement & Record<string, any>} PlotlyGraph */

/** @param {PlotlyGraph} graph @param {Record<string, {type: string, range: number[]}>} axes */
export function swapRanges(graph, axes) {
  const entries = Object.entries(axes);
  if (entries.some(([name, { type }]) => graph._fullLayout[name].type !== type)) return false;
  for (const [name, { range }] of entries) {
    graph.layout[name].range = graph._fullLayout[name].range = range;
    graph._fullLayout[name].setScale();
  }
  return true;
}

/** @param {PlotlyGraph} graph @param {Record<string, any>[]} images */
export function swapImages(graph, images) {
  const before = graph.layout.images ?? [];
  const isInPlace = (image, at) => ["x", "y", "sizex", "sizey"].every((key) => image[key] === before[at][key]);
  if (images.length !== before.length || !images.every(isInPlace)) return false;
  if (images.every((image, at) => image === before[at])) return true;
  for (const element of /** @type {NodeListOf<any>} */ (graph.querySelectorAll(".imagelayer image"))) {
    const { _index } = element.__data__;
    const { source } = images[_index];
    graph._fullLayout.images[_index].source = source;
    if (element._imgSrc !== source) element.setAttributeNS(XLINK, "xlink:href", source);
    element._imgSrc = source;
  }
  graph.layout.images = images;
  return true;
}

/** @param {PlotlyGraph} graph @param {Record<string, any>[]} traces All of them, with the very same object for each that is as it was. */
export function swapTraces(graph, traces) {
  const { _fullData: full, _fullLayout: layout, calcdata } = graph;
  const changed = [...traces.keys()].filter((index) => traces[index] !== graph.data[index]);
  if (!changed.length) return true;
  for (const index of changed) {
    const [trace, own] = [traces[index], full[index]];
    graph.data[index] = own._input = trace;
    Object.assign(own, { x: trace.x, y: trace.y, _length: trace.x.length });
    if (trace.line) own.line.simplify = trace.line.simplify;
    for (const key of ["size", "color", "angle"]) if (Array.isArray(trace.marker?.[key])) own.marker[key] = trace.marker[key];
    calcdata[index] = own._module.calc(graph, own);
    Object.assign(calcdata[index][0], { trace: own, t: calcdata[index][0].t ?? {} });
  }
  const stacked = [...graph.querySelectorAll(".scatterlayer > .trace")];
  layout._basePlotModules[0].plot(graph, changed, { duration: 0 });
  // Plotly gathers the traces that it drew, which would lift a moving band over the lines in front of it.
  stacked.reduceRight((next, trace) => (trace.nextSibling === next ? trace : trace.parentNode.insertBefore(trace, next)), null);
  return true;
}
