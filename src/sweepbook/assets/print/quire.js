/**
 * Show only these children of the body, after blank pages that give them their page numbers and sides.
 * @param {{start: number, stop: number, blanks: number}} quire
 * @returns {string} The page numbers that are written in them.
 */
({ start, stop, blanks }) => {
  for (const blank of document.querySelectorAll("body > .blank")) blank.remove();
  const parts = [...document.body.children];
  parts.forEach((part, index) => (part.style.display = index >= start && index < stop ? "" : "none"));
  for (let page = 0; page < blanks; page++) {
    document.body.prepend(Object.assign(document.createElement("div"), { className: "blank", ariaHidden: "true" }));
  }
  return parts.slice(start, stop).flatMap((part) => [...part.querySelectorAll(".page-number")].map((number) => number.textContent)).join();
}
