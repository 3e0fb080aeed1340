// A panel's pinned marks. They lie in an SVG of their own over Plotly's, so a move costs nothing more for them.

import { SHAPES } from "./shapes.js";

const { part, say } = sweepbook;

const SVG = "http://www.w3.org/2000/svg";
/** Far off any panel, yet near enough for a browser to draw a line to. */
const FAR = 1e6;

/** @param {string} name @param {Record<string, any>} attributes */
function svgElement(name, attributes) {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

/** Where a coordinate falls along one of Plotly's axes, in pixels. */
function pixel(axis, value) {
  const along = axis.type === "log" ? (value > 0 ? Math.log10(value) : -Infinity) : value;
  const share = (along - axis.range[0]) / (axis.range[1] - axis.range[0]);
  return Math.max(-FAR, Math.min(FAR, (axis._id === "y" ? 1 - share : share) * axis._length)).toFixed(2);
}

/** @param {Shape} shape */
function pathData({ path = [], dots = [], radius: r }, { xaxis, yaxis }) {
  const place = ([x, y]) => `${pixel(xaxis, x)} ${pixel(yaxis, y)}`;
  const lines = path.map((point, at) => (point ? (path[at - 1] ? "L" : "M") + place(point) : ""));
  const ring = `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  return lines.join("") + dots.map((dot) => (dot ? `M${place(dot)}${ring}` : "")).join("");
}

/** How a mark's ghost is painted: pale lines, and hollow dots and bars. @param {Mark} mark */
function paint({ kind, traces }) {
  // Any traces before the last are its pale edge on a heatmap.
  const trace = traces.at(-1);
  if (kind === "band") return { fill: trace.fillcolor, opacity: 0.1 };
  const { color, width = 1.3, dash = "solid" } = trace.line ?? { color: trace.marker.color };
  const pen = { fill: "none", stroke: color, "stroke-width": width, "stroke-dasharray": dash === "solid" ? "none" : dash };
  if (kind === "bars") return { ...pen, stroke: "var(--ink)", "stroke-width": 1.2, "stroke-dasharray": "3 2", opacity: 0.75 };
  return { ...pen, opacity: trace.line ? 0.48 : 0.7 };
}

export class Ghost {
  /**
   * @param {Panel} panel
   * @param {Record<string, any>} frame The pinned state's.
   * @param {(mark: number) => boolean} moves A mark that is the same in every state needs no ghost.
   */
  constructor(panel, frame, moves, tracesOf) {
    this.panel = panel;
    const [layout, marks] = ["layout", "marks"].map((key) => JSON.parse(frame[`${panel.number}.${key}`]));
    const contents = panel.contents(frame);
    const traces = marks.map((mark, at) => SHAPES[mark.kind] && tracesOf(mark, contents[at], layout)[0]);
    this.scales = JSON.stringify(layout.scales);
    this.marks = marks.flatMap((mark, at) => {
      if (!traces[at] || !moves(at)) return [];
      const shape = SHAPES[mark.kind](traces[at], traces, layout.plotly, mark);
      const path = svgElement("path", paint(mark));
      return [...(shape.path ?? []), ...(shape.dots ?? [])].some(Boolean)
        ? [{ shape, path, label: contents[at].label, kind: mark.kind }]
        : [];
    });
    this.layer = panel.box.appendChild(part("ghosts"));
    this.area = this.layer.firstElementChild;
    this.area.append(...this.marks.map(({ path }) => path));
  }

  /** Whether the axes still mean what they did. Their ranges may differ. */
  get fits() {
    return JSON.stringify(this.panel.layout?.scales) === this.scales;
  }

  /** Call it whenever Plotly has laid the axes out again. */
  draw() {
    const layout = this.panel.graph._fullLayout;
    if (!layout) return;
    const drawn = this.fits && this.marks.length > 0;
    this.area.setAttribute("display", drawn ? "inline" : "none");
    if (!drawn) return;
    const { xaxis, yaxis, width, height } = layout;
    const place = { x: xaxis._offset, y: yaxis._offset, width: xaxis._length, height: yaxis._length };
    const geometry = JSON.stringify([place, xaxis.range, yaxis.range, width, height]);
    if (geometry === this.geometry) return;
    this.geometry = geometry;
    this.layer.setAttribute("viewBox", `0 0 ${width} ${height}`);
    for (const [key, value] of Object.entries(place)) this.area.setAttribute(key, value);
    for (const { shape, path } of this.marks) path.setAttribute("d", pathData(shape, layout));
  }

  /** The legend's entries, each a swatch's markup and a label. @returns {[string, string][]} */
  entries() {
    if (!this.marks.length) return [];
    if (!this.fits) return [["", say("pinned_apart")]];
    const labelled = this.marks.filter(({ label }) => label);
    this.legend ??= (labelled.length ? labelled : this.marks.slice(0, 1)).map(({ kind, path, label }) => {
      const swatch = part("ghost-swatch");
      const sign = swatch.appendChild(path.cloneNode());
      const block = "M6 1h16v10H6z";
      const ring = "M10 6a4 4 0 1 0 8 0a4 4 0 1 0-8 0";
      sign.setAttribute("d", { bars: block, band: block, points: ring, errorbars: ring }[kind] ?? "M0 6h28");
      return [swatch.outerHTML, label ? say("pinned_label", { label }) : say("pinned")];
    });
    return this.legend;
  }

  remove() {
    this.layer.remove();
  }
}
