// What the PDF's writer calls in Chromium. The body holds batches, and a batch holds sections that each start a page.

import { asColumns, pageCount, pagesOf } from "./columns.js";
import { shrinkToFit } from "./fit.js";
import { placeFloats } from "./float.js";

const batches = [...document.querySelectorAll("body > .batch")];
/** The addresses that some link of the book leads to. */
let linked = new Set();

const targetsIn = (element) => [element, ...element.querySelectorAll("[id]")].filter(({ id }) => linked.has(`#${id}`));
const made = (name, properties) => Object.assign(document.createElement(name), properties);

/**
 * Fit the text to the page, and foresee each batch's length and the page of each target in it, counted from 0.
 * @param {{height: number, addresses: string[]}} book
 */
async function prepare({ height, addresses }) {
  linked = new Set(addresses);
  const sections = /** @type {HTMLElement[]} */ (batches.flatMap((batch) => [...batch.children]));
  const restore = asColumns(sections, height);
  // They were hidden only to spare a layout while the document loaded.
  for (const batch of batches) batch.removeAttribute("hidden");
  document.body.getBoundingClientRect();
  await document.fonts.ready;
  const shrunk = shrinkToFit();
  sections.forEach(placeFloats);
  const layouts = batches.map((batch) => {
    const layout = { length: 0, targets: {} };
    for (const section of batch.children) {
      for (const target of targetsIn(section)) layout.targets[`#${target.id}`] ??= layout.length + (pagesOf(target, section)?.first ?? 0);
      layout.length += pageCount(section);
    }
    return layout;
  });
  document.body.replaceChildren();
  restore();
  return { shrunk, layouts };
}

/**
 * Leave one batch in the document, after blank pages that give it its page numbers and sides, and write into each
 * link's `.page-number` the page that it leads to.
 * @param {{index: number, blanks: number, pages: Record<string, number>}} selection
 * @returns {string[]} The addresses whose page numbers show.
 */
function select({ index, blanks, pages }) {
  const batch = batches[index];
  const front = Array.from({ length: blanks }, () => made("div", { className: "blank", ariaHidden: "true" }));
  // Chromium makes a link only if it finds the target, and marks a target only if it finds a link.
  const here = new Set(targetsIn(batch).map(({ id }) => `#${id}`));
  const hrefs = [...batch.querySelectorAll('a[href^="#"]')].map((link) => link.getAttribute("href"));
  const away = new Set(hrefs.filter((href) => !here.has(href)));
  const standIns = made("div", { hidden: true });
  for (const href of here) standIns.append(made("a", { href }));
  for (const href of away) standIns.append(made("a", { id: href.slice(1) }));
  document.body.replaceChildren(...front, batch, standIns);

  // A number that does not show, as on most footnote marks, is no reason to print again.
  const numbers = [...batch.querySelectorAll("a .page-number")].filter((number) => number.checkVisibility());
  return numbers.map((number) => {
    const address = number.closest("a").getAttribute("href");
    number.textContent = String(pages[address] ?? "");
    return address;
  });
}

Object.assign(window, { printing: { prepare, select } });
