// Shapes as a Plotly graph that covers a panel's box: a scatter trace for each path or set of symbols, and an image for each raster.

/** @import {Axes, Axis} from "./axis.js" */
/** @import {MarkState, PanelState} from "./state.js" */
/** @import {Path, Raster, Size, Symbols} from "./types.js" */
import { pathColor, pathPoints, rasterImage, symbolPoints } from "./geometry.js";
import { setViewBox } from "./svg.js";
import { swapImages, swapRanges, swapTraces } from "./swap.js";

const CONFIG = { staticPlot: true };
const SYMBOLS = { triangle: "triangle-up", cross: "x", ring: "circle-open", cap: "line-ew-open", arrowhead: "arrow" };
/** Plotly drops points that it thinks will not show, which makes a smooth peak angular. Only long paths need that. */
const MOST_UNSIMPLIFIED = 2000;

/** Plotly has no symlog scale, so that one is a linear axis in drawn coordinates. @param {Axis} axis */
const axisLayout = ({ isLog, start, span }) => ({
  type: isLog ? "log" : "linear",
  range: [start, start + span],
  visible: false,
  fixedrange: true,
});

/** Numbers for a trace. One with none would be taken out of the graph, so it gets a gap. @param {ArrayLike<number>} values @param {Axis} axis */
function plotted(values, axis) {
  if (!values.length) return [Number.NaN];
  return axis.isLinear || axis.isLog ? values : Float64Array.from(values, (value) => axis.drawn(value));
}

/** Plotly hides a symbol that is out of the box by a hair. @param {number} value @param {number} share @param {Axis} axis */
const keptInside = (value, share, axis) => (share > 1e-9 && share < 1 - 1e-9 ? value : axis.at(share < 0.5 ? 1e-9 : 1 - 1e-9));

export class Graph {
  /** Each colour as it is in the present theme. @type {Map<string, string>} */
  #colors = new Map();
  /** What each mark was last drawn as. @type {Map<MarkState, {traces: object[], images: {name: string}[]}>} */
  #drawn = new Map();
  /** @type {{state: PanelState, size: Size} | null} */
  #last = null;
  #revision = 0;

  /** @param {HTMLElement} element @param {typeof Plotly} plotly */
  constructor(element, plotly) {
    this.element = element;
    this.plotly = plotly;
  }

  /** Have the next `draw` start afresh, as it must after a change of theme. */
  forget() {
    this.#colors.clear();
    this.#last = null;
  }

  /** Plotly reads neither CSS variables nor light-dark(). @param {string} css */
  #color(css) {
    if (!/^(var|light-dark)\(/.test(css)) return css;
    if (!this.#colors.has(css)) {
      this.element.style.color = css;
      this.#colors.set(css, getComputedStyle(this.element).color);
      this.element.style.color = "";
    }
    return this.#colors.get(css);
  }

