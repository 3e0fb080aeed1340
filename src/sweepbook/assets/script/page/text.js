// Live text: the numbers arrive formatted, so this only puts them in place.

/** @import {Control, Frame, State} from "../types.js" */
import { findAll, setText, visibleText } from "./dom.js";

/** The words of an illustration that follow its controls. */
export class LiveText {
  /** @param {HTMLElement} root @param {Control[]} controls */
  constructor(root, controls) {
    this.root = root;
    this.controls = controls;
    this.slots = findAll(root, "[data-slot]");
    this.settings = findAll(root, "[data-setting]");
    /** @type {Frame} */
    this.frame = {};
  }

  /** @param {State} state @param {Frame} frame */
  show(state, frame) {
    for (const element of this.slots) {
      const { slot = "", case: isCase, html: isHtml } = element.dataset;
      const text = frame[slot];
      if (text === this.frame[slot]) continue;
      if (isCase !== undefined)
        for (const [index, branch] of [...element.children].entries()) branch.toggleAttribute("hidden", index !== Number(text));
      else if (isHtml !== undefined) element.innerHTML = text;
      else setText(element, text);
    }
    this.frame = frame;
    for (const element of this.settings) {
      const axis = Number(element.dataset.setting);
      setText(element, this.controls[axis].texts[state[axis]]);
    }
    this.describe();
  }

  /** Name the figure for a screen reader, once it is drawn: by the author's alt text, or else by its own words. */
  describe() {
    const alt = findAll(this.root, ".figure-alt");
    const parts = alt.length ? alt : findAll(this.root, ".panel-title, .panel-alt, .legend li, .settings");
    const words = parts.map((part) => visibleText(part).trim().replace(/\.$/, "")).filter(Boolean);
    this.root.querySelector(".panels")?.setAttribute("aria-label", words.join(". "));
  }
}
