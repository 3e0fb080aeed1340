// An illustration's figure. This script is loaded beside Plotly.

import { Panel } from "./panel.js";
import { channelsOf, tracesOf } from "./traces.js";
import { unpack } from "./unpack.js";

class Figure {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.panels = [...root.querySelectorAll(".panel")].map((element, number) => new Panel(element, number));
  }

  canShow() {
    return "Plotly" in window;
  }

  prepare() {
    return sweepbook.loadOnce(sweepbook.page.scripts.plotly);
  }

  enhance() {
    return this.prepare();
  }

  /** @param {Record<string, any>} frame */
  show(frame) {
    for (const panel of this.panels) panel.show(frame);
    for (const panel of this.panels) panel.caption(frame);
  }

  redraw() {
    for (const panel of this.panels) panel.redraw();
  }
}

document.currentScript.data = { Figure, channelsOf, tracesOf, unpack };
