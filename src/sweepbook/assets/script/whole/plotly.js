// A plain Plotly figure, joined from the parts that model/plotly_figure.py made. It uses Plotly's public calls only.

/** @typedef {{script: string, maps: Record<string, string>, template: object}} PlotlyNeeds */

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, scrollZoom: false };

/** Load Plotly, and hand it the outlines of its maps so that it asks no other host for them. @param {PlotlyNeeds} needs */
export async function loadPlotly({ script, maps }) {
  const outlines = Object.entries(maps).map(async ([name, url]) => [name, await sweepbook.loadOnce(url)]);
  const [, ...loaded] = await Promise.all([sweepbook.loadOnce(script), ...outlines]);
  Object.assign(/** @type {any} */ (window).PlotlyGeoAssets.topojson, Object.fromEntries(loaded));
}

/** The book's template, with the theme's colours as they are now. @param {object} template */
function themed(template) {
  const style = getComputedStyle(document.documentElement);
  return JSON.parse(JSON.stringify(template), (_, value) =>
    typeof value === "string" && value.startsWith("var(") ? style.getPropertyValue(value.slice(4, -1)).trim() : value,
  );
}

export class PlotlyFigure {
  /** @param {object} bookTemplate */
  constructor(bookTemplate) {
    this.bookTemplate = bookTemplate;
    this.element = Object.assign(document.createElement("div"), { className: "plotly-figure" });
    this.graph = this.element.appendChild(document.createElement("div"));
    this.observer = new ResizeObserver(() => String(this.measured()) !== String(this.size) && this.redraw());
    this.observer.observe(this.element);
  }

  measured() {
    return [this.element.clientWidth, this.element.clientHeight];
  }

  /** @param {Record<string, string>} parts */
  show(parts) {
    const same = this.parts && Object.keys(parts).every((name) => parts[name] === this.parts[name]);
    this.parts = parts;
    if (!same) this.redraw();
  }

  redraw() {
    const { parts } = this;
    const { data, layout, frames } = JSON.parse(parts.figure, (_, node) => (node?.$array ? JSON.parse(parts[node.$array]) : node));
    this.element.style.height = layout.height ? `${Number(layout.height)}px` : "";
    this.size = this.measured();
    const [width, height] = this.size;
    // In a closed fold it has no size yet. The observer draws it when it gets one.
    if (!width) return;
    const { themed: isThemed, ...template } = JSON.parse(parts.template);
    if (isThemed) Object.assign(template.layout, themed(this.bookTemplate));
    // A finger that drags the figure could not scroll the page.
    if (matchMedia("(pointer: coarse)").matches) {
      template.layout.dragmode = false;
      template.layout.scene = { ...template.layout.scene, dragmode: false };
    }
    Plotly.react(this.graph, { data, frames, config: CONFIG, layout: { uirevision: "kept", ...layout, template, width, height } });
  }

  /** @param {number} scale @returns {Promise<string>} */
  picture(scale) {
    const [width, height] = this.size;
    return Plotly.toImage(this.graph, { width, height, scale });
  }

  remove() {
    this.observer.disconnect();
    Plotly.purge(this.graph);
    this.element.remove();
  }
}
