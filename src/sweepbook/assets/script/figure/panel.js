// A panel of marks. Its words and axes are HTML; its shapes are painted as SVG until Plotly takes them over.

/** @import {Frame} from "../types.js" */
/** @import {MarkState} from "./state.js" */
/** @import {Size} from "./types.js" */
import { find } from "../page/dom.js";
import { Graph } from "./graph.js";
import { guidesMarkup } from "./guides.js";
import { Hover } from "./hover.js";
import { PanelState } from "./state.js";
import { labelsMarkup, setViewBox, shapesMarkup, swatchMarkup } from "./svg.js";

/** @type {WeakMap<Element, string>} */
const contents = new WeakMap();

/** Give an element new contents, unless it has them. @param {Element} element @param {string} markup */
export function fill(element, markup) {
  if (contents.get(element) !== markup) element.innerHTML = markup;
  contents.set(element, markup);
}

export class MarkPanel {
  /** What is shown. @type {PanelState | undefined} */
  state;
  /** The size of the box that the axes enclose. It is 0 while the panel is in a closed fold. @type {Size} */
  size = [0, 0];
  /** @type {Graph | undefined} */
  graph;
  /** The pinned state's marks, which the bundle `pin` sets. @type {{draw(): void, entries(): string[]} | null} */
  ghost = null;
  /** The marks that the SVG shows, from the back to the front. @type {MarkState[]} */
  #painted = [];
  /** The photographs that `refine` has drawn. @type {WeakSet<MarkState>} */
  #exact = new WeakSet();

  /** @param {HTMLElement} element @param {number} number @param {string} prefix For the ids in it. */
  constructor(element, number, prefix) {
    this.element = element;
    this.number = number;
    this.prefix = prefix;
    this.plot = find(element, ".plot");
    this.area = find(element, ".plot-area");
    this.svg = /** @type {SVGElement} */ (element.querySelector("svg.marks"));
    this.labels = find(element, ".labels");
    this.zTitle = find(element, ".z-title");
    this.legend = find(element, "ul.legend");
    this.hover = new Hover(this.area, () => this.state);
    this.observer = new ResizeObserver(() => this.#measure() && this.redraw());
    this.observer.observe(this.area);
  }

  /** Whether the size has changed. It is taken before any transform, such as a presentation's enlarging. */
  #measure() {
    const before = String(this.size);
    const { width, height } = getComputedStyle(this.area);
    this.size = this.area.offsetWidth ? [Number.parseFloat(width), Number.parseFloat(height)] : [0, 0];
    return String(this.size) !== before;
  }

  /** @param {Frame} frame */
  show(frame) {
    const before = this.state;
    this.state = new PanelState(frame, this.number, before);
    if (!this.state.sameLayout) {
      const { layout } = this.state;
      if (String(layout.attributes) !== String(before?.layout.attributes)) {
        [this.plot.className, this.plot.style.cssText, this.area.style.cssText] = layout.attributes;
        this.#measure();
      }
      fill(find(this.area, ".guides"), guidesMarkup(layout));
      this.#painted = [];
    }
    this.#draw();
  }

  /** Draw everything again, at the present size and in the present theme. */
  redraw() {
    this.#measure();
    this.#painted = [];
    this.graph?.forget();
    if (this.state) this.#draw();
  }

  /** Fetch the exact pixels of its photographs, and draw those in place of their pictures. @param {AbortSignal} [signal] */
  async refine(signal) {
    const rough = this.state.marks.filter((mark) => mark.picture && !this.#exact.has(mark));
    await Promise.all(rough.map((mark) => mark.complete(signal)));
    for (const mark of rough) this.#exact.add(mark);
    if (rough.some((mark) => this.state.marks.includes(mark))) this.redraw();
  }

  /** Let Plotly draw from now on. @param {typeof Plotly} plotly */
  takeOver(plotly) {
    if (this.graph) return;
    const element = Object.assign(document.createElement("div"), { className: "graph" });
    this.svg.before(element);
    this.graph = new Graph(element, plotly);
    if (this.state) this.#draw();
  }

  #draw() {
    const { state, size } = this;
    if (!size[0] || !size[1]) return;
    if (this.graph) {
      this.graph.draw(state, size);
      this.svg.remove();
    } else this.#paint();
    const labels = state.marks.flatMap((mark, number) =>
      mark.data.shapes.map((shape) => {
        if (shape.type !== "labels") return "";
        const texts = (shape.texts.length ? shape.texts : state.texts[number]).map((text) => state.html(text));
        return labelsMarkup(shape, mark, state.axes, size, texts);
      }),
    );
    fill(this.labels, labels.join(""));
    this.ghost?.draw();
    this.hover.update();
  }

  /** Paint as SVG the marks that have changed. */
  #paint() {
    const { svg, state, size } = this;
    const marks = state.stacked;
    if (marks.length !== this.#painted.length || !marks.length) {
      setViewBox(svg, size);
      svg.innerHTML = "<g></g>".repeat(marks.length);
      this.#painted = [];
    }
    marks.forEach((mark, at) => {
      if (mark !== this.#painted[at])
        svg.children[at].innerHTML = shapesMarkup(mark.data.shapes, mark, state.axes, size, `${this.prefix}-m${at}`);
    });
    this.#painted = marks;
  }

  /** Write the legend and the colour bar's heading. */
  caption() {
    const { state } = this;
    const { labels, layout, marks } = state;
    fill(this.zTitle, layout.z?.bar ? state.html(labels[layout.z.mark]) : "");
    const ghosts = this.ghost?.entries() ?? [];
    const key = [state.marksText, ...labels, ...ghosts];
    if (this.captioned?.length === key.length && key.every((part, at) => part === this.captioned[at])) return;
    this.captioned = key;
    const entries = marks.flatMap(({ data }, at) =>
      labels[at] && data.swatch.length ? [swatchMarkup(data, `${this.prefix}-s${at}`) + state.html(labels[at])] : [],
    );
    fill(this.legend, [...entries, ...ghosts].map((entry) => `<li>${entry}</li>`).join(""));
  }
}
