// Light, dark, and paper.

import { findAll } from "./dom.js";

const html = document.documentElement;

/** Follow the system's theme and the switch. parts/early.js restores the reader's choice. @param {() => void} redraw */
export function startTheme(redraw) {
  const darkSystem = matchMedia("(prefers-color-scheme: dark)");
  darkSystem.addEventListener("change", redraw);
  document.querySelector(".theme-switch")?.addEventListener("click", () => {
    const system = darkSystem.matches ? "dark" : "light";
    const chosen = (html.dataset.theme ?? system) === "dark" ? "light" : "dark";
    if (chosen === system) delete html.dataset.theme;
    else html.dataset.theme = chosen;
    try {
      localStorage.setItem("sweepbook-theme", html.dataset.theme ?? "");
    } catch {
      // Storage may be forbidden; the choice then lasts for this page.
    }
    redraw();
  });
}

/** Paper has no folds, and is white. @param {() => void} redraw */
export function startPrinting(redraw) {
  /** @type {HTMLElement[]} */
  const opened = [];
  addEventListener("beforeprint", () => {
    opened.push(...findAll(document, "main details:not([open])"));
    for (const fold of opened) fold.setAttribute("open", "");
    html.classList.add("printing");
    redraw();
  });
  addEventListener("afterprint", () => {
    for (const fold of opened.splice(0)) fold.removeAttribute("open");
    html.classList.remove("printing");
    redraw();
  });
}
