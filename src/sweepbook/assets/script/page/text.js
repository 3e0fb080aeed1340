// Live text: the numbers arrive formatted, so this only puts them in place.

import { part } from "./tools.js";

/**
 * An element's text as a reader has it: without hidden branches, and with each formula once.
 * @param {Node} node
 * @returns {string}
 */
export function spoken(node) {
  if (!(node instanceof Element)) return node.nodeType === Node.TEXT_NODE ? node.textContent : "";
  const parts = [...node.childNodes].filter((child) => !child.matches?.("[hidden], [aria-hidden], annotation"));
  return parts.map(spoken).join("").replace(/\s+/g, " ");
}

export class LiveText {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.slots = [...root.querySelectorAll("[data-slot]")].map((element) => ({ element, slot: element.dataset.slot, shown: null }));
    this.alt = root.querySelector(".figure-alt");
    this.image = root.querySelector(".panels");
  }

  /** @param {Record<string, string>} frame */
  show(frame) {
    for (const live of this.slots) {
      const { element } = live;
      const text = frame[live.slot];
      if (text === live.shown) continue;
      live.shown = text;
      if (element.hasAttribute("data-case")) {
        [...element.children].forEach((branch, index) => (branch.hidden = index !== Number(text)));
      } else if (element.hasAttribute("data-html")) {
        element.innerHTML = text;
      } else if (element.firstChild?.nodeType === Node.TEXT_NODE) {
        element.firstChild.data = text;
      } else {
        element.textContent = text;
      }
    }
  }

  /** Call it once the figure, too, shows the new state: without an author's alt text, its own words serve. */
  describe() {
    if (!this.image) return;
    const parts = this.alt ? [this.alt] : this.image.parentNode.querySelectorAll(".panel-title, .panel-alt, .legend li, .settings");
    this.image.setAttribute(
      "aria-label",
      [...parts]
        .map((part) => spoken(part).trim())
        .filter(Boolean)
        .join(". "),
    );
  }
}
