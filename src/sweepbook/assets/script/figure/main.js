// An illustration's figure: its panels, each of which holds marks or whole figures.

/** @import {Frame} from "../types.js" */
import { find, findAll, setText } from "../page/dom.js";
import { fill, MarkPanel } from "./panel.js";
import { wordsOf } from "./state.js";

const { loadOnce, page, persist } = sweepbook;

export class Figure {
  /** The frame that is shown. @type {Frame | undefined} */
  frame;
  /** By the panel's number, what the bundle `whole` made of its whole figures. @type {Map<number, any>} */
  wholes = new Map();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.elements = findAll(root, ".panel");
    this.panels = this.elements.flatMap((element, number) =>
      element.querySelector(".plot-area") ? [new MarkPanel(element, number, `${root.id}--${number}`)] : [],
    );
    this.withWholes = [...this.elements.keys()].filter((number) => this.elements[number].querySelector(".whole-figures"));
  }

  /** Marks can be drawn at once. Whole figures wait for their own bundle. */
  canShow() {
    return this.wholes.size === this.withWholes.length;
  }

  async prepare() {
    const bundle = await loadOnce(page.scripts.whole);
    await Promise.all(this.withWholes.map(async (number) => this.wholes.set(number, await bundle.open(this.elements[number], number))));
  }

  /** @param {Frame} frame */
  show(frame) {
    this.frame = frame;
    for (const whole of this.wholes.values()) whole.show(frame);
    for (const panel of this.panels) panel.show(frame);
    // Drawing may measure the page, so words change after it.
    for (const panel of this.panels) panel.caption();
    this.elements.forEach((element, number) => {
      const { title, alt, html } = wordsOf(frame, number);
      fill(element.firstElementChild, html(title));
      if (alt) setText(find(element, ".panel-alt"), alt);
    });
  }

  /** Draw photographs exactly, unless the signal comes first. @param {AbortSignal} [signal] */
  refine(signal) {
    return persist(async () => signal?.aborted || Promise.all(this.panels.map((panel) => panel.refine(signal))));
  }

  /** Load Plotly, and let it take the marks over. */
  async enhance() {
    if (!this.panels.length) return;
    const plotly = await loadOnce(page.scripts.plotly);
    for (const panel of this.panels) panel.takeOver(plotly);
  }

  redraw() {
    for (const part of [...this.panels, ...this.wholes.values()]) part.redraw();
  }

  /** Each mark that is shown, with the author's arrays, for the table of points. */
  async series() {
    const states = this.panels.map(({ state }) => state);
    await Promise.all(states.flatMap(({ marks }) => marks.map((mark) => persist(() => mark.complete()))));
    return states.flatMap(({ marks, title, labels, texts, layout, html }, place) =>
      marks.map((own, mark) => ({
        panel: this.panels[place].number,
        html,
        title,
        label: labels[mark],
        mark,
        kind: own.data.kind,
        texts: texts[mark],
        axes: { x: layout.x, y: layout.y },
        arrays: own.data.arrays.map((array) => ({ ...array, kept: own.kept(array.name) })),
      })),
    );
  }
}

document.currentScript.data = { Figure };
