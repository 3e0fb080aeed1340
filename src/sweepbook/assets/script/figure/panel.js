// One panel: Plotly draws its marks and axes, and its title and legend are plain HTML.

import { wholeFigure } from "./plotly_figure.js";
import { swapTraces } from "./swap.js";
import { tracesOf } from "./traces.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false, scrollZoom: false };
/** Kinds of mark that Plotly updates only in a full redraw. */
const HEAVY = new Set(["heatmap", "contour", "plotly"]);

/** Parse JSON from the build, with the theme's colours as they are now. @param {string} json */
function themed(json) {
  const style = getComputedStyle(document.documentElement);
  return JSON.parse(json, (key, value) =>
    typeof value === "string" && /^var\(--\w+\)$/.test(value) && !/text$/.test(key)
      ? style.getPropertyValue(value.slice(4, -1)).trim()
      : value,
  );
}

export class Panel {
  /** @param {HTMLElement} element @param {number} number */
  constructor(element, number) {
    this.element = element;
    this.number = number;
    this.box = element.querySelector(".plot");
    this.graph = this.box.appendChild(document.createElement("div"));
    /** What is drawn now, as the strings that the frame gave. */
    this.drawn = {};
    /** The pinned state's marks, which the script `pin` sets. @type {Ghost | null} */
    this.ghost = null;
    this.measure();
    new ResizeObserver(() => this.measure() && this.redraw()).observe(this.box);
  }

  /** Whether the panel's size has changed. */
  measure() {
    const before = String(this.size);
    // A presentation has the graph drawn small and then enlarged, so that its type and lines grow.
    const magnified = Number(document.documentElement.style.getPropertyValue("--magnify")) || 1;
    this.size = [this.box.clientWidth, this.box.clientHeight].map((length) => Math.round(length / magnified));
    return String(this.size) !== before;
  }

  redraw() {
    this.drawn = {};
    this.measure();
    if (this.frame) this.show(this.frame);
  }

  /**
   * This panel's share of a frame: for each mark its packed arrays and its words.
   * @param {Record<string, any>} frame
   */
  contents(frame) {
    const [, , labels, texts] = frame[`${this.number}.words`];
    return labels.map((label, mark) => {
      const packed = [];
      for (let item; (item = frame[`${this.number}.${mark}.${packed.length}`]); ) packed.push(item);
      return { packed, label, texts: texts[mark] };
    });
  }

  /** @param {Record<string, any>} frame */
  show(frame) {
    this.frame = frame;
    const before = this.drawn;
    const contents = this.contents(frame);
    const now = {
      layout: frame[`${this.number}.layout`],
      marks: frame[`${this.number}.marks`],
      contents: contents.map(({ packed, label, texts }) => [label, ...texts, ...packed].join("\n")),
    };
    if (now.layout !== before.layout) this.layout = themed(now.layout);
    if (now.marks !== before.marks) this.marks = themed(now.marks);
    const changed = [...contents.keys()].filter((mark) => now.contents[mark] !== before.contents?.[mark]);
    const alike = now.layout === before.layout && now.marks === before.marks;
    // A panel in a closed fold has no size yet. The observer draws it when it gets one.
    this.drawn = this.size[0] ? now : {};
    if (!this.size[0]) return;
    const light = alike && !changed.some((mark) => HEAVY.has(this.marks[mark].kind));
    if (!(light && this.drawMarks(contents, changed))) this.drawAll(contents);
  }

  drawAll(contents) {
    const [width, height] = this.size;
    const opaque = this.marks[0]?.figure && wholeFigure(this.marks[0].figure, contents[0].packed);
    const layout = { ...structuredClone(this.layout.plotly), ...opaque?.layout, width, height };
    if (matchMedia("(pointer: coarse)").matches) {
      layout.dragmode = false;
      if (opaque) layout.scene = { ...layout.scene, dragmode: false };
    }
    const data = opaque?.data ?? this.marks.flatMap((mark, at) => tracesOf(mark, contents[at], this.layout));
    Plotly.react(this.graph, data, layout, CONFIG);
    for (const svg of this.graph.querySelectorAll(".main-svg")) svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.box.querySelector(":scope > svg:not(.ghosts), :scope > p")?.remove();
    this.ghost?.draw();
  }

  /** Touch only the traces that changed, and say whether that could be done. */
  drawMarks(contents, changed) {
    const first = (mark) => this.marks.slice(0, mark).reduce((count, { traces }) => count + traces.length, 0);
    return swapTraces(
      this.graph,
      new Map(changed.map((mark) => [first(mark), tracesOf(this.marks[mark], contents[mark], this.layout)[0]])),
    );
  }

  /** The title and legend. @param {Record<string, any>} frame */
  caption(frame) {
    const [title, alt, labels] = frame[`${this.number}.words`];
    const entries = labels.flatMap((label, at) => (label && this.marks[at].swatch ? [[this.marks[at].swatch, label]] : []));
    entries.push(...(this.ghost?.entries() ?? []));
    const words = JSON.stringify([title, alt, entries]);
    if (words === this.words) return;
    this.words = words;
    this.element.querySelector(".panel-title").textContent = title;
    if (alt) this.element.querySelector(".panel-alt").textContent = alt;
    const items = entries.map(([swatch, label]) => {
      const item = Object.assign(document.createElement("li"), { innerHTML: swatch });
      item.append(label);
      return item;
    });
    this.element.querySelector("ul.legend").replaceChildren(...items);
  }
}
