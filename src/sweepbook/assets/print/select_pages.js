/**
 * Leave only some children of the body in the document, after blank pages that give them their page numbers
 * and sides, and write into each link's `.page-number` the page that it leads to.
 * @param {{start: number, stop: number, blanks: number, pages: Record<string, number>}} selection
 * @returns {string} The page numbers that were written.
 */
({ start, stop, blanks, pages }) => {
  const made = (name, properties) => Object.assign(document.createElement(name), properties);
  window.parts ??= [...document.body.children];
  const shown = parts.slice(start, stop);
  const front = Array.from({ length: blanks }, () => made("div", { className: "blank", ariaHidden: "true" }));
  document.body.replaceChildren(...front, ...shown);

  // Chromium makes a link only if it finds the target, and marks a target only if it finds a link.
  const elsewhere = made("div", { hidden: true });
  window.linked ??= new Set(parts.flatMap((part) => [...part.querySelectorAll('a[href^="#"]')].map((link) => link.getAttribute("href"))));
  for (const href of linked) elsewhere.append(made("a", document.getElementById(href.slice(1)) ? { href } : { id: href.slice(1) }));
  document.body.append(elsewhere);

  // A number that does not show, as on most footnote marks, is no reason to print again.
  const numbers = [...document.querySelectorAll("a .page-number")].filter((number) => number.checkVisibility());
  return numbers.map((number) => (number.textContent = pages[number.closest("a").getAttribute("href")] ?? "")).join();
};