  /** @param {Path} path @param {MarkState} mark @param {Axes} axes @param {Size} size */
  #pathTrace(path, mark, axes, size) {
    const { x, y } = pathPoints(path, mark, axes, size);
    const color = this.#color(pathColor(path, axes));
    const dash = path.dash.map((length) => `${length}px`).join() || "solid";
    const line = { color, width: path.width, dash, simplify: x.length > MOST_UNSIMPLIFIED && path.join !== "apart" };
    const hatch = path.tile && {
      shape: path.fill,
      fgcolor: this.#color("var(--paper)"),
      fgopacity: 1,
      bgcolor: color,
      size: 7,
      solidity: 0.2,
    };
    const fill = path.fill && { fill: "toself", fillcolor: color, ...(hatch && { fillpattern: hatch }) };
    return { mode: "lines", x: plotted(x, axes.x), y: plotted(y, axes.y), line, opacity: path.opacity, ...fill };
  }

  /** @param {Symbols} shape @param {MarkState} mark @param {Axes} axes @param {Size} size */
  #symbolsTrace(shape, mark, axes, size) {
    const symbols = symbolPoints(shape, mark, axes, size);
    const each = (pick, instead) => (symbols.length ? symbols.map(pick) : [instead]);
    const marker = {
      symbol: SYMBOLS[shape.symbol] ?? shape.symbol,
      size: shape.sizes || shape.tail ? each((symbol) => symbol.size, 0) : shape.size,
      color: shape.colors ? each((symbol) => this.#color(symbol.color), "#000") : this.#color(shape.color),
      angle: shape.tail ? each((symbol) => 90 + (symbol.angle * 180) / Math.PI, 0) : 0,
      opacity: shape.opacity,
      line: shape.edge ? { color: this.#color(shape.edge[0]), width: shape.edge[1] } : { width: shape.width },
    };
    const x = symbols.map((symbol) => keptInside(symbol.x, symbol.across, axes.x));
    const y = symbols.map((symbol) => keptInside(symbol.y, symbol.up, axes.y));
    return { mode: "markers", x: plotted(x, axes.x), y: plotted(y, axes.y), marker, cliponaxis: false };
  }

  /** @param {Raster} shape @param {MarkState} mark @param {Axes} axes */
  #images(shape, mark, axes) {
    const image = rasterImage(shape, mark, axes);
    if (!image) return [];
    const { x, y } = axes;
    const place = { x: x.start + image.left * x.span, y: y.start + image.top * y.span, xref: "x", yref: "y" };
    const size = { sizex: Math.abs((image.right - image.left) * x.span), sizey: Math.abs((image.top - image.bottom) * y.span) };
    return [{ source: image.url, ...place, ...size, sizing: "stretch", layer: "below", opacity: shape.opacity, name: image.rendering }];
  }

  /** @param {MarkState} mark @param {Axes} axes @param {Size} size */
  #parts(mark, axes, size) {
    const { shapes } = mark.data;
    const traces = shapes.flatMap((shape) => {
      if (shape.type === "path") return [this.#pathTrace(shape, mark, axes, size)];
      return shape.type === "symbols" ? [/** @type {object} */ (this.#symbolsTrace(shape, mark, axes, size))] : [];
    });
    return { traces, images: shapes.flatMap((shape) => (shape.type === "raster" ? this.#images(shape, mark, axes) : [])) };
  }

  /** @param {PanelState} state @param {Size} exactSize */
  draw(state, exactSize) {
    // Plotly takes whole pixels, and none below 10. The view box stretches them to fit.
    const size = /** @type {Size} */ (exactSize.map((length) => Math.max(Math.round(length), 10)));
    const last = String(this.#last?.size) === String(size) && this.#last.state;
    const sameAxes = last && last.layoutText === state.layoutText;
    const before = sameAxes ? this.#drawn : new Map();
    this.#drawn = new Map(state.stacked.map((mark) => [mark, before.get(mark) ?? this.#parts(mark, state.axes, size)]));
    this.#last = { state, size };
    const parts = [...this.#drawn.values()];
    const [traces, images] = [parts.flatMap((each) => each.traces), parts.flatMap((each) => each.images)];
    // Plotly has no setting for this, so its images inherit it.
    if (images.length) this.element.style.imageRendering = images.every(({ name }) => name === "auto") ? "auto" : "pixelated";
    const ranges = { xaxis: axisLayout(state.axes.x), yaxis: axisLayout(state.axes.y) };
    const swapped =
      last?.marksText === state.marksText &&
      (sameAxes || (!images.length && !state.axes.z && swapRanges(this.element, ranges))) &&
      swapImages(this.element, images) &&
      swapTraces(this.element, traces);
    if (swapped) return;
    const clear = "rgba(0,0,0,0)";
    const frame = { margin: { t: 0, r: 0, b: 0, l: 0 }, paper_bgcolor: clear, plot_bgcolor: clear, showlegend: false };
    const layout = { ...ranges, ...frame, width: size[0], height: size[1], images, datarevision: ++this.#revision };
    // Without a trace Plotly makes no place for images.
    this.plotly.react(this.element, traces.length ? traces : [{ x: [Number.NaN], y: [Number.NaN] }], layout, CONFIG);
    for (const svg of this.element.querySelectorAll("svg.main-svg")) setViewBox(/** @type {SVGElement} */ (svg), size);
  }
}
