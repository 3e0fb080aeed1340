// A panel's whole figures, which matplotlib or Plotly draws. publish/whole_figures.py writes what this reads.

import { offerEnlarging } from "./enlarge.js";
import { MatplotlibFigure } from "./matplotlib.js";
import { loadPlotly, PlotlyFigure } from "./plotly.js";

/** @typedef {Record<string, any>} Frame */

/** The figures of one state, from the top down. */
class FigureStack {
  /** @param {HTMLElement} element @param {number} number @param {string} prefix @param {object} [plotlyTemplate] */
  constructor(element, number, prefix, plotlyTemplate) {
    this.element = element;
    this.number = number;
    this.prefix = prefix;
    this.plotlyTemplate = plotlyTemplate;
    /** @type {(MatplotlibFigure | PlotlyFigure)[]} */
    this.figures = [];
  }

  /** @param {Frame} frame */
  show(frame) {
    const { element, figures, number } = this;
    /** @type {[kind: string, parts: string[]][]} */
    const outline = frame[`${number}.figures`] ?? [];
    // A state without figures keeps their room, so that nothing moves under the reader's finger.
    element.style.minHeight = outline.length ? "" : `${element.offsetHeight}px`;
    if (!figures.length) element.replaceChildren();
    for (const figure of figures.splice(outline.length)) figure.remove();
    outline.forEach(([kind, names], place) => {
      if (!figures[place] || figures[place] instanceof PlotlyFigure !== (kind === "plotly")) {
        figures[place]?.remove();
        figures[place] = kind === "plotly" ? new PlotlyFigure(this.plotlyTemplate) : new MatplotlibFigure(`${this.prefix}-${place}-`);
        element.insertBefore(figures[place].element, element.children[place] ?? null);
      }
      const parts = Object.fromEntries(names.map((name) => [name, frame[`${number}.figure.${place}.${name}`]]));
      figures[place].show(parts, frame[`${number}.glyphs`]);
    });
  }
}

class WholeFigures {
  /** @param {HTMLElement} element @param {number} number @param {object} [plotlyTemplate] */
  constructor(element, number, plotlyTemplate) {
    this.element = element;
    this.live = new FigureStack(element.querySelector(".whole-state"), number, element.dataset.prefix, plotlyTemplate);
    /** @type {FigureStack | null} */
    this.pinned = null;
  }

  get figures() {
    return [...this.live.figures, ...(this.pinned?.figures ?? [])];
  }

  /** @param {Frame} frame */
  show(frame) {
    this.element.hidden = !frame[`${this.live.number}.figures`];
    this.live.show(frame);
  }

  redraw() {
    for (const figure of this.figures) figure.redraw();
  }

  /** Show a state beside the live one, or none. @param {Frame | null} frame @param {string} words The state in words. */
  pin(frame, words) {
    for (const figure of this.pinned?.figures ?? []) figure.remove();
    this.element.querySelector(".whole-pinned")?.remove();
    this.pinned = null;
    if (!frame) return;
    const { number, prefix, plotlyTemplate } = this.live;
    const side = Object.assign(document.createElement("div"), { className: "whole-pinned" });
    const stack = Object.assign(document.createElement("div"), { className: "whole-state" });
    side.append(stack, Object.assign(document.createElement("p"), { textContent: sweepbook.word("pinned_figure", { state: words }) }));
    this.element.append(side);
    this.pinned = new FigureStack(stack, number, `${prefix}-pin`, plotlyTemplate);
    this.pinned.show(frame);
  }

  /** All the figures as they stand on the page. It reads the page before it waits, so that no move gets in between. @param {number} scale */
  async image(scale) {
    const scope = this.element.closest(".enlarged");
    scope?.classList.remove("enlarged");
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const layers = this.figures.map(async (figure) => {
      const box = figure.element.getBoundingClientRect();
      const picture = Object.assign(new Image(), { src: await figure.picture(scale) });
      await picture.decode();
      return { box, picture };
    });
    scope?.classList.add("enlarged");
    const image = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
    const pen = image.getContext("2d");
    pen.scale(scale, scale);
    for (const { box, picture } of await Promise.all(layers)) pen.drawImage(picture, box.left - left, box.top - top, box.width, box.height);
    return { width, height, image };
  }
}

/** @type {WeakMap<Element, WholeFigures>} */
const opened = new WeakMap();

/** A panel's figures, once all that they need is here. @param {HTMLElement} panel @param {number} number */
async function open(panel, number) {
  const element = /** @type {HTMLElement} */ (panel.querySelector(".whole-figures"));
  const needs = element.dataset.plotly && JSON.parse(element.dataset.plotly);
  if (needs) await loadPlotly(needs);
  if (!opened.has(element)) opened.set(element, new WholeFigures(element, number, needs?.template));
  return opened.get(element);
}

document.currentScript.data = { open, start: offerEnlarging };
